"""An invented company's history, written straight into the database."""

import random
from datetime import timedelta
from decimal import Decimal

from bot.config.personas import load_personas
from bot.core.bundled import bundled
from bot.core.evidence import Document
from bot.core.posts import Place
from bot.figures.figure import Figure
from bot.formats.chamber import Answer, ToolUse
from bot.formats.outcome import OUTCOME, Option, Outcome, Position, Speech
from bot.formats.verdict import verdict_in
from bot.store import datasets, decisions, documents, facts, forecasts, ledger, notes, schema
from bot.tables import duck, summary
from tests.fakes.telegram import ADA, BEN
from tests.tables.keeping import keep_table

LAST = 60
MODELS = ("anthropic/claude-sonnet-5-6", "anthropic/claude-haiku-5-5")
VERDICTS = [
    ("Do we hire a second engineer before the seed round closes?", "Wait until the round closes; use a contractor."),
    ("Should we build the Salesforce integration for one prospect?", "Build it only against a signed annual contract."),
    ("Do we keep the free plan?", "Replace the free plan with a 14-day trial."),
    ("Should we raise the Team plan from $29 to $49?", "Charge new teams $49, and keep today's customers at $29."),
]
REASONS = """

Marta and Olena agree that price is not what loses deals: 31% of trials convert, and nobody who left named it. \
Iryna warns that the $310,000 in the bank leaves no room for a bad quarter. Leaving today's customers alone answers \
that, since their $11,200 a month is not at risk.

Next steps:
1. Change the pricing page for new sign-ups by 5 January.
2. Tell customers that their price is locked, by 8 January.
3. Compare conversion after 200 trials, by 15 February.

🟢 For, on new teams only. 75%"""
CHAIRS_WORDS = verdict_in("We have decided it." + REASONS.rpartition("\n")[0])
SEATS = {
    "devops": ("Billing already has two price ids, so this is a switch that we can undo in minutes.", "Ship it"),
    "eng": ("Two days of work, most of it the **old price** in invoices and emails.", "Do it, with one plan table"),
    "pm": ("Of the teams that left, none named price. They left over:\n- imports\n- missing SSO", "Raise it"),
    "growth": ("31% of trials convert, which says that we undercharge. We earn more down to 18%.", "Raise it now"),
    "finance": ("$310,000 at $40,000 a month is 7.75 months. A bad quarter would shorten it.", "Wait for the round"),
    "cofounder": ("", ""),
}
RUNWAY = ToolUse(name="calculate", arguments={"expression": "310000 / 40000"}, result="7.75")
FIGURES = {
    "finance": [Figure(written="$310,000", source="the brief"), Figure(written="$40,000", source="the brief")],
    "growth": [Figure(written="31%", source="funnel"), Figure(written="18%")],
    "cofounder": [Figure(written="$49", source="the founder"), Figure(written="$11,200", source="query_tables")],
}
PERSONAS = load_personas([bundled("personas")])["council"]


async def councils(tx, numbers, days_ago, *, chat=ADA, padding=""):
    """A finished council for each run number, in a few bulk inserts."""
    rows = {schema.runs: [], schema.invocations: [], schema.checkpoints: []}
    for number in numbers:
        dice, when = random.Random(number), tx.now - timedelta(days=days_ago(number))
        question, decided = VERDICTS[(number - 1) % len(VERDICTS)]
        conclusion = f"**{decided}**{REASONS}"
        asked = {"chat_id": chat, "user_id": ADA if number % 3 else BEN}
        asked["command"] = "council" if number % len(VERDICTS) else "decide"
        run = {"id": number, "question": question, "status": "completed", "conclusion": conclusion, "format": "council"}
        run |= {"multi_seat": True, "headroom_usd": 0, "created_at": when, "changed_at": when}
        rows[schema.runs].append(run | asked)
        for persona, (words, _) in SEATS.items():
            seat, uses = PERSONAS[persona].on(MODELS[persona == "devops"]), [RUNWAY] * (persona == "finance")
            text = words + padding if words else conclusion
            answer = Answer(step=persona, seat=seat, text=text, tool_uses=uses, figures=FIGURES.get(persona, ()))
            rows[schema.checkpoints].append(
                {"run_id": number, "name": persona, "value": answer.model_dump(mode="json")}
            )
            turn = {"run_id": number, "invoked_at": when, "user_message": question}
            rows[schema.invocations].append(turn | asked | _turn(answer, dice))
        outcome = _outcome(question, decided, number, padding).model_dump(mode="json")
        rows[schema.checkpoints].append({"run_id": number, "name": OUTCOME, "value": {"value": outcome}})
    for table, values in rows.items():
        await tx.run(table.insert(), values)


