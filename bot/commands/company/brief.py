"""/company: the dated facts that every seat is told, in every chat."""

from collections.abc import Sequence

from bot.core.errors import Declined, UserError
from bot.core.posts import Post, button, literal, paragraphs, quote, rows
from bot.core.text import count, shorten
from bot.files import Reading
from bot.routing import knowledge
from bot.routing.event import Event
from bot.routing.intake import read
from bot.routing.routes import Routes
from bot.store import facts
from bot.store.database import Row, Tx

routes = Routes()

LONGEST = 20_000  # characters in all: every turn of every run pays to read them
MOST_FACTS = 80  # each has a button, and a keyboard holds 100
SHARED = "Every chat with this bot sees the brief, so keep private matters for /remember."
GONE = "That fact has been removed. /company shows the brief as it is now."
INTERVIEW = (  # the fact's label, and the question
    ("Product", "What do you sell, and to whom?"),
    ("Traction", "Where are you now: customers, price, revenue, growth?"),
    ("Money", "How much cash do you have, and what do you spend a month?"),
    ("Team", "Who is on the team, and what is the product built with?"),
    ("Goal", "What must be true in six months, and what worries you most?"),
)


@routes.command("company", "Tell the council about your company", "[facts, or a file]")
async def company(event: Event) -> None:
    quoted = event.incoming.quoted
    if event.text or event.incoming.attachments or (quoted and quoted.attachments):
        return await add(event)
    async with event.services.db.read() as tx:
        known = await facts.listed(tx)
    return await (interview(event) if event.owner and not known else event.reply(_brief(known, event.owner)))


@routes.prompt("fact")
async def add(event: Event) -> None:
    reading = await _reading(event)
    async with event.commit() as tx:
        added = await _keep(tx, event, event.text, reading)
        text = f"✅ Added to the company brief. {SHARED}" if added else "The brief is as it was."
        await event.say(tx, Post(text=paragraphs(text, _remarks(reading)), buttons=[[button("Show brief", "brief")]]))


async def interview(event: Event) -> None:
    """Its questions are fixed, so it costs nothing."""
    event.require_owner()
    async with event.commit() as tx:
        opening = f"**{len(INTERVIEW)} short questions**, so that the advice fits your company. They cost nothing."
        await event.say(tx, paragraphs(opening, SHARED, "Answer “skip” to pass one. Any command ends them."))
        await _ask(tx, event, 0)


@routes.prompt("interview")
async def answer(event: Event, number: int) -> None:
    reading = await _reading(event)
    skipped = event.text.casefold().strip(" .!-–—“”\"'") in ("", "skip")
    async with event.commit() as tx:
        await _keep(tx, event, "" if skipped else f"{INTERVIEW[number][0]}: {event.text}", reading)
        if remarks := _remarks(reading):
            await event.say(tx, remarks)
        if number + 1 < len(INTERVIEW):
            await _ask(tx, event, number + 1)
        else:
            await event.say(tx, _brief(await facts.listed(tx), event.owner))
            await event.say(tx, "That is all. Now put a real question to /council.")


@routes.button("brief")
async def show(event: Event) -> None:
    async with event.commit() as tx:
        await event.edit(tx, _brief(await facts.listed(tx), event.owner))


@routes.button("fact")
async def open_fact(event: Event, fact_id: str) -> None:
    async with event.commit() as tx:
        fact = await _fact(tx, event, fact_id)
        keys = [
            button("Rewrite", "fact-edit", fact.id),
            button("Remove", "fact-drop", fact.id),
            button("Back", "brief"),
        ]
        text = paragraphs(f"**Stated on {fact.stated_on:%d %b %Y}**", quote(literal(fact.text)))
        await event.edit(tx, Post(text=text, buttons=[keys]))


@routes.button("fact-add")
async def ask_for_fact(event: Event) -> None:
    event.require_owner()
    async with event.commit() as tx:
        await event.ask_for_text(
            tx, Post(text="What else should the council know? Text or a file.", hint="A fact"), "fact"
        )


