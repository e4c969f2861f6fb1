"""OpenAI, OpenRouter, and every server that speaks Chat Completions."""

from collections import defaultdict
from typing import Any

import openai
from pydantic_ai import models
from pydantic_ai.models.openai import OpenAIResponsesModel, OpenAIResponsesModelSettings
from pydantic_ai.models.openrouter import OpenRouterModel
from pydantic_ai.profiles.openai import OpenAIJsonSchemaTransformer, OpenAIModelProfile
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider
from pydantic_ai.providers.openrouter import OpenRouterProvider

from bot.models import direct
from bot.models.calls import Call, Meter, Model, Provider, Reply, schema_of
from bot.models.compatible import CompatibleModel
from bot.models.raw_text import RawText

_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minItems", "maxItems")


def sdk_for(provider: Provider) -> openai.AsyncOpenAI:
    # Without a key of its own the SDK would send OPENAI_API_KEY, to whichever server this is.
    return openai.AsyncOpenAI(api_key=provider.key or "none", base_url=provider.base_url, max_retries=0)


async def listed(provider: Provider) -> list[str]:
    """The names of a provider's models, newest first. Empty if it will not say."""
    try:
        async with sdk_for(provider) as sdk:
            found = (await sdk.models.list(timeout=15)).data
    except openai.APIError:
        return []
    return [model.id for model in sorted(found or (), key=lambda model: -(model.created or 0))]


class Client:
    """Calls one provider's models, each through the API that suits it."""

    def __init__(self, provider: Provider) -> None:
        self._sdk = sdk_for(provider)
        self.close = self._sdk.close
        self._models: dict[tuple[str, bool], models.Model] = {}
        self._texts: dict[str, RawText] = defaultdict(RawText)  # by model

    async def stream(self, call: Call, meter: Meter) -> Reply:
        responses = call.model.on_responses and "responses" not in call.lacks
        key = call.model.id, responses
        if key not in self._models:
            self._models[key] = self._connect(call.model, responses)
        settings = _responses_settings(call) if responses else OpenAIResponsesModelSettings()
        if call.low_effort and "effort" not in call.lacks:
            settings["thinking"] = "low"
        if call.last and call.searches:  # the library sends this only beside tools of our own
            settings["extra_body"] = {"tool_choice": "none"}
        return await direct.stream(
            self._models[key],
            call,
            meter,
            settings,
            schema_of(call.shape) if call.shape else None,
            spell_out_schema=not responses,
            most_searches=None if responses else call.searches,
            raw_text=None if responses else self._texts[call.model.id],
        )

    def _connect(self, model: Model, responses: bool) -> models.Model:
        name = model.provider.name
        if responses:
            profile = OpenAIModelProfile(supports_thinking=True, openai_supports_prompt_cache_breakpoints=True)
            return OpenAIResponsesModel(model.id, provider=OpenAIProvider(openai_client=self._sdk), profile=profile)
        profile = OpenAIModelProfile(
            supports_json_schema_output=True,  # until the server says otherwise
            supports_thinking=True,  # likewise; or a low effort would be sent only to models that the library knows
            supports_json_object_output=True,
            openai_chat_streaming_repeats_usage_totals=True,  # so the last count stands
            openai_chat_supports_max_completion_tokens=name == "openai",
        )
        if model.id.startswith("anthropic/"):
            profile["json_schema_transformer"] = _WithoutBounds
        if "/" in model.id and (name == "openrouter" or self._sdk.base_url.host == "openrouter.ai"):
            return OpenRouterModel(model.id, provider=OpenRouterProvider(openai_client=self._sdk), profile=profile)
        return CompatibleModel(
            model.id, provider=OpenAICompatibleProvider(name, openai_client=self._sdk), profile=profile
        )


class _WithoutBounds(OpenAIJsonSchemaTransformer):
    """Removes a schema's bounds, which Claude refuses and gateways pass on. The answer is still checked by them."""

    def transform(self, schema: dict[str, Any]) -> dict[str, Any]:
        for bound in _BOUNDS if self.strict else ():
            schema.pop(bound, None)
        return super().transform(schema)


def _responses_settings(call: Call) -> OpenAIResponsesModelSettings:
    settings = OpenAIResponsesModelSettings(
        openai_store=False,
        openai_prompt_cache_options={"mode": "explicit"},  # or every prompt is written, at a quarter more
    )
    if call.searches:
        settings["openai_include_web_search_sources"] = True
        settings["extra_body"] = {"max_tool_calls": call.searches}
    return settings
