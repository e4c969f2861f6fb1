import asyncio
import random
import re

import pytest
import sqlalchemy as sa

from bot.commands.company.memory import LONGEST
from bot.store import inbox, notes, runs, schema
from bot.store.migrate import open_database
from bot.store.terms import terms
from tests.fakes.models import Say
from tests.fakes.telegram import ADA, BEN, EVE, GROUP
from tests.forget.traces import files_with, tables_with
from tests.harness import on_both

DECISION = {"topic": "HERON", "decision": "Charge HERON yearly", "rationale": "cash", "forecast": "Ten HERON teams"}
TABLE = ("Revenue.csv", b"client,mrr\nHERON,5\nOther,6\n")

# Model-written: a query, and the note that it should find among all the others.
FINDS = {
    "what did we say about hiring?": "We will not hire before the seed round",
    "prices": "Pricing: $49 a month, said the dentists",
    "B2B": "We go B2B in spring",
    "цены": "Цена для клиник вырастет весной",
    "найм розробника": "Розробників наймаємо після раунду",
    "Kundigungen": "Die Kündigung kommt meist im dritten Monat",
    "inversores": "El inversor quiere un asiento en el consejo",
    "YATIRIM": "Yatırımcılar martta geliyor",
    "价格": "我们决定明年提高产品价格",
    "税": "消費税は四月に上がる",
    "採用について": "エンジニアの採用は来年にする",
    "가격": "우리는 가격을 올리기로 했다",
    "ราคา": "เราจะขึ้นราคาในปีหน้า",
    "سعر": "قررنا رفع السعر في الربيع",
    "מחיר": "החלטנו להעלות את המחיר",
    "निवेशक": "निवेशकों से मार्च में मिलना है",
    "τιμή": "Οι τιμές ανεβαίνουν την άνοιξη",
}


async def record_a_decision(bot, chat):
    bot.models.script = lambda call: "HERON it is." if call.after_tools else Say(tools=[("record_decision", DECISION)])
    await bot.say("/cofounder Settle HERON", chat=chat)
    await bot.press("Approve", chat=chat)
    bot.models.script = lambda call: "HERON is a fine idea."


async def give_a_log(bot, run_id):
    (log := bot.home / "memory" / "roundtable" / f"{run_id}.md").parent.mkdir(parents=True, exist_ok=True)
    log.write_text("HERON, at length")
    await bot.db.transact(runs.save, run_id, "log", {"value": f"memory/roundtable/{run_id}.md"})
    return log


async def test_notes_are_found_in_their_own_chat_and_forgotten_one_by_one(bot):
    await bot.say("/remember")
    await bot.say("*Ben* wants <out> by June")
    await bot.say(f"/remember {'x' * (LONGEST + 1)}")
    assert f"limit is {LONGEST:,}" in bot.last().text
    await bot.say("/recall ben")
    assert "*Ben* wants <out> by June" in bot.last().text
    await bot.say("/recall ben'; --", chat=GROUP)
    assert "Nothing in this chat matches" in bot.last(GROUP).text
    await bot.say("/forget june")
    await bot.say("/forget", chat=GROUP)
    await bot.press_again((bot.last(GROUP), bot.button("🗑 1")[1]))
    assert len(await bot.rows("notes")) == 1
    await bot.press("🗑 1")
    assert not await bot.rows("notes") and not await bot.rows("note_terms")

    await record_a_decision(bot, GROUP)
    await bot.say("/council @finance Is KESTREL wise?", chat=GROUP, file=TABLE)
    log = await give_a_log(bot, 2)
    await bot.say(f"/invite {EVE}")
    for words in ("kestrel", "yearly", "revenue"):
        await bot.say(f"/forget {words}", chat=GROUP)
        if words != "revenue":
            await bot.press("🗑 1", chat=GROUP, user=EVE)
            assert "or an owner" in bot.toast
        await bot.press("🗑 1", chat=GROUP)
        assert "is forgotten" in bot.last(GROUP).text
    assert [await bot.rows(table) for table in ("decisions", "datasets")] == [[], []]
    assert not await tables_with(bot, "KESTREL") and not log.exists()
    assert [run.question for run in await bot.rows("runs")] == ["Settle HERON", ""]


