"""`council doctor`: tries each thing that the bot depends on, and says how to mend what fails."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from bot.commands.catalog import all_routes
from bot.config import logs
from bot.config.file import Config
from bot.config.personas import Persona, load_personas
from bot.config.settings import Settings
from bot.core.bundled import bundled
from bot.core.errors import UserError
from bot.core.money import dollars
from bot.models.calls import Model
from bot.models.catalog import Catalog
from bot.models.failures import ModelError
from bot.store.migrate import open_database
from bot.telegram.client import connect
from bot.telegram.webhook import Webhook
from bot.terminal.options import Files
from bot.tools.catalog import toolbox


def examine(files: Files) -> int:
    """Returns the exit status."""
    settings = Settings.load(files.env_file)
    logs.configure(settings, "ERROR")
    doctor = Doctor(settings, files)
    asyncio.run(doctor.examine())
    print(f"\n{doctor.failures} to mend." if doctor.failures else "\nAll is well.")
    return int(bool(doctor.failures))


class Doctor:
    def __init__(self, settings: Settings, files: Files) -> None:
        self._settings, self._files = settings, files
        self._config = Config()  # a broken config.json is told, and the rest is checked without it
        self._personas: list[Persona] = []
        self.failures = 0

    async def examine(self) -> None:
        self._check_settings()
        self._check_config()
        self._check_personas()
        await self._check_token()
        await self._check_database()
        await self._check_models()
        await self._check_mcp_servers()

    def _check_settings(self) -> None:
        settings = self._settings
        with self._checking("Settings"):
            Webhook.of(settings)
            if settings.council_headroom_usd > settings.council_daily_budget_usd:
                raise UserError(
                    f"A paid /council needs {dollars(settings.council_headroom_usd)}, which is more than a day's "
                    "budget. Raise COUNCIL_DAILY_BUDGET_USD, or lower COUNCIL_HEADROOM_USD."
                )
            absent = "" if settings.env_file.exists() else ", which does not exist"
            self._say("ok", "Settings", f"the environment, then {settings.env_file}{absent}")

    def _check_config(self) -> None:
        path = self._files.config or self._settings.council_home / "config.json"
        with self._checking("Config"):
            self._config = Config.load(path, required=bool(self._files.config))
            self._say("ok", "Config", str(path) if path.exists() else f"the defaults, as there is no {path}")

    def _check_personas(self) -> None:
        with self._checking("Personas"):
            personas = load_personas([bundled("personas"), self._settings.council_home / "personas"])
            self._personas = [persona for seats in personas.values() for persona in seats.values()]
            all_routes(personas)
            self._say("ok", "Personas", f"{len(self._personas)} read")
        tools = toolbox(self._settings, self._config)
        for persona in self._personas:
            with self._checking(f"Persona {persona.path}"):
                tools.check_names(persona.tools)

    async def _check_token(self) -> None:
        with self._checking("Token"):
            async with connect(self._settings) as bot:
                self._say("ok", "Token", f"Telegram knows it as @{bot.username}")

    async def _check_database(self) -> None:
        with self._checking("Database"):
            async with open_database(self._settings) as db:
                self._say("ok", "Database", db.url.render_as_string() if db.postgres else f"SQLite, {db.url.database}")

    async def _check_models(self) -> None:
        with self._checking("Models"):
            catalog = Catalog(self._settings, self._config)
            await asyncio.gather(*(self._ping(catalog, model) for model in self._priced(catalog)))
            await catalog.close()

    def _priced(self, catalog: Catalog) -> list[Model]:
        """Each model that a setting, the config or a persona names, once."""
        defaults = self._config.defaults.model_dump()
        named = {"COUNCIL_MODEL": self._settings.council_model}
        named |= {key: name for key, name in defaults.items() if key.endswith("_model") and name}
        named |= {f"the alias {alias}": alias for alias in self._config.aliases}
        named |= {str(persona.path): persona.model for persona in self._personas if persona.model}
        models = {}
        for source, name in named.items():
            with self._checking(f"Model {name}, from {source}"):
                model = catalog.describe(name)
                models[model.name] = model
        if models:
            self._say("ok", "Prices", f"known for {', '.join(models)}")
        return list(models.values())

    async def _ping(self, catalog: Catalog, model: Model) -> None:
        with self._checking(f"Model {model.name}"):
            await catalog.ping(catalog.get(model.name))
            self._say("ok", f"Model {model.name}", "answers")

    async def _check_mcp_servers(self) -> None:
        tools = toolbox(self._settings, self._config)
        try:
            for server, found in (await tools.probe()).items():
                if isinstance(found, str):
                    self._fail(f"MCP server {server}", found)
                else:
                    self._say("ok", f"MCP server {server}", f"offers {', '.join(found) or 'no tools'}")
        finally:
            await tools.close()

    @contextmanager
    def _checking(self, subject: str) -> Iterator[None]:
        try:
            yield
        except (UserError, ModelError) as error:
            self._fail(subject, str(error))

    def _fail(self, subject: str, cause: str) -> None:
        self.failures += 1
        self._say("FAIL", subject, cause)

    def _say(self, mark: str, subject: str, text: str) -> None:
        print(self._settings.redact(f"{mark:<5}{subject}: {text}"), flush=True)
