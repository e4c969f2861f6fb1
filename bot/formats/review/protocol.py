"""The steps of a review, in order."""

import structlog

from bot.core.language import N_, _
from bot.core.posts import Post, paragraphs
from bot.formats.chamber import Chamber, Format
from bot.formats.display import close
from bot.formats.review.analysis import analyse, consolidate, letter_options
from bot.formats.review.debate import debate, escalate
from bot.formats.review.filing import Report
from bot.formats.review.message import conclusion, message
from bot.formats.review.outcome import outcome_of
from bot.formats.review.proceedings import Proceedings
from bot.formats.review.report import report
from bot.formats.review.request import ReviewRequest, agree_on_board

log = structlog.get_logger()

NO_REPORT = N_("⚠️ The full report could not be made. Transcript has all that the lenses said.")


async def review(chamber: Chamber, request: ReviewRequest) -> str:
    proceedings = Proceedings(await agree_on_board(chamber, request))
    if request.lineup.mode == "decision":
        proceedings = await letter_options(chamber, proceedings)
    proceedings = await analyse(chamber, proceedings)
    proceedings = await consolidate(chamber, proceedings)
    proceedings = await debate(chamber, proceedings)
    if request.attended and any(conflict.open for conflict in proceedings.conflicts):
        await _file(chamber, "filed/interim", proceedings)  # the founder may never answer, and has paid already
        proceedings = await escalate(chamber, proceedings)
    name, filed = await _file(chamber, "filed", proceedings)
    if filed:
        await chamber.show("report", filed)
    outcome = outcome_of(proceedings, name)
    text = paragraphs(message(proceedings, outcome), None if filed else _(NO_REPORT))
    await close(chamber, text, outcome, answer=True)
    return conclusion(proceedings)


async def _file(chamber: Chamber, step: str, proceedings: Proceedings) -> tuple[str, Post | None]:
    """Make and store the report. Returns its name and the message that carries it, or ("", None) if making it fails."""
    try:
        record = Report(
            title=proceedings.request.title, verdict=proceedings.verdict.label, markdown=report(proceedings)
        )
    except Exception:  # the verdict and the actions must reach the founder regardless
        log.exception("the report could not be made")
        return "", None
    name = await chamber.keep(step, record)
    return name, record.post(name)


REVIEW = Format("review", ReviewRequest, review, terminal="review", reads_paths=True, evaluation={"no-confirm": "yes"})
