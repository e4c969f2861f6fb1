"""Wires the services together. The terminal, the server and the tests all start here."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from bot.commands.catalog import all_routes
from bot.config.file import Config
from bot.config.personas import load_personas
from bot.config.settings import Settings
from bot.core.bundled import bundled
from bot.core.errors import SettingsError, UserError
from bot.core.previews import Previews
from bot.models.catalog import Catalog
from bot.routing.event import Services
from bot.runs.admissions import Admissions
from bot.store.database import Clock, wall_clock
from bot.store.migrate import open_database
from bot.tools.catalog import toolbox


@asynccontextmanager
async def open_services(settings: Settings, config: Config, clock: Clock = wall_clock) -> AsyncIterator[Services]:
    personas = load_personas([bundled("personas"), settings.council_home / "personas"])
    models, tools, routes = Catalog(settings, config), toolbox(settings, config), all_routes(personas)
    for persona in (persona for seats in personas.values() for persona in seats.values()):
        try:
            tools.check_names(persona.tools)
            if persona.model:
                models.describe(persona.model)
        except UserError as error:
            raise SettingsError(f"{persona.path}: {error}") from None
    async with AsyncExitStack() as stack:
        db = await stack.enter_async_context(open_database(settings, clock))
        stack.push_async_callback(models.close)
        stack.push_async_callback(tools.close)
        yield Services(
            settings=settings,
            config=config,
            db=db,
            models=models,
            tools=tools,
            previews=Previews(),
            personas=personas,
            admissions=Admissions(settings, models, tools),
            routes=routes,
            formats={format.name: format for format in routes.formats},
            keepers=routes.keepers,
        )
