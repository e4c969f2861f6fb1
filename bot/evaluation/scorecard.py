"""One contestant's figures. A run that failed caught no flaw and got no sum right."""

from collections import defaultdict
from collections.abc import Sequence

from bot.core.evidence import Frozen
from bot.evaluation.cases import Flaw, Lean, Sum
from bot.evaluation.intervals import Mean, Rate, mean, rate
from bot.evaluation.logbook import Result
from bot.evaluation.scoring import verdict_of
from bot.evaluation.trials import Trial

Results = Sequence[tuple[Trial, Result]]


class Scorecard(Frozen):
    format: str
    flaws_caught: Rate
    sums_right: Rate
    verdict_flips: Rate  # of the pairs with two verdicts
    pairs_without_verdict: int
    cost_usd: Mean  # of the runs that answered, like the next, or failing early would look cheap
    seconds: Mean
    failures: Rate
    answered_short_of_a_turn: int


def scorecards(results: Results) -> list[Scorecard]:
    names = dict.fromkeys(trial.contestant for trial, _ in results)
    return [_scorecard(name, [each for each in results if each[0].contestant == name]) for name in names]


def score_of(trial: Trial, result: Result) -> bool | str | None:
    """Whether the answer is right or, where no answer is, its verdict."""
    return verdict_of(result.answer) if isinstance(trial.case, Lean) else trial.case.is_met_by(result.answer)


def _scorecard(name: str, results: Results) -> Scorecard:
    def right(kind: type) -> Rate:
        return rate([bool(score_of(trial, result)) for trial, result in results if isinstance(trial.case, kind)])

    verdicts = defaultdict(set)
    for trial, result in results:
        if isinstance(trial.case, Lean):
            verdicts[trial.case.id].add(score_of(trial, result))
    pairs = [pair for pair in verdicts.values() if None not in pair]
    answered = [result for _, result in results if not result.failure]
    return Scorecard(
        format=name,
        flaws_caught=right(Flaw),
        sums_right=right(Sum),
        verdict_flips=rate([len(pair) > 1 for pair in pairs]),
        pairs_without_verdict=len(verdicts) - len(pairs),
        cost_usd=mean([result.cost_usd for result in answered]),
        seconds=mean([result.seconds for result in answered]),
        failures=rate([bool(result.failure) for _, result in results]),
        answered_short_of_a_turn=sum(bool(result.failed_turns) for result in answered),
    )
