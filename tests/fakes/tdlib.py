"""Telegram's own HTML parser, which TDLib runs offline."""

import json

import tdjson


def _call(**request):
    return json.loads(tdjson.td_execute(json.dumps({"@type": request.pop("method"), **request}).encode()))


_call(method="setLogVerbosityLevel", new_verbosity_level=0)


def parse_html(html):
    """The visible text, and (kind, text, url) for each entity. Raises ValueError where Telegram would refuse."""
    parsed = _call(method="parseTextEntities", text=html, parse_mode={"@type": "textParseModeHTML"})
    if parsed["@type"] == "error":
        raise ValueError(parsed["message"])
    units = parsed["text"].encode("utf-16-le")
    entities = [
        (
            entity["type"]["@type"].removeprefix("textEntityType").lower(),
            units[2 * entity["offset"] : 2 * (entity["offset"] + entity["length"])].decode("utf-16-le"),
            entity["type"].get("url"),
        )
        for entity in parsed["entities"]
    ]
    return parsed["text"], entities
