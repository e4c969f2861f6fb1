"""Earlier runs as a later one is told them: the thread that it continues, and the chat's last few in short."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bot.core.evidence import References, Said
from bot.core.markup import plain
from bot.core.text import shorten
from bot.library.search import prose, speaker_of
from bot.store import audit, runs
from bot.store.database import Tx
from bot.store.runs import Run

RECENT_RUNS = 3
LAST_QUESTION, LAST_ANSWER = 1_500, 9_000  # characters: a draft must outlast "make it shorter"
EARLIER = 1_200  # of any other question or answer
SCRIPTED_RUNS, SCRIPTS, SCRIPT, OUTPUT = 5, 2, 1_200, 1_000  # runs; a turn's last ones; characters of each
_BALLOT = re.compile("🗳.*")


@dataclass(frozen=True)
class ThreadEntry:
    """A question or an answer, and where it stands in the thread."""

    order: tuple[int, ...]
    said: Said


async def thread(tx: Tx, chat_id: int, references: References) -> tuple[list[ThreadEntry], list[ThreadEntry]]:
    """The exchange that is replied to, which is always told, and the rest, newest first."""
    if not references.thread:
        return [], []
    turns = await audit.answers_of(tx, references.thread)
    tool_calls = await audit.tool_calls_of(tx, references.thread[-SCRIPTED_RUNS:])
    last: list[ThreadEntry] = []
    rest: list[ThreadEntry] = []
    for run in await runs.among(tx, chat_id, references.thread):
        if not run.question:  # forgotten
            continue
        answers = [turn for turn in turns if turn.run_id == run.id]
        texts = {turn.id: (speaker_of(turn), _words(turn.assistant_response)) for turn in answers}
        closing = max(texts, default=0)
        if run.conclusion and all(text != _words(run.conclusion) for _speaker, text in texts.values()):
            closing += 1
            texts[closing] = ("The conclusion", run.conclusion)
        is_last = run.id == references.thread[-1]
        meant = next((turn.id for turn in answers if is_last and turn.step == references.step), closing)

        question = _cut(run.question, LAST_QUESTION if is_last else EARLIER)
        (last if is_last else rest).append(
            ThreadEntry((run.id, 0), Said(speaker=_asker(run), text=question, by_founder=True, run=run.id))
        )
        for order, (speaker, text) in reversed(texts.items()):
            whole = is_last and order == meant
            said = Said(speaker=speaker, text=_cut(text, LAST_ANSWER if whole else EARLIER))
            (last if whole else rest).append(ThreadEntry((run.id, order, SCRIPTS), said))
            scripts = enumerate(_scripts(speaker, tool_calls.get(order, ())))
            rest += reversed([ThreadEntry((run.id, order, number), script) for number, script in scripts])
    return last, rest


async def recent(tx: Tx, chat_id: int, references: References) -> list[tuple[Said, Said]]:
    """The question and conclusion of the chat's last few runs outside this thread, newest first."""
    found = await runs.concluded_between(
        tx, chat_id, references.since, references.as_of, besides=references.thread, most=RECENT_RUNS
    )
    exchanges = []
    for run in found:
        day = tx.day_of(run.created_at)
        asked = Said(speaker=f"[{day}] {_asker(run)}", text=shorten(run.question, 200), by_founder=True, run=run.id)
        concluded = shorten(plain((run.conclusion or "")[:1000]), 300)
        exchanges.append((asked, Said(speaker=f"Answer (/{run.command})", text=concluded)))
    return exchanges


def _words(answer: str) -> str:
    """An answer's prose without its ballot, whose letters mean something only to the seat that wrote them."""
    return _BALLOT.sub("", prose(answer)).strip()


def _scripts(speaker: str, tool_calls: Sequence[dict[str, Any]]) -> list[Said]:
    """A turn's last successful scripts with their output, so that "and with 5%?" starts from what worked."""
    ran = [call for call in tool_calls if call["name"] == "run_python" and not call["failed"]]
    pairs = [(call["arguments"].get("code"), call["result"]) for call in ran if isinstance(call["arguments"], dict)]
    return [
        Said(speaker=f"A script by {speaker}", text=f"{_cut(code, SCRIPT)}\n\nIt printed:\n{_cut(output, OUTPUT)}")
        for code, output in pairs[-SCRIPTS:]
        if code
    ]


def _asker(run: Run) -> str:
    return f"{shorten(run.user_name, 60)} (a founder)" if run.user_name else "The founder"


def _cut(text: str, most: int) -> str:
    """Shorten a text by cutting out its middle. The end is kept, since a stance stands there."""
    if len(text) <= most:
        return text
    return f"{text[: most * 3 // 4]}\n[… {len(text) - most:,} characters left out]\n{text[-most // 4 :]}"
