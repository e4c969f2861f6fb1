"""Converts pydantic-ai's responses to our `Reply` and `Usage`."""

import json
from typing import Any

from pydantic_ai import messages

from bot.models import tokens
from bot.models.calls import SEARCH_TOKENS, Reply, Source, ToolCall, ToolResult
from bot.models.prices import Usage

_STOPS: dict[Any, Any] = {
    "length": "length",
    "content_filter": "refusal",
    "pause_turn": "paused",
    "schema_enforcement_failed": "malformed",
}


def is_whole(response: messages.ModelResponse) -> bool:
    """Whether the response arrived complete.

    A stream that ends early raises nothing. A gateway may end a whole one with usage and no reason.
    """
    if response.finish_reason == "error":
        return False
    if _details(response).get("finish_reason") or response.finish_reason == "content_filter":
        return True
    return response.state == "complete" and response.finish_reason is not None and usage(response) is not None


def usage(response: messages.ModelResponse) -> Usage | None:
    """The tokens and searches that a response is billed for. None if the provider has counted nothing."""
    counted = response.usage
    if not counted.input_tokens and not counted.output_tokens:
        return None
    searches = _details(response).get("server_tool_use", counted.details).get("web_search_requests", 0)
    return Usage(
        input=max(0, counted.input_tokens - counted.cache_read_tokens - counted.cache_write_tokens),
        output=counted.output_tokens,
        cache_read=counted.cache_read_tokens,
        cache_write=counted.cache_write_tokens,
        searches=searches,
    )


def reply(response: messages.ModelResponse) -> Reply:
    calls = [_call(part) for part in response.tool_calls]
    stop = _STOPS.get(response.finish_reason) or _STOPS.get(_details(response).get("finish_reason"))
    searches, found = _searches(response)
    text, cited = _text(response), _cited(response)
    written = response.usage.output_tokens or tokens.at_most(str(response.parts))
    return Reply(
        text=text,
        stop=stop or ("tools" if calls else "done"),
        tool_calls=calls,
        searches=searches,
        found=list({page.url: page for page in cited + found}.values()),
        cited=cited,
        tokens=written + SEARCH_TOKENS * len(response.native_tool_calls),
        native=response,
    )


def _details(response: messages.ModelResponse) -> dict[str, Any]:
    return response.provider_details or {}


def _text(response: messages.ModelResponse) -> str:
    text = ""
    for part in response.parts:
        if isinstance(part, messages.TextPart):
            text += part.content
        elif isinstance(part, messages.NativeToolReturnPart) and text:
            text = text.rstrip() + "\n\n"  # what came before a search is a paragraph apart
    return text


def _call(part: messages.BaseToolCallPart) -> ToolCall:
    try:
        arguments = json.loads(part.args) if part.args and isinstance(part.args, str) else part.args or {}
    except ValueError:
        arguments = part.args  # fails the tool's schema, which tells the seat
    return ToolCall(part.tool_call_id, part.tool_name, arguments)


def _searches(response: messages.ModelResponse) -> tuple[list[ToolResult], list[Source]]:
    """The searches that the provider ran, for the audit, and every page that they returned."""
    asked = {part.tool_call_id: _call(part) for part in response.parts if isinstance(part, messages.NativeToolCallPart)}
    searches, found = [], []
    for part in response.parts:
        if not isinstance(part, messages.NativeToolReturnPart):
            continue
        search = asked.get(part.tool_call_id) or ToolCall(part.tool_call_id, part.tool_name, {})
        content: Any = part.content
        if isinstance(content, dict) and (content.get("error_code") or content.get("status") == "failed"):
            searches.append(ToolResult(search, content.get("error_code", "failed"), failed=True))
            continue
        pages = _sources(content.get("sources", ()) if isinstance(content, dict) else content)
        searches.append(ToolResult(search, "\n".join(page.url for page in pages)))
        found += pages
    if pages := _annotated(response):  # OpenRouter shows the pages, and not the searches
        searches.append(ToolResult(ToolCall("", "web_search", {}), "\n".join(page.url for page in pages)))
    return searches, found


def _cited(response: messages.ModelResponse) -> list[Source]:
    pages = []
    for part in response.parts:
        if isinstance(part, messages.TextPart):
            for citation in part.citations or ():
                pages += [vars(source) for source in citation.sources]
    return _sources(pages) or _annotated(response)


def _annotated(response: messages.ModelResponse) -> list[Source]:
    return _sources([note.get("url_citation", {}) for note in _details(response).get("annotations", ())])


def _sources(pages: Any) -> list[Source]:
    return [
        Source(url=page["url"], title=page.get("title") or "", quote="\n".join(page.get("excerpts", ())))
        for page in pages
        if page.get("url")
    ]
