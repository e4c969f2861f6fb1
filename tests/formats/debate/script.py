"""A model-written debate, as a capable model might answer it."""

import re

MOTION = "We move billing into its own service this quarter."
POSITIONS = {
    "Skeptic": """🔴 Nothing shows that the monolith caused the billing bugs.

1. Both March incidents came from a retry without an idempotency key, which a new service would inherit.
2. As the Skeptic, I note that no customer has left over billing.
3. Doing nothing costs about a day a month.

⚠️ Six weeks go into a split, and customers are still charged twice.""",
    "Architect": """🟢 Billing is the one boundary that gets dearer every month.

1. Eleven modules already read the invoices table directly.
2. Usage pricing next year needs a ledger of its own.
3. A separate service lets billing deploy without the app.

⚠️ The boundary is drawn before usage pricing is understood.""",
    "User advocate": """🟡 Only if no invoice changes or arrives late during the move.

1. A bookkeeper closes the month on the 1st and needs the invoice that day.
2. Customers gain nothing that they can see from the split.
3. One double charge costs more trust than a slow page.

⚠️ A migration at month end sends wrong invoices to all 140 accounts.""",
    "Pragmatist": """🔴 Two engineers cannot carry a second service.

1. A billing module behind one interface ships in four days.
2. A service needs its own deploys, alerts and on-call.
3. SSO, promised for May, would slip.

⚠️ The only engineer who knows billing becomes its permanent on-call.""",
}
# Whom each attacks, the quote, the rebuttal, the concession, the last word, and the ranking.
REVIEWS = {
    "Skeptic": (
        "Architect",
        "Usage pricing next year needs a ledger of its own.",
        "Usage pricing is a hope with no customer behind it, and a ledger is a table, not a service.",
        "Eleven direct readers is a real cost that I ignored.",
        "🔴 Fix the retry first.",
        ["Skeptic", "Pragmatist", "User advocate", "Architect"],
    ),
    "Architect": (
        "Pragmatist",
        "A billing module behind one interface ships in four days.",
        "Untangling eleven readers takes nearer three weeks, module or service.",
        "{Pragmatist} is right that we cannot staff a second on-call.",
        "🟡 Split only after the module has held for a quarter.",
        ["Architect", "Pragmatist", "Skeptic", "User advocate"],
    ),
    "User advocate": (
        "Architect",
        "Customers will love the faster invoices.",
        "No customer has asked for speed.",
        "Nothing was weakened.",
        "🟡 Only with both systems run side by side for one billing cycle.",
        ["Pragmatist", "User advocate", "Skeptic", "Architect"],
    ),
    "Pragmatist": (
        "Architect",
        "A separate service lets billing deploy without the app.",
        "We deploy in six minutes, twice a week. A module draws the same boundary and can be redrawn in a day.",
        "Four days was optimistic.",
        "🔴 A module gets most of the gain.",
        ["Pragmatist", "Skeptic", "Architect", "User advocate"],
    ),
}
VERDICT = """🔴 **Keep billing in the app, and put it behind one interface.** The double charges came from a retry, \
which a split would not mend, and nobody answered that. Add the idempotency key this week.

🤝 Eleven modules reading invoices directly is a real cost, and two engineers cannot staff a second on-call.

🔄 A signed customer who needs usage pricing this year. Ask the three largest accounts.

🧹 1, 2, 3"""


def letters_in(call):
    """Which seat's position has which letter in this reviewer's prompt."""
    shown = re.findall(r"Position \[(\w)\].*\n<position-\w+>\n(.*)", call.prompt)
    return {name: letter for letter, line in shown for name, text in POSITIONS.items() if text.startswith(line)}


def debater(call):
    if call.shape:
        return {"debatable": True, "motion": MOTION, "question": None}
    if call.seat == "Chair":
        return VERDICT
    if not (letters := {name: f"[{letter}]" for name, letter in letters_in(call).items()}):
        return POSITIONS.get(call.seat)
    target, quote, rebuttal, concession, stance, order = REVIEWS[call.seat]
    ranking = " > ".join(letters[name] for name in order if name in letters)
    return f"🎯 {letters[target]}\n> {quote}\n\n{rebuttal}\n\n🤝 {concession.format(**letters)}\n{stance}\n🏆 {ranking}"
