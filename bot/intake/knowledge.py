"""What a request's seats are told, and the files that its chat keeps for them."""

from collections.abc import Sequence

from bot.core.evidence import Document, Evidence, Image, References
from bot.core.text import count, shorten
from bot.decisions import scores
from bot.files import Reading
from bot.files.limits import MAX_FILES, MAX_IMAGES
from bot.intake.tables import keep_tables
from bot.library import selection
from bot.routing.event import Event
from bot.store import chats, documents, forecasts, runs
from bot.store.database import Tx
from bot.store.runs import REQUEST, Run

LONGEST_THREAD = 20  # runs; recall finds the older ones
LONGEST_QUOTE = 1_500  # characters


async def keep(tx: Tx, event: Event, reading: Reading) -> dict[documents.File, int]:
    """Put what was read in the library, where it waits for the person's question. Returns each file's id."""
    await keep_tables(tx, event, reading.datasets)
    return await documents.keep(tx, event.place, event.person.id, [*reading.documents, *reading.images])


async def waiting(tx: Tx, event: Event, besides: Reading) -> Reading:
    """The files that the person has just sent with no question, unless they have come again."""
    stored = await documents.load(tx, event.chat_id, await documents.waiting(tx, event.place, event.person.id))
    again = {*besides.documents, *besides.images}
    files = [stored[each] for each in sorted(stored) if stored[each].model_copy(update={"id": 0}) not in again]
    return Reading(
        documents=tuple(file for file in files if isinstance(file, Document))[-MAX_FILES:],
        images=tuple(file for file in files if isinstance(file, Image))[-MAX_IMAGES:],
    )


async def about(tx: Tx, event: Event, reading: Reading, language: str) -> Evidence:
    """What came with a request, and references to what its chat knows now."""
    references = References(
        as_of=tx.now,
        since=await chats.fresh_since(tx, event.place),
        tables=tuple(selection.mark_of(table.name) for table in reading.datasets),
    )
    return Evidence(
        today=tx.today,
        language=language,
        asker="" if event.place.private else event.person.name,
        track_record=_track_record(await forecasts.resolved(tx, event.chat_id)),
        documents=reading.documents,
        images=reading.images,
        receipt="\n".join(reading.notes),
        references=references,
    )


async def continuing(tx: Tx, evidence: Evidence, run: Run, step: str, quote: str, *, files: bool) -> Evidence:
    """With references to the run, the runs that it continued, and their files."""
    assert evidence.references
    request = (await runs.saved(tx, run.id, REQUEST)).get(REQUEST)
    earlier = Evidence.model_validate(request["evidence"]) if request else Evidence(today=tx.today)
    before = earlier.references or References(as_of=tx.now)
    thread = (*before.thread, run.id)[-LONGEST_THREAD:]
    tables = (*before.tables, *evidence.references.tables) if files else evidence.references.tables
    references = evidence.references.model_copy(update={"thread": thread, "step": step, "tables": tables[-MAX_FILES:]})
    changes = {"references": references, "quote": shorten(quote, LONGEST_QUOTE)}
    if files:
        whole = [each.model_copy(update={"most": 0}) for each in earlier.documents]
        changes["documents"] = (*whole[-MAX_FILES:], *evidence.documents)
        changes["images"] = (*earlier.images, *evidence.images)[-MAX_IMAGES:]
    return evidence.model_copy(update=changes)


def _track_record(resolved: Sequence[forecasts.Resolved]) -> str:
    if scores.settled(resolved) < scores.ENOUGH:
        return ""
    return "\n".join(
        f"{each.name}{' (a founder)' if each.human else ''}: {each.brier:.2f} over {count(each.forecasts, 'forecast')}"
        for each in scores.standings(resolved)
    )
