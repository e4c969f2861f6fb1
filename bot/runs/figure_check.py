"""Gathers what a run's figures may rest on as the run goes, and checks each answer against it."""

import asyncio
import re
from collections.abc import Iterable, Sequence
from typing import Any

import structlog

from bot.core.items import Item
from bot.figures.check import Checked, check_figures
from bot.figures.figure import Figure, miscalculated, untraced
from bot.figures.numbers import figures_in
from bot.figures.sources import SourceText
from bot.figures.tool_results import source_from
from bot.figures.workings import separate_json, without_workings
from bot.formats.chamber import Answer, Request, ToolUse, TurnResult
from bot.models.calls import Source
from bot.runs.answers import answers_of
from bot.store import runs
from bot.store.database import Database, Tx
from bot.tools import recall_memory

log = structlog.get_logger()

FOUNDER = "the founder"
EARLIER_QUESTION = "an earlier question"
EARLIER_RUNS = 10  # of a conversation, whose tools' results still count
Words = tuple[str, str, tuple[Item, ...]]  # a label, a text, and the items that it is taken from

_RECALLED = re.compile(r"^(?=\[[^\]\n]*\d{4}-\d\d-\d\d[^\n]*\]$)", re.MULTILINE)  # the start of each hit


class FigureChecker:
    """Checks a run's figures against the founder's words, the evidence and what tools found.

    What a seat said or typed is no source.
    """

    def __init__(self, db: Database, chat_id: int, request: Request) -> None:
        self._db, self._chat_id, self._request = db, chat_id, request
        self._unread: list[Words | Answer] = []  # nothing is read until an answer has a figure
        self._sources: list[SourceText] = []
        self._figures: list[Figure] = []
        self._begun, self._one_at_a_time = False, asyncio.Lock()

    def hear(self, words: str) -> None:
        self._unread.append((FOUNDER, words, ()))

    def learn(self, results: Iterable[TurnResult]) -> None:
        self._unread += [each for each in results if isinstance(each, Answer)]

    async def read(self, answer: Answer, *, structured: bool) -> Answer:
        """Check an answer, and return it with its figures recorded and its workings taken out."""
        if not structured:
            checked = await self.check(answer.text, answer.tool_uses, answer.cited)
            return answer.model_copy(update={"text": checked.text, "figures": checked.figures})
        text, words = separate_json(answer.text)
        found = (await self.check(words, answer.tool_uses)).figures
        figures = [each for each in found if each.working or not each.should_be]  # a finding may quote a wrong sum
        return answer.model_copy(update={"text": text, "figures": figures})

    async def check(self, text: str, uses: Sequence[ToolUse], cited: Sequence[Source] = ()) -> Checked:
        """Check the figures of a text. `uses` and `cited` are those of the turn that wrote it."""
        if not (re.search("[{=≈]", text) or figures_in(text)):
            return Checked(without_workings(text), ())
        async with self._one_at_a_time:
            if not self._begun:
                self._unread[:0], self._begun = await self._db.look(self._given), True
            try:
                return await asyncio.to_thread(self._check, text, uses, cited)  # the evidence may be a whole book
            except Exception:  # the answer is paid for, and worth more than its check
                log.exception("the check of figures failed")
                return Checked(without_workings(text), ())

    async def _given(self, tx: Tx) -> list[Words | Answer]:
        """Load the run's first sources: the question, the evidence, and the conversation's earlier runs."""
        evidence = self._request.evidence
        thread = evidence.references.thread[-EARLIER_RUNS:] if evidence.references else ()
        earlier = (await runs.among(tx, self._chat_id, thread))[::-1] if thread else []
        texts = [(FOUNDER, self._request.question, ()), *evidence.sources()]
        texts += [(EARLIER_QUESTION, run.question, (Item("run", run.id),)) for run in earlier]
        verdicts = {_opening(run.conclusion) for run in earlier if run.conclusion}  # Challenge makes one a question
        said = [each for each in dict.fromkeys(texts) if _opening(each[1]) not in verdicts]
        return [*said, *[answer for run in earlier for answer in (await answers_of(tx, run)).answers]]

    def _check(self, text: str, uses: Sequence[ToolUse], cited: Sequence[Source]) -> Checked:
        while self._unread:
            match self._unread.pop(0):
                case Answer() as answer:
                    self._sources = _with_findings(self._sources, answer.tool_uses, answer.cited)
                    self._figures += answer.figures
                case label, words, items:
                    self._sources.append(SourceText(label, words))
                    self._sources[-1].items = items
        return check_figures(text, _with_findings(self._sources, uses, cited), self._figures)


def marks(answer: Answer) -> dict[str, Any]:
    """The answer's untraced and miscalculated figures, for the turn's audit row."""
    wrong = [figure.written for figure in miscalculated(answer.figures)]
    return {"untraced": untraced(answer.figures), "miscalculated": wrong}


def _with_findings(known: Sequence[SourceText], uses: Sequence[ToolUse], cited: Sequence[Source]) -> list[SourceText]:
    """The known sources, plus cited pages and tools' results. Calls go in order, as one may use an earlier's result."""
    sources = [*known, *(SourceText(page.url, f"{page.title}\n{page.quote}") for page in cited)]
    for use in uses:
        if not use.failed and (source := source_from(use.name, use.arguments, _without_answers(use), sources)):
            source.items = use.sources
            sources.append(source)
    return sources


def _without_answers(use: ToolUse) -> str:
    if use.name != recall_memory.RECALL_MEMORY.name:
        return use.result
    answer = f"[{recall_memory.KINDS['verdict']}"
    return "".join(hit for hit in _RECALLED.split(use.result) if not hit.startswith(answer))


def _opening(text: str) -> str:
    return " ".join(text[:400].split())[:150]
