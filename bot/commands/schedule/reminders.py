"""/remind: a reminder, or a question that is asked later."""

import re
from collections.abc import Sequence
from datetime import timedelta

from bot.core.errors import Declined, UserError
from bot.core.language import N_, _
from bot.core.posts import Button, Post, button, literal, paragraphs, quote, rows
from bot.intake.submission import DRY_RUN
from bot.routing.event import Event
from bot.routing.flags import parse
from bot.routing.routes import Command, Routes
from bot.schedule import times
from bot.schedule.readings import When
from bot.schedule.wording import written_in_full, written_moment
from bot.store import chats, schedule
from bot.store.database import Tx
from bot.store.schedule import QUESTION, REMINDER, Entry

routes = Routes()

LATE = timedelta(minutes=10)
REPORTS = ("numbers", "decisions", "budget")  # commands that only show something, and so are run too
_COMMAND = re.compile(r"/(\w+)(?:@\w+)?(?:\s+(.*))?", re.DOTALL)


@routes.command("remind", N_("Set a reminder, or ask a question later"), N_("when what"))
@routes.prompt("remind")
async def remind(event: Event) -> None:
    if event.incoming.attachments:
        raise UserError(_("A reminder is text only. Send the file by itself, and name it in the reminder."))
    if not event.text:
        return await _ask_for_both(event)
    async with event.commit() as tx:
        # "In an hour" counts from when it was sent, which is earlier if the bot was off.
        sent_at = event.incoming.sent_at
        now = sent_at.astimezone(tx.now.tzinfo) if sent_at and tx.now - sent_at > LATE else tx.now
        phrase, text = times.split(event.text, now)
        kind = _kind_of(event, text)
        if not (text := text or _words_passed_on(event)):
            raise UserError(_("What should I remind you of? Send it again with that: /remind tomorrow Call the bank"))
        try:
            receipt = await _set(tx, event, kind, times.meant_by(phrase, now), text)
        except times.TwoReadings as doubt:
            receipt = await _offer(tx, event, kind, doubt.choices, text)
        return await event.say(tx, receipt)


@routes.button("remind-at")
async def choose_reading(event: Event, draft_id: str, position: str) -> None:
    async with event.commit() as tx:
        if not (draft := await chats.draft(tx, event.chat_id, int(draft_id))):
            raise Declined(_("That has been pressed already."))
        if draft.user_id != event.person.id:  # since it would be asked in their name
            raise Declined(_("That is for the person who asked for the reminder."))
        when = When.model_validate(draft.data["choices"][int(position)])
        if when.first <= tx.now and not when.repeat:
            raise Declined(_("That time has passed. Send /remind again."))
        if when.repeat:
            when = When(first=when.repeat.next_after(tx.now), repeat=when.repeat)
        await chats.drop_draft(tx, draft.id)
        await event.edit(tx, await _set(tx, event, draft.data["entry"], when, draft.data["text"]))


@routes.entry(REMINDER)
async def ring(event: Event, entry: Entry) -> None:
    name = literal(entry.user_name)
    heading = _("⏰ **Reminder from {name}**", name=name) if name and not entry.place.private else _("⏰ **Reminder**")
    async with event.commit() as tx:
        text = paragraphs(f"{heading}\n{literal(entry.text)}", _lateness(tx, entry))
        await event.say(tx, Post(text=text, buttons=_stop_key(entry), ring=True, answer=True), shows=[entry.item])


@routes.entry(QUESTION)
async def ask(event: Event, entry: Entry) -> None:
    """Run a scheduled command through its own handler and the gates.

    The chat is told that it was scheduled, whatever comes of it.
    """

    async def announce(tx: Tx) -> None:
        text = paragraphs(_("⏰ **As scheduled:** {question}", question=literal(entry.text)), _lateness(tx, entry))
        await event.say(tx, Post(text=text, buttons=_stop_key(entry)))

    event.once.append(announce)
    event.sources.append(entry.item)
    command, words = _command_in(event, entry.text)
    await event.redirect(command.name, text=words)


def _kind_of(event: Event, text: str) -> str:
    """QUESTION if the text is a command to run when it is due, and otherwise REMINDER.

    A question is checked now, while its author is here to mend it. Any other command is only shown, to be tapped.
    """
    if not _COMMAND.fullmatch(text):
        return REMINDER
    command, words = _command_in(event, text)
    if command.name in REPORTS and not words:
        return QUESTION
    if DRY_RUN not in command.flags:
        return REMINDER
    parsed = parse(words, command.flags, event.services.personas["council"])
    if not parsed.question and command.usage and not command.usage.endswith("]"):
        raise UserError(_("What should /{name} be asked? Send it again with the question.", name=command.name))
    return QUESTION


def _command_in(event: Event, text: str) -> tuple[Command, str]:
    written = _COMMAND.fullmatch(text)
    assert written
    name = written[1].lower()
    if name not in event.services.routes.commands:
        raise event.services.routes.no_such_command(name)
    return event.services.routes.commands[name], written[2] or ""


def _words_passed_on(event: Event) -> str:
    """The text of the message replied to, or of the forwards. It is only shown, and never run as a command."""
    quoted = event.incoming.quoted
    return "\n".join([quoted.text] if quoted else [each.text for each in event.incoming.forwarded]).strip()


async def _set(tx: Tx, event: Event, kind: str, when: When, text: str) -> Post:
    entry = await schedule.add_reminder(tx, event.place, event.person.id, event.person.name, kind, when, text)
    assert entry.due_at
    await event.kept_as(tx, entry.item)
    exactly = literal(written_in_full(entry.due_at, entry.repeat))
    if kind == QUESTION:
        heading = _("✅ I will send this in your name on **{when}**:", when=exactly)
    else:
        heading = _("✅ I will remind you on **{when}**:", when=exactly)
    return Post(text=paragraphs(heading, quote(literal(text))), buttons=[[button(_("Cancel"), "unremind", entry.id)]])


async def _offer(tx: Tx, event: Event, kind: str, choices: Sequence[When], text: str) -> Post:
    data = {"kind": "remind", "entry": kind, "text": text, "choices": [c.model_dump(mode="json") for c in choices]}
    draft = await chats.add_draft(tx, event.chat_id, event.person.id, data)
    keys = [button(written_moment(when.first), "remind-at", draft, n) for n, when in enumerate(choices)]
    question = _("That time can be read in more than one way, so nothing is set yet. Which do you mean?")
    return Post(text=question, buttons=rows(keys, 1), ring=True)


async def _ask_for_both(event: Event) -> None:
    text = _(
        "When, and what? For example:\n\n"
        "- in 2 weeks Chase the term sheet\n"
        "- every Monday 9:00 Send the team update\n"
        "- every month on the 3rd /board"
    )
    async with event.commit() as tx:
        await event.ask_for_text(tx, Post(text=text, hint=_("When, and what")), "remind")


def _lateness(tx: Tx, entry: Entry) -> str | None:
    if not entry.due_at or tx.now - entry.due_at < LATE:
        return None
    return _("*This is late: it was due on {when}.*", when=written_moment(entry.due_at))


def _stop_key(entry: Entry) -> list[list[Button]]:
    return [[button(_("Stop repeating"), "unremind", entry.id)]] if entry.repeat else []
