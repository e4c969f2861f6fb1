"""How much one request may bring."""

import math
from collections.abc import Sequence

from bot.core.errors import UserError

MB = 2**20
MAX_FILE_BYTES = 20 * MB
MAX_UNPACKED_BYTES = 100 * MB
MAX_FILES = 30
MAX_IMAGES = 50
MAX_PIXELS = 120_000_000
MAX_CHARACTERS = 5_000_000  # of one document: more than any model's context
SECONDS = 60  # to read one file


def check_limits(sizes: Sequence[tuple[str, int]]) -> None:
    """Refuse a request by its files' names and sizes alone."""
    if len(sizes) > MAX_FILES:
        raise UserError(
            f"That is more than {MAX_FILES} files, which is the limit: {sizes[MAX_FILES][0]} is the first too many. "
            "Send only those that matter."
        )
    total = 0
    for name, size in sizes:
        if size > MAX_FILE_BYTES:
            raise UserError(
                f"{name} is {megabytes(size)}, and the limit is {megabytes(MAX_FILE_BYTES)} a file. "
                "Send the part that matters, or a smaller export."
            )
        total += size
        if total > MAX_UNPACKED_BYTES:
            raise UserError(
                f"With {name}, the files come to more than {megabytes(MAX_UNPACKED_BYTES)}, which is the limit. "
                "Send only those that matter."
            )


def megabytes(size: int) -> str:
    return f"{math.ceil(size * 10 / MB) / 10:,g} MB"  # rounded up, so that what is over a limit never looks equal to it
