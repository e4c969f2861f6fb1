"""A decision's card: the one message that shows it, kept up to date."""

from collections.abc import Sequence
from datetime import date

from bot.core.days import written
from bot.core.language import N_, _
from bot.core.money import dollars
from bot.core.posts import Button, Place, Post, button, literal, paragraphs, rows
from bot.core.text import shorten
from bot.decisions.wording import outcome_of
from bot.store import decisions, follow_ups, forecasts, outbox, schedule
from bot.store.database import Tx
from bot.store.decisions import Decision
from bot.store.forecasts import Forecast

PERCENTS = (5, 20, 35, 50, 65, 80, 95)
LONGEST = 1500  # characters in one field
STEP_MARKS = {"done": "✅", "dropped": "✖️", None: "▫️"}
Keys = Sequence[Sequence[Button]]


def name_of(decision: Decision) -> str:
    return f"decision/{decision.id}"


async def show(tx: Tx, decision: Decision, *, anew_in: Place | None = None, keys: Keys | None = None) -> None:
    """Change the card where it is, or move it to the end of the chat or topic given."""
    if anew_in:
        await outbox.take_down(tx, decision.chat_id, name_of(decision))
    given = await forecasts.of(tx, decision.id)
    text = _text(tx, decision, given, await _neighbours(tx, decision), await _steps(tx, decision))
    if decision.takes_forecasts(tx.today) and not keys:
        text = paragraphs(text, _("**How likely is that forecast?**"))
    post = Post(text=text, buttons=keys or _keys(decision, given, tx.today))
    await outbox.put(tx, anew_in or decision.place, post, name_of(decision), decision.run_id)


async def refresh(tx: Tx, decision: Decision) -> None:
    """Change the card, unless it is so old that this would post a new one."""
    if await outbox.has(tx, decision.chat_id, name_of(decision)):
        await show(tx, decision)


async def detach(tx: Tx, decision: Decision) -> None:
    """Take a decision's words off other cards. What it replaced is in force again, unless it was replaced itself."""
    neighbours = await _neighbours(tx, decision)
    for earlier in await decisions.replaced(tx, decision):
        await decisions.replace(tx, earlier, decision.replaced_by)
    await decisions.update(tx, decision.id, replaced_by=None)
    for seen in neighbours:
        await refresh(tx, await decisions.get(tx, seen.chat_id, seen.id) or seen)


async def delete(tx: Tx, decision: Decision) -> None:
    """Delete a detached decision, with its forecasts and its messages."""
    for step in await schedule.of_decision(tx, decision.id, schedule.STEP):
        await outbox.take_down(tx, decision.chat_id, f"step/{step.id}")
    await decisions.remove(tx, decision.chat_id, decision.id)
    for kind in ("decision", "review", "replaces"):
        await outbox.take_down(tx, decision.chat_id, f"{kind}/{decision.id}")


def verdict(decision: Decision) -> str:
    """A settled decision's outcome, in plain text with a tick or a cross."""
    return f"{'✅' if decision.outcome else '❌'} {outcome_of(decision)}"


async def _neighbours(tx: Tx, decision: Decision) -> list[Decision]:
    """The decisions that this one replaced, and the one that replaced it."""
    earlier = await decisions.replaced(tx, decision)
    later = decision.replaced_by and await decisions.get(tx, decision.chat_id, decision.replaced_by)
    return [*earlier, later] if later else earlier


async def _steps(tx: Tx, decision: Decision) -> str | None:
    """The decision's next steps: as they were written, or each with a mark once any is done or dropped."""
    if not (closed := await follow_ups.outcomes(tx, decision.id)):
        return decision.next_steps
    return "\n".join(f"{STEP_MARKS[closed.get(step)]} {step}" for step in follow_ups.steps_in(decision.next_steps))


