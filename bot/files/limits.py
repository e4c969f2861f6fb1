"""How much one request may bring."""

import math
from collections.abc import Sequence

from bot.core.errors import UserError
from bot.core.language import _

MB = 2**20
MAX_FILE_BYTES = 20 * MB
MAX_UNPACKED_BYTES = 100 * MB
MAX_FILES = 30
MAX_IMAGES = 50
MAX_IMAGE_BYTES = 200_000  # as sent: every call carries every image
MAX_ILLUSTRATIONS = 20  # pictures from one file whose text goes too
MAX_PIXELS = 120_000_000
MAX_CHARACTERS = 5_000_000  # of all its documents: more than any model's context
SECONDS = 60  # to read one file
MAX_LINKS = 5
LINK_SECONDS = 15  # to fetch one, redirects included


def check_limits(sizes: Sequence[tuple[str, int]]) -> None:
    """Refuse a request by its files' names and sizes alone."""
    if len(sizes) > MAX_FILES:
        raise UserError(
            _(
                "That is more than {limit} files, which is the limit: {name} is the first too many. "
                "Send only those that matter.",
                limit=MAX_FILES,
                name=sizes[MAX_FILES][0],
            )
        )
    total = 0
    for name, size in sizes:
        if size > MAX_FILE_BYTES:
            raise UserError(
                _(
                    "{name} is {size}, and the limit is {limit} a file. "
                    "Send the part that matters, or a smaller export.",
                    name=name,
                    size=megabytes(size),
                    limit=megabytes(MAX_FILE_BYTES),
                )
            )
        total += size
        if total > MAX_UNPACKED_BYTES:
            raise UserError(
                _(
                    "With {name}, the files come to more than {limit}, which is the limit. "
                    "Send only those that matter.",
                    name=name,
                    limit=megabytes(MAX_UNPACKED_BYTES),
                )
            )


def megabytes(size: int) -> str:
    return f"{math.ceil(size * 10 / MB) / 10:,g} MB"  # rounded up, so that what is over a limit never looks equal to it
