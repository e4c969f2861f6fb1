"""The steps of a review, in order."""

import structlog

from bot.core.language import N_, _
from bot.core.posts import Post, paragraphs
from bot.formats.chamber import Chamber, Format
from bot.formats.display import close
from bot.formats.review.analysis import analyse, consolidate, letter_options
from bot.formats.review.debate import debate, escalate
from bot.formats.review.filing import Report
from bot.formats.review.proceedings import Proceedings
from bot.formats.review.report import report
from bot.formats.review.request import ReviewRequest, agree_on_board
from bot.formats.review.summary import conclusion, message, summary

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
    if filed := await _file(chamber, "filed", proceedings):
        await chamber.show("report", filed)
    text = paragraphs(message(proceedings), None if filed else _(NO_REPORT))
    await close(chamber, text, summary(proceedings), answer=True)
    return conclusion(proceedings)


async def _file(chamber: Chamber, step: str, proceedings: Proceedings) -> Post | None:
    try:
        record = Report(
            title=proceedings.request.title, verdict=proceedings.verdict.label, markdown=report(proceedings)
        )
    except Exception:  # the verdict and the actions must reach the founder regardless
        log.exception("the report could not be made")
        return None
    return record.post(await chamber.keep(step, record))


REVIEW = Format("review", ReviewRequest, review, terminal="review", reads_paths=True, evaluation={"no-confirm": "yes"})
