"""One list of the pages that anyone named, telling those a search returned from those it did not."""

import re
from collections.abc import Sequence

from bot.core.language import _
from bot.formats.chamber import Answer
from bot.formats.display import link
from bot.models.calls import Source

_ADDRESS = re.compile(r"https?://(?:[^\s<>()\[\]\"`*]|\([^\s()]*\))+")


def merged_sources(answers: Sequence[Answer]) -> str:
    found = {_page(source.url): source for answer in answers for source in (*answer.found, *answer.cited)}
    named = [source.url for answer in answers for source in answer.cited]
    named += [url.rstrip(".,;:!?'”»") for answer in answers for url in _ADDRESS.findall(answer.text)]
    lines = {
        _page(url): f"- {link(found[_page(url)])}"
        if _page(url) in found
        else _("- {link} (unverified)", link=link(Source(url=url)))
        for url in named
    }
    return "\n".join([_("**Sources**"), *lines.values()]) if lines else ""


def _page(url: str) -> str:
    return re.sub(r"^https?://(www\.)?|/?(#.*)?$", "", url)
