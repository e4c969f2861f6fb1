"""The right answers of the bundled cases on exports, dilution and clauses, worked with no code of the bot."""

import calendar
import csv
from collections import Counter
from datetime import date, datetime
from pathlib import Path

FILES = Path(__file__).parents[2] / "bot/evaluation/files"
MARA, TOMAS, SHARES, UNISSUED = 4_200_000, 3_300_000, 9_000_000, 440_000
INVESTED = 3_500_000


def rows(name):
    return list(csv.DictReader((FILES / name).read_text().splitlines()))


def exports():
    once = {row["Subscription"]: row for row in rows("subscriptions.csv")}.values()
    real = [row for row in once if not row["Email"].endswith("@tidewell.example")]
    cohort = [row for row in real if "2026-01" <= row["Started"] < "2026-04" and row["Interval"] == "month"]
    from_ads = [row for row in real if row["Channel"].lower() == "ads" and row["Started"] < "2026"]
    active = [row for row in real if row["Started"] <= "2026-09-30" and not "" < row["Canceled"] <= "2026-09-30"]

    paid = [row for row in rows("payments.csv") if row["status"].lower() == "paid"]
    before, after, net = Counter(), Counter(), Counter()
    for row in paid:
        customer, amount = row["customer"], float(row["amount_usd"])
        if row["type"] == "subscription":
            before[customer] += amount * row["date"].startswith("2025-11")
            after[customer] += amount * row["date"].startswith("2026-11")
        if row["date"].startswith("2026"):
            net[customer] += -amount if row["type"] == "refund" else amount
    return {
        "first-quarter-cohort": 100 * sum(not row["Canceled"] for row in cohort) / len(cohort),
        "early-churn-of-ads": 100 * sum(days_kept(row) <= 180 for row in from_ads) / len(from_ads),
        "mrr-on-a-day": sum(map(monthly, active)),
        "net-retention": 100 * sum(after[customer] for customer in +before) / before.total(),
        "concentration": 100 * sum(amount for _, amount in net.most_common(5)) / net.total(),
    }


def days_kept(row):
    return (date.fromisoformat(row["Canceled"] or "9999-01-01") - date.fromisoformat(row["Started"])).days


def monthly(row):
    return float(row["Amount"].strip("$").replace(",", "")) / (12 if row["Interval"] == "year" else 1)


def dilution():
    fjord, bramble = 400_000 / 6_000_000, 250_000 / 10_000_000
    capitalization = SHARES / (1 - fjord - bramble)
    common = capitalization - UNISSUED

    def after_closing(pre_money, pool):
        return common / (1 - INVESTED / (pre_money + INVESTED) - pool)

    total = after_closing(14_000_000, 0.10)
    as_converted = 22_000_000 * 0.2 / 0.9
    return {
        "safe-shares": fjord * capitalization,
        "stake-after-round": 100 * MARA / total,
        "counter-offer": 100 * TOMAS / after_closing(16_000_000, 0.07),
        "participating-exit": (24_000_000 - INVESTED) * MARA / (0.9 * total),
        "double-preference": (22_000_000 - max(2 * INVESTED, as_converted)) * MARA / common,
    }


def clauses():
    down = Counter()
    for row in rows("incidents.csv"):
        began, resolved = (datetime.fromisoformat(row[column]) for column in ("Began (UTC)", "Resolved (UTC)"))
        if row["Kind"].lower() == "outage":
            down[began.month] += (resolved - began).total_seconds() / 86_400 / calendar.monthrange(2026, began.month)[1]
    credits = [0.3 if lost > 0.01 else 0.15 if lost > 0.005 else 0.05 * (lost > 0.001) for lost in down.values()]
    balances = [500_000] * 6 + [500_000 * (18 - repaid) / 18 for repaid in range(18)]
    return {
        "capped-price-rise": 12 * monthly_fee(400, 42 * 1.03),
        "service-credits": sum(credits) * monthly_fee(340, 42),
        "early-termination": 0.35 * 20 * monthly_fee(340, 42),
        "cost-of-a-loan": sum(balances) * 0.11 / 12 + 500_000 * (0.015 + 0.04),
    }


def monthly_fee(seats, price):
    return price * (250 + 0.9 * (seats - 250))
