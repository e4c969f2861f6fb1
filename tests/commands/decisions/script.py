"""A scripted council on pricing, and the steps that these tests share."""

from datetime import timedelta

from tests.fakes.telegram import ADA

QUESTION = "Do we raise the price to $49?"
VERDICT = "**Raise the price to $49 for new teams.**\n\nMarta and Olena see room; Iryna fears churn.\n\n🟢 For, 75%"
ODDS = {"Oleksii": 60, "Artem": 55, "Olena": 70, "Marta": 90, "Iryna": 20}
CHURN_SQL = "SELECT month, churn FROM mrr WHERE month = (SELECT max(month) FROM mrr) AND churn > 4"
EXPORT = b"month,mrr,churn\n2026-01-01,9000,2.1\n2026-02-01,9800,2.4\n"
BAD_EXPORT = EXPORT + b"2026-03-01,9500,5.2\n"


def minutes(bot, **changes):
    return {
        "topic": "Pricing",
        "decision": "Charge new teams $49.",
        "rationale": "Trials convert well, and we undercharge.",
        "alternatives": "Staying at $29",
        "next_steps": "Change the pricing page this week",
        "forecast": "Ten teams pay $49 within four weeks",
        "review_on": str(bot.now().date() + timedelta(days=28)),
        "tripwire": "Churn above 4%",
        "tripwire_sql": "",
    } | changes


def script(bot, **changes):
    def answer(call):
        if call.shape == "Minutes":
            return minutes(bot, **changes)
        if call.shape == "Odds":
            return {"percent": ODDS[call.seat], "reason": f"Reason {call.number:04d}."}
        if "Each specialist answered" in call.prompt:
            return VERDICT
        return f"{call.answer}\n\n" + ("🔴 Against: churn will jump. 80%" if call.seat == "Iryna" else "🟢 For, 70%")

    bot.models.script = answer
    return answer


async def start_at(bot, hour):
    """Start with the clock at that hour of tomorrow, UTC."""
    now = bot.now()
    bot.ahead += now.replace(hour=hour, minute=0) + timedelta(days=1) - now
    await bot.start()


async def council(bot, chat=ADA):
    """Returns the run's Record decision button."""
    await bot.say(f"/council @finance {QUESTION}", chat=chat)
    return bot.last(chat), f"record:{(await bot.rows('runs'))[-1].id}"


async def decide(bot, chat=ADA):
    return await bot.press_again(await council(bot, chat))


def card(bot, chat=ADA):
    return bot.find("📌", chat)


async def correct(bot, field, text):
    await bot.press("Correct")
    await bot.press(f"^{field}$")
    await bot.say(text)
