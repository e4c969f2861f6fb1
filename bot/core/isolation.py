"""Runs work on untrusted input in a child process.

A process can be stopped, can be given a memory limit, holds no key or lock of ours, and gives its memory back. A
thread can do none of that. One that has done light work is kept warm for a while, since its imports take a second.
"""

import asyncio
import contextlib
import faulthandler
import os
import pickle
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from functools import lru_cache
from subprocess import DEVNULL, PIPE, Popen
from typing import Any, NamedTuple, TypeVar, TypeVarTuple, cast

from bot.core.language import speaking, spoken

T = TypeVar("T")
Args = TypeVarTuple("Args")
Asker = Callable[[Any], Any]
Answerer = Callable[[Any], Awaitable[object]]

MEMORY_BYTES = 3 * 2**29
AT_ONCE = 4  # or fifty councils that each run a query would take the machine's memory
WARM_SECONDS = 300
HEAVY_SECONDS = 3  # of processor time: such a job leaves memory behind that only an exit gives back
_INHERITED = ("PATH", "PYTHONPATH", "PYTHONHOME", "HOME", "APPDATA", "SYSTEMROOT", "LD_LIBRARY_PATH")  # and so no key


class Stopped(Exception):
    """The work did not finish. The message says why, as in "took more than 10 seconds"."""


class TooSlow(Stopped):
    """The work ran out of time."""


class _Job(NamedTuple):
    work: Callable[..., object]
    args: tuple[object, ...]
    seconds: float
    language: str
    asks: bool


class _Question(NamedTuple):
    about: object


class Child:
    """A process that does one job at a time."""

    def __init__(self) -> None:
        self._process = Popen(
            (sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"),
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            cwd=tempfile.gettempdir(),
            env={name: os.environ[name] for name in _INHERITED if name in os.environ} | {"OPENBLAS_NUM_THREADS": "1"},
        )
        self._last_used, self._worn = time.time(), False

    @property
    def reusable(self) -> bool:
        return not self._worn and self._process.poll() is None and time.time() - self._last_used < WARM_SECONDS

    async def run(self, job: _Job, answer: Answerer | None) -> Any:
        """Run a job in this process, and return its result or raise its error. Raises Stopped if it does not finish."""
        try:
            async with asyncio.timeout(job.seconds):
                reply = await asyncio.to_thread(self._exchange, job)
                while answer and isinstance(reply, _Question):
                    reply = await asyncio.to_thread(self._exchange, await answer(reply.about))
        except BaseException as error:
            self.end()
            if isinstance(error, TimeoutError):
                raise TooSlow(f"took more than {job.seconds:g} seconds") from None
            raise
        result, heavy = reply
        self._last_used, self._worn = time.time(), self._worn or heavy
        if isinstance(result, Exception):
            raise result
        return result

    def end(self) -> None:
        self._process.kill()
        self._process.wait()

    def _exchange(self, message: object) -> Any:
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump(message, self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise Stopped("crashed or ran out of memory") from None


_warm: list[Child] = []


async def isolated(work: Callable[[*Args], T], *args: *Args, seconds: float) -> T:
    """Run one job in a child process."""
    return cast(T, await _run(_Job(work, args, seconds, spoken(), asks=False), None))


async def isolated_asking(work: Callable[[Asker, *Args], T], *args: *Args, answer: Answerer, seconds: float) -> T:
    """Run a job that needs its parent as it goes: its first argument is a function that returns what `answer` does."""
    return cast(T, await _run(_Job(work, args, seconds, spoken(), asks=True), answer))


async def _run(job: _Job, answer: Answerer | None) -> Any:
    async with _places(asyncio.get_running_loop(), job.asks):
        while _warm and not _warm[-1].reusable:
            _warm.pop().end()
        child = _warm.pop() if _warm else Child()
        try:
            return await child.run(job, answer)
        finally:
            if child.reusable:
                _warm.append(child)
            else:
                child.end()


@lru_cache(2)
def _places(loop: asyncio.AbstractEventLoop, asking: bool) -> asyncio.Semaphore:
    """The semaphore that limits jobs at once. Jobs that ask have their own, since an answer may need another job."""
    return asyncio.Semaphore(AT_ONCE)


def serve() -> None:
    """Run the child's loop: read a job, do it, reply. It ends when its parent does, or after long idleness."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land in a reply
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # the host's own limit is lower
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))

    def exchange(message: object) -> Any:
        replies.write(pickle.dumps(message))  # whole or not at all, since the job may go on after a failure
        replies.flush()
        return pickle.load(sys.stdin.buffer)

    with contextlib.suppress(EOFError):
        while True:
            faulthandler.dump_traceback_later(2 * WARM_SECONDS, exit=True)
            pickle.dump(_do(pickle.load(sys.stdin.buffer), lambda about: exchange(_Question(about))), replies)
            replies.flush()
    os._exit(0)


def _do(job: _Job, ask: Asker) -> tuple[object, bool]:
    """Do a job, and return its result or error, and whether it was heavy."""
    faulthandler.dump_traceback_later(job.seconds + 1, exit=True)  # for when the parent was killed first
    began = time.process_time()
    try:
        with speaking(job.language):
            result = job.work(ask, *job.args) if job.asks else job.work(*job.args)
    except MemoryError:
        result = Stopped("needed too much memory")
    except Exception as error:
        result = error
    return result, isinstance(result, Stopped) or time.process_time() - began > HEAVY_SECONDS
