import random

from bot.core.evidence import Document, Evidence, Said
from bot.core.posts import Place
from bot.library.passages import abridged
from bot.library.quota import share_out
from bot.store import datasets, decisions, documents, notes
from tests.fakes.telegram import ADA, BEN, GROUP
from tests.forget.traces import tables_with
from tests.harness import on_both
from tests.tables.keeping import keep_table

CONTRACT = "\n\n".join(
    f"[Page {n}]\n{'The parties agree as follows. ' * 45}{'KESTREL may veto a sale.' * (n == 412)}"
    for n in range(1, 600)
)


async def a_year(tx):
    here, filler = Place(chat=ADA), "Churn and prices came up again this week. "
    await notes.add(tx, ADA, "note", "The HERON dentist will leave if we drop the export")
    await decisions.add(tx, here, ADA, topic="Export", decision="Keep the export", rationale="OSPREY relies on it")
    old = await decisions.add(tx, here, ADA, topic="Export", decision="Sell the export as PLOVER", rationale="")
    await decisions.replace(tx, old, by=1)
    await documents.keep(tx, here, ADA, [Document(name="old.txt", text=f"{filler * 99}\nThe export is DUNLIN's.")])
    await keep_table(tx, ADA, datasets.Dataset("export_use", "KNOT rows", b""))
    for week in range(60):
        await notes.add(tx, ADA, "note", f"{week} {filler * 45}")
        await decisions.add(tx, here, ADA, topic=f"Week {week}", decision=filler * 20, rationale=filler * 20)
        await documents.keep(tx, here, ADA, [Document(name=f"{'minutes ' * 30}{week}.txt", text=filler * 99)])
        await keep_table(tx, ADA, datasets.Dataset(f"week_{week}", filler * 99, b""))
    await documents.stop_waiting(tx, here)


@on_both
async def test_after_a_year_seats_are_told_what_matters_in_a_fixed_size(bot):
    bot.models.script = lambda call: f"{call.answer} {'A long draft. ' * 500}Signed, {call.number}."
    (first,) = await bot.say("/finance Do we drop the export?")
    await bot.db.transact(a_year)
    (call,) = await bot.say("/finance Do we drop the export?")
    assert all(word in call.prompt for word in ("HERON", "OSPREY", "DUNLIN", "KNOT", "week_59", first.answer))
    assert "PLOVER" not in call.prompt
    for _ in range(4):
        (call,) = await bot.say("And what of churn and prices?", reply_to=bot.last())
    assert f"{'A long draft. ' * 500}Signed, 5." in call.prompt
    assert max(len(each.prompt) for each in bot.models.calls) - len(first.prompt) <= 16_000
    assert max(len(str(row.value)) for row in await bot.rows("checkpoints", name="#request")) < 5_000


async def test_a_document_is_stored_once_however_often_it_is_used(bot):
    memo = ("memo.txt", b"The KESTREL round closes in May.")
    await bot.say(file=memo)
    calls = await bot.say("/finance Is this normal?")
    calls += await bot.say("And then?", reply_to=bot.last(), file=memo)
    calls += await bot.say("And after that?", reply_to=bot.last())
    assert [call.prompt.count("KESTREL") for call in calls] == [1, 1, 1]
    assert await tables_with(bot, "KESTREL round") == {"documents"} and len(await bot.rows("documents")) == 1
    (unrelated,) = await bot.say("/eng Do we need staging?")
    assert "memo.txt" in unrelated.prompt and "KESTREL" not in unrelated.prompt


async def test_a_document_beyond_the_call_cap_is_abridged_and_all_are_told(bot):
    (call,) = await bot.say("/finance Who can veto a sale?", file=("contract.txt", CONTRACT.encode()))
    assert "KESTREL may veto" in call.prompt and "characters left out" in call.prompt and len(call.prompt) < 50_000
    assert bot.find("contract.txt is too long for one call")
    (call,) = await bot.say("What is on page 300?", reply_to=bot.last())
    assert "[Page 300]" in call.prompt
    assert not await bot.say("/review --no-confirm", file=("contract.txt", CONTRACT.encode()))
    assert "Send less" in bot.last().text


async def test_a_group_is_told_who_said_what(bot):
    await bot.say("/remember We ship in May", chat=GROUP, user=BEN)
    await bot.say("/pm Is May too soon?", chat=GROUP, user=BEN)
    (call,) = await bot.say("I think it is.", chat=GROUP, reply_to=bot.last(GROUP))
    assert all(said in call.prompt for said in ("Ben: We ship in May", "Ben (a founder):\nIs May", ">\nAda\n<"))


def test_a_seats_earlier_words_are_no_source_and_a_founders_are_hidden_from_the_blind(bot):
    said = (Said(speaker="The founder", text="asked", by_founder=True), Said(speaker="Iryna", text="answered"))
    files = (Document(name="memo", text="filed"), Document(name="run 1", text="repeated", run=1))
    lines = (Document(name="a note", text="noted"), Document(name="", text="only named"))
    evidence = Evidence(today=bot.now().date(), lines=lines, documents=files, conversation=said, recent=said, quote="x")
    assert {text for _label, text, _items in evidence.sources()} == {"noted", "filed", "asked"}
    assert evidence.blind() == Evidence(today=evidence.today, lines=lines, documents=files[:1])


def test_room_is_never_overdrawn_nor_left_while_something_fits():
    dice = random.Random(1)
    for _ in range(200):
        sizes = {name: [dice.randint(1, 300) for _ in range(dice.randrange(9))] for name in "abc"}
        taken = share_out(room := dice.randrange(2000), sizes, {"a": 3})
        left = room - sum(sum(sizes[name][:number]) for name, number in taken.items())
        assert left >= 0 and all(size > left for name, number in taken.items() for size in sizes[name][number:][:1])


def test_an_abridged_text_keeps_to_its_size_and_its_best_passage():
    for most in (3_000, 12_000, 40_000):
        text = abridged(CONTRACT, "vetoes", most)
        assert len(text) <= most and text.startswith("[Page 1]") and "KESTREL" in text
