"""Builds the toolbox from the built-in tools and the configured MCP servers."""

from bot.config.file import Config
from bot.config.settings import Settings
from bot.tools.calculate import CALCULATE
from bot.tools.query_tables import QUERY_TABLES
from bot.tools.read import read_tool
from bot.tools.recall_memory import RECALL_MEMORY
from bot.tools.record_decision import RECORD_DECISION
from bot.tools.remind import REMIND
from bot.tools.run_python import run_python_tool
from bot.tools.servers import Server
from bot.tools.toolbox import Toolbox
from bot.tools.track_metric import TRACK_METRIC
from bot.tools.write_document import WRITE_DOCUMENT


def toolbox(settings: Settings, config: Config) -> Toolbox:
    servers = [Server(name, entry, settings) for name, entry in config.mcp_servers.items()]
    read = read_tool(private_links=settings.council_private_links)
    own = [
        CALCULATE,
        QUERY_TABLES,
        run_python_tool(),
        WRITE_DOCUMENT,
        RECALL_MEMORY,
        read,
        RECORD_DECISION,
        TRACK_METRIC,
        REMIND,
    ]
    return Toolbox(own, servers)
