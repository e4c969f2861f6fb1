"""Workarounds for servers that stray from Chat Completions in ways that pydantic-ai does not handle."""

from collections.abc import AsyncIterator
from decimal import Decimal

from openai.types.chat import ChatCompletionChunk
from openai.types.completion_usage import CompletionUsage
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIStreamedResponse
from pydantic_ai.usage import RequestUsage


class _Stream(OpenAIStreamedResponse):
    """Mends each chunk before the library reads it."""

    async def validate_chunks(self) -> AsyncIterator[ChatCompletionChunk]:
        calls: list[str | int] = []
        latest: dict[int, int] = {}  # the server's index → ours
        async for chunk in super().validate_chunks():
            for choice in chunk.choices or ():
                if counted := (choice.model_extra or {}).get("usage"):  # where Moonshot puts it
                    chunk.usage = CompletionUsage.construct(**counted)
                # Gemini's parallel calls share an index or lack one, so a new id begins a new call.
                for piece in (choice.delta and choice.delta.tool_calls) or ():
                    if piece.index not in latest or (piece.id and piece.id not in calls):
                        latest[piece.index] = len(calls)
                        calls.append(piece.id or len(calls))
                    piece.index = latest[piece.index]
            yield chunk

    def _map_usage(self, response: ChatCompletionChunk) -> RequestUsage:
        usage = super()._map_usage(response)
        if counted := response.usage:
            extra = counted.model_extra or {}
            # xAI and Gemini count reasoning in the total but not in the completion.
            usage.output_tokens = max(usage.output_tokens, (counted.total_tokens or 0) - usage.input_tokens)
            usage.cache_read_tokens = usage.cache_read_tokens or extra.get("cached_tokens") or 0
            if isinstance(cost := extra.get("cost"), int | float):
                usage.cost = Decimal(str(cost))
        return usage


class CompatibleModel(OpenAIChatModel):
    """A model on any server that speaks Chat Completions."""

    @property
    def streamed_response_cls(self) -> type[OpenAIStreamedResponse]:
        return _Stream
