import os
from pathlib import Path

import httpx
import pytest
import sqlalchemy as sa

from bot.store import postgres as connections
from bot.store.database import Database
from bot.store.outages import DiskFull
from bot.store.postgres import portable
from tests.fakes.postgres import free_port, pgbouncer
from tests.fakes.relay import Relay
from tests.fakes.telegram import BEN
from tests.harness import on_postgres

EXTRAS = "supa=base-pooler.x&pgbouncer=true&connection_limit=1&keepalives=1&channel_binding=prefer&schema=public"


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        (f"sslmode=require&{EXTRAS}", {"sslmode": "require"}),
        ("options=endpoint%3Dep-1&connect_timeout=3", {"options": "endpoint=ep-1"}),
        ("ssl=true", {"sslmode": "require"}),
        ("ssl=true&sslmode=verify-full", {"sslmode": "verify-full"}),
        ("sslmode=no-verify", {"sslmode": "require"}),
        ("host=/cloudsql/project:region:name", {"host": "/cloudsql/project:region:name"}),
    ],
)
def test_an_address_keeps_what_the_drivers_know_and_its_tls(given, kept):
    assert portable(sa.make_url(f"postgres://me:pw@db.example/app?{given}")).query == kept


def test_the_systems_certificates_are_a_file_that_the_server_is_checked_against():
    query = portable(sa.make_url("postgres://db.example/app?sslrootcert=system")).query
    assert query["sslmode"] == "verify-full" and "BEGIN CERTIFICATE" in Path(query["sslrootcert"]).read_text()


@on_postgres
@pytest.mark.parametrize("mode", ["session", "transaction"])
async def test_behind_pgbouncer_councils_run_and_no_setting_is_left_for_the_next_client(bot, postgres, mode, caplog):
    if not pgbouncer():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PgBouncer is not installed")
    with postgres.pooled(bot.env["DATABASE_URL"], mode) as url:
        bot.env["DATABASE_URL"] = f"{url}?{EXTRAS}"
        await bot.send("/council --parallel Do we hire?")
        await bot.send("/council --parallel Do we raise?", chat=BEN, user=BEN)
        await bot.settle()
        await bot.restart()
        await bot.say("/finance And now?")
        assert await bot.statuses() == ["completed"] * 3 and len(bot.models.calls) == 13
        for _ in range(10):
            assert await bot.sql("SHOW idle_in_transaction_session_timeout") == [("0",)]
            assert not await bot.sql("SELECT name FROM pg_prepared_statements")
        await bot.stop()
        assert (await bot.terminal("export", "all.zip")).status == 0
    assert [record.getMessage() for record in caplog.records if record.name == "dbos"] == []


@on_postgres
async def test_connections_that_go_silent_show_in_health_and_are_replaced(bot, monkeypatch):
    monkeypatch.setattr(connections, "SILENCE", 6)
    direct, port = sa.make_url(bot.env["DATABASE_URL"]), free_port()
    bot.db  # noqa: B018 - the test's own connection goes round the relay
    with Relay(direct.port) as relay:
        bot.env |= {"DATABASE_URL": str(direct.set(port=relay.port)), "COUNCIL_PORT": str(port)}
        bot.env["COUNCIL_HOST"] = "127.0.0.1"
        await bot.say("/eng Do we need staging?")
        async with httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client:
            relay.go_silent()
            await bot.send("/pm What next?")
            assert (await client.get("/healthz")).status_code == 503
            await bot.settle()
            assert await bot.statuses() == ["completed"] * 2 and bot.find(bot.models.calls[1].answer)

            async def well():
                return (await client.get("/healthz")).is_success

            await bot.until(well)
        await bot.stop()


@on_postgres
async def test_a_database_that_its_host_has_made_read_only_counts_as_full(bot):
    db = Database(bot.db.url.update_query_dict({"options": "-cdefault_transaction_read_only=on"}))
    with pytest.raises(DiskFull, match="Free some space"):
        async with db.write() as tx:
            await tx.run(sa.text("CREATE TABLE words (word text)"))
    await db.close()
