"""/audit and the Transcript button: a chat's own runs and turns."""

import json
from collections.abc import Sequence
from contextlib import suppress

from bot.core.errors import Declined, UserError
from bot.core.language import N_, _, ngettext
from bot.core.money import dollars
from bot.core.posts import File, Post, button, code_block, literal, paragraphs, quote
from bot.core.text import duration, shorten
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import attachments, audit, exports, runs
from bot.store.database import Row, Tx
from bot.store.runs import Run

routes = Routes()

LISTED = 10
EXPORTED = 20 * 10**6  # bytes: Telegram takes 50 MB, but a file passes through memory several times over
MARKS = {"completed": "✅", "success": "✅", "queued": "⏳", "running": "⏳", "waiting": "⏳", "cancelled": "✖️"}


@routes.command("audit", N_("This chat's runs and what they cost"), N_("[run]"))
async def show_audit(event: Event) -> None:
    wanted = event.text.lower().removeprefix("run").strip(" #")
    if wanted and not (wanted.isdecimal() and len(wanted) < 18):
        raise UserError(_("Send /audit for this chat's runs, or /audit 12 for the turns of run 12."))
    async with event.services.db.read() as tx:
        post = await (_turns(tx, await event.run(tx, wanted)) if wanted else _runs(tx, event.chat_id))
    await event.reply(post)


@routes.button("csv")
async def send_csv(event: Event, run_id: str = "") -> None:
    which = audit.Filter(chat_id=event.chat_id, run_id=int(run_id) if run_id else None)
    async with event.services.db.read() as tx:
        table, left_out = await exports.latest_as_csv(tx, which, EXPORTED)
    caption = _("These are the latest turns that fit in one file. `council audit --csv` has them all.")
    await event.reply(Post(text=caption if left_out else "", file=File(name="audit.csv", data=table)))


@routes.button("transcript")
async def send_transcript(event: Event, run_id: str) -> None:
    async with event.services.db.read() as tx:
        run = await event.run(tx, run_id)
        turns = await audit.of_run(tx, run.id)
    if not run.question:
        raise Declined(_("That run has been forgotten."))
    file = File(name=f"{run.command}-{run.id}.md", data=transcript(run, turns).encode())
    async with event.commit() as tx:
        await event.say(tx, Post(text="", file=file))
        await attachments.send(tx, run)  # of the answers that no other button shows


def transcript(run: Run, turns: Sequence[Row]) -> str:
    title = _(
        "# /{command}, run {run}, {when:%Y-%m-%d %H:%M} UTC", command=run.command, run=run.id, when=run.created_at
    )
    return paragraphs(title, quote(run.question), *map(_turn_in_full, turns)) + "\n"


def _turn_in_full(turn: Row) -> str:
    heading = f"## {turn.metadata['seat']} ({turn.step})\n\n*{turn.model} · {dollars(turn.cost_usd)} · {turn.status}*"
    tools = [
        code_block(f"{use['name']} {json.dumps(use['arguments'], ensure_ascii=False)}\n{use['result']}")
        for use in turn.tool_calls
    ]
    words = turn.assistant_response or turn.error_message
    if words and words.startswith("{"):
        with suppress(ValueError):
            words = code_block(json.dumps(json.loads(words), indent=2, ensure_ascii=False), "json")
    return paragraphs(heading, *tools, words)


async def _runs(tx: Tx, chat_id: int) -> Post:
    lines = []
    for run in await runs.recent(tx, chat_id, LISTED):
        when, cost = run.created_at.astimezone(tx.now.tzinfo), dollars(await audit.cost_of(tx, run.id))
        facts = f"{literal(run.command)} · {run.status} · {cost} · {when:%Y-%m-%d %H:%M}"
        lines.append(f"{MARKS.get(run.status, '⚠️')} {_title(run)} · {facts}\n{literal(shorten(run.question, 80))}")
    if not lines:
        return Post(text=_("This chat has no runs yet. Start one with /council."))
    return Post(
        text=paragraphs(*lines, _("`/audit` and a run's number shows its turns.")), buttons=[[button("CSV", "csv")]]
    )


async def _turns(tx: Tx, run: Run) -> Post:
    title = f"{_title(run)} · {literal(run.command)} · {run.status} · {dollars(await audit.cost_of(tx, run.id))}"
    turns = map(_turn_in_brief, await audit.of_run(tx, run.id))
    keys = [button(_("Transcript"), "transcript", run.id), button("CSV", "csv", run.id)]
    return Post(text=paragraphs(f"{title}\n{literal(shorten(run.question, 200))}", *turns), buttons=[keys])


def _title(run: Run) -> str:
    return _("**Run {run}**", run=run.id)


def _turn_in_brief(turn: Row) -> str:
    cost = _("about {cost}", cost=dollars(turn.cost_usd)) if turn.metadata.get("estimated") else dollars(turn.cost_usd)
    tokens = ngettext("{n:,} token", "{n:,} tokens", audit.tokens(turn))
    first = f"{MARKS.get(turn.status, '⚠️')} **{literal(turn.persona)}** · {literal(turn.status)} · {cost}"
    second = f"{literal(turn.model)} · {tokens} · {duration(turn.duration_ms / 1000)}"
    return "\n".join(filter(None, (first, second, literal(turn.error_message or ""))))
