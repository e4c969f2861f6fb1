"""An item is one thing that a chat keeps, such as a note, a document or one version of a spreadsheet."""

from collections.abc import Container
from typing import Any, NamedTuple

from bot.core.errors import Declined
from bot.core.language import _

FORGOTTEN = "(forgotten)"


class Item(NamedTuple):
    """A reference to an item, or to a copy that was made from one. It holds none of the item's text."""

    kind: str
    id: int


class Rights(NamedTuple):
    """Who is acting. Only its author or an owner may change, replace or forget an item."""

    user_id: int
    owner: bool

    def cover(self, author: int | None) -> bool:
        """Whether this person may change an item by `author`. One with no known author is the owners'."""
        return self.owner or author == self.user_id

    def require(self, author: int | None) -> None:
        if not self.cover(author):
            raise Declined(_("That is for the person who started it, or an owner."))


def blanked(stored: Any, forgotten: Container[Item]) -> Any:
    """A copy of stored JSON, blanking each tool call and figure that has a forgotten item among its `sources`."""
    match stored:
        case {"sources": list(sources)} if any(Item(*each) in forgotten for each in sources):
            is_call = "result" in stored
            blank = {"arguments": {}, "result": FORGOTTEN} if is_call else {"source": FORGOTTEN, "citations": []}
            return stored | blank | {"sources": []}
        case {"tool_uses": list(calls)}:
            return stored | {
                "tool_uses": blanked(calls, forgotten),
                "figures": blanked(stored.get("figures", []), forgotten),
            }
        case list():
            return [blanked(each, forgotten) for each in stored]
    return stored
