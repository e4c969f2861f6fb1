"""A turn's step in words, for people. The step itself is an address, such as `r1/scholar`."""

import re

from bot.core.language import N_, _

_STAGES = {
    "synthesis": N_("The conclusion"),
    "captain": N_("The conclusion"),
    "verdict": N_("The verdict"),
    "frame": N_("Framing the choice"),
    "ballot": N_("Blind ballots"),
    "r1": N_("Round 1"),
    "r2": N_("Round 2"),
    "motion": N_("Finding the motion"),
    "grill": N_("Finding the motion"),
    "position": N_("Round 1"),
    "review": N_("Round 2"),
    "options": N_("Listing the options"),
    "evidence": N_("Gathering evidence"),
    "analysis": N_("Examining"),
    "consolidation": N_("Comparing findings"),
    "minutes": N_("Drafting the record"),
    "voice": N_("Transcribing"),
}


def stage_of(step: str, persona: str = "") -> str:
    """A step that is only its seat's id is that seat's answer, whatever the seat is called."""
    stage = step.partition("/")[0]
    if number := re.fullmatch(r"round(\d+)/.*", step):
        return _("Debate, round {round}", round=number[1])
    if stage not in _STAGES or (step == persona and step not in ("captain", "voice")):
        return _("Answer")
    return _(_STAGES[stage])
