"""Runs one script on pydantic-monty, an interpreter with no files, network or environment of its own."""

import time
from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, Any, NamedTuple

from bot.core.isolation import Asker
from bot.core.text import storable
from bot.figures.tool_results import NOTES

if TYPE_CHECKING:
    from bot.sandbox.host import Host

OWN_SECONDS = 10  # of the script's own lines
SECONDS = 30  # with its queries and what-ifs
MEMORY_BYTES = 512 * 2**20
MOST_CALLS = 200_000
LONGEST_OUTPUT = 8_000  # characters

# A range or a dict's values would leave the sandbox as text. A generator expression is a list here, which the
# built-in `next` refuses.
_PRELUDE = """
def next(items, *default):
    for item in items:
        return items.pop(0) if isinstance(items, list) else item
    if default:
        return default[0]
    raise StopIteration

def recalc(file, changes, read):
    return _recalc(file, changes, [read] if isinstance(read, str) else list(read))

def chart(title, x, series, kind="line", unit="", dashed=()):
    series = {name: list(values) for name, values in series.items()} if isinstance(series, dict) else list(series)
    _chart(title, list(x), series, kind, unit, dashed)
"""
_SCRIPT = "<python-input-1>"  # as tracebacks name what is fed after the prelude


class ScriptResult(NamedTuple):
    """What the seat is told of a script's run, and whether it failed."""

    text: str
    failed: bool


def run(ask: Asker, code: str, now: datetime) -> ScriptResult:
    """Run a script, and return its output with the notes for the seat.

    Call it in a child process: a workbook is computed there too, a pipe away from the script.
    """
    import pydantic_monty as monty

    from bot.sandbox.host import Host

    host, output, deadline = Host(ask, now), _Output(), time.monotonic() + SECONDS
    functions = {name: _until(deadline, function) for name, function in host.functions().items()}
    limits = monty.ResourceLimits(
        max_feed_duration_secs=OWN_SECONDS, max_memory=MEMORY_BYTES, max_suspensions=MOST_CALLS
    )
    policy = monty.OSPolicy(datetime=now, sleep="zero", random_start={"seed": 0})  # so that draws can be repeated
    try:
        with monty.Monty(max_processes=1) as pool, pool.checkout(limits=limits, os_policy=policy) as session:
            session.feed_run(_PRELUDE)
            last = session.feed_run(storable(code), external_lookup=functions, print_callback=output.add)
    except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
        frames = [frame for frame in error.traceback() if frame.filename == _SCRIPT][-2:]
        place = "".join(f"Line {frame.line}: {(frame.source_line or '').strip()[:200]}\n" for frame in frames)
        return _failure(output, place + error.display("type-msg")[:1500], host)
    except monty.MontyError:
        return _failure(output, "The script was stopped: it ran out of time or memory.", host)
    if last is not None:
        output.add("stdout", last if isinstance(last, str) else repr(last))
    text = output.text or ("" if host.receipts else "(The script printed nothing. Print what you need.)")
    return ScriptResult(_with_notes(text, [*dict.fromkeys(host.receipts), *host.notes()]), failed=False)


def _failure(output: "_Output", cause: str, host: "Host") -> ScriptResult:
    unsent = ["Its charts and files were not sent."] if host.receipts else []
    return ScriptResult(_with_notes(f"{output.text}\n{cause}", [*unsent, *host.notes()]), failed=True)


def _with_notes(text: str, notes: list[str]) -> str:
    return storable("\n".join([text, NOTES, *notes] if notes else [text]).strip())[: LONGEST_OUTPUT + 4_000]


def _until(deadline: float, function: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a function to fail after the deadline, which stops a slow script while its output can still be returned."""

    def in_time(*args: Any, **named: Any) -> Any:
        if time.monotonic() > deadline:
            raise TimeoutError(f"A script has {SECONDS} seconds. Use fewer draws or queries.")
        return function(*args, **named)

    return in_time


class _Output:
    """The start of what a script prints."""

    def __init__(self) -> None:
        self._kept, self._dropped = "", 0

    def add(self, _stream: str, text: str) -> None:
        room = LONGEST_OUTPUT - len(self._kept)
        self._kept += text[:room]
        self._dropped += len(text[room:])

    @property
    def text(self) -> str:
        cut = f"\n[cut off here, with {self._dropped:,} more characters: print less]" if self._dropped else ""
        return self._kept.rstrip() + cut
