"""/grill: the cofounder interviews a founder, one question at a time, until there is a motion."""

from collections.abc import Sequence

from bot.config.personas import Seat
from bot.core.language import _
from bot.core.posts import button, literal, paragraphs
from bot.formats.chamber import Chamber, Format, Request
from bot.formats.debate.motion import Framing, Said, all_told, clarify, frame
from bot.formats.display import close
from bot.formats.outcome import Outcome
from bot.formats.prompting import prompt

MOST_QUESTIONS = 6
TYPICAL_TURNS = 4


class GrillRequest(Request):
    """A founder's question, and the seat that will interview them about it."""

    interviewer: Seat

    def cast(self) -> Sequence[Seat]:
        return [self.interviewer] * TYPICAL_TURNS


async def grill(chamber: Chamber, request: GrillRequest) -> str:
    framing, said = await interview(chamber, request.interviewer, request.question)
    motion = framing.motion
    buttons = [button(_("Debate it"), "challenge", chamber.run_id)]
    await chamber.conclude(Outcome(question=request.question, conclusion=motion))
    await close(chamber, _("**Your motion**\n{motion}", motion=literal(motion)), buttons=buttons, answer=True)
    return paragraphs(motion, *("\n".join(exchange) for exchange in said))


async def interview(chamber: Chamber, seat: Seat, question: str, said: Said = ()) -> tuple[Framing, Said]:
    """Question the founder until there is a motion, and return it with all the questions and answers."""
    for asked in range(MOST_QUESTIONS + 1):
        left = MOST_QUESTIONS - asked
        task = prompt("debate/grill", question=question, said=said, left=left)
        framing = await frame(chamber, f"grill/{asked + 1}", seat, task, all_told(question, said))
        if framing.debatable or not left:
            break
        said = [*said, await clarify(chamber, f"grill/{asked + 1}/reply", seat, framing)]
    return framing.model_copy(update={"motion": framing.motion or question}), said


GRILL = Format("grill", GrillRequest, grill, multi_seat=False)
