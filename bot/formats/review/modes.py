"""The six modes, the sizes of a board, and the presets."""

from dataclasses import dataclass
from typing import get_args

from bot.core.language import N_
from bot.formats.review import shapes

Size = tuple[int, int]  # the fewest and the most lenses

SIZES: dict[str, Size] = {"fast": (2, 5), "extended": (5, 12)}


@dataclass(frozen=True)
class Mode:
    """What a board is to produce."""

    title: str
    shape: type[shapes.Analysis]
    size: Size

    @property
    def verdicts(self) -> tuple[str, ...]:
        """The verdicts that a lens can give. In modes where the commonest wins, the more cautious come first."""
        return get_args(self.shape.model_fields["verdict"].annotation)


MODES = {
    "review": Mode(N_("Review of {subject}"), shapes.Review, (3, 7)),
    "decision": Mode(N_("Decision on {subject}"), shapes.OptionVote, (3, 7)),
    "gap_analysis": Mode(N_("Gap analysis of {subject}"), shapes.GapAnalysis, (3, 7)),
    "investigation": Mode(N_("Investigation of {subject}"), shapes.Investigation, (3, 12)),
    "strategic": Mode(N_("Strategic review of {subject}"), shapes.Strategy, (3, 12)),
    "audit": Mode(N_("Audit of {subject}"), shapes.Audit, (3, 12)),
}


@dataclass(frozen=True)
class Preset:
    """A ready-made board."""

    lenses: tuple[str, ...]
    mode: str = "review"
    size: str | None = None


def _preset(lenses: str, mode: str = "review", size: str | None = None) -> Preset:
    return Preset(tuple(lenses.split()), mode, size)


FULL_TECHNICAL = _preset("architect cso qa db-sage conventions")
PRESETS = {
    "full_technical": FULL_TECHNICAL,
    "epic_review": FULL_TECHNICAL,
    "governance_review": _preset("cso conventions process"),
    "architecture_review": _preset("architect devops infra-chief cso"),
    "story_review": _preset("po qa cso"),
    "final_approval": _preset(
        "cso vision-chief coo cto process squad-chief architect devops infra-chief conventions", size="extended"
    ),
    "architecture_decision": _preset("architect cso devops infra-chief process", "decision"),
    "gap_discovery": _preset("squad-chief process cso coo architect", "gap_analysis"),
    "state_investigation": _preset("cso architect qa db-sage conventions process", "investigation"),
    "strategic_planning": _preset("vision-chief cso coo cto pm architect", "strategic"),
    "quick_decision": _preset("cso architect", "decision", "fast"),
}
