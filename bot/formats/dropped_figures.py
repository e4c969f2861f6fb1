"""Checks that a neutral restatement of the founder's words keeps all of their figures."""

from collections.abc import Sequence

from bot.figures.numbers import figures_in
from bot.figures.sources import SourceText
from bot.formats.prompting import data


def dropped(said: str, restated: Sequence[str]) -> list[str]:
    """The founder's figures that the restatement lacks, each with the word after it."""
    kept = SourceText("", "\n".join(restated))
    lost = {each.written: each for each in figures_in(said) if not any(kept.matches(each))}.values()
    return [f"{each.written} {next(iter(said[each.end : each.end + 30].split()), '')}".strip() for each in lost]


def objection(said: str, restated: Sequence[str]) -> str | None:
    """What to tell the model on its retry, if it dropped a figure."""
    lost = dropped(said, restated)
    return f"`facts` must keep these figures too: {data('; '.join(lost), 'figures')}" if lost else None


def with_dropped(said: str, restated: Sequence[str], facts: Sequence[str]) -> list[str]:
    """The facts, and any figures that the retry dropped too: bare, as their sentences would give the lean away."""
    lost = dropped(said, restated)
    return [*facts, f"Other figures that the founder gave: {'; '.join(lost)}"] if lost else list(facts)
