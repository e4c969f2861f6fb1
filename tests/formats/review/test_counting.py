"""What code counts in a review, with no model in the way."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.config.personas import Persona, in_order, load_personas
from bot.core.bundled import bundled
from bot.core.errors import UserError
from bot.core.evidence import Document
from bot.formats.review import verdicts
from bot.formats.review.conflicts import Remark, after_conflicts, conflicts_in
from bot.formats.review.findings import Point, merged
from bot.formats.review.modes import MODES, PRESETS
from bot.formats.review.selection import mentions, mode_of, select
from bot.formats.review.shapes import SEVERITIES, Clash, Dimension, Finding, Move
from tests.formats.review.script import clash, finding, reply

LENSES = in_order(load_personas([bundled("personas")])["review"].values())
QA, CSO = (Persona(id=name, name=name, role="lens", brief="", path=Path()).on("a/b") for name in ("qa", "cso"))
VOTES = {"A": "APPROVE", "C": "APPROVE_WITH_CONDITIONS", "R": "REQUEST_CHANGES"}


@pytest.mark.parametrize(
    ("name", "text", "seated"),
    [
        (
            "offer.md",
            "Summary of terms. Investor, valuation, revenue, schema, deploy, sprint, epic.",
            {"legal", "finance"},
        ),
        ("Acme_SAFE.pdf", "Investor, roadmap, schema, deploy, sprint, epic, QA.", {"legal", "finance"}),
        ("Mietvertrag.pdf", "Die Miete ist monatlich fällig.", {"legal"}),
        ("scan.pdf", "Scan 4\nThe parties agree to this. Governing law: Ohio.", {"legal"}),
        ("api-contract.md", "Endpoints\nIs it safe to deploy?", set()),
    ],
)
def test_a_contract_seats_a_lawyer_whatever_else_it_mentions(name, text, seated):
    advisers = load_personas([bundled("personas")])["council"]
    lenses = [*LENSES, advisers["legal"], advisers["finance"]]
    lineup = select(lenses, [Document(name=name, text=text)], "", {"fast": "yes"})
    assert {"legal", "finance"} & set(lineup.sitting) == seated and len(lineup.sitting) <= 5


def point(number, severity="MEDIUM", lens=QA):
    return Point(number, lens, Finding(**finding(f"Fault {number}", severity)), None, severity)


@pytest.mark.parametrize(
    ("votes", "blockers", "label", "score", "passes"),
    [
        ("AAA", 0, "A", 10, True),
        ("AAA", 1, "R", 10, True),
        ("AAC", 0, "C", 27.5 / 3, True),
        ("AAR", 0, "C", 8, True),
        ("CCCRR", 0, "C", 6.1, False),  # exactly 60%
        ("AAAARRR", 0, "R", 52 / 7, True),  # 57%
        ("AR", 0, "R", 7, True),
        ("RRR", 0, "R", 4, False),
    ],
)
def test_a_review_s_verdict(votes, blockers, label, score, passes):
    verdict = verdicts.of_review([VOTES[vote] for vote in votes], blockers)
    assert (verdict.label, verdict.score, verdict.passes_gate) == (VOTES[label], pytest.approx(score), passes)


@given(st.lists(st.sampled_from(list(VOTES.values())), min_size=2, max_size=12), st.integers(0, 2), st.data())
def test_a_harsher_vote_never_gives_a_kinder_verdict(votes, blockers, data):
    harsher = [*data.draw(st.permutations(votes))[1:], "REQUEST_CHANGES"]
    before, after = (verdicts.of_review(each, blockers) for each in (votes, harsher))
    harshness = list(VOTES.values()).index
    assert harshness(after.label) >= harshness(before.label) and after.score <= before.score
    assert not blockers or before.label == "REQUEST_CHANGES"


@pytest.mark.parametrize(
    ("votes", "escalated", "label", "choice"),
    [
        ("A A B", False, "DECIDED", "A"),
        ("A B", False, "SPLIT", None),
        ("A A B C", False, "SPLIT", None),
        ("B ABSTAIN ABSTAIN", False, "DECIDED", "B"),
        ("ABSTAIN ABSTAIN", False, "SPLIT", None),
        ("A A B", True, "ESCALATED", "A"),
    ],
)
def test_a_decision_takes_a_majority_of_the_votes_cast(votes, escalated, label, choice):
    verdict = verdicts.of_decision(votes.split(), escalated)
    assert (verdict.label, verdict.choice) == (label, choice)


@pytest.mark.parametrize(
    ("statuses", "label"),
    [
        ("PASS PASS!", "COMPLIANT"),
        ("PASS FAIL", "PARTIAL"),
        ("PASS PARTIAL!", "PARTIAL"),
        ("PASS PASS FAIL!", "NON_COMPLIANT"),
        ("", "PARTIAL"),
    ],
)
def test_an_audit_fails_on_a_critical_dimension(statuses, label):
    words = dict.fromkeys(("name", "evidence", "gap", "remedy"), "")
    dimensions = [Dimension(status=each.strip("!"), critical="!" in each, **words) for each in statuses.split()]
    assert verdicts.of_audit(dimensions).label == label


@pytest.mark.parametrize(
    ("mode", "votes", "label"),
    [
        ("gap_analysis", "NO_GAPS NO_GAPS GAPS_IDENTIFIED", "NO_GAPS"),
        ("gap_analysis", "NO_GAPS NEEDS_INVESTIGATION", "NEEDS_INVESTIGATION"),
        ("investigation", "READY_FOR_ACTION STATE_MAPPED FURTHER_INVESTIGATION", "FURTHER_INVESTIGATION"),
        ("strategic", "PLAN_APPROVED PLAN_NEEDS_REVISION", "PLAN_NEEDS_REVISION"),
    ],
)
def test_the_commonest_verdict_wins_and_a_tie_goes_to_the_cautious(mode, votes, label):
    assert verdicts.commonest(votes.split(), MODES[mode].verdicts).label == label


@given(st.lists(st.sampled_from(SEVERITIES), max_size=12), st.lists(st.lists(st.integers(-1, 15), max_size=5)))
def test_merging_loses_no_finding_and_softens_none(severities, duplicates):
    points = [point(number, severity) for number, severity in enumerate(severities, 1)]
    issues = merged(points, duplicates)

    assert sorted(each.number for issue in issues for each in issue.points) == [each.number for each in points]
    gravity = [SEVERITIES.index(issue.severity) for issue in issues]
    assert gravity == sorted(gravity) == [min(SEVERITIES.index(p.severity) for p in each.points) for each in issues]


@pytest.mark.parametrize(
    ("severity", "upheld", "moves", "still_open", "stands"),
    [
        ("HIGH", "cso", None, False, False),
        ("BLOCKER", "cso", None, True, True),  # beyond the moderator
        ("BLOCKER", "qa", None, False, True),
        ("BLOCKER", None, ("CONCEDE", "MAINTAIN"), False, False),
        ("BLOCKER", None, ("MAINTAIN", "CONCEDE"), False, True),
        ("BLOCKER", None, ("CONCEDE", "CONCEDE"), True, True),
        ("BLOCKER", None, (None, "MAINTAIN"), True, True),
    ],
)
def test_a_finding_falls_only_with_its_side(severity, upheld, moves, still_open, stands):
    at_stake = point(1, severity)
    said = Clash(**clash("Now?", ("qa", "No.", 1), ("cso", "Yes.", 1, 9), ("nobody", "Maybe."), upheld=upheld))
    (conflict,) = conflicts_in([said], [QA, CSO], [at_stake])
    if moves:
        replies = [move and Move(**reply(move)) for move in moves]
        conflict = conflict.after([Remark(1, *each) for each in zip((QA, CSO), replies, strict=True)])
    assert (conflict.open, not after_conflicts(at_stake, [conflict]).closed) == (still_open, stands)


@pytest.mark.parametrize(
    ("text", "flags", "sitting"),
    [
        ("Our history, rebuilt.", {}, "cso architect qa"),  # neither "story" nor "build"
        ("The sprint's schema.", {}, "cso db-sage pm"),
        ("The sprint.", {"fast": "yes"}, "cso pm"),
        ("The sprint.", {"extended": "yes"}, "cso architect qa db-sage pm"),
        ("The sprint.", {"agents": "@mega-brain-master, @PO", "preset": "story_review"}, "architect conventions po"),
        ("", {"agents": "po,qa,pm", "mode": "audit"}, "cso qa po pm"),
        ("Governance.", {"agents": "po,qa,pm", "mode": "decision"}, "cso qa po pm"),
        ("Lunch.", {"agents": "po,qa,pm", "mode": "decision"}, "qa po pm"),
    ],
)
def test_who_sits(text, flags, sitting):
    assert select(LENSES, [Document(name="a.md", text=text)], "", flags).ids == sitting.split()


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_seats_its_own_lenses(name):
    lineup = select(LENSES, [], "", {"preset": name})
    assert (set(lineup.ids), lineup.mode) == (set(PRESETS[name].lenses), PRESETS[name].mode)


@given(st.lists(st.tuples(st.sampled_from("+-—"), st.sampled_from([lens.id for lens in LENSES] + ["nobody"]))))
def test_no_adjustment_leaves_an_audit_without_its_cso_or_its_size(changes):
    lineup = select(LENSES, [], "", {"mode": "audit"})
    try:
        lineup = lineup.adjusted(" ".join(f"{sign}@{lens}" for sign, lens in changes))
    except UserError as error:
        assert str(error).endswith(".")
    assert "cso" in lineup.ids and 3 <= len(lineup.ids) <= 12


@pytest.mark.parametrize(
    ("name", "text", "mode"),
    [
        ("ADR-012.md", "Use Postgres", "decision"),
        ("x.md", "---\nowner: me\n---\n# Gap analysis: SOC 2", "gap_analysis"),
        ("plan.md", "# Plan\nAs ADR 12 says, we use Postgres.", "review"),
        ("madrid.md", "# Padres", "review"),
    ],
)
def test_the_mode_follows_the_title(name, text, mode):
    assert mode_of([Document(name=name, text=text)]) == mode


def test_words_match_whole_or_in_the_plural():
    found = mentions(["DB", "wave", "critical path", "CI/CD"], "MongoDB, microwave, two Waves, critical_path, ci/cd")
    assert found == {"wave": 1, "critical path": 1, "CI/CD": 1}
