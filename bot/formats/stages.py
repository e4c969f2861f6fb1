"""A turn's step in words, for people. The step itself is an address, such as `r1/scholar`."""

import re

from bot.core.language import N_, _

_STAGES = {
    "synthesis": N_("The conclusion"),
    "captain": N_("The conclusion"),
    "verdict": N_("The verdict"),
    "frame": N_("The choice, restated"),
    "ballot": N_("Blind ballots"),
    "r1": N_("Round 1"),
    "r2": N_("Round 2"),
    "motion": N_("The motion"),
    "grill": N_("The motion"),
    "position": N_("Round 1"),
    "review": N_("Round 2"),
    "options": N_("Options"),
    "evidence": N_("Evidence"),
    "analysis": N_("Each lens's findings"),
    "consolidation": N_("The findings compared"),
    "examination": N_("The numbers"),
    "update": N_("Investor update"),
    "minutes": N_("Drafting the record"),
    "voice": N_("Transcribing"),
}


def stage_of(step: str, persona: str = "") -> str:
    """Name a step's stage for people. A step that is only its seat's id is "Answer", whatever that id is."""
    stage = step.partition("/")[0]
    if number := re.fullmatch(r"round(\d+)/.*", step):
        return _("Debate, round {round}", round=number[1])
    if stage not in _STAGES or (step == persona and step not in ("captain", "voice")):
        return _("Answer")
    return _(_STAGES[stage])
