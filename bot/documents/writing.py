"""Makes a document in a child process, where it holds up no chat and its libraries take none of the bot's memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

import structlog

from bot.core.charts import Chart
from bot.core.grids import Grid
from bot.core.isolation import Stopped, isolated
from bot.core.posts import File, file_name
from bot.documents.blocks import DocumentError, parse

log = structlog.get_logger()

ENDINGS = (".pdf", ".docx", ".pptx")
MOST_CHARACTERS = 100_000
SECONDS = 60


@dataclass(frozen=True)
class Written:
    """A finished document, and what its author should know of it."""

    file: File
    pages: int | None  # Word decides its own
    unknown_pictures: Sequence[str]  # that name no chart, and were left out
    lost_letters: bool  # a PDF has a box in their place


def check(name: str, markdown: str) -> None:
    """Refuse at once what could never be written."""
    if not file_name(name).endswith(ENDINGS):
        raise DocumentError(f"The name must end in {', '.join(ENDINGS[:-1])} or {ENDINGS[-1]}.")
    if len(markdown) > MOST_CHARACTERS:
        raise DocumentError(
            f"That is {len(markdown):,} characters, and a document takes {MOST_CHARACTERS:,}. Split it."
        )


async def write(name: str, markdown: str, charts: Sequence[Chart] = (), *, one_page: bool = False) -> Written:
    """Write the kind of file that the name ends in. With `one_page`, a PDF is set small enough to fit."""
    check(name, markdown)
    try:
        return await isolated(written, file_name(name), markdown, charts, one_page, seconds=SECONDS)
    except Stopped as error:
        raise DocumentError(f"Making the document {error}. Make it shorter.") from None


async def make(name: str, markdown: str, charts: Sequence[Chart] = ()) -> File:
    """Write a document as `write` does, and return only the file."""
    return (await write(name, markdown, charts)).file


async def table_pictures(grid: Grid) -> list[bytes]:
    """A table as PNGs for a phone. There are none if they could not show it truly."""
    try:
        return await isolated(_pictures, grid, seconds=SECONDS / 4)
    except Exception as error:  # the table's words are in the chat already, and nothing may hold up what follows
        log.warning("a table could not be drawn", cause=type(error).__name__)
        return []


def written(name: str, markdown: str, charts: Sequence[Chart] = (), one_page: bool = False) -> Written:
    """Make the document in this process. Each writer is imported when needed, since its library is slow to load."""
    path = PurePath(name)
    content = parse(markdown, charts, path.stem)
    pages, lost_letters = None, False
    if path.suffix == ".docx":
        from bot.documents import word

        data = word.write(content)
    elif path.suffix == ".pptx":
        from bot.documents import slides

        data, pages = slides.write(content)
    else:
        from bot.documents import pdf

        data, pages, lost_letters = pdf.write(content, one_page=one_page)
    return Written(File(name=name, data=data), pages, content.unknown_pictures, lost_letters)


def _pictures(grid: Grid) -> list[bytes]:
    from bot.documents.table_pictures import draw

    return draw(grid)
