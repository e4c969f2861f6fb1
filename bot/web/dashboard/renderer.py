"""Templates to HTML. Everything is escaped, and nothing marks a value safe."""

import asyncio
import itertools
import re
from collections.abc import Sequence
from datetime import date, datetime, tzinfo
from pathlib import Path
from typing import Any

import jinja2
from babel.dates import format_date, format_skeleton
from babel.numbers import format_decimal
from starlette.responses import HTMLResponse

from bot.core import language, markup
from bot.core.evidence import shown_name
from bot.core.language import spoken
from bot.core.money import dollars
from bot.core.posts import literal
from bot.core.text import shorten
from bot.decisions.wording import outcome_of
from bot.figures.wording import citations_of, marked, source_of
from bot.formats import wording
from bot.formats.stages import stage_of
from bot.store.audit import tokens
from bot.web.dashboard.audit_filter import STATUS_WORDS

_NUMBER = re.compile(r"\W{0,3}\d[\d.,\s]*\W{0,3}")


async def drawn(template: str, status: int = 200, /, **context: Any) -> HTMLResponse:
    """Render a template as a response, in a thread, so that a long page does not hold up the bot."""
    html = await asyncio.to_thread(lambda: _templates.get_template(f"{template}.html").render(context))
    return HTMLResponse(html, status)


@jinja2.pass_context
def _day(context: jinja2.runtime.Context, when: date, skeleton: str | None = None) -> str:
    zone: tzinfo = context["zone"]
    when = when.astimezone(zone).date() if isinstance(when, datetime) else when
    return format_skeleton(skeleton, when, locale=spoken()) if skeleton else format_date(when, locale=spoken())


@jinja2.pass_context
def _moment(context: jinja2.runtime.Context, when: datetime) -> str:
    """Format a day and its time, with the year unless that is this one."""
    is_old = when.astimezone(context["zone"]).year != context["today"].year
    return f"{_day(context, when, None if is_old else 'MMMd')}, {_clock(context, when)}"


@jinja2.pass_context
def _clock(context: jinja2.runtime.Context, when: datetime) -> str:
    return f"{when.astimezone(context['zone']):%H:%M}"


def _columns_of_numbers(rows: Sequence[Sequence[str]]) -> set[int]:
    """The indexes of the columns that are mostly numbers, and so are aligned to the right."""
    filled = ([cell for cell in column if cell] for column in itertools.zip_longest(*rows))
    return {
        at for at, cells in enumerate(filled) if 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) > len(cells)
    }


_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    extensions=["jinja2.ext.i18n"],
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals |= {"gettext": language._, "ngettext": language.ngettext, "spoken": spoken, "wording": wording}
_templates.filters |= {
    "day": _day,
    "columns_of_numbers": _columns_of_numbers,
    "clock": _clock,
    "month": lambda day: format_date(day, "LLLL y", spoken()),
    "moment": _moment,
    "status": lambda status: language.translated(STATUS_WORDS[status]),
    "shown_name": shown_name,
    "plain": markup.plain,
    "number": lambda number: format_decimal(number, locale=spoken()),
    "spans": markup.spans,
    "sentence": wording.sentence,
    "stage": lambda turn: stage_of(turn.step, turn.persona),
    "dollars": dollars,
    "shorten": shorten,
    "tokens": tokens,
    "outcome": outcome_of,
    "source": source_of,
    "citations": citations_of,
    "marked": marked,
    "literal": literal,
    "translated": language.translated,
}
