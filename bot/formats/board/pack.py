"""The board pack: what the meeting found, around tables that code fills in."""

from collections.abc import Sequence

from bot import documents
from bot.core.charts import Chart
from bot.core.days import written
from bot.core.language import _, translated
from bot.core.posts import AttachedFile, Post, literal, paragraphs, quote
from bot.figures.figure import distinct
from bot.figures.wording import doubts
from bot.formats.board import sections
from bot.formats.board.agenda import Agenda
from bot.formats.board.sections import prose, section
from bot.formats.chamber import Answer, Chamber
from bot.formats.outcome import Outcome


async def send(
    chamber: Chamber, agenda: Agenda, outcome: Outcome, examinations: Sequence[Answer], conclusion: Answer
) -> None:
    """Make the board pack as a PDF and send it, or say why it failed. It follows the card, so as not to delay it."""
    charts = sections.charts(agenda)
    try:
        file = await documents.make(
            f"board-pack-{agenda.day}.pdf", markdown(agenda, outcome, examinations, charts), charts
        )
    except documents.DocumentError as error:
        text = _("⚠️ The pack could not be made. {cause}", cause=literal(str(error)))
        await chamber.show("no-pack", Post(text=text))
    else:
        caption = paragraphs(
            _("📎 The board pack."),
            doubts(distinct(each for answer in (*examinations, conclusion) for each in answer.figures)),
        )
        await chamber.attach("pack", AttachedFile(file=file, caption=caption))


def markdown(agenda: Agenda, outcome: Outcome, examinations: Sequence[Answer], charts: Sequence[Chart]) -> str:
    return paragraphs(
        f"# {_('Board pack')}",
        _("Meeting of {day}", day=written(agenda.day)),
        quote(literal(outcome.conclusion)),
        prose(outcome.reasons),
        section(_("To decide"), _numbered(outcome.to_decide)),
        section(_("The numbers"), sections.latest_numbers(agenda)),
        section(_("Month by month"), sections.history(agenda)),
        *(section(translated(each.seat.role), prose(each.text)) for each in examinations),
        section(_("Warning signs"), sections.tripped_wires(agenda)),
        section(_("Decisions under review"), sections.decisions_due(agenda)),
        section(_("Next steps"), sections.steps(agenda), _numbered(outcome.next_steps)),
        section(_("Charts"), sections.placed(charts)),
    )


def _numbered(lines: Sequence[str]) -> str:
    return "\n".join(f"{number}. {literal(line)}" for number, line in enumerate(lines, 1))
