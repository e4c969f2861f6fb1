"""The steps of a review, in order."""

import structlog

from bot.formats.chamber import Chamber, Format
from bot.formats.display import close
from bot.formats.review.analysis import analyse, consolidate, letter_options
from bot.formats.review.debate import debate, escalate
from bot.formats.review.filing import Report
from bot.formats.review.minutes import Minutes
from bot.formats.review.report import report
from bot.formats.review.request import ReviewRequest, agree_on_board
from bot.formats.review.summary import conclusion, summary
from bot.posts import Post, paragraphs

log = structlog.get_logger()

NO_REPORT = "⚠️ The full report could not be made. Transcript has all that the lenses said."


async def review(chamber: Chamber, request: ReviewRequest) -> str:
    minutes = Minutes(await agree_on_board(chamber, request))
    if request.lineup.mode == "decision":
        minutes = await letter_options(chamber, minutes)
    minutes = await analyse(chamber, minutes)
    minutes = await consolidate(chamber, minutes)
    minutes = await debate(chamber, minutes)
    if request.attended and any(conflict.open for conflict in minutes.conflicts):
        await _file(chamber, "filed/interim", minutes)  # the founder may never answer, and has paid already
        minutes = await escalate(chamber, minutes)
    if filed := await _file(chamber, "filed", minutes):
        await chamber.show("report", filed)
    await close(chamber, paragraphs(summary(minutes), None if filed else NO_REPORT), answer=True)
    return conclusion(minutes)


async def _file(chamber: Chamber, step: str, minutes: Minutes) -> Post | None:
    try:
        record = Report(title=minutes.request.title, verdict=minutes.verdict.label, markdown=report(minutes))
    except Exception:  # the verdict and the actions must reach the founder regardless
        log.exception("the report could not be made")
        return None
    return record.post(await chamber.keep(step, record))


REVIEW = Format("review", ReviewRequest, review)
