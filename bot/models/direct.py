"""A call through pydantic-ai's direct layer, which knows the wire formats. Nothing here retries."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from pydantic_ai import exceptions, messages, models
from pydantic_ai.direct import model_request_stream
from pydantic_ai.native_tools import WebSearchTool
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from bot.models import failures, replies
from bot.models.calls import Call, Exchange, Meter, Reply
from bot.models.raw_text import RawText

_WORD = re.compile(r"[^\W\d]{1,12}|\d{1,3}|[^\w\s]+")  # hardly any token is longer than one of these


async def stream(
    model: models.Model,
    call: Call,
    meter: Meter,
    settings: ModelSettings,
    schema: dict[str, Any] | None,
    *,
    spell_out_schema: bool = False,
    most_searches: int | None = None,
    raw_text: RawText | None = None,
) -> Reply:
    """Makes the call and reads its reply, with `raw_text` if the server may leave markup in it. Raises ModelError."""
    if raw_text:
        meter.shown = partial(raw_text.preview, call)
    settings = ModelSettings(max_tokens=call.max_tokens, framing_announcement="never") | settings
    if call.last and call.tools:  # they are still sent, since replayed thinking is bound to them
        settings["tool_choice"] = "none"
    request = model_request_stream(
        model,
        _conversation(call, spell_out_schema),
        model_settings=settings,
        model_request_parameters=_parameters(call, schema, most_searches),
        instrument=False,
    )
    try:
        async with request as events:
            response = await _read(events, meter)
    except exceptions.ModelHTTPError as error:
        raise failures.rejected(call.model, error.status_code, error.body, error.retry_after) from error
    except exceptions.ModelQuotaExceededError as error:  # said inside the stream, with no status
        raise failures.rejected(call.model, 402, error.body) from error
    except (exceptions.ModelRequestRejectedError, exceptions.UserError) as error:  # the library knows that it would be
        raise failures.rejected(call.model, 400, str(error)) from error
    except exceptions.ModelConnectionError as error:
        raise (failures.broken if meter.begun else failures.unreachable)(call.model) from error
    except (exceptions.AgentRunError, ValueError, AssertionError) as error:  # the last two: chunks that make no sense
        raise failures.broken(call.model) from error
    if not replies.is_whole(response):
        raise failures.broken(call.model)
    if call.model.provider.free and _was_cut(call, response.usage.input_tokens):
        raise failures.too_long(call.model)
    return raw_text.reply(call, response) if raw_text else replies.reply(response)


async def _read(events: models.StreamedResponse, meter: Meter) -> messages.ModelResponse:
    meter.begin()
    try:
        async for event in events:
            if isinstance(event, messages.PartDeltaEvent):
                if isinstance(event.delta, messages.TextPartDelta):
                    meter.write(event.delta.content_delta)
            elif isinstance(event, messages.PartStartEvent) and isinstance(event.part, messages.TextPart):
                gap = "\n\n" if meter.text and event.previous_part_kind != "text" else ""
                meter.write(gap + event.part.content)
    except exceptions.ModelConnectionError:
        if not events.finish_reason:  # else the answer is whole, and only the goodbye was lost
            raise
    finally:
        response = events.get()
        meter.usage, meter.billed = replies.usage(response), response.usage.cost
        meter.final = meter.usage is not None and replies.is_whole(response)
    return response


def _conversation(call: Call, spell_out_schema: bool) -> list[messages.ModelMessage]:
    content: list[messages.UserContent] = [
        messages.BinaryContent(image.data, media_type=image.media_type) for image in call.images
    ]
    task = f"{call.task}\n\n{call.form}".strip() if spell_out_schema else call.task
    if content or call.cache:
        content += [call.evidence] if call.evidence else []
        content += [messages.CachePoint(), task] if call.cache and content else [task]
    # Some servers take only a plain string.
    prompt = messages.UserPromptPart(content or f"{call.evidence}\n\n{task}".strip())
    conversation: list[messages.ModelMessage] = [messages.ModelRequest([prompt], instructions=call.rules)]
    for exchange in call.history:
        conversation += _replay(exchange)
    return conversation


def _replay(exchange: Exchange) -> Iterator[messages.ModelMessage]:
    response: messages.ModelResponse = exchange.reply.native
    yield response
    searches = sum(isinstance(part, messages.NativeToolCallPart) for part in response.parts)
    if exchange.reply.stop == "paused" and searches > len(response.native_tool_calls) and not exchange.results:
        return  # the search is still to run, and nothing may come between
    parts: list[messages.ModelRequestPart] = [
        messages.ToolReturnPart(
            result.call.name, result.text, result.call.id, outcome="failed" if result.failed else "success"
        )
        for result in exchange.results
    ]
    if exchange.remark:
        parts.append(messages.UserPromptPart(exchange.remark))
    yield messages.ModelRequest(parts)


def _parameters(call: Call, schema: dict[str, Any] | None, most_searches: int | None) -> models.ModelRequestParameters:
    parameters = models.ModelRequestParameters(
        function_tools=[
            ToolDefinition(
                name=tool.name, description=tool.description, parameters_json_schema=tool.schema, strict=False
            )
            for tool in call.tools
        ],
        native_tools=[WebSearchTool(max_uses=most_searches)] if call.searches else [],
        prompted_output_template=False,
    )
    if call.shape and schema:
        parameters.output_mode = "prompted" if "schema" in call.lacks else "native"
        parameters.output_object = OutputObjectDefinition(schema, name=call.shape.__name__, strict=True)
    return parameters


def _was_cut(call: Call, counted: int) -> bool:
    """Whether the server dropped part of the prompt. Ollama does so silently, and only the token count shows it."""
    sent = [call.rules, call.evidence, call.task]
    sent += [result.text for exchange in call.history for result in exchange.results]
    return 0 < counted < 0.7 * sum(len(_WORD.findall(text)) for text in sent)