def _turn(answer, dice):
    return {
        "step": answer.step,
        "persona": answer.seat.id,
        "model": answer.seat.model,
        "assistant_response": answer.text,
        "tool_calls": [use.model_dump() for use in answer.tool_uses],
        "input_tokens": dice.randrange(900, 3000),
        "output_tokens": dice.randrange(200, 600),
        "cache_read_tokens": dice.randrange(9000),
        "cost_usd": Decimal(dice.randrange(8, 20 + 8 * len(answer.seat.id))) / 1000,
        "duration_ms": dice.randrange(3000, 14000),
        "status": "success",
        "metadata": {"seat": answer.seat.name},
    }


def _outcome(question, decided, number, padding):
    dissenter = None if number % 2 else "finance"
    positions = [
        Position(step=seat, name=PERSONAS[seat].name, words=stance, dissent=stance if seat == dissenter else "")
        for seat, (_, stance) in SEATS.items()
        if stance
    ]
    options = [
        Option(text="$49 for new teams only", backers=["Oleksii", "Artem", "Olena"], chosen=True),
        Option(text="$49 for everyone", backers=["Marta"]),
        Option(text="Stay at $29", backers=["Iryna"]),
    ]
    offered = options if number % len(VERDICTS) == 0 else ()
    speeches = [Speech(step=seat, name=PERSONAS[seat].name, text=said + padding) for seat, (said, _) in SEATS.items()]
    return Outcome(
        question=question,
        conclusion=decided,
        reasons=CHAIRS_WORDS.reasons,
        next_steps=CHAIRS_WORDS.next_steps,
        step="cofounder",
        choice=offered[0].text if offered else "",
        positions=positions,
        options=offered,
        speeches=speeches,
    )


async def decided(tx, count, *, chat=ADA):
    """Decisions with forecasts. All but the last three are settled."""
    dice, earlier = random.Random(1), None
    for left in reversed(range(count)):
        _, words = VERDICTS[-1 - left % len(VERDICTS)]
        likely = dice.randrange(15, 90)
        decision = await decisions.add(
            tx,
            Place(chat=chat),
            ADA,
            topic=("Pricing", "Free plan", "Salesforce", "Hiring")[left % len(VERDICTS)],
            decision=words,
            rationale="Trials convert well, and the change is cheap to undo.",
            dissent="Iryna: wait for the round.",
            forecast=("Ten teams pay $49 by 15 February", "Paid sign-ups rise by a fifth")[left % 2],
            tripwire="Monthly churn above 4%",
            review_on=tx.today + timedelta(days=14 - 9 * left),
            outcome=dice.randrange(100) < likely if left > 2 else None,
            run_id=LAST if left == 0 else None,
        )
        when = tx.now - timedelta(days=9 * left)
        await decisions.update(tx, decision.id, created_at=when, tripped_at=tx.now if left == 1 else None)
        for name in ("Oleksii", "Artem", "Olena", "Marta", "Iryna", "Ada"):
            percent = min(95, max(5, likely + dice.randrange(-20, 20)))
            given = forecasts.Forecast(forecaster=name, name=name, human=name == "Ada", percent=percent)
            await forecasts.put(tx, decision.id, given)
        if left == 4:
            earlier = decision
    if earlier:
        await decisions.update(tx, earlier.id, replaced_by=decision.id)


async def library(tx, *, chat=ADA):
    await facts.add(tx, "We sell scheduling software to dental clinics: 386 teams, and $11,200 a month.")
    await facts.add(tx, "We have $310,000 in the bank and spend $40,000 a month.")
    await notes.add(tx, chat, "note", "Northside Dental will renew only if SSO ships by March.")
    terms = Document(name="Seed term sheet.pdf", text="[page 1]\n1. Valuation: $8,000,000, post-money.")
    await documents.keep(tx, Place(chat=chat), ADA, [terms])
    with duck.connect() as db:
        months = "range(DATE '2026-01-01', DATE '2027-01-01', INTERVAL 1 MONTH) AS months(day)"
        db.execute(f"CREATE TABLE t AS SELECT month(day) + 1 AS _row, day::DATE AS month, 210 AS trials FROM {months}")
        funnel = datasets.Dataset("funnel", summary.write(db, "t", "funnel.csv", {}, []), duck.parquet(db, "t"))
    await keep_table(tx, chat, funnel)


async def company(tx):
    """Its last run has options and a decision."""
    ages = sorted(random.Random(2).choices(range(30), k=LAST - 1), reverse=True)
    await councils(tx, range(1, LAST + 1), lambda number: [*ages, 0][number - 1])
    await notes.add(tx, ADA, "verdict", "\n".join(VERDICTS[-1]), LAST)
    await ledger.spend(tx, tx.today, Decimal("1.32"))
    await decided(tx, 28)
    await library(tx)
