"""A document, and model-written answers about it that tests vary."""

EPIC = (
    "EPIC-7.md",
    b"""# Epic 7: move billing to its own schema

We bill 412 customers, $38,000 a month. One migration on Friday 9 January copies the invoices table
into the new schema and **drops the old table in the same release**. Amounts become floats, to simplify proration.

Billing stays inside the monolith. Regression testing is not planned, since the logic does not change.
Support will read invoices from a nightly spreadsheet export.
""",
)


def finding(title="A fault", severity="MEDIUM", quote="", **more):
    words = {"detail": f"Detail of {title}.", "recommendation": f"Mend {title}.", "owner": "", "done_when": ""}
    return {"title": title, "severity": severity, "file": EPIC[0], "quote": quote} | words | more


def analysis(verdict="APPROVE", *findings, **more):
    rest = {"risks": [], "conditions": [], "summary": "Sound enough.", "score": 8}
    return {"verdict": verdict, "findings": list(findings)} | rest | more


def clash(topic, *camps, upheld=None, reason="The brief says so."):
    """Each camp is a lens's id, its position, and the numbers of its findings."""
    sides = [{"lenses": [lens], "position": position, "findings": numbers} for lens, position, *numbers in camps]
    return {"topic": topic, "camps": sides, "ruling": upheld and {"upheld": upheld, "reason": reason}}


def consolidation(*conflicts, duplicates=()):
    return {"duplicates": list(duplicates), "conflicts": list(conflicts)}


def reply(move, conflict=1, evidence="The text bears me out.", **more):
    rest = {"file": "", "quote": "", "position": "", "severity": None}
    return {"conflict": conflict, "move": move, "evidence": evidence} | rest | more


def replies(*each, verdict=None):
    return {"replies": list(each), "verdict": verdict}


def answering(answers):
    """A script that looks for (seat, shape), then for the shape. A list gives one answer after another."""

    def script(call):
        default = {"Review": analysis(), "Consolidation": consolidation()}.get(call.shape)
        answer = answers.get((call.seat, call.shape), answers.get(call.shape, default))
        return answer.pop(0) if isinstance(answer, list) else answer

    return script


def report_in(bot):
    return next(shown.file for shown in reversed(bot.messages()) if shown.file)[1].decode()


BILLING = {
    ("CSO", "Review"): analysis(
        "APPROVE_WITH_CONDITIONS",
        finding(
            "The export becomes a second source of truth",
            "HIGH",
            "Support will read invoices from a nightly spreadsheet export",
            detail="Support will quote day-old balances, from a file of personal data that has no access log.",
            recommendation="Give support a read-only view of the new schema.",
            owner="Head of support",
        ),
        finding(
            "Seven-year retention is promised but not designed",
            "LOW",
            "Invoices are retained for seven years",
            detail="Nothing says where old invoices are kept.",
            recommendation="State the retention period and the place.",
        ),
        summary="Acceptable once invoices have one home and somebody owns the cut-over.",
        conditions=["Name who may call off the cut-over."],
        score=6,
    ),
    ("Architect", "Review"): analysis(
        "REQUEST_CHANGES",
        finding("No way back after the release", "CRITICAL", "drops the old table in the same release"),
        finding(
            "Billing should become its own service",
            "HIGH",
            "Billing stays inside the monolith",
            detail="A schema of its own does not stop other code from writing to it.",
            recommendation="Extract billing behind an API during this epic.",
        ),
        summary="The boundary is right, but a one-step cut-over leaves nowhere to retreat to.",
        score=4,
    ),
    ("QA", "Review"): analysis(
        "APPROVE_WITH_CONDITIONS",
        finding(
            "Nothing checks that invoices still add up",
            "HIGH",
            "Regression testing is not planned",
            detail="The type of every amount changes, so the logic's results change too.",
            recommendation="Replay December's 412 invoices on both schemas and compare them to the cent.",
            owner="Billing engineer",
        ),
        summary="Fine with one replay test; extracting a service now would double what has to be tested.",
        score=6,
    ),
    ("DB Sage", "Review"): analysis(
        "REQUEST_CHANGES",
        finding(
            "The old table is dropped before the copy is proven",
            "BLOCKER",
            "copies the invoices table into the new schema and drops the old table",
            detail="A row that the copy misses, or that is written during it, is lost with no original to go back to.",
            recommendation="Write to both tables for one billing cycle, and drop the old one in a later release.",
            owner="Billing engineer",
            done_when="Row counts and totals match in both tables for 30 days.",
        ),
        finding(
            "Floats cannot hold money exactly",
            "CRITICAL",
            "Amounts become floats",
            detail="Rounding errors will make invoice totals differ from the sums charged.",
            recommendation="Store whole cents, and round once in proration.",
            owner="Billing engineer",
            done_when="No amount column has a floating-point type.",
        ),
        risks=[
            {
                "risk": "A Friday failure runs all weekend",
                "probability": "MEDIUM",
                "impact": "HIGH",
                "mitigation": "Release on Tuesday.",
            }
        ],
        summary="As written, this can lose invoices and misstate the rest.",
        score=3,
    ),
    "Consolidation": consolidation(
        clash(
            "Should billing become a service now?",
            ("architect", "Extract it in this epic.", 4),
            ("qa", "Keep it in the monolith until the data has moved."),
        ),
        duplicates=[[3, 6], [6, 99]],  # says nothing of five findings, repeats one and invents one
    ),
    ("QA", "Replies"): replies(
        reply("MAINTAIN", evidence="Two changes at once hide each other's faults.", quote="the logic does not change")
    ),
    ("Architect", "Replies"): replies(reply("CONCEDE", evidence="Database grants can hold the boundary for now.")),
}
