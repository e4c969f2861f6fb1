"""Resolves a name that a person typed to a priced model on a provider that has a key."""

import asyncio
import importlib
import re
from collections import defaultdict

from bot.config.file import Config
from bot.config.settings import Settings
from bot.core.errors import SettingsError, UserError, unknown
from bot.core.language import _
from bot.models import local
from bot.models.calls import Backend, Call, Feature, Meter, Model, Provider, Reply
from bot.models.failures import ModelError, unreachable
from bot.models.prices import FREE, Price, published

LOCAL_MODEL = "local/HuggingFaceTB/SmolLM2-360M-Instruct"
LOCAL_DOWNLOAD = "720 MB"
TRIAL_SECONDS = 60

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
    """The models that this installation can name, price and call."""

    def __init__(self, settings: Settings, config: Config) -> None:
        self.aliases = ALIASES | config.aliases
        self.providers = _providers(settings, config)
        self._default, self._prices = settings.council_model, config.prices
        self._fallback = settings.council_fallback_model
        self.lacks: dict[str, set[Feature]] = defaultdict(set)  # by model, as its server has said since the start
        self._models: dict[str, Model] = {}
        self._backends: dict[str, Backend] = {}

    def default(self) -> Model:
        self.fallback()  # a slip in it is told at the start, not on the day that it is needed
        try:
            return self.get(self._default)
        except UserError as error:
            raise SettingsError(f"COUNCIL_MODEL is {self._default}. {error}") from None

    def fallback(self) -> Model | None:
        try:
            return self.get(self._fallback) if self._fallback else None
        except UserError as error:
            raise SettingsError(f"COUNCIL_FALLBACK_MODEL is {self._fallback}. {error}") from None

    def get(self, name: str) -> Model:
        """Resolve a name to a model that can be called now. Raises UserError if there is none."""
        model = self.describe(name)
        if not model.provider.ready:
            raise NoKey(
                _(
                    "{model} needs a key. Set {key}, or choose another model.",
                    model=model.name,
                    key=model.provider.key_variable,
                )
            )
        if model.local:
            local.require_engine()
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

    async def nearest_listed(self, model: Model) -> Model:
        """The model itself, unless OpenRouter lists only others of its family: then the newest with a known price."""
        from bot.models.openai import listed

        names, family = await listed(model.provider), re.split(r"\d", model.id)[0]
        kin = (f"{model.provider.name}/{name}" for name in names if name.startswith(family) and ":" not in name)
        return model if model.id in names else next(map(self.get, filter(self.usable, kin)), model)

    async def ping(self, model: Model) -> None:
        """Make the smallest call that proves a key and a model's name. Raises ModelError."""
        await self.trial(Call(model, "Be brief.", "Say OK.", max_tokens=16))

    async def trial(self, call: Call) -> Reply:
        """Make a small call outside any run, and so outside the ledger. Raises ModelError."""
        backend, lacks = await self.backend(call.model), self.lacks[call.model.name]
        while True:
            call = call.without(lacks)
            try:
                async with asyncio.timeout(None if call.model.local else TRIAL_SECONDS):
                    return await backend.stream(call, Meter())
            except TimeoutError:
                raise unreachable(call.model) from None
            except ModelError as error:
                if not self.learn(call, error):
                    raise

    def learn(self, call: Call, error: ModelError) -> bool:
        """If the server refused only a feature, note it so that later calls do without. Returns whether it did."""
        if not error.lacks or not call.uses(error.lacks):
            return False
        self.lacks[call.model.name].add(error.lacks)
        return True

    async def close(self) -> None:
        for backend in self._backends.values():
            await backend.close()

    def _route(self, name: str) -> tuple[Provider, str]:
        full = name
        for _hop in self.aliases:  # an alias may name another
            full = self.aliases.get(full.lower(), full)
        provider_name, _slash, model_id = full.partition("/")
        if not model_id:
            raise UserError(_("{unknown} Or write provider/model.", unknown=unknown("model", name, self.aliases)))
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
            raise unpriced(name)
        return listed


def unpriced(name: str) -> UserError:
    return UserError(
        _("{model} has no known price, so it cannot be budgeted. Add it to prices in config.json.", model=name)
    )


def _providers(settings: Settings, config: Config) -> dict[str, Provider]:
    providers = {"local": Provider("local", "", free=True, own=True)}
    for name, default_url in PROVIDERS.items():
        url = (settings.variable(f"{name.upper()}_BASE_URL") or default_url).rstrip("/")
        if not url.startswith(("http://", "https://")):
            raise SettingsError(f"{name.upper()}_BASE_URL should be an address that starts with http:// or https://.")
        if name == "ollama":
            providers[name] = Provider(name, url.removesuffix("/v1") + "/v1", free=True, own=True)
        else:
            variable = f"{name.upper()}_API_KEY"
            providers[name] = Provider(name, url, variable, _key(settings, variable), sees=name in _SEEING)
    for name, entry in config.providers.items():
        key = entry.api_key_env and _key(settings, entry.api_key_env)
        providers[name] = Provider(name, entry.base_url, entry.api_key_env, key, entry.free, entry.vision, own=True)
    return providers


def _key(settings: Settings, variable: str) -> str | None:
    key = settings.variable(variable)
    if key and not (key.isascii() and key.isprintable()):
        raise SettingsError(f"{variable} has a character that no key has. Copy the key again.")
    return key
