"""A review as it is admitted, and the board as the founder sees it before it sits."""

from collections.abc import Sequence

from bot.config.personas import Seat
from bot.core.errors import UserError
from bot.core.evidence import Document
from bot.core.language import _
from bot.core.posts import Post, literal, paragraphs
from bot.formats.chamber import Chamber, Estimate, Question, Request
from bot.formats.display import estimated
from bot.formats.review.modes import MODES
from bot.formats.review.selection import Lineup

START = "start"


class ReviewRequest(Request):
    """What is to be examined, and by whom."""

    subject: str  # what to call the material
    lineup: Lineup
    bench: Sequence[Seat]  # every lens, since the founder may still change who sits
    moderator: Seat
    focus: str = ""  # what was typed beside the material
    directive: str = ""
    epic: bool = False
    wait_for_start: bool = True
    attended: bool = True  # somebody is there to rule on a conflict

    @property
    def lenses(self) -> list[Seat]:
        return [seat for seat in self.bench if seat.id in self.lineup.sitting]

    @property
    def sources(self) -> list[Document]:
        return [*self.evidence.documents, *self.evidence.tables]

    def cast(self) -> Sequence[Seat]:
        """The seat of each expected turn. Debate is left out, since most reviews need none."""
        before = {"decision": [self.moderator], "audit": self.lenses}.get(self.lineup.mode, [])
        return [*before, *self.lenses, self.moderator]

    def outline(self) -> str:
        why = self.lineup.sitting
        lenses = "\n".join(f"{literal(seat.title)} `{seat.id}`: {literal(why[seat.id])}" for seat in self.lenses)
        models = ", ".join(dict.fromkeys(seat.model for seat in self.cast()))
        mode = _("Mode: `{mode}`", mode=self.lineup.mode)
        return paragraphs(
            f"📋 **{literal(self.subject)}**\n{mode} · {literal(models)}",
            lenses,
            self.directive and _("Directive: {directive}", directive=literal(self.directive)),
        )

    @property
    def title(self) -> str:
        return _(MODES[self.lineup.mode].title, subject=self.subject)


async def agree_on_board(chamber: Chamber, request: ReviewRequest) -> ReviewRequest:
    """Show the lineup and, if the run waits for Start, let the founder change it. Returns the request as agreed."""
    if not request.wait_for_start:
        await chamber.show("lineup", Post(text=request.outline()))
        return request
    asked, objection = 0, ""
    while (said := await chamber.wait(f"lineup/{asked}", _offer(request, objection), "lineup")).lower() != START:
        asked, objection = asked + 1, ""
        try:
            request = _with(request, request.lineup.adjusted(said))
        except UserError as error:
            objection = f"✋ {literal(str(error))}"
    return request


def _offer(request: ReviewRequest, objection: str) -> Question:
    toggles = {}
    for lens in request.lineup.order:
        sign, mark = ("-", "➖") if lens in request.lineup.sitting else ("+", "➕")
        toggles[f"{sign}@{lens}"] = f"{mark} {lens}"
    how = estimated(request.estimate) + " " + _("A debate would cost more.\nTap a lens, or type `+@pm` or `-@qa`.")
    text = paragraphs(request.outline(), objection, how)
    return Question(text, {START: _("Start"), **toggles}, hint=_("+@lens or -@lens"), width=3, apart=1)


def _with(request: ReviewRequest, lineup: Lineup) -> ReviewRequest:
    """The request with another lineup, and its estimate scaled by the number of turns, as a format has no prices."""
    changed = request.model_copy(update={"lineup": lineup})
    cost = request.estimate.cost * len(changed.cast()) / len(request.cast())
    return changed.model_copy(update={"estimate": Estimate(cost=cost, one_answer=request.estimate.one_answer)})
