"""What people are told of figures, in the chat, on the dashboard and in a memo."""

import re
from collections.abc import Iterable, Sequence

from bot.core.evidence import shown_name
from bot.core.language import N_, _
from bot.core.posts import literal
from bot.core.text import shorten
from bot.figures.figure import A_SUM, NO_ONE_PLACE, SEVERAL, Figure, miscalculated, untraced

MOST_NAMED = 6

# What the check stores. Any other source is a file's name, a tool's, or an address.
_SOURCES = {
    A_SUM: N_("A written sum, checked by code"),
    SEVERAL: N_("In several places"),
    NO_ONE_PLACE: N_("A number in the company's data rounds to it"),
    "calculate": N_("Computed by code"),
    "run_python": N_("Computed by code"),
    "query_tables": N_("A query of the company's tables"),
    "recall_memory": N_("The company's records"),
    "read": N_("A document or a web page"),
    "web_search": N_("A document or a web page"),
    "the founder": N_("The question"),
    "an earlier question": N_("An earlier question"),
    "the brief": N_("The company brief"),
    "a decision": N_("An earlier decision"),
    "a note": N_("A note"),
    "a metric": N_("The company's numbers"),
}


def source_of(figure: Figure) -> str:
    """Say what a figure rests on, in one line of plain text."""
    working = shorten(spaced(figure.working), 160)
    if figure.should_be and working:
        return _("Miscalculated: {sum} comes to {result}", sum=working, result=figure.should_be)
    if figure.should_be:
        return _("Miscalculated: the result is {result}", result=figure.should_be)
    if figure.rests_on:
        how = working or source_name(figure.source or "")
        return _("{sum}, assuming {guesses}", sum=how, guesses=", ".join(figure.rests_on))
    if figure.assumed:
        return _("A guess or a proposal")
    if not figure.source:
        return _("Not from the company's data or a sum")
    return f"= {working}" if working else source_name(figure.source)


def source_name(source: str) -> str:
    return _(_SOURCES[source]) if source in _SOURCES else shown_name(source)


def citations_of(figure: Figure) -> list[str]:
    """The cells or sentences that a figure is quoted from, each with its source's name if there are several."""
    named = figure.source == SEVERAL
    return [f"{source_name(each.source)}: {each.excerpt}" if named else each.excerpt for each in figure.citations]


def as_equation(figure: Figure) -> str:
    """A wrong figure with the sum that was to give it."""
    return f"{shorten(spaced(figure.working), 80)} = {figure.written}" if figure.working else figure.written


def corrections(figures: Iterable[Figure]) -> str:
    """A Markdown warning for each figure that code has proved wrong. The chat is told of no others."""
    wrong = miscalculated(figures)
    lines = [f"⚠️ {literal(correction(figure))}" for figure in wrong[:MOST_NAMED]]
    return "\n".join([*lines, "⚠️ …"] if wrong[MOST_NAMED:] else lines)


def doubts(figures: Sequence[Figure]) -> str:
    """Markdown that lists a document's wrong, guessed and untraced figures, for the message that carries it."""
    lines = []
    if guessed := [figure.written for figure in figures if figure.kind == "assumed"]:
        lines.append(_("Guessed, or resting on a guess: {figures}.", figures=_listed(guessed)))
    if loose := untraced(figures):
        lines.append(_("Not from your data or a sum: {figures}.", figures=_listed(loose)))
    return "\n".join(filter(None, [corrections(figures), *map(literal, lines)]))


def marked(markdown: str, figures: Iterable[Figure]) -> str:
    """The text with each wrong figure struck out where it stands, and the right value beside it."""
    places = {place: figure for figure in miscalculated(figures) if (place := _place_of(figure, markdown))}
    for (start, end), figure in sorted(places.items(), key=lambda each: each[0], reverse=True):
        right = literal(figure.should_be or "")
        markdown = f"{markdown[:start]}~~{markdown[start:end]}~~ (⚠️ {right}){markdown[end:]}"
    return markdown


def _place_of(figure: Figure, markdown: str) -> tuple[int, int] | None:
    """Find the span of a wrong figure in the text, by the words before it.

    They need match only as far as the text has them, since a page may show only a part of the answer.
    """
    stated = re.split(r"[=≈] *", figure.written)[-1]
    lead = _letters(figure.follows + figure.written.removesuffix(stated))
    for found in re.finditer(rf"(?<![\d.,]){re.escape(stated)}(?![.,]?\d)", markdown):
        before = _letters(markdown[max(found.start() - 400, 0) : found.start()])
        if before.endswith(lead) or lead.endswith(before):
            return found.span()
    return None


def spaced(working: str) -> str:
    """Put spaces round a working's operators, so that a long sum can break across a phone's lines."""
    return re.sub(r"(?<=[\d%)kM]) ?([-+/×]) ?(?=[\d($€£])", r" \1 ", working.replace("**", "^").replace("*", "×"))


def correction(figure: Figure) -> str:
    written = shorten(figure.written, 80)
    if not figure.working:
        return _("“{sum}” comes to {result}.", sum=written, result=figure.should_be)
    working = shorten(spaced(figure.working), 80)
    return _("{figure} is wrong: {sum} comes to {result}.", figure=written, sum=working, result=figure.should_be)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text)


def _listed(figures: Sequence[str]) -> str:
    most = 3 * MOST_NAMED
    return ", ".join(figures[:most]) + (", …" if figures[most:] else "")
