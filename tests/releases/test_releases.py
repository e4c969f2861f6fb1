"""What any release stored opens whole, and its unfinished runs finish."""

import itertools
import json
import tarfile
from datetime import UTC, datetime
from pathlib import Path
from zipfile import ZipFile

import pytest

from bot.store.migrate import migrate
from tests.decisions.script import BAD_EXPORT
from tests.fakes.telegram import ADA, BEN, GROUP
from tests.formats.debate.script import debater
from tests.formats.review.script import answering
from tests.harness import on_postgres

INDEX = {"notes", "note_terms"}
HERE = Path(__file__).parent
each_release = pytest.mark.parametrize("release", sorted(path.stem for path in HERE.glob("*.zip")))


@each_release
async def test_its_sqlite_files(bot, release):
    with tarfile.open(HERE / f"{release}.tar.xz") as packed:
        for member in packed:
            (bot.home / member.name).write_bytes(packed.extractfile(member).read())
    await migrate(bot.db)
    await carry_on(bot, release)


@each_release
@on_postgres
async def test_its_export(bot, release):
    assert (await bot.terminal("import", HERE / f"{release}.zip")).status == 0
    await carry_on(bot, release)


async def carry_on(bot, release):
    with ZipFile(HERE / f"{release}.zip") as exported:
        stored = {name: dump["rows"] for name, dump in json.loads(exported.read("council.json"))["tables"].items()}
    grown = {name for name, number in stored.items() if len(await bot.rows(name)) > number}
    assert all([len(await bot.rows(name)) >= number for name, number in stored.items()]) and grown <= INDEX
    assert await bot.statuses() == ["completed"] * 3 + ["failed"] * 3 + ["waiting", "running"]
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
    assert await bot.statuses() == ["completed"] * 8

    await bot.say("/reports")
    await bot.press("RT-")
    assert b"Floats cannot hold money" in bot.last().file[1]
    await bot.say(file=("mrr.csv", BAD_EXPORT))
    await bot.until(lambda: "Tripwire tripped" in bot.screen())
    await bot.press("Open")
    assert "Ada 80%" in bot.last().text
