"""What a run's figures can be traced to, gathered as the run goes."""

import asyncio
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from bot.core.evidence import Evidence
from bot.figures.check import Source, check_figures, figures_in, miscalculated, untraced
from bot.formats.chamber import Answer, TurnResult

FOUNDER = "the founder"


class FigureChecker:
    """Holds the founder's words, the evidence and what tools returned. What a seat only said is no source."""

    def __init__(self, question: str, evidence: Evidence) -> None:
        self._evidence = evidence
        self._texts = [(FOUNDER, question)]

    def hear(self, words: str) -> None:
        self._texts.append((FOUNDER, words))

    def learn(self, outcomes: Iterable[TurnResult]) -> None:
        self._texts += [found for each in outcomes if isinstance(each, Answer) for found in _found_by(each)]

    async def check(self, answer: Answer) -> Answer:
        if not figures_in(answer.text) and "=" not in answer.text:
            return answer
        return await asyncio.to_thread(self._check, answer)  # the evidence may be a whole book

    def _check(self, answer: Answer) -> Answer:
        founder, *others = (Source(*each) for each in (*self._texts, *_found_by(answer)))
        figures = check_figures(answer.text, [founder, *self._documents, *others])
        return answer.model_copy(update={"figures": figures})

    @cached_property
    def _documents(self) -> list[Source]:
        return [Source(*each) for each in self._evidence.sources()]


def marks(answer: Answer) -> dict[str, Any]:
    """For the turn's audit row."""
    wrong = [figure.written for figure in miscalculated(answer.figures)]
    return {"untraced": untraced(answer.figures), "miscalculated": wrong}


def _found_by(answer: Answer) -> Iterator[tuple[str, str]]:
    yield from ((use.name, use.result) for use in answer.tool_uses if not use.failed)
    yield from ((page.url, f"{page.title}\n{page.quote}") for page in answer.cited)
