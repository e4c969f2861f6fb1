"""The `council` command as a process of its own, forked from one that has done the slow imports and held a council."""

import asyncio
import importlib
import multiprocessing
import os
import runpy
import signal
import sys
import threading
import warnings
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import suppress
from multiprocessing.reduction import recv_handle, send_handle
from pathlib import Path

from bot.core import isolation


class ForkServer:
    """A copy of this process as it is between two tests. In the midst of one it has threads, and locks on files."""

    def __enter__(self):
        self._pipe, theirs = multiprocessing.Pipe()
        self._process = _fork(_serve, theirs, self._pipe)
        theirs.close()
        return self

    def __exit__(self, *_):
        self._pipe.close()
        self._process.join()

    def returncode(self, pid):
        self._pipe.send(pid)
        return self._pipe.recv()

    async def launch(self, *arguments, env, cwd, stdin, stdout, stderr, start_new_session=False):
        self._pipe.send((arguments, env, cwd, start_new_session))
        ours = {}
        for name, stream in {"stdin": stdin, "stdout": stdout, "stderr": stderr}.items():
            if stream == PIPE:
                reading, writing = os.pipe()
                descriptor, ours[name] = (reading, writing) if name == "stdin" else (writing, reading)
            elif stream == DEVNULL:
                descriptor = os.open(os.devnull, os.O_RDWR)
            else:
                descriptor = os.dup(stream if isinstance(stream, int) else stream.fileno())
            send_handle(self._pipe, descriptor, self._process.pid)
            os.close(descriptor)
        process, loop = Process(self, self._pipe.recv()), asyncio.get_running_loop()
        for name, descriptor in ours.items():
            setattr(process, name, await (_writer if name == "stdin" else _reader)(loop, descriptor))
        return process


class Process:
    """As much of asyncio's as the tests use."""

    stdin = stdout = stderr = None

    def __init__(self, server, pid):
        self._server, self.pid = server, pid

    @property
    def returncode(self):
        return self._server.returncode(self.pid)

    async def wait(self):
        while self.returncode is None:  # noqa: ASYNC110
            await asyncio.sleep(0.02)
        return self.returncode

    async def communicate(self, typed=b""):
        if self.stdin:
            self.stdin.write(typed)
            self.stdin.close()
        out, err, _ = await asyncio.gather(self.stdout.read(), self.stderr.read(), self.wait())
        return out, err

    def send_signal(self, number):
        if self.returncode is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


async def _reader(loop, descriptor):
    reader = asyncio.StreamReader()
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), os.fdopen(descriptor, "rb", 0))
    return reader


async def _writer(loop, descriptor):
    transport, _ = await loop.connect_write_pipe(asyncio.Protocol, os.fdopen(descriptor, "wb", 0))
    return transport


def _fork(target, *arguments):
    process = multiprocessing.get_context("fork").Process(target=target, args=arguments)
    process.start()
    return process


def _serve(pipe, their_end):
    their_end.close()
    _leave_pytest()
    importlib.import_module("bot.terminal.deliberate")
    forked = {}
    with suppress(EOFError):
        while True:
            if isinstance(request := pipe.recv(), int):
                pipe.send(forked[request].exitcode)
                continue
            streams = [recv_handle(pipe) for _ in range(3)]
            process = _fork(_council, streams, *request)
            forked[process.pid] = process
            for descriptor in streams:
                os.close(descriptor)
            pipe.send(process.pid)


def _leave_pytest():
    """It catches warnings and stray errors, which the tests must see on a command's stderr."""
    sys.unraisablehook, threading.excepthook = sys.__unraisablehook__, threading.__excepthook__
    importlib.reload(warnings)
    isolation._warm.clear()


def _council(streams, arguments, env, cwd, new_session):
    from bot.terminal.cli import main

    if new_session:
        os.setsid()
    for number, descriptor in enumerate(streams):
        os.dup2(descriptor, number)
        os.close(descriptor)
    sys.stdin, sys.stdout, sys.stderr = os.fdopen(0), os.fdopen(1, "w"), os.fdopen(2, "w", buffering=1)
    sys.argv = ["council", *arguments]
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    if "PYTHONPATH" in env:  # as a new interpreter would
        runpy.run_path(Path(env["PYTHONPATH"], "sitecustomize.py"))
    main()
