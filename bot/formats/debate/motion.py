"""Turns what a founder said into a motion: a sentence that one can be for or against."""

import random
import re
from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel, Field, model_validator

from bot.config.personas import Seat
from bot.core.language import _
from bot.core.posts import literal
from bot.formats import dropped_figures
from bot.formats.chamber import Ask, Chamber, Question

Said = Sequence[tuple[str, str]]  # each question put to the founder, with its answer

_DIFF = re.compile(r"^(?:diff --git \S+ \S+|@@ -\d[\d,]* \+\d[\d,]* @@|(?:---|—-?) \S.*\n\+\+\+ \S)", re.MULTILINE)


class Framing(BaseModel):
    """What a founder said, as a motion and the facts that bear on it."""

    debatable: bool
    motion: str = Field(description="One sentence. Empty if there is no motion yet.")
    rivals: list[str] = Field([], description="Of a choice between options, the same sentence for each other option.")
    otherwise: str = Field("", description="With no rivals, what is done if the motion falls, in one sentence.")
    facts: list[str] = Field([], description="Every fact, figure and constraint that the founder gave, one each.")
    question: str | None = Field(None, description="For the founder, if there is no motion yet.")

    @model_validator(mode="after")
    def _has_its_motion(self) -> Self:
        self.motion = " ".join(self.motion.split())
        self.rivals = [" ".join(rival.split()) for rival in self.rivals if rival.strip()]
        if self.debatable and not self.motion:
            raise ValueError("a debatable request needs its motion")
        return self

    @property
    def alternative(self) -> str:
        """The course that wins if the motion falls. Among several rivals, only the chair can say."""
        courses = self.rivals or [" ".join(self.otherwise.split())]
        return courses[0] if len(courses) == 1 else ""


async def frame(chamber: Chamber, step: str, seat: Seat, task: str, told: str) -> Framing:
    """Ask a seat to frame the motion, keeping every figure in `told`, which is all that the founder has said."""

    def words(framing: Framing) -> list[str]:
        return [framing.motion, *framing.rivals, *framing.facts]

    def objection(framing: Framing) -> str | None:
        return dropped_figures.objection(told, words(framing)) if framing.debatable else None

    framing = (await chamber.ask(Ask(step, seat, task, shape=Framing, objection=objection))).read(Framing)
    # Which option the founder named first must not decide which one is proposed.
    motion = random.Random(chamber.run_id).choice(sorted({framing.motion, *framing.rivals}))
    known = dropped_figures.with_dropped(told, words(framing), framing.facts)
    rivals = sorted({framing.motion, *framing.rivals} - {motion})
    return framing.model_copy(update={"motion": motion, "rivals": rivals, "facts": known})


def all_told(question: str, said: Said) -> str:
    return "\n".join([question, *(answer for asked, answer in said)])


async def clarify(chamber: Chamber, name: str, seat: Seat, framing: Framing) -> tuple[str, str]:
    asked = (framing.question or "").strip() or _("What exactly are you thinking of doing?")
    text = _("**{name} asks:** {question}", name=literal(seat.title), question=literal(asked))
    question = Question(text, hint=_("Your answer"), about=asked)
    return asked, await chamber.wait(name, question)


def is_diff(text: str) -> bool:
    return bool(_DIFF.search(text))