@on_both
async def test_a_chat_that_forgets_everything_leaves_only_its_costs(bot):
    await bot.say("/company We sell to dentists.")
    await bot.say("/remember KESTREL is private")
    await bot.say(f"/invite {EVE}")
    await bot.say("/remember HERON ships in May", chat=GROUP)
    await record_a_decision(bot, GROUP)
    await bot.say("/council @finance Is HERON wise?", chat=GROUP, file=TABLE)
    answer = next(shown for shown in bot.messages(GROUP) if "fine idea" in shown.text)
    await give_a_log(bot, 2)
    bot.models.script = lambda call: Say(status=400)
    await bot.say("/council @finance Does HERON fail?", chat=GROUP)
    resume = bot.button("Resume", GROUP)
    await bot.say("/council --confirm Does HERON wait?", chat=GROUP)
    await bot.say("/council --all=anthropic/HERON", chat=GROUP, user=BEN)
    await bot.say("/forget everything", chat=GROUP, user=EVE)
    assert "Only an owner" in bot.last(GROUP).text
    await bot.say("/forget everything", chat=GROUP)
    yes = bot.button("Yes, forget", GROUP)
    await bot.press_again(yes, user=EVE)
    assert "Only an owner" in bot.toast
    spent, calls = sum(turn.cost_usd for turn in await bot.rows("invocations")), len(bot.models.calls)
    bot.models.script = lambda call: asyncio.Event().wait()
    await bot.send("/pm Does HERON hang?", chat=GROUP)
    await bot.until(lambda: len(bot.models.calls) > calls)
    await bot.db.transact(inbox.add, [{"update_id": 0, "message": bot.telegram.message("HERON", chat=GROUP)}])
    assert len(await tables_with(bot, "HERON")) >= 10 and files_with(bot, "HERON")

    await bot.press_again(yes)

    assert not await tables_with(bot, "HERON")
    await bot.until(lambda: not files_with(bot, "HERON"), seconds=20)
    assert await tables_with(bot, "KESTREL") and await bot.rows("facts") and not await bot.rows("holds")
    assert await bot.statuses() == ["completed", "completed", "failed", "cancelled", "cancelled"]
    costs = sum(turn.cost_usd for turn in await bot.rows("invocations"))
    assert costs > spent > 0 and costs == sum(day.micros for day in await bot.rows("spending"))
    assert not await bot.press_again(resume) and "has ended" in bot.toast
    assert not await bot.say("And then?", chat=GROUP, reply_to=answer) and "forgotten" in bot.last(GROUP).text
    await bot.say("/remember A fresh start", chat=GROUP)
    await bot.press_again(yes)
    assert await bot.rows("notes", chat_id=GROUP)


async def test_recall_finds_the_page_of_a_document_and_what_any_seat_said(bot):
    pages = "\n\n".join(
        f"[Page {n}]\n{'Boilerplate. ' * 50}{'KESTREL may veto a sale.' * (n == 7)}" for n in range(1, 20)
    )
    bot.models.script = lambda call: "Mind the OSPREY covenant." if call.seat == "Iryna" else "Sign it."
    await bot.say("/council @finance Do we sign?", chat=GROUP, user=BEN, file=("terms.txt", pages.encode()))
    await bot.say("/recall veto", chat=GROUP)
    assert "terms.txt, page 7" in bot.last(GROUP).text and "KESTREL may veto" in bot.last(GROUP).text
    await bot.say("/recall covenants", chat=GROUP)
    assert all(said in bot.last(GROUP).text for said in ("Ben", "run 1", "Do we sign?", "Iryna: Mind the OSPREY"))

    bot.models.script = lambda call: None if call.after_tools else Say(tools=[("recall_memory", {"query": "covenant"})])
    asked, told = await bot.say("/pm Anything to watch?", chat=GROUP)
    assert "OSPREY" not in asked.prompt and "OSPREY" in told.prompt
    assert "OSPREY" not in (await bot.say("/pm Anything to watch?"))[-1].prompt


