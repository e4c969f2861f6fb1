"""Correcting a decision, field by field, or deleting it."""

import asyncio
from datetime import date

from bot.commands.company import forgetting
from bot.commands.decisions.presses import find_own, repaint
from bot.core.days import day_named
from bot.core.errors import Declined, UserError
from bot.core.language import N_, _
from bot.core.posts import Post, button, code_block, literal, paragraphs, rows
from bot.decisions import cards
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import decisions, forecasts
from bot.store.database import Tx
from bot.store.decisions import Decision

routes = Routes()

FIELDS = {  # each column's label, and what is asked for
    "topic": (N_("Topic"), N_("What is it about, in a few words?")),
    "decision": (N_("Decision"), N_("What did you decide?")),
    "rationale": (N_("Why"), N_("Why did you decide that?")),
    "alternatives": (N_("Instead of"), N_("What did you turn down?")),
    "dissent": (N_("Dissent"), N_("Who disagreed, and why?")),
    "next_steps": (N_("Next steps"), N_("What are the next steps?")),
    "forecast": (
        N_("Forecast"),
        N_("What will be plainly true or false by the review? Say, “ten paying teams by 1 June”."),
    ),
    "review_on": (N_("Review date"), N_("When shall I ask what happened? Say, “1 June” or “in 6 weeks”.")),
    "tripwire": (N_("Tripwire"), N_("What would show early that this was wrong? Say, “churn above 4%”.")),
    "tripwire_sql": (
        N_("Tripwire query"),
        N_("Send a SELECT on your tables that returns rows only when the wire is tripped."),
    ),
    "lesson": (N_("Lesson"), N_("What did you learn from it?")),
}
ESSENTIAL = ("topic", "decision", "rationale", "review_on")
CLEAR = ("-", "–", "—")


@routes.button("correct")
async def choose_field(event: Event, decision_id: str) -> None:
    fields = [button(_(label), "amend", decision_id, field) for field, (label, question) in FIELDS.items()]
    fields.append(button(_("Replaces…"), "replaces", decision_id))
    keys = [
        *rows(fields, 2),
        [button(_("Delete"), "unrecord", decision_id), button(_("‹ Back"), "decision", decision_id)],
    ]
    async with event.commit() as tx:
        await repaint(tx, event, await find_own(tx, event, decision_id), keys)


@routes.button("amend")
async def ask_for_words(event: Event, decision_id: str, field: str) -> None:
    if field not in FIELDS:
        raise Declined(_("That button is out of date."))
    label, question = FIELDS[field]
    async with event.commit() as tx:
        decision = await _correctable(tx, event, decision_id, field)
        now = getattr(decision, field)
        text = paragraphs(
            f"**{_(question)}**",
            now and _("It now says:\n{words}", words=code_block(str(now))),  # a tap copies it
            await _what_it_costs(tx, decision, field),
            _("Send - to leave it empty.") if now and field not in ESSENTIAL else None,
        )
        await cards.show(tx, decision)
        await event.ask_for_text(tx, Post(text=text, hint=_(label)), "amend", decision_id=decision.id, field=field)


@routes.prompt("amend")
async def amend(event: Event, decision_id: int, field: str) -> None:
    try:
        value = await _typed(event, field)
        async with event.commit() as tx:
            decision = await _correctable(tx, event, decision_id, field)
            await cards.show(tx, await decisions.amend(tx, decision, **{field: value}), anew_in=event.place)
    except Declined as error:  # said here, so that the commit closes the prompt
        await event.reply(f"⚠️ {literal(str(error))}")
    except UserError as error:
        again = Post(text=f"⚠️ {literal(str(error))}", hint=_(FIELDS[field][0]))
        async with event.commit() as tx:
            await event.ask_for_text(tx, again, "amend", decision_id=decision_id, field=field)


@routes.button("unrecord")
async def delete(event: Event, decision_id: str, sure: str = "") -> None:
    if sure:
        return await forgetting.forget_item(event, "decision", decision_id)
    delete_it = button(_("Delete it, with its forecasts"), "unrecord", decision_id, "yes")
    keys = [[delete_it], [button(_("Keep it"), "decision", decision_id)]]
    async with event.commit() as tx:
        return await repaint(tx, event, await find_own(tx, event, decision_id), keys)


async def _correctable(tx: Tx, event: Event, decision_id: int | str, field: str) -> Decision:
    decision = await find_own(tx, event, decision_id)
    if decision.outcome is not None and field in ("forecast", "review_on"):
        raise Declined(_("That is settled and scored. To reopen it, tap Change the outcome, then Later."))
    return decision


async def _what_it_costs(tx: Tx, decision: Decision, field: str) -> str | None:
    if field == "forecast" and await forecasts.of(tx, decision.id):
        return _("A new forecast clears the probabilities given for this one.")
    if field == "tripwire" and decision.tripwire_sql:
        query = code_block(decision.tripwire_sql)
        return paragraphs(
            _("New words drop its query. To keep it checked, adapt this and set it as Tripwire query:"), query
        )
    return None


async def _typed(event: Event, field: str) -> str | date | None:
    words = checked(event.text, field)
    if field != "review_on":
        return words
    async with event.services.db.read() as tx:
        today = tx.today
    return await asyncio.to_thread(day_named, event.text, today)  # the first call loads every language


def checked(text: str, field: str) -> str | None:
    if not text or (text in CLEAR and field in ESSENTIAL):
        raise UserError(_("This one needs some text. Type it as a message."))
    if len(text) > cards.LONGEST:
        raise UserError(_("That is too long: a card has room for {most} characters. Send less.", most=cards.LONGEST))
    if field == "tripwire_sql":  # a phone curls the quotes
        text = text.translate(str.maketrans("‘’“”", "''\"\""))
    return None if text in CLEAR else text
