"""`council doctor`, `export` and `import`. The commands run in a thread of this process, which is quicker."""

import asyncio
import io
import json
import os
import shutil
import sys
from contextlib import aclosing
from unittest.mock import patch
from zipfile import ZipFile

import pytest

from bot.core.bundled import bundled
from bot.store import archive, chats, migrate
from bot.store.datasets import Dataset
from bot.store.schema import facts, metadata
from bot.terminal.cli import main
from tests.fakes.models import Say
from tests.fakes.postgres import free_port
from tests.fakes.telegram import ADA, TOKEN
from tests.harness import KEY, Bot, Finished, on_both
from tests.tables.keeping import keep_table

PERSONA = "---\nname: Zoë\nrole: Legal\n{}---\nYou read the small print.\n"
LATER_MIGRATION = """
from alembic import op

revision, down_revision = "later", "{}"

def upgrade():
    op.alter_column("facts", "text", new_column_name="claim")
"""


@pytest.fixture
def council(capsys, monkeypatch):
    monkeypatch.setattr("bot.config.logs.configure", lambda *_: None)

    def run(bot, *arguments):
        (bot.home / "config.json").write_text(bot.config if isinstance(bot.config, str) else json.dumps(bot.config))
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["council", *map(str, arguments)])
        with patch.dict(os.environ, bot.env, clear=True), pytest.raises(SystemExit) as ended:
            main()
        return Finished(ended.value.code, *capsys.readouterr())

    return lambda *arguments: asyncio.to_thread(run, *arguments)


@pytest.fixture
async def other(bot, tmp_path_factory):
    """A second installation, with the same Telegram and models."""
    async with aclosing(Bot(tmp_path_factory.mktemp("other"), bot.telegram, bot.models)) as other:
        yield other


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


async def everything(bot):
    return {table.name: await bot.rows(table.name) for table in archive.stored_tables()}


async def state_a_fact(tx):
    await tx.run(facts.insert().values(text="Runway is 9 months.", stated_on=tx.today))


def altered(path, changes):
    """The archive with some members passed through a function, and checksums to match."""
    with ZipFile(path) as old, ZipFile(out := io.BytesIO(), "w") as new:
        for name in old.namelist():
            new.writestr(name, changes.get(name, bytes)(old.read(name)))
    return out.getvalue()


async def test_the_doctor_tries_each_model_and_finds_all_well(bot, council):
    bot.config["defaults"] = {"muse_model": "anthropic/b", "scholar_model": "anthropic/a"}
    done = await council(bot, "doctor")
    assert done.status == 0 and "@board_bot" in done.out and done.out.endswith("All is well.\n")
    assert sorted(call.model for call in bot.models.calls) == ["a"] * 3 + ["b"] * 3
    assert all(call.body["max_tokens"] <= 2000 for call in bot.models.calls)


async def test_the_doctor_goes_on_after_a_failure_and_names_every_remedy(bot, council):
    database = f"postgres://council:a-long-password@127.0.0.1:{free_port()}/council"
    bot.env |= {"TELEGRAM_BOT_TOKEN": f"{TOKEN}x", "DATABASE_URL": database, "COUNCIL_WEBHOOK_URL": "https://a.example"}
    bot.config["aliases"] = {"priceless": "anthropic/unheard-of", "keyless": "openai/o"}
    bot.config["mcpServers"] = {"crm": {"command": sys.executable, "args": ["-c", "pass"]}}
    write(bot.home / "personas/council/legal.md", PERSONA.format("tools: calculat\n"))
    bot.models.script = lambda call: Say(status=401)

    done = await council(bot, "doctor")
    failures = "\n".join(line for line in done.out.splitlines() if line.startswith("FAIL"))
    remedies = ["COUNCIL_WEBHOOK_SECRET", "Did you mean calculate", "@BotFather", "DATABASE_URL", "prices"]
    remedies += ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "MCP server crm"]
    assert done.status == 1 and [remedy for remedy in remedies if remedy not in failures] == []
    assert not any(secret in done.out + done.err for secret in (TOKEN, KEY, "a-long-password"))

    bot.config = "{,}"
    write(bot.home / "personas/council/legal.md", "No front matter.")
    done = await council(bot, "doctor")
    assert all(words in done.out for words in ("config.json, line 1", "front matter is missing", "FAIL Database"))


