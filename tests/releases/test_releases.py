"""What any release stored opens whole, and its unfinished runs finish."""

import itertools
import json
import sqlite3
import tarfile
from contextlib import closing
from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
from openpyxl import load_workbook

from bot.store import backups, uploads
from bot.store.migrate import migrate
from bot.tables.query import query
from tests.commands.decisions.script import BAD_EXPORT
from tests.fakes.telegram import ADA, BEN, GROUP
from tests.forget.traces import tables_with
from tests.formats.debate.script import debater
from tests.formats.review.script import answering
from tests.harness import on_postgres

INDEX = {"checkpoints", "notes"}  # which a release may add to
HERE = Path(__file__).parent
each_release = pytest.mark.parametrize("release", sorted(path.stem for path in HERE.glob("*.zip")))


@each_release
async def test_its_sqlite_files(bot, release):
    await unpack(bot, release)
    await carry_on(bot, release)


@each_release
@on_postgres
async def test_its_export(bot, release):
    assert (await bot.terminal("import", HERE / f"{release}.zip")).status == 0
    await carry_on(bot, release)


async def test_the_copies_in_its_follow_ups_become_references(bot):
    """0.1.0 wrote a table, a council on a memo, its minutes, a challenge, a plan, and two follow-ups, one failed."""
    await unpack(bot, "0.1.0-thread")
    assert await bot.statuses() == ["completed"] * 5 + ["failed"]
    assert await tables_with(bot, "PLOVER severance") == {"documents"}
    assert await tables_with(bot, "DUNLIN") == {"datasets"}
    bot.telegram.ids = itertools.count(10_000)

    await bot.say("/recall severance")
    assert "memo.txt" in bot.last().text
    (call,) = await bot.press_again((bot.last(), "resume:6:1"))
    for said in ("PLOVER", "with OSPREY?", "Iryna says", "And next month?", "And the month after?", "image/png"):
        assert said in call.prompt
    assert call.prompt.count("PLOVER") == call.prompt.count("And next month?") == 1

    await bot.say("/forget run 1")
    await bot.press("🗑 1")
    assert [bool(run.question) for run in await bot.rows("runs")] == [False, False, False, True, True, True]
    assert not await tables_with(bot, "OSPREY", "PLOVER", "CURLEW")


async def test_a_kept_workbook_a_metric_and_a_reminder_are_still_there(bot):
    await unpack(bot, "0.3.0")
    bot.ahead = (await bot.rows("runs"))[-1].changed_at - datetime.now(UTC)
    bot.telegram.ids = itertools.count(10_000)
    await bot.say("/numbers")
    await bot.say("/reminders")
    assert "789" in bot.screen() and "WAGTAIL" in bot.screen()
    model = await bot.db.look(uploads.named, ADA, "model.xlsx")
    assert "Inputs" in load_workbook(BytesIO(await bot.db.look(uploads.workbook, model.id))).sheetnames


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
async def test_its_tables_are_first_versions_and_forgetting_one_erases_the_queries_on_it(bot, release):
    """The release's own runs have no query, so its first turn is given two, as that release stored them."""
    sqls = ("SELECT max(churn) FROM mrr", "SELECT mrr FROM elsewhere")
    calls = [{"name": "query_tables", "arguments": {"sql": sql}, "result": "PIPIT", "failed": False} for sql in sqls]
    await unpack(bot, release, "UPDATE invocations SET tool_calls = ? WHERE id = 1", [json.dumps(calls)])
    (upload,) = await bot.rows("uploads")
    assert (upload.name, upload.user_id, upload.current) == ("mrr.csv", ADA, True) and backups.of(bot.db.url)
    assert len((await query(bot.db, ADA, "FROM mrr_history")).rows) == 2
    bot.telegram.ids = itertools.count(10_000)

    await bot.say("/files")
    await bot.press("mrr")
    await bot.press("^Forget$")
    assert [call["result"] for call in (await bot.rows("invocations"))[0].tool_calls] == ["(forgotten)", "PIPIT"]
    assert not await bot.rows("datasets") and not backups.of(bot.db.url)


async def unpack(bot, name, *change):
    with tarfile.open(HERE / f"{name}.tar.xz") as packed:
        for member in packed:
            (bot.home / member.name).write_bytes(packed.extractfile(member).read())
    if change:
        with closing(sqlite3.connect(bot.home / "council.db", isolation_level=None)) as stored:
            stored.execute(*change)
    await migrate(bot.db)


async def carry_on(bot, release):
    with ZipFile(HERE / f"{release}.zip") as exported:
        stored = {name: dump["rows"] for name, dump in json.loads(exported.read("council.json"))["tables"].items()}
    assert len(await bot.rows("schedule", kind="digest")) == stored.pop("digests", 1)
    assert len(await bot.rows("schedule", kind="review")) == stored["decisions"]
    assert stored.pop("note_terms") and await bot.rows("note_terms")  # the search index is rebuilt
    for name, number in stored.items():
        found = len(await bot.rows(name))
        assert found >= number if name in INDEX else found == number, name
    thread = [] if release == "0.1.0" else ["completed", "failed"]  # a /decide on a document, and its follow-up
    assert await bot.statuses() == ["completed"] * 3 + ["failed"] * 3 + ["waiting", *thread, "running"]
    bot.ahead = (await bot.rows("runs"))[-1].changed_at - datetime.now(UTC)
    bot.telegram.ids = itertools.count(10_000)  # past the updates that it has seen

    await bot.say("/recall kestrel")
    assert bot.find("KESTREL is a secret") and all("HERON" in call.prompt for call in bot.models.calls)
    assert [call.seat for call in bot.models.calls] == ["Olena", "Marta", "Iryna", "Serhii"]

    async def press(action, user=ADA):
        return len(await bot.press_again((bot.last(user), action), user=user))

    await bot.say("/help", user=BEN)
    assert await press("resume:4:1", BEN) == 1
    bot.models.script = debater
    assert await press("resume:5:1", BEN) == 1
    bot.models.script = answering({})
    assert await press("resume:6:1", BEN) == 3
    await bot.say("/help", chat=GROUP)
    assert len(await bot.press_again((bot.last(GROUP), "pick:7:1:0"))) == 6
    if thread:
        (call,) = await bot.press_again((bot.last(), "resume:9:1"))
        for said in ("AVOCET", "would take a price by usage", "And for a chain of clinics?"):
            assert said in call.prompt
    assert await bot.statuses() == ["completed"] * (8 + len(thread))

    await bot.say("/reports")
    await bot.press("RT-")
    assert b"Floats cannot hold money" in bot.last().file[1]
    await bot.say(file=("mrr.csv", BAD_EXPORT))
    await bot.until(lambda: "Tripwire tripped" in bot.screen())
    await bot.press("Open")
    assert "Ada 80%" in bot.last().text
