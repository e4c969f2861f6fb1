"""The `write_document` tool."""

import re
from typing import Any

from bot import documents
from bot.core.charts import Chart
from bot.core.language import _
from bot.core.markup import plain
from bot.core.posts import AttachedFile, paragraphs
from bot.core.text import count, shorten
from bot.figures.wording import doubts
from bot.store import attachments
from bot.tools.tool import Scope, Tool, ToolError, strings

_SURE = r"confiden(?:t|ce)|sure|sicher(?:heit)?|zuversicht\w*|confianza|впевнен\w*"  # whole words: not "pressure"
_VOTE = re.compile(rf"[*_]*(?:🗳|[🟢🔴🟡⚪].*\b(?:{_SURE})(?![^\W_]))", re.IGNORECASE)


async def _run(scope: Scope, arguments: dict[str, Any]) -> str:
    earlier = await scope.db.look(attachments.charts_of, scope.run_id)
    drawn = [each.chart for each in scope.attached.values() if each.chart]
    charts = [Chart.model_validate(each) for each in (*earlier, *drawn)]
    try:
        documents.check(arguments["name"], arguments["markdown"])
        checked = await scope.check_figures(_without_vote(arguments["markdown"]))
        written = await documents.write(arguments["name"], checked.text, charts)
    except documents.DocumentError as error:
        raise ToolError(str(error)) from None
    lost = _("The PDF's font lacks some of these letters, which show as □.") if written.lost_letters else None
    caption = paragraphs(doubts(checked.figures), lost)
    scope.attach(AttachedFile(file=written.file, caption=caption))
    return _receipt(written, charts, caption)


def _without_vote(markdown: str) -> str:
    """Drop a vote from a document's end. A seat is told to end its answer with one, and may end a document so too."""
    body, _gap, last = markdown.rstrip().rpartition("\n\n")
    return body if body and "\n" not in last and "%" in last and _VOTE.match(last) else markdown


def _receipt(written: documents.Written, charts: list[Chart], caption: str) -> str:
    name = written.file.name
    length = f" ({count(written.pages, 'slide' if name.endswith('.pptx') else 'page')})" if written.pages else ""
    lines = [f"{name}{length} goes under your answer, so do not repeat it there. Writing that name again replaces it."]
    if written.unknown_pictures:
        left_out = ", ".join(shorten(each, 60) for each in written.unknown_pictures[:5])
        known = "; ".join(chart.title for chart in charts) or "none"
        lines.append(f"Pictures left out, since only this run's charts can be placed: {left_out}. Its charts: {known}.")
    if caption:
        lines.append(f"The founder is told beside it:\n{plain(caption)}")
    if written.lost_letters:
        lines.append("A .docx can show any script.")
    return "\n".join(lines)


WRITE_DOCUMENT = Tool(
    name="write_document",
    description=(
        "Send the founder a PDF, Word or PowerPoint file, when they ask for something to keep or send on: an investor "
        "update, a plan, a deck. Write it for its reader, ready to send: no blanks, no notes to the founder, "
        "no vote. Put workings after figures as in an answer; they are checked and taken out. "
        "Begin with '# Title' and, if you like, one short line as a subtitle. '## ' starts a section, or a slide: "
        "give a slide up to five short points, or one table or chart and a few points. Use lists, tables (a bold "
        "first cell marks a total) and '> ' for a call-out. '![Its title](chart)' places a chart that a script drew "
        f"in this run. No other picture is placed. At most {documents.MOST_CHARACTERS:,} characters."
    ),
    schema=strings(name="Ends in .pdf, .docx or .pptx, such as january-update.pdf", markdown="The whole document"),
    run=_run,
)
