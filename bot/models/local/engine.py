"""What the client asks of whichever library runs the model."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from bot.models.calls import Call
from bot.models.prices import Usage

PROSE_TOKENS = 200  # at about 8 tokens a second on two cores, six turns then fit in five minutes
STRUCTURED_TOKENS = 500
REPETITION_PENALTY = 1.15  # without one, a tiny model repeats a sentence until it is cut off


@dataclass(frozen=True)
class Job:
    """One generation: its pieces go to `write` until it ends, or `stop` is set."""

    call: Call
    write: Callable[[str], None]
    stop: threading.Event

    @property
    def most(self) -> int:
        return min(self.call.max_tokens, STRUCTURED_TOKENS if self.call.shape else PROSE_TOKENS)

    @property
    def messages(self) -> list[dict[str, str]]:
        call = self.call
        turns = [("system", call.rules), ("user", f"{call.evidence}\n\n{call.task}\n\n{call.form}".strip())]
        for exchange in call.history:
            turns += [("assistant", exchange.reply.text), ("user", exchange.remark)]
        return [{"role": role, "content": content} for role, content in turns]


class Engine(Protocol):
    """One model, downloaded and in memory."""

    def generate(self, job: Job) -> tuple[str, Usage]: ...