async def test_an_installation_moves_from_sqlite_to_postgres_in_mid_run(bot, other, council, postgres):
    write(bot.home / "personas/council/legal.md", PERSONA.format(""))
    write(bot.home / "memory/roundtable/наймаємо.md", "Так.")
    write(bot.home / ".env", f"OPENAI_API_KEY={KEY}")
    (bot.home / "memory/keys.md").symlink_to(bot.home / ".env")
    bot.models.script = lambda call: Say(seconds=60) if call.number == 4 else None
    await bot.say("/legal Чи можна?\u2028'); --")
    async with bot.db.write() as tx:
        await state_a_fact(tx)
        await keep_table(tx, ADA, Dataset("mrr", "", bytes(range(256))))
        await chats.drop_draft(tx, dropped := await chats.add_draft(tx, ADA, ADA, {}))
    await bot.send("/council Do we hire?")
    await bot.until(lambda: "Olena" in bot.last().text and len(bot.models.calls) == 4)
    with patch("bot.server.GRACE", 0.5):
        await bot.stop()

    await council(bot, "export", path := bot.home / "move.zip")
    assert path.stat().st_mode & 0o077 == 0
    with ZipFile(path) as zipped:
        assert not any(KEY.encode() in zipped.read(name) for name in zipped.namelist())
    other.env["DATABASE_URL"] = postgres.create_database()
    assert "2 runs" in (await council(other, "import", path)).err
    assert await everything(other) == await everything(bot)
    assert (other.home / "memory/roundtable/наймаємо.md").read_text(encoding="utf-8") == "Так."

    await other.say("/legal And now?")
    assert await other.statuses() == ["completed"] * 3 and len(bot.models.calls) == 9
    assert all(bot.find(call.answer) for call in bot.models.calls if call.whole)
    assert await other.db.transact(chats.add_draft, ADA, ADA, {}) > dropped


@on_both
async def test_an_import_that_cannot_be_whole_changes_nothing(bot, other, council):
    write(other.home / "memory/roundtable/log.md", "A log.")
    write(other.home / "personas/council/legal.md", PERSONA.format(""))
    await other.say("/finance Do we hire?")
    await other.stop()
    await council(other, "export", good := other.home / "good.zip")
    assert "overwrites nothing" in (await council(other, "export", good)).err

    def manifest(**changes):
        return altered(good, {"council.json": lambda said: json.dumps(json.loads(said) | changes)})

    whole = good.read_bytes()
    await migrate.migrate(bot.db)
    for content, cause in [
        (b"", "damaged"),
        (whole[: len(whole) // 2], "damaged"),
        (whole[:100] + bytes(200) + whole[300:], "damaged"),
        (altered(good, {"tables/invocations.jsonl": lambda _: b""}), "0 of its 1 rows"),
        (altered(good, {"tables/invocations.jsonl": lambda rows: rows * 2}), "damaged"),
        (altered(good, {"tables/spending.jsonl": lambda _: b'["today", "much"]'}), "damaged"),
        (manifest(files=["memory/../config.json"]), "not a file of memory"),
        (manifest(format=2), "newer Council"),
        (manifest(revision="9999"), "newer Council"),
    ]:
        (bad := other.home / "bad.zip").write_bytes(content)
        done = await council(bot, "import", bad)
        assert done.status == 2 and cause in done.err
    (bot.home / "personas").touch()
    assert "Cannot write" in (await council(bot, "import", good)).err
    assert not any((await everything(bot)).values()) and not (bot.home / "memory").exists()

    (bot.home / "personas").unlink()
    assert (await council(bot, "import", good)).status == 0
    done = await council(bot, "import", good)
    assert done.status == 1 and "already has data" in done.err
    assert await everything(bot) == await everything(other)


@on_both
async def test_an_export_sees_one_moment(bot):
    await migrate.migrate(bot.db)
    async with archive.snapshot(bot.db) as tx:
        dumps = [await archive.dump(tx, table, io.BytesIO()) for table in archive.stored_tables()]
        await bot.db.transact(state_a_fact)
        assert (await archive.dump(tx, facts, io.BytesIO())).rows == 0
    assert len(dumps) == len(metadata.tables) - 3 and await bot.rows("facts")


@on_both
async def test_a_later_release_reads_the_archive_through_its_migrations(bot, other, council, monkeypatch):
    await migrate.migrate(other.db)
    await other.db.transact(state_a_fact)
    await council(other, "export", path := other.home / "old.zip")

    later = shutil.copytree(bundled("migrations"), other.home / "migrations")
    write(later / "versions/later.py", LATER_MIGRATION.format(await other.db.look(migrate.revision_of)))
    monkeypatch.setattr(migrate, "bundled", lambda _: later)
    assert (await council(bot, "import", path)).status == 0
    assert await bot.sql("SELECT claim FROM facts") == [("Runway is 9 months.",)]
