"""Correcting a decision, field by field, or deleting it."""

from bot.commands.decisions.pressed import find_own, repaint
from bot.core.days import day_named
from bot.core.errors import Declined, UserError
from bot.core.posts import Post, button, code_block, literal, paragraphs, rows
from bot.decisions import cards
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import decisions, forecasts
from bot.store.database import Tx
from bot.store.decisions import Decision

routes = Routes()

FIELDS = {  # each column's label, and what is asked for
    "topic": ("Topic", "What is it about, in a few words?"),
    "decision": ("Decision", "What did you decide?"),
    "rationale": ("Why", "Why did you decide so?"),
    "alternatives": ("Instead of", "What did you turn down?"),
    "dissent": ("Dissent", "Who disagreed, and why?"),
    "next_steps": ("Next steps", "What are the next steps?"),
    "forecast": ("Forecast", "What will be plainly true or false by the review? Say, “ten paying teams by 1 June”."),
    "review_on": ("Review date", "When shall I ask what happened? Say, “1 June” or “in 6 weeks”."),
    "tripwire": ("Tripwire", "What would show early that this was wrong? Say, “churn above 4%”."),
    "tripwire_sql": ("Tripwire query", "Send a SELECT on your tables that returns rows only when the wire is tripped."),
}
ESSENTIAL = ("topic", "decision", "rationale", "review_on")
CLEAR = ("-", "–", "—")
LONGEST = 1500


@routes.button("correct")
async def choose_field(event: Event, decision_id: str) -> None:
    fields = [button(label, "amend", decision_id, field) for field, (label, _) in FIELDS.items()]
    keys = [*rows(fields, 2), [button("Delete", "unrecord", decision_id), button("‹ Back", "decision", decision_id)]]
    async with event.commit() as tx:
        await repaint(tx, event, await find_own(tx, event, decision_id), keys)


@routes.button("amend")
async def ask_for_words(event: Event, decision_id: str, field: str) -> None:
    if field not in FIELDS:
        raise Declined("That button is out of date.")
    label, question = FIELDS[field]
    async with event.commit() as tx:
        decision = await _correctable(tx, event, decision_id, field)
        now = getattr(decision, field)
        text = paragraphs(
            f"**{question}**",
            now and f"It now says:\n{code_block(str(now))}",  # a tap copies it
            await _what_it_costs(tx, decision, field),
            "Send - to leave it empty." if now and field not in ESSENTIAL else None,
        )
        await cards.show(tx, decision)
        await event.ask_for_text(tx, Post(text=text, hint=label), "amend", decision_id=decision.id, field=field)


@routes.prompt("amend")
async def amend(event: Event, decision_id: int, field: str) -> None:
    async with event.commit() as tx:
        try:
            decision = await _correctable(tx, event, decision_id, field)
            words = _checked(event.text, field)
            value = day_named(event.text, tx.today) if field == "review_on" else words
        except Declined as error:  # said here, so that the commit closes the prompt
            await event.say(tx, f"⚠️ {literal(str(error))}")
        except UserError as error:
            again = Post(text=f"⚠️ {literal(str(error))}", hint=FIELDS[field][0])
            await event.ask_for_text(tx, again, "amend", decision_id=decision_id, field=field)
        else:
            await cards.show(tx, await decisions.amend(tx, decision, **{field: value}), anew_in=event.place)


@routes.button("unrecord")
async def delete(event: Event, decision_id: str, sure: str = "") -> None:
    async with event.commit() as tx:
        decision = await find_own(tx, event, decision_id)
        if not sure:
            delete_it = button("Delete it, with its forecasts", "unrecord", decision_id, "yes")
            return await repaint(tx, event, decision, [[delete_it], [button("Keep it", "decision", decision_id)]])
        await cards.delete(tx, decision)
        return await event.say(tx, f"Deleted the decision on “{literal(decision.topic)}”.")


async def _correctable(tx: Tx, event: Event, decision_id: int | str, field: str) -> Decision:
    decision = await find_own(tx, event, decision_id)
    if decision.outcome is not None and field in ("forecast", "review_on"):
        raise Declined("That is settled and scored. To reopen it, tap Change the outcome, then Later.")
    return decision


async def _what_it_costs(tx: Tx, decision: Decision, field: str) -> str | None:
    if field == "forecast" and await forecasts.of(tx, decision.id):
        return "A new forecast clears the probabilities given for this one."
    if field == "tripwire" and decision.tripwire_sql:
        query = code_block(decision.tripwire_sql)
        return f"New words drop its query. To keep it checked, adapt this and set it as Tripwire query:\n{query}"
    return None


def _checked(text: str, field: str) -> str | None:
    if not text or (text in CLEAR and field in ESSENTIAL):
        raise UserError("This one needs some text. Type it as a message.")
    if len(text) > LONGEST:
        raise UserError(f"That is {len(text):,} characters, and a card has room for {LONGEST:,}. Send a shorter one.")
    if field == "tripwire_sql":  # a phone curls the quotes
        text = text.translate(str.maketrans("‘’“”", "''\"\""))
    return None if text in CLEAR else text
