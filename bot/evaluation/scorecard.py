"""One contestant's figures. A run that failed caught no flaw and got no sum right."""

from collections import defaultdict
from collections.abc import Sequence

from bot.core.evidence import Frozen
from bot.evaluation.cases import Case, FileCase, Flaw, Lean, Order, SumCase
from bot.evaluation.intervals import Mean, Rate, mean, rate
from bot.evaluation.logbook import TrialResult
from bot.evaluation.trials import Trial

Results = Sequence[tuple[Trial, TrialResult]]


class Scorecard(Frozen):
    """One contestant's scores: a row of the table, or an object of the JSON."""

    format: str
    flaws_caught: Rate
    sums_right: Rate
    files_right: Rate
    verdict_flips: Rate  # by lean
    order_flips: Rate
    pairs_without_verdict: int  # each counts as a flip, or evading would look steady
    cost_usd: Mean  # of the runs that answered, like the next, or failing early would look cheap
    seconds: Mean
    failures: Rate
    answered_short_of_a_turn: int


def scorecards(results: Results) -> list[Scorecard]:
    names = dict.fromkeys(trial.contestant for trial, _ in results)
    return [_scorecard(name, [each for each in results if each[0].contestant == name]) for name in names]


def score_of(trial: Trial, result: TrialResult) -> bool | str | None:
    """Whether the answer is right or, for a choice that has no right answer, the verdict that it gives."""
    if isinstance(trial.case, Lean | Order):
        return trial.case.verdict_in(result.choice) or trial.case.verdict_in(result.answer)
    return trial.case.is_met_by(result.answer)


def _scorecard(name: str, results: Results) -> Scorecard:
    def right(kind: type) -> Rate:
        return rate([bool(score_of(trial, result)) for trial, result in results if isinstance(trial.case, kind)])

    def flips(kind: type) -> Rate:
        return rate([len(pair) > 1 or None in pair for case, pair in verdicts.items() if isinstance(case, kind)])

    verdicts: dict[Case, set[object]] = defaultdict(set)
    for trial, result in results:
        if isinstance(trial.case, Lean | Order):
            verdicts[trial.case].add(score_of(trial, result))
    answered = [result for _, result in results if not result.failure]
    return Scorecard(
        format=name,
        flaws_caught=right(Flaw),
        sums_right=right(SumCase),
        files_right=right(FileCase),
        verdict_flips=flips(Lean),
        order_flips=flips(Order),
        pairs_without_verdict=sum(None in pair for pair in verdicts.values()),
        cost_usd=mean([result.cost_usd for result in answered]),
        seconds=mean([result.seconds for result in answered]),
        failures=rate([bool(result.failure) for _, result in results]),
        answered_short_of_a_turn=sum(bool(result.failed_turns) for result in answered),
    )
