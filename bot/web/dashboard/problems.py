"""What is shown in place of a page."""

from bot.core.language import _


class Problem(Exception):
    """An error that is shown as a page: an HTTP status, what went wrong, and what to do about it."""

    def __init__(self, status: int, title: str, remedy: str) -> None:
        self.status, self.title, self.remedy = status, title, remedy


def not_found() -> Problem:
    """The 404 Problem. It is also given for what another chat has, so that the two cannot be told apart."""
    return Problem(404, _("This chat has no such page"), _("Check the address, or start from the overview."))