def _text(
    tx: Tx, decision: Decision, given: Sequence[Forecast], neighbours: Sequence[Decision], steps: str | None
) -> str:
    return paragraphs(
        f"📌 **{literal(shorten(decision.topic, 200))}**\n{literal(decision.decision)}",
        *(_succession(decision, other) for other in neighbours),
        _part(N_("**Why:** {words}"), decision.rationale),
        _part(N_("**Instead of:** {words}"), decision.alternatives),
        _part(N_("**Who picked what:**\n{words}"), decision.picks),
        _part(N_("**Dissent:**\n{words}"), decision.dissent),
        _part(N_("**Next steps:**\n{words}"), steps),
        _tripwire(decision),
        _forecast(decision, given),
        None if decision.outcome is None else f"**{verdict(decision)}**",
        _part(N_("**Lesson:** {words}"), decision.lesson),
        f"*{_dates(tx, decision)}*",
    )


def _part(message: str, words: str | None) -> str | None:
    return words and _(message, words=literal(words))


def _succession(decision: Decision, other: Decision) -> str:
    words = literal(shorten(other.decision, 160))
    if other.id == decision.replaced_by:
        return _("**No longer in force. Replaced by:** {words}", words=words)
    return _("**Replaces:** {words}", words=words)


def _dates(tx: Tx, decision: Decision) -> str:
    day = written(tx.day_of(decision.created_at))
    if decision.user_name and not decision.place.private:
        parts = [_("Recorded {day} by {name}", day=day, name=literal(decision.user_name))]
    else:
        parts = [_("Recorded {day}", day=day)]
    if decision.review_on and decision.open:
        parts.append(_("review {day}", day=written(decision.review_on)))
    return " · ".join(parts)


def _tripwire(decision: Decision) -> str | None:
    words = decision.tripwire or decision.tripwire_sql
    if decision.tripped_at:
        return _part(N_("**🚨 Tripwire, tripped:** {words}"), words)
    if decision.tripwire_sql and not decision.replaced_by:
        return _part(N_("**Tripwire, checked on each new export:** {words}"), words)
    return _part(N_("**Tripwire:** {words}"), words)


def _forecast(decision: Decision, given: Sequence[Forecast]) -> str | None:
    shown = [each for each in given if not (each.human and decision.sealed)]
    lines = [_part(N_("**🔮 Forecast:** {words}"), decision.forecast)]
    for each in sorted(shown, key=lambda each: (each.human, -each.percent)):
        lines.append(f"{'👤 ' if each.human else ''}{literal(each.name)} **{each.percent}%**")
    sealed = ", ".join(each.name for each in given if each not in shown)
    lines.append(_part(N_("🔒 Sealed: {words}"), sealed))
    return "\n".join(filter(None, lines))


def _keys(decision: Decision, given: Sequence[Forecast], today: date) -> Keys:
    keys: list[Sequence[Button]] = []
    if decision.takes_forecasts(today):
        keys += rows([button(f"{percent}%", "vote", decision.id, percent) for percent in PERCENTS], 4)
        if all(each.human for each in given):
            keys.append([_poll_button(decision)])
    elif decision.replaced_by:
        keys.append([button(_("Put back in force"), "reinstate", decision.id)])
    elif decision.open and not decision.forecast:
        keys.append([button(_("Add a forecast"), "amend", decision.id, "forecast")])
    if decision.sealed and any(each.human for each in given):
        keys.append([button(_("Reveal the votes"), "reveal", decision.id)])
    settle = _("Settle now") if decision.outcome is None else _("Change the outcome")
    keys.append([button(_("Correct"), "correct", decision.id), button(settle, "settle", decision.id)])
    share = [button(_("Share"), "share", "decision", decision.id)] if decision.place.private else []
    return [*keys, [button(_("Memo"), "decision_memo", decision.id), *share]]


def _poll_button(decision: Decision) -> Button:
    if not decision.poll_usd:
        return button(_("Ask the specialists"), "poll", decision.id)
    return button(_("Ask the specialists · about {price}", price=dollars(decision.poll_usd)), "poll", decision.id)
