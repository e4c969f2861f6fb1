"""One list of the pages that anyone named, telling those a search returned from those it did not."""

import re
from collections.abc import Sequence

from bot.core.language import _
from bot.formats.chamber import Answer
from bot.formats.display import link
from bot.models.calls import Source

_ADDRESS = re.compile(r"https?://(?:[^\s<>()\[\]\"`*]|\([^\s()]*\))+")


def merged_sources(answers: Sequence[Answer]) -> str:
    found = _found(answers)
    lines = {
        _page(url): f"- {link(found[_page(url)])}"
        if _page(url) in found
        else _("- {link} (unverified)", link=link(Source(url=url)))
        for answer in answers
        for url in _named(answer)
    }
    return "\n".join([_("**Sources**"), *lines.values()]) if lines else ""


def unverified(answers: Sequence[Answer]) -> list[tuple[Answer, str]]:
    """Each address that no search returned, with every answer that gives it."""
    found = _found(answers)
    return [(answer, url) for answer in answers for url in _named(answer) if _page(url) not in found]


def _found(answers: Sequence[Answer]) -> dict[str, Source]:
    return {_page(source.url): source for answer in answers for source in (*answer.found, *answer.cited)}


def _named(answer: Answer) -> list[str]:
    written = (url.rstrip(".,;:!?'”»") for url in _ADDRESS.findall(answer.text))
    return list(dict.fromkeys([*(source.url for source in answer.cited), *written]))


def _page(url: str) -> str:
    return re.sub(r"^https?://(www\.)?|/?(#.*)?$", "", url)
