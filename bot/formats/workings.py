"""The Workings button, and what it opens: every figure with its sum or its cell, then the queries and scripts."""

from collections.abc import Iterator, Sequence

from bot.core.language import N_, _, ngettext
from bot.core.posts import Post, button, code_block, literal, paragraphs
from bot.core.text import shorten
from bot.figures.figure import Figure, distinct, miscalculated
from bot.figures.tool_results import NOTES, PROGRAMS
from bot.figures.wording import citations_of, correction, source_of
from bot.formats.chamber import Answer, ToolUse

MOST_FIGURES = 100
MOST_PROGRAMS = 10
LONGEST_PROGRAM, LONGEST_RESULT = 2500, 500  # characters

_SECTIONS = {
    "miscalculated": N_("⚠️ Miscalculated"),
    "computed": N_("Computed, and checked by code"),
    "quoted": N_("Quoted"),
    "assumed": N_("Assumed"),
}
_LANGUAGES = {"query_tables": "sql", "run_python": "python"}


def with_button(post: Post, run_id: int, answers: Sequence[Answer], step: str = "") -> Post:
    """Add the Workings button to a post, if there is anything to show: for one `step`, or else for the whole run."""
    figures = _figures(answers)
    if not figures and not _programs(answers):
        return post
    traced = sum(figure.is_traced for figure in figures)
    label = _("Workings · {traced} of {all}", traced=traced, all=len(figures)) if figures else _("Workings")
    opens = button(f"{'⚠️' if miscalculated(figures) else '🧮'} {label}", "workings", run_id, step)
    return post.model_copy(update={"buttons": [*post.buttons, [opens]]})


def workings_of(answers: Sequence[Answer]) -> str:
    """The Markdown that the Workings button opens: the answers' figures, then their queries and scripts."""
    figures = _figures(answers)
    title = f"**🧮 {_('Workings')}**" + (f" · {literal(answers[0].seat.name)}" if len(answers) == 1 else "")
    count = ngettext(
        "{traced} of {n} figure is traced to a source. Whether the right numbers were used is for you to judge.",
        "{traced} of {n} figures are traced to a source. Whether the right numbers were used is for you to judge.",
        len(figures),
        traced=sum(figure.is_traced for figure in figures),
    )
    programs = _programs(answers)
    left_out = len(figures[MOST_FIGURES:]) + len(programs[MOST_PROGRAMS:])
    return paragraphs(
        f"{title}\n{count}" if figures else title,
        *_sections(figures[:MOST_FIGURES]),
        *map(_program, programs[:MOST_PROGRAMS]),
        _("{n} more are on the run's page of the /dashboard.", n=left_out) if left_out else None,
    )


def _figures(answers: Sequence[Answer]) -> list[Figure]:
    """The answers' distinct figures, the wrong ones first, so that no limit hides one."""
    figures = distinct(figure for answer in answers for figure in answer.figures)
    return sorted(figures, key=lambda figure: not figure.should_be)


def _sections(figures: Sequence[Figure]) -> Iterator[str]:
    for kind, heading in _SECTIONS.items():
        if lines := [_entry(figure) for figure in figures if figure.kind == kind]:
            yield "\n".join([f"**{_(heading)}**", *lines])
    if loose := [literal(figure.written) for figure in figures if figure.kind == "untraced"]:
        yield f"**{_('No source found')}**\n{' · '.join(loose)}"


def _entry(figure: Figure) -> str:
    if figure.should_be:
        return f"- {literal(correction(figure))}"
    line = f"- **{literal(shorten(figure.written, 80))}**{' ' if figure.kind == 'computed' else ': '}"
    line += literal(source_of(figure))
    return "\n".join([line, *(f"  ↳ {literal(cited)}" for cited in citations_of(figure))])


def _programs(answers: Sequence[Answer]) -> list[ToolUse]:
    """The distinct sums, queries and scripts that ran, except those whose arguments went with a forgotten table."""
    uses = (use for answer in answers for use in answer.tool_uses if use.name in PROGRAMS and not use.failed)
    return list({use.arguments[PROGRAMS[use.name]]: use for use in uses if use.arguments}.values())


def _program(use: ToolUse) -> str:
    code = use.arguments[PROGRAMS[use.name]].strip()
    if use.name not in _LANGUAGES:
        return f"🧮 {literal(f'{shorten(code, 300)} → {shorten(use.result, 60)}')}"
    heading = _("Query") if use.name == "query_tables" else _("Script")
    lines = [f"**{heading}**", code_block(_cut(code, LONGEST_PROGRAM), _LANGUAGES[use.name])]
    if result := use.result.partition(NOTES)[0].strip():
        lines += ["→", code_block(_cut(result, LONGEST_RESULT))]
    return "\n".join(lines)


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most].rstrip()}\n…"
