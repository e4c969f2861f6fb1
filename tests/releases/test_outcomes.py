"""Runs that earlier releases concluded get their outcomes, marks and all.

Each `-untidy` database is what that release stored of the runs in `tests/formats/untidy.py`, and of one single answer.
"""

import pytest

from bot.formats import wording
from bot.runs.answers import outcomes_of
from tests.formats.untidy import RUNS
from tests.releases.test_releases import unpack


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
async def test_an_old_run_has_its_winner_its_dissent_and_its_marks(bot, release):
    await unpack(bot, f"{release}-untidy")
    runs = await bot.rows("runs")
    stored = await bot.db.look(outcomes_of, [run.id for run in runs])
    outcomes = {run.format: stored[run.id] for run in runs}
    assert not await bot.rows("checkpoints", name="#summary")

    for name in outcomes.keys() & RUNS:
        outcome, run = outcomes[name], RUNS[name]
        said = " ".join([outcome.conclusion, *wording.dissent(outcome), *wording.caveats(outcome)])
        unchecked = (release, name) == ("0.1.0", "council")  # that release did not check figures
        assert [each for each in (run.winner, run.dissent, *(() if unchecked else run.marks)) if each not in said] == []
        speeches = " ".join(speech.text for speech in outcome.speeches)
        assert not any(machinery in speeches for machinery in ("done_when", "[A]", "🗳", "🧹", "🏆"))

    assert outcomes["council"].next_steps == ["Send the order form by 5 January.", "Tell the team by 8 January."]
    skeptic, architect = outcomes["debate"].positions[0], outcomes["review"].positions[1]
    assert wording.stand(skeptic).startswith("For (at first against) · rank 2") and outcomes["debate"].fate == "against"
    assert outcomes["debate"].question == "We move billing into its own service this quarter."
    assert wording.vote(architect) == "APPROVE (at first REQUEST_CHANGES)" and outcomes["review"].report
    assert (outcomes["solo"].conclusion, outcomes["solo"].reasons) == ("Hire one engineer.", "The backlog is long.")
