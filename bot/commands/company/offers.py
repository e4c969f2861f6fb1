"""A fact that came up in a run is offered to the company brief, and enters it only by an owner's tap."""

import hashlib

from bot.commands.company import briefing
from bot.core.errors import Declined
from bot.core.language import _
from bot.core.posts import TERMINAL, Post, button, literal, paragraphs, quote
from bot.core.text import visible
from bot.formats.mentions import Mentioned
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.runs import lifecycle
from bot.store import facts, runs
from bot.store.database import Tx
from bot.store.runs import Run

routes = Routes()


async def offer(tx: Tx, run: Run, words: str) -> None:
    """The words wait in a checkpoint of the run, so that they are forgotten with it."""
    words = visible(words).strip()
    if not words or run.chat_id == TERMINAL or any(words in fact.text for fact in await facts.listed(tx)):
        return
    mark = hashlib.sha256(words.encode()).hexdigest()[:8]
    await runs.save(tx, run.id, f"#fact/{mark}", {"value": words})
    text = paragraphs(
        _("Keep this in the company brief? Every chat with this bot would see it."), quote(literal(words))
    )
    keys = [button(_("Add to the brief"), "fact-keep", run.id, mark)]
    await lifecycle.tell(tx, run, Post(text=text, buttons=[keys]), f"#fact/{mark}")


@routes.keeper(Mentioned)
async def offer_mentioned(tx: Tx, run: Run, mentioned: Mentioned) -> str:
    await offer(tx, run, mentioned.text)
    return ""


@routes.button("fact-keep")
async def accept(event: Event, run_id: str, mark: str) -> None:
    event.require_owner()
    name = f"#fact/{mark}"
    async with event.commit() as tx:
        run = await event.run(tx, run_id)
        saved = await runs.saved(tx, run.id, name)
        if not saved:
            raise Declined(_("That has been forgotten. To add it, send it after /company."))
        words = saved[name]["value"]
        await briefing.add(tx, [words])
        await event.edit(tx, paragraphs(_("✅ Added to the company brief."), quote(literal(words))))
