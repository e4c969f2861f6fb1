"""Offers to add a fact that came up in a run to the company brief. Only an owner's tap adds it."""

import hashlib

from bot.commands.company import brief_facts
from bot.commands.company.outdated_facts import sentence_outdated_by
from bot.core.errors import Declined
from bot.core.language import _
from bot.core.posts import TERMINAL, Post, button, literal, paragraphs, quote
from bot.core.text import visible
from bot.formats.stated_facts import Mentioned
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.runs import lifecycle
from bot.store import facts, runs
from bot.store.database import Tx
from bot.store.runs import Run

routes = Routes()


async def offer(tx: Tx, run: Run, words: str, outdates: str = "") -> None:
    """Post buttons that add `words` to the brief, unless it has them already.

    The words wait in a checkpoint of the run, so that they are forgotten with it.
    """
    words, brief = visible(words).strip(), [fact.text for fact in await facts.listed(tx)]
    if not words or run.chat_id == TERMINAL or any(words in text for text in brief):
        return
    mark = hashlib.sha256(words.encode()).hexdigest()[:8]
    outdated = sentence_outdated_by(words, outdates, brief)
    await runs.save(tx, run.id, f"#fact/{mark}", {"value": words, "outdates": outdated})
    text = paragraphs(
        _("Keep this in the company brief? Every chat with this bot would see it."), _change(words, outdated)
    )
    keys = [button(_("Keep both") if outdated else _("Add to the brief"), "fact-keep", run.id, mark)]
    if outdated:
        keys.insert(0, button(_("Replace it in the brief"), "fact-replace", run.id, mark))
    await lifecycle.tell(tx, run, Post(text=text, buttons=[keys]), f"#fact/{mark}")


@routes.keeper(Mentioned)
async def offer_mentioned(tx: Tx, run: Run, mentioned: Mentioned) -> str:
    await offer(tx, run, mentioned.fact, mentioned.outdates)
    return ""


@routes.button("fact-keep")
async def add(event: Event, run_id: str, mark: str) -> None:
    await _accept(event, run_id, mark, replacing=False)


@routes.button("fact-replace")
async def replace(event: Event, run_id: str, mark: str) -> None:
    await _accept(event, run_id, mark, replacing=True)


async def _accept(event: Event, run_id: str, mark: str, *, replacing: bool) -> None:
    event.require_owner()
    name = f"#fact/{mark}"
    async with event.commit() as tx:
        run = await event.run(tx, run_id)
        saved = await runs.saved(tx, run.id, name)
        if not saved:
            raise Declined(_("That has been forgotten. To add it, send it after /company."))
        words, outdated = saved[name]["value"], saved[name]["outdates"] if replacing else ""
        await tx.lock("brief")
        if outdated and not await facts.strike(tx, outdated):
            outdated = ""  # it has been rewritten since
        await brief_facts.add(tx, [words])
        await event.edit(tx, paragraphs(_("✅ Added to the company brief."), _change(words, outdated)))


def _change(words: str, outdated: str) -> str:
    return paragraphs(quote(literal(words)), outdated and _("In place of:"), quote(literal(outdated)))
