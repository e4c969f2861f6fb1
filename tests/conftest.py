import gc
import os
import signal
import socket
from contextlib import aclosing

import pytest
from hypothesis import settings

from tests.fakes import postgres as postgres_server
from tests.fakes.models import Models
from tests.fakes.telegram import Telegram
from tests.harness import Bot

gc.set_threshold(20_000)  # as the command does
# A shell's background job starts with Ctrl-C ignored, and the processes that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    resolve = socket.getaddrinfo

    def guarded(host, *arguments, **options):
        assert host in ("127.0.0.1", b"127.0.0.1", "localhost", b"localhost"), f"a test reached for {host}"
        return resolve(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", guarded)


@pytest.fixture(scope="session")
def postgres():
    if not postgres_server.programs():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Postgres's programs are not installed")
    with postgres_server.Postgres() as server:
        yield server


@pytest.fixture
def database(request):
    """Mark a test with `on_both` or `on_postgres`, from the harness, to choose."""
    on_postgres = getattr(request, "param", None) == "postgres"
    return request.getfixturevalue("postgres").create_database() if on_postgres else None


@pytest.fixture
async def bot(tmp_path, database):
    async with Telegram() as telegram, Models() as models, aclosing(Bot(tmp_path, telegram, models, database)) as bot:
        yield bot
