"""An item is one thing that a chat keeps, such as a note, a document or one version of a spreadsheet."""

from typing import NamedTuple


class Item(NamedTuple):
    """Refers to an item, or to a copy that was made from one, without a word of it."""

    kind: str
    id: int


class Rights(NamedTuple):
    """Who is acting. Only its author or an owner may change, replace or forget an item."""

    user_id: int
    owner: bool

    def cover(self, author: int | None) -> bool:
        """An item with no known author is the owners'."""
        return self.owner or author == self.user_id
