"""One decision taking the place of another."""

from bot.core.days import written
from bot.core.language import _
from bot.core.posts import Post, button, literal, paragraphs, quote
from bot.core.text import shorten
from bot.decisions import cards
from bot.store import decisions, outbox
from bot.store.database import Tx
from bot.store.decisions import Decision

LOOKS_AT = 200  # of the chat's latest decisions in force


async def earlier_than(tx: Tx, decision: Decision) -> list[Decision]:
    """The decisions that this one could replace, newest first. Only a later one replaces, so no circle can form."""
    return [each for each in await decisions.in_force(tx, decision.chat_id, LOOKS_AT) if each.id < decision.id]


async def on_topic(tx: Tx, decision: Decision, topic: str) -> Decision | None:
    """The latest earlier decision with that topic, which is how a model names one."""
    return next((each for each in await earlier_than(tx, decision) if _key(each.topic) == _key(topic)), None)


async def replace(tx: Tx, earlier: Decision, later: Decision) -> None:
    await cards.refresh(tx, await decisions.replace(tx, earlier, later.id))
    await cards.refresh(tx, later)
    await outbox.take_down(tx, earlier.chat_id, f"replaces/{earlier.id}")


async def suggest(tx: Tx, decision: Decision, topic: str = "") -> None:
    """Ask the founders whether a decision replaces an earlier one on the model's `topic`, or else on its own.

    That is a guess, so nothing goes out of force until a founder agrees.
    """
    earlier = await on_topic(tx, decision, topic) or await on_topic(tx, decision, decision.topic)
    if not earlier or await decisions.replaced(tx, decision):
        return
    day = written(tx.day_of(earlier.created_at))
    question = _("**Does the new decision replace this one, of {day}?**", day=day)
    keys = [button(_("Replace it"), "supersede", decision.id, earlier.id), button(_("Both stand"), "both", earlier.id)]
    post = Post(text=paragraphs(question, quote(literal(shorten(earlier.decision, 300)))), buttons=[keys])
    await outbox.take_down(tx, decision.chat_id, f"replaces/{earlier.id}")
    await outbox.put(tx, decision.place, post, f"replaces/{earlier.id}")


def _key(topic: str) -> str:
    return " ".join(topic.casefold().split()).strip('.…"“”')
