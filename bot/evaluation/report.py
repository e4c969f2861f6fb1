"""The scorecards, as a table or as JSON."""

import json
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

from rich.console import Console
from rich.table import Column, Table

from bot import __version__
from bot.core.money import ZERO, dollars
from bot.core.text import count
from bot.evaluation.intervals import Mean, Rate
from bot.evaluation.scorecard import Results, Scorecard, score_of, scorecards

HEADINGS = (
    "Format",
    "Flaws\ncaught",
    "Sums\nright",
    "Flips\nby lean",
    "Flips\nby order",
    "Files\nright",
    "Cents\na run",
    "Seconds\na run",
    "Failures",
)
LEGEND = "Under each figure is its 95% interval. A failed run counts as a miss."


def print_table(model: str, results: Results, origin: str) -> None:
    cards = scorecards(results)
    table = Table(
        *(Column(heading, overflow="fold") for heading in HEADINGS), box=None, pad_edge=False, padding=(0, 1, 0, 0)
    )
    for card in cards:
        rates = map(_rate, (card.flaws_caught, card.sums_right, card.verdict_flips, card.order_flips, card.files_right))
        means = _mean(card.cost_usd, lambda usd: f"{100 * usd:.2f}"), _mean(card.seconds, "{:.1f}".format)
        table.add_row(card.format, *rates, *means, _rate(card.failures))
    cases = count(_cases(results), f"{origin} case")
    print(f"\n{model}, on {cases}, for {dollars(_spent(results))} in all\n")
    Console(highlight=False).print(table)
    print("", LEGEND, *_caveats(cards), sep="\n")


def print_json(model: str, results: Results, origin: str) -> None:
    runs = [
        {"case": trial.case.id, "format": trial.contestant, "question": trial.question}
        | {"score": score_of(trial, result), **result.model_dump()}
        for trial, result in results
    ]
    about = {"version": __version__, "model": model, "cases": _cases(results), "cases_are": origin}
    figures = {"cost_usd": _spent(results), "formats": [card.model_dump() for card in scorecards(results)]}
    print(json.dumps(about | figures | {"runs": runs}, default=float, indent=2))


def _cases(results: Results) -> int:
    return len({trial.case.id for trial, _ in results})


def _spent(results: Results) -> Decimal:
    return sum((result.cost_usd for _, result in results), ZERO)


def _rate(rate: Rate) -> str:
    return f"{rate.hits}/{rate.of}\n{100 * rate.interval[0]:.0f}–{rate.interval[1]:.0%}" if rate.interval else "–"


def _mean(mean: Mean, written: Callable[[Decimal], str]) -> str:
    return "–" if mean.mean is None else f"{written(mean.mean)}\n{'–'.join(map(written, mean.interval or ()))}"


def _caveats(cards: Sequence[Scorecard]) -> Iterator[str]:
    for card in cards:
        if card.pairs_without_verdict:
            yield f"{card.format}: its flips include {count(card.pairs_without_verdict, 'pair')} that lacked a verdict."
        if card.answered_short_of_a_turn:
            yield f"{card.format}: {count(card.answered_short_of_a_turn, 'run')} answered although a turn failed."
    if any(card.failures.hits for card in cards):
        yield "--json gives each failure's cause, and --retry goes on with those runs."
