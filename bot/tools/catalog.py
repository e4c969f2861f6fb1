"""Every tool."""

from bot.config import Config
from bot.settings import Settings
from bot.tools.calculate import CALCULATE
from bot.tools.query_tables import QUERY_TABLES
from bot.tools.recall_memory import RECALL_MEMORY
from bot.tools.toolbox import Toolbox


def toolbox(settings: Settings, config: Config) -> Toolbox:
    return Toolbox([CALCULATE, QUERY_TABLES, RECALL_MEMORY])
