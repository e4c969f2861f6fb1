"""The links in a question, read as if they had been sent as files."""

import asyncio
import re

from bot.core.evidence import Image
from bot.core.language import _
from bot.core.text import shorten
from bot.files import kinds, limits
from bot.files.reading import parts_of
from bot.files.upload import Part, Unreadable

_CODE = re.compile(r"```.*?```|`[^`\n]+`", re.DOTALL)
# Without its scheme, only what cannot be a file's name or a product's.
_START = r"(?i:https?://|www\.)|(?:[a-z0-9-]{1,63}\.){1,4}(?:com|org|net|io|ai|co|app|dev)/"
_LINK = re.compile(rf"(?<![A-Za-z0-9@./-])(?:{_START})[^\s<>\"“”«»，。、！？（）]+")


def links_in(text: str) -> list[str]:
    """The links in a text, in order, each once. An address in code is an example, and is left out."""
    found = (_trimmed(link).partition("#")[0] for link in _LINK.findall(_CODE.sub(" ", text)))
    return list(dict.fromkeys(link if re.match("(?i)https?:", link) else f"https://{link}" for link in found))


async def read_links(text: str, *, private: bool) -> list[Part]:
    """Fetch and read the links in a text. A link that cannot be read gives a note, never an error."""
    links = links_in(text)
    wanted, surplus = links[: limits.MAX_LINKS], links[limits.MAX_LINKS :]
    parts: list[Part] = []
    for found in await asyncio.gather(*(_parts_or_note(link, private) for link in wanted)):
        parts += found
    if surplus:
        parts.append(
            _(
                "Only {limit} links are read, so {link} and any after it are left out.",
                limit=limits.MAX_LINKS,
                link=shorten(surplus[0], 100),
            )
        )
    return parts


async def read_link(link: str, *, private: bool) -> list[Part]:
    """Fetch and read one link. Raises `Unreadable`."""
    from bot.files.fetching import fetch

    file = await fetch(link, private=private)
    parts = await parts_of(file)
    if kinds.characters(parts) > limits.MAX_CHARACTERS // limits.MAX_LINKS:
        raise Unreadable(_("it is too long for a link. Send it as a file."))
    # Not even a model that cannot see may stop a run because of a link.
    return [part.model_copy(update={"optional": True}) if isinstance(part, Image) else part for part in parts]


async def _parts_or_note(link: str, private: bool) -> list[Part]:
    try:
        return await read_link(link, private=private)
    except Unreadable as reason:
        return [_("{link} was not read: {reason}", link=shorten(link, 100), reason=reason)]


def _trimmed(link: str) -> str:
    """Strip the sentence's punctuation from the end of a link. A bracket that the link itself opened stays."""
    link = link.partition("](")[0]
    bare = link.rstrip(".,;:!?'’*…)]")
    unclosed = bare.count("(") - bare.count(")")
    return bare + ")" * min(unclosed, link.count(")", len(bare)))
