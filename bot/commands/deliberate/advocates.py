"""Who argues in a debate: its own seats, personas of any format, or anyone the founder describes."""

import re
from pathlib import Path

from bot.config.personas import Persona, Personas, in_order
from bot.core.errors import UserError
from bot.core.language import N_, _, translated
from bot.formats.debate.request import Advocate
from bot.formats.prompting import prompt
from bot.intake.seating import Seating

FEWEST, MOST = 3, 5
LONGEST_ANGLE = 300
EXAMPLE = '--seats "skeptic, finance, a privacy lawyer"'


def advocates(seating: Seating, wanted: str | None) -> list[Advocate]:
    personas = seating.services.personas
    chosen = _chosen(personas, wanted) if wanted else in_order(personas["debate"].values())
    if not FEWEST <= len(chosen) <= MOST:
        raise UserError(
            _(
                "A debate takes 3 to 5 seats, not {given}. Name them in quotes: {example}",
                given=len(chosen),
                example=EXAMPLE,
            )
        )
    seated: list[Advocate] = []
    for position, each in enumerate(chosen):
        persona, angle = (each, "") if isinstance(each, Persona) else (_guest(each, position + 1), each)
        seat = seating.seat(persona, position).without_tools()  # everyone argues from the same evidence
        if any(seat.id == other.seat.id for other in seated):  # ids repeat between formats
            folder = persona.path.parent.name
            seat = seat.model_copy(update={"id": f"{folder}-{seat.id}", "name": f"{seat.name} ({folder})"})
        seated.append(Advocate(seat=seat, angle=angle))
    return seated


def _chosen(personas: Personas, wanted: str) -> list[Persona | str]:
    """Split the value of --seats into personas and descriptions.

    If it has semicolons, only they separate, so that a description can have commas in it.
    """
    between = "[;；]" if re.search("[;；]", wanted) else "[,，、\n]"
    entries = (" ".join(entry.split()) for entry in re.split(between, wanted))
    chosen: dict[object, Persona | str] = {}
    for entry in filter(None, entries):
        if len(entry) > LONGEST_ANGLE:
            raise UserError(
                _(
                    "Describe a seat in at most {most} characters. One here has {length}.",
                    most=LONGEST_ANGLE,
                    length=len(entry),
                )
            )
        persona = _persona(personas, entry)
        if (key := persona.path if persona else entry.casefold()) in chosen:
            raise UserError(_("“{seat}” is seated twice. Give each seat an angle of its own.", seat=entry))
        chosen[key] = persona or entry
    return list(chosen.values())


def _persona(personas: Personas, entry: str) -> Persona | None:
    """Find a persona by id, alias, name or `format/id`. Of namesakes, the debate's wins, then the council's."""
    word = entry.removeprefix("@").casefold()
    for format in dict.fromkeys(("debate", "council", *personas)):
        for persona in personas[format].values():
            names = (persona.id, f"{format}/{persona.id}", persona.name, translated(persona.name), *persona.aliases)
            if word in map(str.casefold, names):
                return persona
    if entry.startswith("@"):
        raise UserError(_("There is no persona {name}. Check its id, or drop the @ to describe a seat.", name=entry))
    return None


def _guest(angle: str, number: int) -> Persona:
    name, brief = _("Guest {number}", number=number), prompt("debate/guest", angle=angle)
    return Persona(id=f"guest-{number}", name=name, role=N_("Invited advocate"), brief=brief, path=Path())
