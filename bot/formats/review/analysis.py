"""The turns before any debate: the options, each lens by itself, then the moderator's consolidation."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from pydantic import BaseModel

from bot.config.personas import Seat
from bot.core.language import _
from bot.core.posts import paragraphs
from bot.formats.chamber import Aborted, Answer, Ask, Chamber, Failure, split
from bot.formats.display import absences
from bot.formats.prompting import prompt
from bot.formats.review.conflicts import conflicts_in
from bot.formats.review.findings import Opinion, numbered, source_of
from bot.formats.review.modes import MODES
from bot.formats.review.proceedings import Proceedings
from bot.formats.review.shapes import ABSTAIN, LETTERS, Analysis, Consolidation, Exhibit, Exhibits, Options

SECONDS = 300
QUORUM = 2


def turn(
    proceedings: Proceedings, step: str, seat: Seat, template: str, shape: type[BaseModel], **values: object
) -> Ask:
    task = prompt(
        f"review/{template}",
        proceedings=proceedings,
        request=proceedings.request,
        options=proceedings.options,
        **values,
    )
    return Ask(f"{step}/{seat.id}", seat, task, shape=shape, seconds=SECONDS)


async def letter_options(chamber: Chamber, proceedings: Proceedings) -> Proceedings:
    """Have the moderator list the options, and letter them, so that every lens's vote means the same thing."""
    answer = await chamber.ask(turn(proceedings, "options", proceedings.request.moderator, "options", Options))
    options = list(dict.fromkeys(filter(str.strip, answer.read(Options).options))) or [_("Go ahead as proposed")]
    if len(options) == 1:
        options.append(_("Leave things as they are"))
    return replace(proceedings, options=dict(zip(LETTERS, options, strict=False)))


async def analyse(chamber: Chamber, proceedings: Proceedings) -> Proceedings:
    request, shape = proceedings.request, MODES[proceedings.request.lineup.mode].shape
    exhibits: dict[Seat, list[tuple[Exhibit, str | None]]] = {lens: [] for lens in request.lenses}
    absent: list[Failure] = []
    if request.lineup.mode == "audit":
        asks = [turn(proceedings, "evidence", lens, "exhibits", Exhibits) for lens in request.lenses]
        answers, absent = await _hear(chamber, asks, _("Gathering evidence"), absent)
        exhibits = {answer.seat: await asyncio.to_thread(_checked, answer, proceedings) for answer in answers}
        proceedings = replace(proceedings, exhibits=exhibits)
    asks = [turn(proceedings, "analysis", lens, "analysis", shape, exhibits=own) for lens, own in exhibits.items()]
    answers, absent = await _hear(chamber, asks, _("Examining"), absent)
    opinions = [_opinion(answer.seat, answer.read(shape), proceedings.ballot) for answer in answers]
    points = await asyncio.to_thread(numbered, opinions, request.sources)
    return replace(proceedings, opinions=opinions, answers=answers, absent=absent, points=points)


async def consolidate(chamber: Chamber, proceedings: Proceedings) -> Proceedings:
    """Have the moderator find duplicates and conflicts among the findings.

    If that turn fails, every finding stands by itself and the verdict can still be counted.
    """
    ask = turn(proceedings, "consolidation", proceedings.request.moderator, "consolidation", Consolidation)
    (result,) = await chamber.ask_all([ask], progress=_("Comparing findings"))
    if isinstance(result, Failure):
        cause = _("{cause} So duplicates are not merged, and conflicts were not looked for.", cause=result.cause)
        return replace(proceedings, absent=[*proceedings.absent, result.model_copy(update={"cause": cause})])
    said = result.read(Consolidation)
    conflicts = conflicts_in(said.conflicts, proceedings.lenses, proceedings.points)
    return replace(proceedings, duplicates=said.duplicates, conflicts=conflicts)


async def _hear(
    chamber: Chamber, asks: Sequence[Ask], progress: str, absent: Sequence[Failure]
) -> tuple[list[Answer], list[Failure]]:
    answers, failures = split(await chamber.ask_all(asks, progress))
    failures = [*absent, *failures]
    if len(answers) < QUORUM:
        remedy = _("Resume asks only the missing lenses again.")
        text = paragraphs(_("**Review aborted:** fewer than two lenses answered."), absences(failures), remedy)
        raise Aborted(text, failures)
    return answers, failures


def _checked(answer: Answer, proceedings: Proceedings) -> list[tuple[Exhibit, str | None]]:
    return [(exhibit, source_of(exhibit, proceedings.request.sources)) for exhibit in answer.read(Exhibits).exhibits]


def _opinion(lens: Seat, analysis: Analysis, ballot: Sequence[str]) -> Opinion:
    """Make a lens's opinion from its analysis. A vote that is not on the ballot counts as an abstention."""
    return Opinion(lens, analysis, analysis.verdict if analysis.verdict in ballot else ABSTAIN)
