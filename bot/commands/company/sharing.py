"""Share: a copy of a decision, a document or a table, in a group where the person has used the bot."""

from dataclasses import replace
from functools import partial

from bot.commands.company import labels
from bot.core.errors import Declined
from bot.core.language import _
from bot.core.posts import Place, Post, button, literal, rows
from bot.core.text import shorten
from bot.decisions import cards
from bot.intake.tables import keep_tables
from bot.library import merging
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import decisions, documents, groups
from bot.store.database import Tx
from bot.store.datasets import Dataset

routes = Routes()

# Who dissented, and how sure anybody was, stay private.
SHARED_FIELDS = (
    *("topic", "decision", "rationale", "alternatives", "next_steps"),
    *("review_on", "forecast", "tripwire", "tripwire_sql", "outcome", "resolved_at", "lesson"),
)


@routes.button("share")
async def choose_group(event: Event, kind: str, mark: str) -> None:
    if not (titles := await event.services.db.look(_titles, event)):
        raise Declined(_("There is no group to share with. Add me to one, send /help there, and tap again."))
    keys = [button(title, "share-with", kind, mark, chat_id) for chat_id, title in titles.items()]
    text = _("Which group gets a copy? Everyone in it will see it, and forgetting it here will not remove it there.")
    await event.reply(Post(text=text, buttons=rows(keys, 1)))


@routes.button("share-with")
async def share(event: Event, kind: str, mark: str, chat_id: str) -> None:
    there = replace(event, incoming=event.incoming.model_copy(update={"place": Place(chat=int(chat_id))}))
    if not (title := (await event.services.db.look(_titles, event)).get(there.chat_id)):
        raise Declined(_("That group is no longer one of yours. Send /help there, and tap Share again."))
    if kind == "table":  # before the commit, since appended exports take a child process to join
        version, tables = await event.services.db.look(labels.marked_tables, event.chat_id, mark)
        copy = partial(_copy_tables, await merging.copy_of(event.services.db, version, tables))
    else:
        copy = partial({"decision": _copy_decision, "file": _copy_file}[kind])
    event.spend_button()
    async with event.commit() as tx:
        await copy(tx, event, there, mark)
        await event.edit(tx, _("✅ Shared with {group}.", group=literal(title)))


async def _titles(tx: Tx, event: Event) -> dict[int, str]:
    found = await groups.of(tx, event.person.id) if event.place.private else []
    found = [group for group in found if await event.services.groups.has(tx, group.chat_id, event.person.id)]
    return {group.chat_id: shorten(group.title, 50) or _("Group {id}", id=group.chat_id) for group in found}


async def _copy_decision(tx: Tx, event: Event, there: Event, decision_id: str) -> None:
    if not (decision := await decisions.get(tx, event.chat_id, int(decision_id))):
        raise labels.gone()
    if decision.replaced_by:
        raise Declined(_("That decision is no longer in force. Share the one that replaced it."))
    values = {name: getattr(decision, name) for name in (*SHARED_FIELDS, "created_at")}
    copy = await decisions.add(tx, there.place, event.person.id, user_name=event.person.name, **values)
    await there.say(tx, _("{person} shared a decision.", person=literal(event.person.name)))
    await cards.show(tx, copy)


async def _copy_file(tx: Tx, event: Event, there: Event, document_id: str) -> None:
    parts = await labels.marked_file(tx, event.chat_id, document_id)
    contents = await documents.load(tx, event.chat_id, [part.id for part in parts])
    await documents.keep(tx, there.place, event.person.id, list(contents.values()))
    person, name = literal(event.person.name), literal(documents.file_name(parts[0].name))
    await there.say(tx, _("📄 {person} shared {name}. It is in /files.", person=person, name=name))


async def _copy_tables(tables: list[Dataset], tx: Tx, event: Event, there: Event, mark: str) -> None:
    await labels.marked_tables(tx, event.chat_id, mark)  # it may have been forgotten meanwhile
    person, name = literal(event.person.name), literal(tables[0].source)
    await there.say(tx, _("📊 {person} shared {name}. It is in /files.", person=person, name=name))
    await keep_tables(tx, there, tables)
