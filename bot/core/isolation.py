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
from collections.abc import AsyncIterator, Callable
from functools import lru_cache
from subprocess import DEVNULL, PIPE, Popen
from typing import Any, TypeVar, TypeVarTuple, cast

from bot.core.language import speaking, spoken

T = TypeVar("T")
Args = TypeVarTuple("Args")

MEMORY_BYTES = 3 * 2**29
AT_ONCE = 4  # or fifty councils that each run a query would take the machine's memory
WARM_SECONDS = 300
HEAVY_SECONDS = 3  # of processor time: such a job leaves memory behind that only an exit gives back
_INHERITED = ("PATH", "PYTHONPATH", "PYTHONHOME", "HOME", "APPDATA", "SYSTEMROOT", "LD_LIBRARY_PATH")  # and so no key


class Stopped(Exception):
    """The work did not finish. The message says why, as in "took more than 10 seconds"."""


class TooSlow(Stopped):
    """The work ran out of time."""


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

    async def run(self, work: Callable[[*Args], T], *args: *Args, seconds: float) -> T:
        """Return or raise what `work(*args)` does. It runs in an empty folder, which it may use for scratch files."""
        with tempfile.TemporaryDirectory(prefix="council-") as scratch:
            try:
                async with asyncio.timeout(seconds):
                    job = (work, args, seconds, spoken(), scratch)
                    result, heavy = await asyncio.to_thread(self._exchange, job)
            except BaseException as error:
                self.end()
                if isinstance(error, TimeoutError):
                    raise TooSlow(f"took more than {seconds:g} seconds") from None
                raise
        self._last_used, self._worn = time.time(), self._worn or heavy
        if isinstance(result, Exception):
            raise result
        return cast(T, result)

    def end(self) -> None:
        self._process.kill()
        self._process.wait()

    def _exchange(self, job: object) -> Any:
        assert self._process.stdin and self._process.stdout
        try:
            pickle.dump(job, self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise Stopped("crashed or ran out of memory") from None


_warm: list[Child] = []


@contextlib.asynccontextmanager
async def child() -> AsyncIterator[Child]:
    """Borrow a process for several jobs, which may then share what the first has loaded."""
    async with _places(asyncio.get_running_loop()):
        while _warm and not _warm[-1].reusable:
            _warm.pop().end()
        borrowed = _warm.pop() if _warm else Child()
        try:
            yield borrowed
        finally:
            if borrowed.reusable:
                _warm.append(borrowed)
            else:
                borrowed.end()


async def isolated(work: Callable[[*Args], T], *args: *Args, seconds: float) -> T:
    """Run one job in a child process."""
    async with child() as process:
        return await process.run(work, *args, seconds=seconds)


@lru_cache(1)
def _places(loop: asyncio.AbstractEventLoop) -> asyncio.Semaphore:
    return asyncio.Semaphore(AT_ONCE)


def serve() -> None:
    """The child's whole life. It ends when its parent does, or when it has been left alone for long."""
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land in a reply
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # the host's own limit is lower
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    with contextlib.suppress(EOFError):
        while True:
            faulthandler.dump_traceback_later(2 * WARM_SECONDS, exit=True)
            pickle.dump(_do(*pickle.load(sys.stdin.buffer)), replies)
            replies.flush()
    os._exit(0)


def _do(
    work: Callable[..., object], args: tuple[object, ...], seconds: float, language: str, scratch: str
) -> tuple[object, bool]:
    """The job's result or error, and whether it was heavy."""
    faulthandler.dump_traceback_later(seconds + 1, exit=True)  # for when the parent was killed first
    began = time.process_time()
    try:
        with speaking(language), contextlib.chdir(scratch):
            result = work(*args)
    except MemoryError:
        result = Stopped("needed too much memory")
    except Exception as error:
        result = error
    return result, isinstance(result, Stopped) or time.process_time() - began > HEAVY_SECONDS
