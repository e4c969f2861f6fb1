"""A lasting fact that the founder mentioned, which a seat points out on a marked line of its answer."""

import re

from bot.core.evidence import Frozen
from bot.core.markup import plain

# A mark, not a word, so that reading it does not depend on the answer's language.
_LINE = re.compile(r"^[*_ ]*🗂\ufe0f?(.*)$", re.MULTILINE)


class Mentioned(Frozen):
    """Plain words that a format hands over to be offered to the company brief."""

    text: str  # the fact, and after ⇐ any words of the brief that it outdates

    @property
    def fact(self) -> str:
        return self.text.partition("⇐")[0]

    @property
    def outdates(self) -> str:
        return self.text.partition("⇐")[2]


def fact_in(answer: str) -> str:
    return " ".join(plain(words.strip("*_: ")).strip() for words in _LINE.findall(answer)).strip()


def without_fact(answer: str) -> str:
    return _LINE.sub("", answer).strip() or answer
