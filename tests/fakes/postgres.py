"""A throwaway Postgres server, where its programs are installed."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path


def programs():
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    return found and Path(found).resolve().parent


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Postgres:
    def __enter__(self):
        self._folder, self._port = tempfile.mkdtemp(prefix="council-postgres-"), free_port()
        self._account = "nobody" if os.name == "posix" and os.geteuid() == 0 else None  # it will not run as root
        if self._account:
            shutil.chown(self._folder, self._account)
        self._run("initdb", "--pgdata", self._folder, "--username=council", "--auth=trust", "-E", "UTF8", "--no-sync")
        self.control("start")
        return self

    def __exit__(self, *_):
        self.control("stop")
        shutil.rmtree(self._folder)

    def control(self, action, *flags):
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder} -c fsync=off -c max_connections=200"
        self._run("pg_ctl", action, *flags, "-D", self._folder, "--log", f"{self._folder}/log", "--options", options)

    def create_database(self):
        name = f"test_{uuid.uuid4().hex}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self._port), "-U", "council", name)
        return f"postgres://council@127.0.0.1:{self._port}/{name}?sslmode=disable"

    def _run(self, program, *arguments):
        subprocess.run([programs() / program, *arguments], user=self._account, cwd="/", check=True, capture_output=True)