@routes.button("fact-edit")
async def ask_for_wording(event: Event, fact_id: str) -> None:
    async with event.commit() as tx:
        fact = await _fact(tx, event, fact_id)
        text = f"What should stand in place of “{literal(shorten(fact.text, 80))}”?"
        await event.ask_for_text(tx, Post(text=text, hint="The fact as it is today"), "fact-edit", fact_id=fact.id)


@routes.prompt("fact-edit")
async def rewrite(event: Event, fact_id: int) -> None:
    event.require_owner()
    if event.incoming.attachments:
        raise UserError("Type the new wording. To add a file, send it with /company as its caption.")
    async with event.commit() as tx:
        await tx.lock("brief")
        if not await facts.rewrite(tx, fact_id, event.text):
            return await event.say(tx, GONE)
        return await event.say(tx, _brief(await _within_limits(tx), event.owner))


@routes.button("fact-drop")
async def remove(event: Event, fact_id: str) -> None:
    async with event.commit() as tx:
        await facts.remove(tx, (await _fact(tx, event, fact_id)).id)
        await event.edit(tx, _brief(await facts.listed(tx), event.owner))


async def _ask(tx: Tx, event: Event, number: int) -> None:
    label, question = INTERVIEW[number]
    post = Post(text=f"**{number + 1} of {len(INTERVIEW)}.** {question}", hint=label)
    await event.ask_for_text(tx, post, "interview", number=number)


async def _fact(tx: Tx, event: Event, fact_id: str) -> Row:
    event.require_owner()
    if not (fact := await facts.get(tx, int(fact_id))):
        raise Declined(GONE)
    return fact


async def _reading(event: Event) -> Reading:
    event.require_owner()
    quoted = event.incoming.quoted
    reading = await read(event, [*event.incoming.attachments, *(quoted.attachments if quoted else ())])
    if reading.images:
        raise UserError(f"{reading.images[0].name} is a picture, and the brief holds only text. Type what it says.")
    return reading


async def _keep(tx: Tx, event: Event, typed: str, reading: Reading) -> bool:
    """A table stays with this chat, as any table does. False if the brief has gained nothing."""
    await tx.lock("brief")
    known = {fact.text: fact.id for fact in await facts.listed(tx)}
    texts = [typed] if typed else []
    texts += [f"From {document.name}:\n{document.text.strip()}" for document in reading.documents]
    for text in dict.fromkeys(texts):
        await (facts.rewrite(tx, known[text], text) if text in known else facts.add(tx, text))
    await _within_limits(tx)
    await knowledge.keep_tables(tx, event, reading.datasets)
    return bool(texts)


async def _within_limits(tx: Tx) -> Sequence[Row]:
    """The facts as they now stand. Raising undoes the change."""
    known = await facts.listed(tx)
    if (size := sum(len(fact.text) for fact in known)) > LONGEST:
        raise UserError(
            f"Not saved: the brief would have {size:,} characters, and its limit is {LONGEST:,}, since every answer "
            "pays to read it. Shorten this, remove facts in /company, or attach the file to a question instead."
        )
    if len(known) > MOST_FACTS:
        raise UserError(f"Not saved: the brief's limit is {MOST_FACTS} facts. Merge or remove some in /company.")
    return known


def _remarks(reading: Reading) -> str:
    tables = [f"📊 Kept the table {literal(table.name)}, for this chat only." for table in reading.datasets]
    return "\n".join([*tables, *(f"ℹ️ {literal(note)}" for note in reading.notes)])


def _brief(known: Sequence[Row], editable: bool) -> Post:
    add = [button("Add a fact", "fact-add")]
    if not known:
        text = "The company brief is empty. An owner fills it with /company."
        return Post(text=text, buttons=[add] if editable else ())
    numbered = list(enumerate(known, 1))
    lines = (
        f"**{number}.** {_in_short(fact.text, editable)} *({fact.stated_on:%d %b %Y})*" for number, fact in numbered
    )
    keys = rows([button(f"✏️ {number}", "fact", fact.id) for number, fact in numbered], 5)
    text = paragraphs(f"**The company brief** · {count(len(known), 'fact')}", *lines, SHARED)
    return Post(text=text, buttons=[*keys, add] if editable else ())


def _in_short(text: str, has_button: bool) -> str:
    return literal(shorten(text, 400) if has_button else text)
