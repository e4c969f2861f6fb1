"""From what a founder said to a sentence that one can be for or against."""

import re
from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel, Field, model_validator

from bot.config.personas import Seat
from bot.core.posts import literal
from bot.formats.chamber import Ask, Chamber, Question

Said = Sequence[tuple[str, str]]  # each question put to the founder, with its answer

_DIFF = re.compile(r"^(?:diff --git \S+ \S+|@@ -\d[\d,]* \+\d[\d,]* @@|(?:---|—-?) \S.*\n\+\+\+ \S)", re.MULTILINE)


class Framing(BaseModel):
    debatable: bool
    motion: str = Field(description="One sentence. Empty if there is no motion yet.")
    question: str | None = Field(None, description="For the founder, if there is no motion yet.")

    @model_validator(mode="after")
    def _has_its_motion(self) -> Self:
        self.motion = " ".join(self.motion.split())
        if self.debatable and not self.motion:
            raise ValueError("a debatable request needs its motion")
        return self


async def frame(chamber: Chamber, step: str, seat: Seat, task: str) -> Framing:
    return (await chamber.ask(Ask(step, seat, task, shape=Framing))).read(Framing)


async def clarify(chamber: Chamber, name: str, seat: Seat, framing: Framing) -> tuple[str, str]:
    asked = (framing.question or "").strip() or "What exactly are you thinking of doing?"
    question = Question(f"**{literal(seat.title)} asks:** {literal(asked)}", hint="Your answer")
    return asked, await chamber.wait(name, question)


def is_diff(text: str) -> bool:
    return bool(_DIFF.search(text))
