"""Work on untrusted input, done in a short-lived process.

A process can be stopped, can be given a memory limit, holds no lock of ours and gives its memory back. A thread
can do none of that.
"""

import asyncio
import contextlib
import faulthandler
import os
import pickle
import sys
import tempfile
from collections.abc import Callable
from functools import lru_cache
from subprocess import DEVNULL
from typing import TypeVar, TypeVarTuple, cast

from bot.core.language import speaking, spoken

T = TypeVar("T")
Args = TypeVarTuple("Args")

MEMORY_BYTES = 3 * 2**29
AT_ONCE = 4  # or fifty councils that each run a query would take the machine's memory
_INHERITED = ("PATH", "PYTHONPATH", "PYTHONHOME", "HOME", "APPDATA", "SYSTEMROOT", "LD_LIBRARY_PATH")  # and so no key


class Stopped(Exception):
    """The work did not finish. The message says why, as in "took more than 10 seconds"."""


class TooSlow(Stopped):
    """The work ran out of time."""


async def isolated(work: Callable[[*Args], T], *args: *Args, seconds: float) -> T:
    """Return or raise what `work(*args)` does. It runs in an empty folder, which it may use for scratch files."""
    async with _places(asyncio.get_running_loop()):
        return await _in_a_child(work, *args, seconds=seconds)


@lru_cache(1)
def _places(loop: asyncio.AbstractEventLoop) -> asyncio.Semaphore:
    return asyncio.Semaphore(AT_ONCE)


async def _in_a_child(work: Callable[[*Args], T], *args: *Args, seconds: float) -> T:
    # Nameless files carry the job and the reply. With pipes, this process would hold three copies of each.
    with (
        tempfile.TemporaryDirectory(prefix="council-") as scratch,
        tempfile.TemporaryFile() as job,
        tempfile.TemporaryFile() as reply,
    ):
        await asyncio.to_thread(pickle.dump, (work, args, seconds, spoken()), job)
        job.seek(0)
        child = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"),
            stdin=job,
            stdout=reply,
            stderr=DEVNULL,
            cwd=scratch,
            env={name: os.environ[name] for name in _INHERITED if name in os.environ} | {"OPENBLAS_NUM_THREADS": "1"},
        )
        try:
            async with asyncio.timeout(seconds):
                await child.wait()
        except TimeoutError:
            raise TooSlow(f"took more than {seconds:g} seconds") from None
        finally:
            with contextlib.suppress(ProcessLookupError):
                child.kill()
            await child.wait()
        if child.returncode:
            raise Stopped("crashed or ran out of memory")
        reply.seek(0)
        outcome = await asyncio.to_thread(pickle.load, reply)
    if isinstance(outcome, Exception):
        raise outcome
    return cast(T, outcome)


def serve() -> None:
    """The child's whole life."""
    reply = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land in the reply
    if sys.platform == "linux":
        import resource

        with contextlib.suppress(ValueError):  # the host's own limit is lower
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    work, args, seconds, language = pickle.load(sys.stdin.buffer)
    faulthandler.dump_traceback_later(seconds + 1, exit=True)  # for when the parent was killed first
    try:
        with speaking(language):
            outcome = work(*args)
    except MemoryError:
        outcome = Stopped("needed too much memory")
    except Exception as error:
        outcome = error
    with reply:
        pickle.dump(outcome, reply)
    os._exit(0)  # freeing millions of cells one by one would only keep the parent waiting
