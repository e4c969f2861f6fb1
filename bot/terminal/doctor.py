"""`council doctor`: tries each thing that the bot depends on, and says how to mend what fails."""

import asyncio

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
from bot.telegram.client import connect
from bot.telegram.webhook import Webhook
from bot.terminal.checklist import Checklist
from bot.terminal.model_checks import ModelTrial
from bot.terminal.options import Files
from bot.terminal.service_checks import check_database, check_mcp_servers
from bot.tools.catalog import toolbox


def examine(files: Files) -> int:
    """Run and print every check, and return the exit status."""
    settings = Settings.load(files.env_file)
    logs.configure(settings, "ERROR")
    checklist = Checklist(settings)
    asyncio.run(Doctor(checklist, settings, files).examine())
    print(f"\n{checklist.failures} to mend." if checklist.failures else "\nAll is well.")
    return int(bool(checklist.failures))


class Doctor:
    """Goes through the checks in order, keeping what later ones need."""

    def __init__(self, checklist: Checklist, settings: Settings, files: Files) -> None:
        self._checklist, self._settings, self._files = checklist, settings, files
        self._config = Config()  # a broken config.json is told, and the rest is checked without it
        self._personas: list[Persona] = []

    async def examine(self) -> None:
        self._check_settings()
        self._check_config()
        self._check_personas()
        await self._check_token()
        await check_database(self._checklist, self._settings)
        await self._check_models()
        await check_mcp_servers(self._checklist, self._settings, self._config, self._personas)

    def _check_settings(self) -> None:
        settings = self._settings
        with self._checklist.checking("Settings"):
            Webhook.of(settings)
            if settings.council_headroom_usd > settings.council_daily_budget_usd:
                raise UserError(
                    f"A paid /council needs {dollars(settings.council_headroom_usd)}, which is more than a day's "
                    "budget. Raise COUNCIL_DAILY_BUDGET_USD, or lower COUNCIL_HEADROOM_USD."
                )
            absent = "" if settings.env_file.exists() else ", which does not exist"
            self._checklist.ok("Settings", f"the environment, then {settings.env_file}{absent}")

    def _check_config(self) -> None:
        path = self._files.config or self._settings.council_home / "config.json"
        with self._checklist.checking("Config"):
            self._config = Config.load(path, required=bool(self._files.config))
            self._checklist.ok("Config", str(path) if path.exists() else f"the defaults, as there is no {path}")

    def _check_personas(self) -> None:
        with self._checklist.checking("Personas"):
            personas = load_personas([bundled("personas"), self._settings.council_home / "personas"])
            self._personas = [persona for seats in personas.values() for persona in seats.values()]
            all_routes(personas)
            self._checklist.ok("Personas", f"{len(self._personas)} read")
        tools = toolbox(self._settings, self._config)
        for persona in self._personas:
            with self._checklist.checking(f"Persona {persona.path}"):
                tools.check_names(persona.tools)

    async def _check_token(self) -> None:
        with self._checklist.checking("Token"):
            async with connect(self._settings) as bot:
                self._checklist.ok("Token", f"Telegram knows it as @{bot.username}")

    async def _check_models(self) -> None:
        with self._checklist.checking("Models"):
            catalog = Catalog(self._settings, self._config)
            await asyncio.gather(*(self._try(catalog, model) for model in self._priced(catalog)))
            await catalog.close()

    def _priced(self, catalog: Catalog) -> list[Model]:
        """Each model that a setting, the config or a persona names, once."""
        defaults = self._config.defaults.model_dump()
        named = {"COUNCIL_MODEL": self._settings.council_model}
        if fallback := self._settings.council_fallback_model:
            named["COUNCIL_FALLBACK_MODEL"] = fallback
        named |= {key: name for key, name in defaults.items() if key.endswith("_model") and name}
        named |= {f"the alias {alias}": alias for alias in self._config.aliases}
        named |= {str(persona.path): persona.model for persona in self._personas if persona.model}
        models = {}
        for source, name in named.items():
            with self._checklist.checking(f"Model {name}, from {source}"):
                model = catalog.describe(name)
                models[model.name] = model
        if models:
            self._checklist.ok("Prices", f"known for {', '.join(models)}")
        return list(models.values())

    async def _try(self, catalog: Catalog, model: Model) -> None:
        with self._checklist.checking(f"Model {model.name}"):
            await ModelTrial(self._checklist, catalog, catalog.get(model.name)).run()
