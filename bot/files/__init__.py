"""The files that founders bring, read into documents, images and tables."""

from bot.files.folders import collect
from bot.files.limits import check_limits
from bot.files.links import read_links
from bot.files.reading import Reading, read
from bot.files.upload import Upload

__all__ = ["Reading", "Upload", "check_limits", "collect", "read", "read_links"]
