"""A run of each format in which something goes wrong, and what every door must then say of it."""

from collections.abc import Callable
from dataclasses import dataclass

from tests.fakes.models import Say
from tests.formats.debate.script import MOTION, debater
from tests.formats.decide.script import FLAT, SEAT, all_for, board
from tests.formats.review.script import BILLING, answering, replies, reply
from tests.formats.test_roundtable import in_sections

SIGN = "Sign with Acme Inc. under their terms (https://acme.example/terms), for one year."
SYNTHESIS = """**Sign with Acme Inc. under [their terms](https://acme.example/terms), for one year.** The cash lasts.

Next steps:
1. Send the order form by 5 January.
2. Tell the team by 8 January.

Risks:
1. Acme pays late.
2. The price is locked.

🟢 Sign · 70% · a worse offer"""


@dataclass(frozen=True)
class Untidy:
    question: str
    script: Callable
    winner: str
    dissent: str  # a dissenter's reason
    marks: tuple[str, ...]


def council(call):
    return {
        "Marta": "That brings 140 × 2 = 300 seats.\n\n🟢 Sign · 60% · a rival's bid",
        "Iryna": "Acme has paid no supplier on time.\n\n🔴 Wait · 80% · a deposit",
        "Serhii": SYNTHESIS,
    }.get(call.seat, "It is sound.\n\n🟢 Sign · 70% · nothing")


def decide(call):
    """Two of four ballots are lost, and the chair goes against the other two."""
    script = board(all_for(SEAT, Serhii=FLAT), options=[FLAT, SEAT], advisers=["finance", "legal", "eng", "pm"])
    answer = {"Artem": Say(status=400), "Olena": "Hard to say.\n\n🗳 A = B"}.get(call.seat) or script(call)
    return answer.replace(call.answer, "Big clinics would pay too little.") if call.seat == "Iryna" else answer


def debate(call):
    if call.shape == "Framing":
        return {"debatable": True, "motion": MOTION, "otherwise": "Billing stays in the app."}
    return debater(call).replace("🔴 Fix the retry first.", "🟢 A split forces the retry to be fixed.")


CONCEDING = replies(reply("CONCEDE", evidence="Database grants can hold the boundary for now."), verdict="APPROVE")
RUNS = {
    "council": Untidy(
        "Do we sign with Acme, at 140 clinics?",
        council,
        SIGN,
        "Acme has paid no supplier on time.",
        ("Marta miscalculated", "280"),
    ),
    "decide": Untidy(
        "Flat or per seat?",
        decide,
        "Serhii would take a flat fee.",
        "Big clinics would pay too little.",
        (
            f"Serhii went against the board, which chose “{SEAT}”.",
            "Not counted, since no answer came: Artem.",
            "Not counted, since the ballot could not be read: Olena.",
        ),
    ),
    "debate": Untidy(
        "Do we keep billing in the app?",
        debate,
        "Keep billing in the app, and put it behind one interface.",
        "A split forces the retry to be fixed.",
        ("Quotes that are in no source, and so unverified: User advocate.",),
    ),
    "roundtable": Untidy(
        "SQLite or Postgres?",
        in_sections,
        "Start on SQLite.",
        "Postgres now: moving later costs a month.",
        ("Links that no search returned, and so unverified: Scholar.",),
    ),
    "review": Untidy(
        "",
        answering(BILLING | {("Architect", "Replies"): CONCEDING}),
        "REQUEST_CHANGES",
        "Database grants can hold the boundary for now.",
        ("Quotes that are in no source, and so unverified: CSO.", "Conceded a point: Architect."),
    ),
}
