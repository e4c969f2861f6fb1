"""Anthropic's Messages API."""

from typing import get_args

import anthropic
from anthropic.types.beta import BetaRawMessageStreamEvent
from pydantic_ai.models.anthropic import AnthropicModel, AnthropicModelSettings
from pydantic_ai.profiles.anthropic import AnthropicModelProfile
from pydantic_ai.providers.anthropic import AnthropicProvider

from bot.models import direct
from bot.models.calls import Call, Meter, Provider, Reply

_PROFILE = AnthropicModelProfile(
    supports_json_schema_output=True,  # also for a model that is newer than the library
    json_schema_transformer=None,  # it would copy every tool's schema on every call
    anthropic_supports_dynamic_filtering=False,  # that search runs code, whose cost has no bound
)

# The SDK would build these on the event loop, while the first answer waits. This import is in a thread.
for _event in get_args(get_args(BetaRawMessageStreamEvent)[0]):
    _event.model_rebuild()


class Client:
    """Calls Claude."""

    def __init__(self, provider: Provider) -> None:
        # Retries belong to the turn, which counts their cost and keeps them inside the seat's time.
        sdk = anthropic.AsyncAnthropic(api_key=provider.key, base_url=provider.base_url, max_retries=0)
        self._provider, self.close = AnthropicProvider(anthropic_client=sdk), sdk.close
        self._models: dict[str, AnthropicModel] = {}

    async def stream(self, call: Call, meter: Meter) -> Reply:
        name = call.model.id
        if name not in self._models:
            self._models[name] = AnthropicModel(name, provider=self._provider, profile=_PROFILE)
        schema = anthropic.transform_schema(call.shape) if call.shape else None
        return await direct.stream(
            self._models[name], call, meter, _settings(call), schema, most_searches=call.searches
        )


def _settings(call: Call) -> AnthropicModelSettings:
    settings = AnthropicModelSettings()
    if call.low_effort and "effort" not in call.lacks:
        settings["anthropic_effort"] = "low"
    if call.searches and not call.cache:  # with any mark at all, the passes between searches are cached
        settings["anthropic_cache_instructions"] = True
    if call.searches and call.last:  # the library sends this only beside tools of our own
        settings["extra_body"] = {"tool_choice": {"type": "none"}}
    return settings
