"""Telegram's own HTML parser, which TDLib runs offline. It has no wheel for Intel Macs, which get a laxer one."""

import json
from html.parser import HTMLParser

try:
    import tdjson
except ImportError:
    tdjson = None

KINDS = {"b": "bold", "i": "italic", "s": "strikethrough", "a": "texturl"}


def _call(**request):
    return json.loads(tdjson.td_execute(json.dumps({"@type": request.pop("method"), **request}).encode()))


if tdjson:
    _call(method="setLogVerbosityLevel", new_verbosity_level=0)


class _Lax(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.entities, self._open = "", [], []
        self.feed(html)
        self.close()

    def handle_data(self, data):
        self.text += data

    def handle_starttag(self, tag, attrs):
        url = dict(attrs).get("href")
        kind = "mentionname" if str(url).startswith("tg://user") else KINDS.get(tag, tag)
        self._open.append((len(self.entities), kind, len(self.text), url))

    def handle_endtag(self, tag):
        position, kind, start, url = self._open.pop()
        self.entities.insert(position, (kind, self.text[start:], url))


def parse_html(html):
    """The visible text, and (kind, text, url) for each entity. Raises ValueError where Telegram would refuse."""
    if not tdjson:
        lax = _Lax(html)
        return lax.text, lax.entities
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
