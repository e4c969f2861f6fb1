"""What runs are carried out with."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

from bot.config.settings import Settings
from bot.core.previews import Previews
from bot.formats.chamber import Format
from bot.models.catalog import Catalog
from bot.store.database import Database, Tx
from bot.store.runs import Run
from bot.tools.toolbox import Toolbox

Keeper = Callable[[Tx, Run, Any], Awaitable[str]]


@dataclass(frozen=True)
class RunServices:
    """The parts of the installation that a run may use."""

    settings: Settings
    db: Database
    models: Catalog
    tools: Toolbox
    previews: Previews
    formats: Mapping[str, Format[Any]]
    keepers: Mapping[type, Keeper]
