"""A scripted board for /decide."""

import re

FLAT, SEAT, USAGE = OPTIONS = ["A flat fee", "A price per seat", "A price by usage"]


def shown_to(call):
    """The options in this seat's order, each with its letter."""
    return {option: letter for letter, option in re.findall(r"^([A-E])\. (.+)$", call.prompt, re.MULTILINE)}


def board(choices=None, **changes):
    """`choices` gives a seat's first choice by its name. Any other seat takes the options as they stand."""
    frame = {"question": "How should it be priced?", "facts": ["Clinics pay by card."], "options": OPTIONS}
    frame |= {"missing": [], "advisers": ["finance", "Legal", "nobody"]} | changes

    def script(call):
        if call.shape == "Frame":
            return frame
        if not (letters := shown_to(call)):
            return None
        ranking = sorted(letters, key=lambda option: option != (choices or {}).get(call.seat))
        ballot = " > ".join(letters[option] for option in ranking)
        return f"**{call.seat} would take {ranking[0].lower()}.**\n\n{call.answer}\n\n🗳 {ballot}, 70%"

    return script


def all_for(option, **others):
    return dict.fromkeys(("Iryna", "Daryna", "Oleksii", "Artem", "Olena", "Serhii"), option) | others
