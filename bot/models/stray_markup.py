"""Finds the thinking and the tool calls that an open model writes as text, when its server does not parse them."""

import json
import re
from collections.abc import Collection, Iterator
from typing import Any

_THINKING_BEGINS = re.compile(r"<(?:\w+:)?think(?:ing)?>|\[THINK\]|◁think▷")
_THINKING_ENDS = re.compile(r"</(?:\w+:)?think(?:ing)?>|\[/THINK\]|◁/think▷")
_CALL_BEGINS = re.compile(
    r"<(?:\w+:)?(?:tool_calls?|function_calls?)>|<function=|<invoke name=|\[TOOL_CALLS\]"
    r"|<[|｜](?:tool[_▁]calls?|python_tag|DSML)|<\|channel\|>commentary to="
)
_CODE = re.compile(r"```.*?```|`[^`\n]+`", re.DOTALL)
_HALF_A_TAG = re.compile(r"<[^\s>]{0,24}\Z")

_JSON_CALL = re.compile(
    r'(?:```\w*\s*)?(?:\[\s*)?(?P<object>\{\s*(?:"type":\s*"function",\s*)?"name":\s*"(?P<name>[\w.-]+)",'
    r'\s*"(?P<key>arguments|parameters)")'
)
_XML_CALL = re.compile(r'<(function|invoke)(?:=| name=")([\w.-]+)"?>(.*?)</\1>', re.DOTALL)
_XML_ARGUMENT = re.compile(r'<parameter(?:=| name=")([\w.-]+)"?>\n?(.*?)\n?</parameter>', re.DOTALL)


def split_thinking(text: str, *, begins_thinking: bool = False) -> tuple[str, str]:
    """Split a text into the thinking at its start and the rest. Many servers put the opening tag in the prompt."""
    if end := _first_use(_THINKING_ENDS, text):
        thinking = text[: end.start()].lstrip()
        opening = _first_use(_THINKING_BEGINS, thinking)
        if not opening or opening.start() == 0:  # a pair in the middle is an example
            return text[: end.end()], text[end.end() :].lstrip()
    if begins_thinking or _THINKING_BEGINS.match(text.lstrip()):
        return text, ""
    return "", text


def split_calls(text: str, tools: Collection[str]) -> tuple[str, str]:
    """The words before a written tool call, and the text from there on. Bare JSON is a call if it names a tool."""
    starts = [found.start() for found in _JSON_CALL.finditer(text) if found["name"] in tools]
    if tag := _first_use(_CALL_BEGINS, text):
        starts.append(tag.start())
    if not starts:
        return text, ""
    return text[: min(starts)].rstrip(), text[min(starts) :]


def read_calls(written: str) -> Iterator[tuple[str, Any]]:
    """The name and arguments of each call that is whole, in JSON or in XML."""
    for _tag, name, body in _XML_CALL.findall(written):
        yield name, dict(_XML_ARGUMENT.findall(body)) if "<parameter" in body else body.strip() or {}
    for found in _JSON_CALL.finditer(written):
        try:
            call, _end = json.JSONDecoder(strict=False).raw_decode(written, found.start("object"))
        except (ValueError, RecursionError):
            continue
        yield found["name"], call[found["key"]]


def preview(text: str, tools: Collection[str], *, begins_thinking: bool) -> str:
    """What may be shown of a text that is still being written."""
    if not begins_thinking and not any(mark in text for mark in ("<", "[T", "[/", "◁", "{")):
        return text  # this runs for every token
    _thinking, rest = split_thinking(text, begins_thinking=begins_thinking)
    words, _calls = split_calls(rest, tools)
    return _HALF_A_TAG.sub("", words)


def _first_use(tag: re.Pattern[str], text: str) -> re.Match[str] | None:
    """The first tag that is not merely mentioned: in code, in quotes, or as a word of a sentence."""
    if not tag.search(text):
        return None
    prose = _CODE.sub(lambda code: "_" * len(code[0]), text)
    for found in tag.finditer(prose):
        before, after = prose[: found.start()][-1:], prose[found.end() : found.end() + 2]
        quoted = before in ('"', "'", "“", "«") and after[:1] in ('"', "'", "”", "»")
        in_a_sentence = before == " " and re.match(r" \w|[.,]", after)
        if not quoted and not in_a_sentence:
            return found
    return None
