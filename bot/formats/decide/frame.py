"""The choice, restated with no hint of what the founder hopes for."""

from typing import Self

from pydantic import BaseModel, model_validator

MOST_OPTIONS = 5
MOST_MISSING = 3


class Frame(BaseModel):
    """A founder's choice, restated neutrally."""

    question: str
    facts: list[str]
    options: list[str]
    missing: list[str]
    advisers: list[str]

    @model_validator(mode="after")
    def _can_be_voted_on(self) -> Self:
        self.question = " ".join(self.question.split())
        self.facts, self.missing = _lines(self.facts), _lines(self.missing)[:MOST_MISSING]
        offered, self.options = self.options, _lines(self.options)
        if len(offered) > 1 and len(self.options) < 2:
            raise ValueError("the options must differ, and none may be blank")
        if len(self.options) > MOST_OPTIONS:
            raise ValueError(f"give at most {MOST_OPTIONS} options")
        if self.is_a_choice and not self.question:
            raise ValueError("the question is blank")
        return self

    @property
    def is_a_choice(self) -> bool:
        return len(self.options) > 1

    @property
    def words(self) -> list[str]:
        return [self.question, *self.facts, *self.options]


def _lines(texts: list[str]) -> list[str]:
    """Put each text on one line, and drop blanks and duplicates."""
    lines = (" ".join(text.split()) for text in texts)
    return list({line.casefold().rstrip("."): line for line in lines if line}.values())
