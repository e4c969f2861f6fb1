"""Adding to the company brief within its limits, and showing it."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.days import written
from bot.core.errors import UserError
from bot.core.language import N_, _, ngettext
from bot.core.posts import Post, button, literal, paragraphs, remark, rows
from bot.core.text import shorten, visible
from bot.files import Reading
from bot.intake import sample
from bot.intake.submission import read
from bot.intake.tables import keep_tables
from bot.routing.event import Event
from bot.store import facts
from bot.store.database import Row, Tx

LONGEST = 20_000  # characters in all: every turn of every run pays to read them
MOST_FACTS = 80  # each has a button, and a keyboard holds 100
SHARED = N_("Every chat with this bot sees the brief, so keep private matters for /remember.")


async def reading_of(event: Event) -> Reading:
    event.require_owner()
    quoted = event.incoming.quoted
    reading = await read(event, [*event.incoming.attachments, *(quoted.attachments if quoted else ())])
    if needed := [image for image in reading.images if not image.optional]:
        name = needed[0].name
        raise UserError(_("{name} is a picture, and the brief holds only text. Type what it says.", name=name))
    if reading.images:
        note = _("The brief holds only text, so the pictures are left out.")
        return replace(reading, images=(), notes=(*reading.notes, note))
    return reading


async def keep(tx: Tx, event: Event, typed: str, reading: Reading) -> bool:
    """Add the typed text, documents and forwards to the brief, and return whether there were any.

    Tables are kept for this chat only, as any table is.
    """
    documents = [*reading.documents, *(each.as_document() for each in event.incoming.forwarded)]
    texts = [typed] if typed else []
    texts += [f"From {document.name}:\n{document.text.strip()}" for document in documents]
    await add(tx, texts)
    await sample.leave(tx, event.place)
    await keep_tables(tx, event, reading.datasets)
    return bool(texts)


async def add(tx: Tx, texts: Sequence[str]) -> None:
    """Add facts to the brief, within its limits. A fact that is already there takes today's date."""
    await tx.lock("brief")
    known = {fact.text: fact.id for fact in await facts.listed(tx)}
    for text in dict.fromkeys(map(visible, texts)):
        await (facts.rewrite(tx, known[text], text) if text in known else facts.add(tx, text))
    await check_limits(tx)


async def check_limits(tx: Tx) -> None:
    """Raise UserError if the brief is too long or has too many facts, which rolls the change back."""
    known = await facts.listed(tx)
    size = sum(len(fact.text) for fact in known)
    if size > LONGEST:
        refusal = _(
            "Not saved: the brief would have {size:,} characters, and its limit is {most:,}, since every answer "
            "pays to read it. Shorten this, remove facts in /company, or attach the file to a question instead.",
            size=size,
            most=LONGEST,
        )
        raise UserError(refusal)
    if len(known) > MOST_FACTS:
        raise UserError(_("Not saved: the brief's limit is {n} facts. Merge or remove some in /company.", n=MOST_FACTS))


def remarks(reading: Reading) -> str:
    lines = [remark(note) for note in reading.notes]
    if reading.datasets:
        names = literal(shorten(", ".join(table.name for table in reading.datasets), 200))
        lines.append(
            ngettext(
                "📊 Kept the table {names}, for this chat only.",
                "📊 Kept the tables {names}, for this chat only.",
                len(reading.datasets),
                names=names,
            )
        )
    return "\n".join(lines)


async def shown(tx: Tx, editable: bool) -> Post:
    known = await facts.listed(tx)
    more = [button(_("Add a fact"), "fact-add")]
    if not known:
        text = _("The company brief is empty. An owner fills it with /company.")
        return Post(text=text, buttons=[more] if editable else ())
    numbered = list(enumerate(known, 1))
    title = ngettext("**The company brief** · {n} fact", "**The company brief** · {n} facts", len(known))
    text = paragraphs(title, *(_line(number, fact, editable) for number, fact in numbered), _(SHARED))
    keys = rows([button(f"✏️ {number}", "fact", fact.id) for number, fact in numbered], 5)
    return Post(text=text, buttons=[*keys, more] if editable else ())


def _line(number: int, fact: Row, has_button: bool) -> str:
    words = shorten(fact.text, 400) if has_button else fact.text
    return f"**{number}.** {literal(words)} *({written(fact.stated_on)})*"
