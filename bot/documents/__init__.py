"""Makes PDF, Word and slide files from Markdown."""

from bot.documents.blocks import DocumentError
from bot.documents.writing import MOST_CHARACTERS, Written, check, make, table_pictures, write

__all__ = ["MOST_CHARACTERS", "DocumentError", "Written", "check", "make", "table_pictures", "write"]
