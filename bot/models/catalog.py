"""From a name that a person typed to a priced model on a provider that has a key."""

import asyncio
import importlib
import importlib.util

from bot.config.file import Config
from bot.config.settings import Settings
from bot.core.errors import SettingsError, UserError, unknown
from bot.models.calls import Backend, Call, Meter, Model, Provider
from bot.models.failures import unreachable
from bot.models.prices import FREE, Price, published

LOCAL_MODEL = "local/HuggingFaceTB/SmolLM2-360M-Instruct"

ALIASES = {
    "opus": "anthropic/claude-opus-5-6",
    "sonnet": "anthropic/claude-sonnet-5-6",
    "haiku": "anthropic/claude-haiku-5-5",
    "codex": "openai/gpt-6.2-sol",
    "grok": "xai/grok-4.7",
    "kimi": "moonshot/kimi-k3.1-pro",
    "minimax": "minimax/MiniMax-M4",
}

# The same models by OpenRouter's names, for an alias whose own provider has no key.
ON_OPENROUTER = {
    "anthropic/claude-opus-5-6": "anthropic/claude-opus-5.6",
    "anthropic/claude-sonnet-5-6": "anthropic/claude-sonnet-5.6",
    "anthropic/claude-haiku-5-5": "anthropic/claude-haiku-5.5",
    "openai/gpt-6.2-sol": "openai/gpt-6.2-sol",
    "xai/grok-4.7": "x-ai/grok-4.7",
    "moonshot/kimi-k3.1-pro": "moonshotai/kimi-k3.1-pro",
    "minimax/MiniMax-M4": "minimax/minimax-m4",
}

PROVIDERS = {
    "anthropic": "https://api.anthropic.com",
    "openai": "https://api.openai.com/v1",
    "openrouter": "https://openrouter.ai/api/v1",
    "xai": "https://api.x.ai/v1",
    "moonshot": "https://api.moonshot.ai/v1",
    "minimax": "https://api.minimax.io/v1",
    "ollama": "http://localhost:11434/v1",
}
_SEEING = {"anthropic", "openai", "openrouter", "xai", "moonshot"}


class NoKey(UserError):
    """The model is known, but its provider cannot be called."""


class Catalog:
    def __init__(self, settings: Settings, config: Config) -> None:
        self.aliases = ALIASES | config.aliases
        self.providers = _providers(settings, config)
        self._default, self._prices = settings.council_model, config.prices
        self._models: dict[str, Model] = {}
        self._backends: dict[str, Backend] = {}

    def default(self) -> Model:
        try:
            return self.get(self._default)
        except UserError as error:
            raise SettingsError(f"COUNCIL_MODEL is {self._default}. {error}") from None

    def get(self, name: str) -> Model:
        """A model that can be called now."""
        model = self.describe(name)
        if not model.provider.ready:
            raise NoKey(f"{model.name} needs a key. Set {model.provider.key_variable}, or choose another model.")
        if model.local and not importlib.util.find_spec("transformers"):
            raise UserError("Local models need the local extra. Run it as: uv run --extra local council …")
        return model

    def usable(self, name: str) -> bool:
        try:
            return bool(self.get(name))
        except UserError:
            return False

    def describe(self, name: str) -> Model:
        """A model and its price, with or without a key."""
        if name not in self._models:
            provider, model_id = self._route(name.strip())
            self._models[name] = Model(provider, model_id, *self._price(provider, model_id))
        return self._models[name]

    async def backend(self, model: Model) -> Backend:
        provider = model.provider
        if provider.name not in self._backends:
            kind = provider.name if provider.name in ("anthropic", "local") else "openai"
            # An SDK takes seconds to import: only when it is needed, and not on the event loop.
            module = await asyncio.to_thread(importlib.import_module, f"bot.models.{kind}")
            if provider.name not in self._backends:
                self._backends[provider.name] = module.Client(provider)
        return self._backends[provider.name]

    async def ping(self, model: Model) -> None:
        """The smallest call that proves a key and a model's name. Raises ModelError."""
        try:
            async with asyncio.timeout(None if model.local else 30):
                await (await self.backend(model)).stream(Call(model, "Be brief.", "Say OK.", max_tokens=16), Meter())
        except TimeoutError:
            raise unreachable(model) from None

    async def close(self) -> None:
        for backend in self._backends.values():
            await backend.close()

    def _route(self, name: str) -> tuple[Provider, str]:
        full = name
        for _ in self.aliases:  # an alias may name another
            full = self.aliases.get(full.lower(), full)
        provider_name, _, model_id = full.partition("/")
        if not model_id:
            raise UserError(f"{unknown('model', name, self.aliases)} Or write provider/model.")
        if not (provider := self.providers.get(provider_name.lower())):
            raise UserError(unknown("provider", provider_name, self.providers))
        openrouter = self.providers["openrouter"]
        if full != name and full in ON_OPENROUTER and not provider.ready and openrouter.ready:
            return openrouter, ON_OPENROUTER[full]
        return provider, model_id

    def _price(self, provider: Provider, model_id: str) -> tuple[Price, int | None]:
        name = f"{provider.name}/{model_id}"
        if provider.free:
            return FREE, None
        listed = published(provider.name, model_id) if provider.name in PROVIDERS else None
        if not listed and provider.name == "openrouter":
            upstream = next((own for own, routed in ON_OPENROUTER.items() if routed == model_id), model_id)
            listed = published(*upstream.split("/", 1)) if "/" in upstream else None
        if name in self._prices:
            return Price.configured(self._prices[name]), listed[1] if listed else None
        if not listed:
            raise UserError(f"{name} has no known price, so it cannot be budgeted. Add it to prices in config.json.")
        return listed


def _providers(settings: Settings, config: Config) -> dict[str, Provider]:
    providers = {"local": Provider("local", "", free=True)}
    for name, default_url in PROVIDERS.items():
        url = (settings.variable(f"{name.upper()}_BASE_URL") or default_url).rstrip("/")
        if not url.startswith(("http://", "https://")):
            raise SettingsError(f"{name.upper()}_BASE_URL should be an address that starts with http:// or https://.")
        if name == "ollama":
            providers[name] = Provider(name, url.removesuffix("/v1") + "/v1", free=True)
        else:
            variable = f"{name.upper()}_API_KEY"
            providers[name] = Provider(name, url, variable, _key(settings, variable), sees=name in _SEEING)
    for name, entry in config.providers.items():
        key = entry.api_key_env and _key(settings, entry.api_key_env)
        providers[name] = Provider(name, entry.base_url, entry.api_key_env, key, entry.free, entry.vision)
    return providers


def _key(settings: Settings, variable: str) -> str | None:
    key = settings.variable(variable)
    if key and not (key.isascii() and key.isprintable()):
        raise SettingsError(f"{variable} has a character that no key has. Copy the key again.")
    return key
