"""One persona, one turn."""

from collections.abc import Sequence
from functools import partial

from bot.config.personas import Seat
from bot.core.language import _
from bot.core.posts import Button, button
from bot.formats.chamber import Answer, Ask, Chamber, Format, Request, step_of
from bot.formats.display import heading, in_full
from bot.formats.outcome import Outcome
from bot.formats.roll_call import position_of
from bot.formats.speeches import marks_of, speech_of
from bot.formats.stances import stance_of, without_stance
from bot.formats.stated_facts import Mentioned, fact_in, without_fact
from bot.formats.verdict import verdict_in

VOTES = ("for", "against", "conditional")
CALLS = 8  # to the model: an adviser alone may have a script to mend, a chart to draw and a document to write


class SoloRequest(Request):
    """A task for one seat."""

    seat: Seat
    task: str
    asked: bool = True  # by a founder, so that the question can be put to the council too
    concludes: bool = False  # even if the answer has no vote
    forwards: bool = False  # came with the question; the button then must not look like the offer that they get alone

    def cast(self) -> Sequence[Seat]:
        return [self.seat]


async def solo(chamber: Chamber, request: SoloRequest) -> str:
    seat, buttons = request.seat, partial(_buttons, chamber, request)
    ask = Ask(step_of(seat), seat, request.task, heading(seat), _shown, buttons, ring=True, calls=CALLS)
    answer = await chamber.ask(ask)
    await chamber.conclude(_outcome(request, answer))
    if fact := fact_in(answer.text):
        await chamber.keep("#mentioned", Mentioned(text=fact))
    return answer.text


def _outcome(request: SoloRequest, answer: Answer) -> Outcome:
    prose = without_fact(answer.text)
    return Outcome(
        question=request.question,
        **verdict_in(without_stance(prose) or prose)._asdict(),
        step=answer.step,
        chair=position_of(answer.model_copy(update={"text": prose})),
        speeches=[speech_of(answer, prose)],
        marks=marks_of([answer]),
    )


def _shown(answer: Answer) -> str:
    return in_full(answer.model_copy(update={"text": without_fact(answer.text)}))


def _buttons(chamber: Chamber, request: SoloRequest, answer: Answer) -> Sequence[Sequence[Button]]:
    if request.evidence.sample:  # nothing about it is to be recorded
        return [[button(_("Remove the sample"), "sample-remove")]]
    if not request.asked:
        return []
    label = _("Take these to the council") if request.forwards else _("Ask the council")
    keys = [button(label, "convene", chamber.run_id)]
    if request.concludes or stance_of(without_fact(answer.text)).side in VOTES:
        keys.append(button(_("Record decision"), "record", chamber.run_id))
    return [keys]


SOLO = Format("solo", SoloRequest, solo, multi_seat=False)
