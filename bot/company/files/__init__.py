"""The files that founders bring, read into documents, images and tables."""

from bot.company.files.folders import collect
from bot.company.files.limits import check_limits
from bot.company.files.reading import Reading, read
from bot.company.files.upload import Upload

__all__ = ["Reading", "Upload", "check_limits", "collect", "read"]
