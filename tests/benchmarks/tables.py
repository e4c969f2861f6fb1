"""How soon a 20 MB CSV is ready to query: `uv run python -m tests.benchmarks.tables [TIMES]`."""

import asyncio
import os
import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import duckdb

from bot import files

LIMIT = 10  # times DuckDB's own load


def plain(dice):
    rows = (f"{n},2026-{n % 12 + 1:02}-15,customer {n % 9000},{dice.random() * 900:.2f},pro\n" for n in range(500_000))
    return "id,day,customer,amount,plan\n" + "".join(rows)[:19_900_000].rpartition("\n")[0]


def as_exported(dice):
    """Local amounts, a word among the dates, and a total that only its sum gives away."""
    cents = [dice.randrange(900_000) for _ in range(440_000)]

    def euros(amount):
        return f"{amount / 100:,.2f} €".translate(str.maketrans(",.", ".,"))

    rows = [
        f"{n % 28 + 1}.{n % 12 + 1:02}.2026;Kunde {n % 9000};Rechnung {n % 97};{euros(each)}"
        for n, each in enumerate(cents)
    ]
    return "\n".join(
        ["Tag;Kunde;Zweck;Betrag", "Vorgemerkt;Kunde 1;Rechnung 1;0,00 €", *rows, f"Saldo;;;{euros(sum(cents))}"]
    )


def timed(work, times):
    """Medians of the time on the clock, and of the processor time of this process and its children."""
    spent = []
    for _ in range(times):
        clock, processor = time.monotonic(), sum(os.times()[:4])
        work()
        spent.append((time.monotonic() - clock, sum(os.times()[:4]) - processor))
    return [statistics.median(each) for each in zip(*spent, strict=True)]


def measure(make, times, remark):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "orders.csv")
        path.write_text(make(random.Random(1)), "utf-8")
        upload = files.Upload(path.name, path.read_bytes())
        alone = timed(lambda: duckdb.connect().execute(f"CREATE TABLE t AS FROM read_csv('{path}')"), times)
        ours = timed(lambda: asyncio.run(files.read([upload])), times)
    ratio = ours[0] / alone[0]
    print(
        f"{make.__name__}, {len(upload.data) / 1e6:.1f} MB: {ours[0]:.2f} s, {ratio:.1f} times DuckDB's load "
        f"({remark}); {ours[1]:.2f} s of processor time, {ours[1] / alone[1]:.1f} times"
    )
    return ratio


if __name__ == "__main__":
    times = int(sys.argv[1]) if sys.argv[1:] else 7
    ratio = measure(plain, times, f"at most {LIMIT}")
    measure(as_exported, times, "no limit: DuckDB leaves its dates and amounts as text")
    sys.exit(ratio > LIMIT)