@pytest.fixture
async def db(bot):
    async with open_database(bot.settings(), bot.now) as db:
        yield db


@on_both
async def test_recall_ranks_well_in_any_language(db):
    rambling = "What did we say? We talked about the weather, and what we did about it. " * 30 + "Hiring came up."
    async with db.write() as tx:
        for text in (*FINDS.values(), "We did what we could about the logo", "What we say about ourselves matters"):
            await notes.add(tx, ADA, "note", text)
        for text in (rambling, "What did we say about the office?", "We say what we did, about weekly"):
            await notes.add(tx, ADA, "verdict", text)
        found = {query: [note.text for note in await notes.search(tx, ADA, query)] for query in FINDS}
        assert [note.text for note in await notes.search(tx, ADA, "hire")] == [*list(FINDS.values())[:1], rambling]
        assert not await notes.search(tx, ADA, "zebra ?!") and not await notes.search(tx, BEN, "prices")
    assert {query: texts[:1] for query, texts in found.items()} == {query: [text] for query, text in FINDS.items()}


@on_both
async def test_the_word_itself_comes_before_its_compounds(db):
    whole = f"{'We went over the plan. ' * 80}The market is small."
    async with db.write() as tx:
        for text in (
            whole,
            "Markets",
            "A marketplace",
            "The supermarket",
            "Mark's marks",
            "Vereinbarung zum Zeitmarkt",
        ):
            await notes.add(tx, ADA, "note", text)
        found = [note.text for note in await notes.search(tx, ADA, "market")]
    assert found == ["Markets", whole, "A marketplace", "The supermarket"]


async def test_seats_get_every_short_note_that_fits_in_the_order_of_their_writing(bot):
    texts = ["KESTREL Bank lent us money", *(f"{30 - n} clinics prefer Tuesdays" for n in range(30))]
    await bot.start()
    async with bot.db.write() as tx:
        for text in texts:
            await notes.add(tx, ADA, "note", text)
    (call,) = await bot.say("/finance How much debt do we carry?")
    assert re.findall(r"\] (KESTREL.*|\d+ clinics.*)", call.prompt) == texts


@on_both
async def test_recall_over_ten_thousand_notes_scans_no_table(db):
    pick = random.Random(1).randrange
    texts = {number: f"w{pick(3000)} w{pick(3000)} w{pick(30)}" for number in range(1, 10_001)} | {77: "needle w1"}
    asked = []
    async with db.write() as tx:
        rows = [
            {"id": n, "chat_id": ADA, "kind": "note", "text": text, "created_at": tx.now} for n, text in texts.items()
        ]
        await tx.run(schema.notes.insert(), rows)
        index = [{"chat_id": ADA, "term": term, "note_id": n} for n, text in texts.items() for term in terms(text)]
        await tx.run(schema.note_terms.insert(), index)
        if tx.postgres:
            await tx.run(sa.text("ANALYZE"))
    async with db.write() as tx:
        if tx.postgres:  # all the notes are one chat's, so the planner would rather count them in the table
            await tx.run(sa.text("SET LOCAL enable_seqscan = off"))
        sa.event.listen(tx.connection.sync_connection, "before_cursor_execute", lambda *call: asked.append(call[2:4]))
        assert (await notes.search(tx, ADA, "needle w1"))[0].id == 77
        explain = "EXPLAIN" if tx.postgres else "EXPLAIN QUERY PLAN"
        plans = [(await tx.connection.exec_driver_sql(f"{explain} {sql}", given)).all() for sql, given in list(asked)]
    assert plans and not re.search(r"Seq Scan|SCAN note", str(plans)), plans
