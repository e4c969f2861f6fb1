"""Checks who is speaking, finds the handler, and turns its errors into answers."""

from contextlib import suppress
from functools import partial

import structlog

from bot.commands.chat import talk
from bot.commands.manage import members
from bot.core.errors import Declined, UserError
from bot.core.language import ENGLISH, _, first_known, speaking
from bot.core.posts import Post, literal
from bot.routing.event import AlreadyHandled, Event
from bot.runs.gates import TurnedAway
from bot.store import chats, groups
from bot.store.outages import DatabaseDown

log = structlog.get_logger()


async def dispatch(event: Event) -> None:
    """Handle a message or a button press, and tell the person of any error.

    Raises only DatabaseDown, which leaves the update to be handled again.
    """
    with suppress(AlreadyHandled), speaking(await _language(event)):
        complaint = await _attempt(event)
        if complaint or event.update_ids:
            event.with_commit = []
            async with event.commit() as tx:
                if complaint:
                    await event.say(tx, Post(text=f"⚠️ {literal(complaint)}", ring=True))


async def abandon(event: Event) -> None:
    """Give up on a message that a handler is still reading: mark it handled, so the handler's commit does nothing."""
    with suppress(AlreadyHandled), speaking(await _language(event)):
        await event.reply(_("I stopped reading your message. Nothing was spent on it."))


async def _language(event: Event) -> str:
    """The language to answer in: the chat's setting, else the person's.

    A member's language is stored, for what the bot later says in that chat unasked.
    """
    db = event.services.db
    async with db.read() as tx:
        chosen = await chats.settings(tx, event.chat_id)
        setting = event.services.config.defaults_for(chosen).language
        last = chosen.get("spoken", ENGLISH)
        language = first_known(setting, event.person.language_code or last)  # Telegram may leave the code out
        is_news = language != last
        keep = is_news and await members.standing(tx, event.services, event.person.id) is not None
    if keep:
        await db.transact(chats.note_language, event.chat_id, language)
    return language


async def _attempt(event: Event) -> str | None:
    pressed = event.incoming.action
    try:
        if await members.let_in(event):
            _note_chat(event)
            await (press(event, pressed) if pressed else _message(event))
    except TurnedAway as refusal:
        await event.turn_away(refusal)
    except UserError as error:
        if not (pressed and isinstance(error, Declined)):
            return str(error)
        event.toast = str(error)
    except (DatabaseDown, AlreadyHandled):
        raise
    except Exception:
        log.exception("a handler failed", command=event.incoming.command)
        # An open prompt would lead the person's next words to the same fault.
        event.once.append(partial(chats.close_prompt, place=event.place, user_id=event.person.id))
        return _("Something went wrong in the bot, and its log says what. Please try again.")
    return None


def _note_chat(event: Event) -> None:
    if event.place.private:
        event.with_commit.append(partial(chats.note_name, chat_id=event.chat_id, name=event.person.name))
    else:
        title = event.incoming.chat_title
        event.with_commit.append(partial(groups.note, chat_id=event.chat_id, user_id=event.person.id, title=title))


async def press(event: Event, action: str) -> None:
    name, *arguments = action.split(":")
    if not (handler := event.services.routes.buttons.get(name)):
        raise Declined(_("That button is out of date."))
    await handler(event, *arguments)


async def _message(event: Event) -> None:
    name, commands = event.incoming.command, event.services.routes.commands
    if not name:
        await talk.hear(event)
    elif name in commands:
        await _end_prompt(event)
        await commands[name].handler(event)
    elif event.place.private or event.incoming.addressed:  # in a group it may be another bot's
        raise event.services.routes.no_such_command(name)


async def _end_prompt(event: Event) -> None:
    async with event.services.db.read() as tx:
        is_open = await chats.prompt(tx, event.place, event.person.id)
    if is_open:
        async with event.services.db.write() as tx:
            await chats.close_prompt(tx, event.place, event.person.id)
