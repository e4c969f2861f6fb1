"""A decision's card: the one message that shows it, kept up to date."""

from collections.abc import Sequence
from datetime import date

from bot.core.money import dollars
from bot.core.posts import Button, Place, Post, button, literal, paragraphs, rows
from bot.core.text import shorten
from bot.store import decisions, forecasts, outbox
from bot.store.database import Tx
from bot.store.decisions import Decision
from bot.store.forecasts import Forecast

PERCENTS = (5, 20, 35, 50, 65, 80, 95)
Keys = Sequence[Sequence[Button]]


def name_of(decision: Decision) -> str:
    return f"decision/{decision.id}"


async def show(tx: Tx, decision: Decision, *, anew_in: Place | None = None, keys: Keys | None = None) -> None:
    """Change the card where it is, or move it to the end of the chat or topic given."""
    if anew_in:
        await outbox.take_down(tx, decision.chat_id, name_of(decision))
    given = await forecasts.of(tx, decision.id)
    asking = "**How likely is that forecast?**" if decision.takes_forecasts(tx.today) and not keys else None
    post = Post(text=paragraphs(_text(tx, decision, given), asking), buttons=keys or _keys(decision, given, tx.today))
    await outbox.put(tx, anew_in or decision.place, post, name_of(decision), decision.run_id)


async def refresh(tx: Tx, decision: Decision) -> None:
    """Change the card, unless it is so old that this would post a new one."""
    if await outbox.has(tx, decision.chat_id, name_of(decision)):
        await show(tx, decision)


async def delete(tx: Tx, decision: Decision) -> None:
    """The decision, its forecasts and its card."""
    await decisions.remove(tx, decision.place.chat, decision.id)
    await outbox.take_down(tx, decision.place.chat, name_of(decision))


def verdict(decision: Decision) -> str:
    """Of a settled decision."""
    if decision.forecast:
        return "✅ **It came true**" if decision.outcome else "❌ **It did not come true**"
    return "✅ **It worked out**" if decision.outcome else "❌ **It did not work out**"


def day(when: date) -> str:
    return f"{when.day} {when:%b %Y}"


def _text(tx: Tx, decision: Decision, given: Sequence[Forecast]) -> str:
    by = f" by {literal(decision.user_name)}" if decision.user_name and not decision.place.private else ""
    recorded = f"Recorded {day(decision.created_at.astimezone(tx.now.tzinfo).date())}{by}"
    review = f" · review {day(decision.review_on)}" if decision.review_on and decision.outcome is None else ""
    return paragraphs(
        f"📌 **{literal(shorten(decision.topic, 200))}**\n{literal(decision.decision)}",
        _part("Why", decision.rationale),
        _part("Instead of", decision.alternatives),
        _part("Dissent", decision.dissent, apart=True),
        _part("Next steps", decision.next_steps, apart=True),
        _tripwire(decision),
        _forecast(decision, given),
        None if decision.outcome is None else verdict(decision),
        f"*{recorded}{review}*",
    )


def _part(label: str, words: str | None, *, apart: bool = False) -> str | None:
    gap = "\n" if apart else " "
    return words and f"**{label}:**{gap}{literal(words)}"


def _tripwire(decision: Decision) -> str | None:
    words = decision.tripwire or decision.tripwire_sql
    if decision.tripped_at:
        return _part("🚨 Tripwire, tripped", words)
    return _part("Tripwire, checked on each new export" if decision.tripwire_sql else "Tripwire", words)


def _forecast(decision: Decision, given: Sequence[Forecast]) -> str | None:
    shown = [each for each in given if not (each.human and decision.sealed)]
    lines = [_part("🔮 Forecast", decision.forecast)]
    for each in sorted(shown, key=lambda each: (each.human, -each.percent)):
        lines.append(f"{'👤 ' if each.human else ''}{literal(each.name)} **{each.percent}%**")
    if sealed := [each.name for each in given if each not in shown]:
        lines.append(f"🔒 Sealed: {literal(', '.join(sealed))}")
    return "\n".join(filter(None, lines))


def _keys(decision: Decision, given: Sequence[Forecast], today: date) -> Keys:
    keys: list[Sequence[Button]] = []
    if decision.takes_forecasts(today):
        votes = [button(f"{percent}%", "vote", decision.id, percent) for percent in PERCENTS]
        keys += rows(votes, 4)
        if all(each.human for each in given):
            price = f" · about {dollars(decision.poll_usd)}" if decision.poll_usd else ""
            keys.append([button(f"Ask the specialists{price}", "poll", decision.id)])
    elif not decision.forecast and decision.outcome is None:
        keys.append([button("Add a forecast", "amend", decision.id, "forecast")])
    if decision.sealed and any(each.human for each in given):
        keys.append([button("Reveal the votes", "reveal", decision.id)])
    settle = "Settle now" if decision.outcome is None else "Change the outcome"
    return [*keys, [button("Correct", "correct", decision.id), button(settle, "settle", decision.id)]]
