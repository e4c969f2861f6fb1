"""Pieces of messages that every format shares."""

from collections.abc import Iterable, Sequence

from bot.config.personas import Seat
from bot.core.language import N_, _, translated
from bot.core.money import dollars
from bot.core.posts import Button, Post, button, literal, paragraphs, rows
from bot.core.text import duration, shorten
from bot.formats import wording
from bot.formats.chamber import Answer, Chamber, Estimate, Failure
from bot.formats.excerpts import within
from bot.formats.outcome import Outcome
from bot.models.calls import Source

CUT_OFF = N_("*[cut off at the model's token limit]*")


def heading(seat: Seat) -> str:
    return f"**{literal(seat.title)} · {literal(translated(seat.role))}**"


def in_full(answer: Answer) -> str:
    """An answer's text, followed by links to the pages that it cites."""
    cited = {source.url: source for source in answer.cited}.values()
    sources = _("Sources: {links}", links=", ".join(map(link, cited))) if cited else None
    return paragraphs(words(answer), sources)


def words(answer: Answer) -> str:
    text = answer.text.strip()
    if text.count("```") % 2:  # an open code block would swallow what follows
        text += "\n```"
    return paragraphs(text, _(CUT_OFF) if answer.cut_off else None)


def link(source: Source) -> str:
    address = source.url.translate({ord(unsafe): f"%{ord(unsafe):02X}" for unsafe in " <>\\\n"})
    return f"[{literal(shorten(source.title or source.url, 60))}](<{address}>)"


def absences(failures: Iterable[Failure]) -> str:
    return "\n".join(f"⚠️ {literal(each.notice)} {literal(each.cause)}" for each in failures)


def caveats(outcome: Outcome) -> str:
    return "\n".join(f"⚠️ {literal(sentence)}" for sentence in wording.caveats(outcome))


def verdict_within(outcome: Outcome, most_words: int) -> str:
    """Write the conclusion, reasons and next steps in `most_words`. Long reasons are cut to leave room for steps."""
    numbered = "\n".join(f"{number}. {literal(step)}" for number, step in enumerate(outcome.next_steps, 1))
    argued = paragraphs(f"**{literal(outcome.conclusion)}**", outcome.reasons)
    steps = within(numbered, max(most_words // 3, most_words - len(argued.split())))
    return paragraphs(within(argued, most_words - len(steps.split())), steps)


def bullets(title: str, items: Sequence[str]) -> str:
    """A list of plain texts under a title, or nothing if there are none."""
    listed = [f"- {literal(' '.join(item.split()))}" for item in items]
    return "\n".join([f"**{literal(title)}**", *listed]) if listed else ""


def estimated(estimate: Estimate) -> str:
    if not estimate.cost:
        return _("Estimate: free.")
    if not estimate.one_answer:
        return _("Estimate: about {cost}.", cost=dollars(estimate.cost))
    times = estimate.cost / estimate.one_answer
    return _("Estimate: about {cost}, {times:.1f}× one answer.", cost=dollars(estimate.cost), times=times)


def reasoning_buttons(chamber: Chamber, answers: Sequence[Answer]) -> list[Button]:
    return [button(each.seat.title, "reasoning", chamber.run_id, each.step) for each in answers]


async def close(
    chamber: Chamber,
    text: str,
    outcome: Outcome | None = None,
    buttons: Sequence[Button] = (),
    *,
    first: Sequence[Button] = (),
    more: Sequence[Button] = (),
    answer: bool = False,
    recordable: bool = True,
) -> None:
    """The message that ends a run and makes the phone ring. `answer` if no earlier message holds the result.

    With an outcome, the run has concluded something that can be recorded or forwarded.
    """
    bill, run = await chamber.bill(), chamber.run_id
    footer = _("*{cost} · {time} · run {run}*", cost=dollars(bill.cost), time=duration(bill.seconds), run=run)
    kept = (
        [button(_("Record decision"), "record", run), button(_("Memo"), "memo", run)] if outcome and recordable else []
    )
    keys = [*rows(first, 1), *rows(more, 3), *rows([*kept, *buttons, button(_("Transcript"), "transcript", run)], 2)]
    await chamber.close(Post(text=paragraphs(text, footer), buttons=keys, ring=True, answer=answer), outcome)
