import asyncio
import gc
import os
import shutil
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from functools import cache
from unittest.mock import patch

import pytest
from hypothesis import settings

from bot.config import personas
from bot.core.bundled import bundled
from tests import forks, shortcuts
from tests.fakes import postgres as postgres_server
from tests.fakes.models import Models
from tests.fakes.telegram import Telegram
from tests.harness import Bot, launch_afresh

# A shell's background job starts with Ctrl-C ignored, and the processes that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
os.environ.pop("SSL_CERT_FILE", None)
os.environ["SSL_CERT_DIR"] = os.devnull  # no test meets a public site, and loading every authority is slow
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
shortcuts.take()


if sys.platform != "win32":
    import uvloop

    class Loop(uvloop.Loop):
        """The server's loop, but it looks names up through `socket`, where `only_loopback` stands guard."""

        async def getaddrinfo(self, *arguments, **options):
            return await asyncio.to_thread(socket.getaddrinfo, *arguments, **options)

    def pytest_asyncio_loop_factories():
        return {"uvloop": Loop}


@pytest.fixture(scope="session", autouse=True)
def bundled_personas_are_read_once():
    read, remembered = personas._read, cache(personas._read)
    with patch.object(
        personas, "_read", lambda path: (remembered if bundled("personas") in path.parents else read)(path)
    ):
        yield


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


def start_and_stop(home, database=None, saying=()):
    async def both():
        async with Telegram() as telegram, Models() as models, aclosing(Bot(home, telegram, models, database)) as bot:
            await bot.start()
            for text in saying:
                await bot.say(text)

    with ThreadPoolExecutor(1) as thread:  # which has no event loop of a test's
        thread.submit(asyncio.run, both()).result()
    gc.freeze()  # or each collection would walk all that has been imported


@pytest.fixture(scope="session")
def started_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("started")
    start_and_stop(home)
    return home


@pytest.fixture(scope="session")
def started_database(tmp_path_factory, postgres):
    url = postgres.create_database()
    start_and_stop(tmp_path_factory.mktemp("started"), url)
    return url


@pytest.fixture(scope="session")
def launch(tmp_path_factory, started_home):
    if sys.platform != "linux":
        yield launch_afresh
        return
    home = shutil.copytree(started_home, tmp_path_factory.mktemp("rehearsal"), dirs_exist_ok=True)
    start_and_stop(home, saying=["/council Do we hire?"])
    with forks.ForkServer() as server:
        yield server.launch


@pytest.fixture
def first_start(request, tmp_path, database):
    """Puts what a first start leaves in the place of an empty database, since migrating takes a second."""
    if database:
        server, started = map(request.getfixturevalue, ("postgres", "started_database"))
        return lambda: server.copy_if_empty(started, database)
    home = request.getfixturevalue("started_home")

    def copy():
        if not any(tmp_path.glob("council*.db")):
            for file in home.glob("council*.db"):
                shutil.copy(file, tmp_path)

    return copy


@pytest.fixture
async def bot(tmp_path, database, first_start, launch):
    async with Telegram() as telegram, Models() as models, aclosing(Bot(tmp_path, telegram, models, database)) as bot:
        bot.first_start, bot.launch = first_start, launch
        yield bot
