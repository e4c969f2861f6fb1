"""Turns the thinking and tool calls in a reply's text into what its server should have sent."""

import json
import secrets
from dataclasses import replace

from pydantic_ai import messages

from bot.models import replies, stray_markup
from bot.models.calls import Call, Reply


class RawText:
    """Reads one model's replies, and remembers whether they begin in the middle of its thinking."""

    def __init__(self) -> None:
        self._begins_thinking = False

    def preview(self, call: Call, text: str) -> str:
        return stray_markup.preview(text, _tool_names(call), begins_thinking=self._begins_thinking)

    def reply(self, call: Call, response: messages.ModelResponse) -> Reply:
        reply = replies.reply(response)
        if call.shape and _is_json(reply.text):  # any markup in it is quoted
            return reply
        cut_off_thinking = self._begins_thinking and reply.stop == "length"
        thinking, rest = stray_markup.split_thinking(reply.text, begins_thinking=cut_off_thinking)
        self._begins_thinking = bool(thinking)
        words, written = stray_markup.split_calls(rest, _tool_names(call))
        if not thinking and not written:
            return reply

        parts: list[messages.ModelResponsePart] = [part for part in response.parts if part.part_kind != "text"]
        if words:
            parts.append(messages.TextPart(words))
        if call.tools and not call.last and not reply.tool_calls:
            parts += [_part(name, arguments) for name, arguments in stray_markup.read_calls(written)]
        mended = replace(replies.reply(replace(response, parts=parts)), found=reply.found, cited=reply.cited)
        if written and not mended.tool_calls:
            return replace(mended, stop="stray_call")
        return mended


def _part(name: str, arguments: object) -> messages.ToolCallPart:
    written = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return messages.ToolCallPart(name, written, secrets.token_hex(5)[:9])  # Mistral's templates want nine characters


def _tool_names(call: Call) -> list[str]:
    return [tool.name for tool in call.tools]


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
