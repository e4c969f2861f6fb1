import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.config.personas import Seat
from bot.core.markup import plain
from bot.formats.chamber import Answer
from bot.formats.debate import report
from bot.formats.debate.anonymity import Paper, anonymous, paper_for
from bot.formats.debate.motion import is_diff
from bot.formats.debate.reading import case_of, judgement_of, ranking_of, review_of
from bot.formats.debate.record import Case, CrossReview, Judgement, Record, tally
from bot.formats.debate.request import Advocate

SEATS = list("wxyz")
NAMES = {seat: seat.upper() for seat in SEATS}
TEXTS = {
    "A": "Churn is nine percent a month.",
    "B": "Ми не маємо грошей на другу команду.",
    "C": "We ship it on Friday.",
}
PAPER = Paper("y", dict(zip("ABC", SEATS, strict=False)), TEXTS)
rankings = st.dictionaries(st.sampled_from(SEATS), st.permutations(SEATS))
sides = st.sampled_from(["for", "against", "conditional", None])
marked_prose = st.lists(
    st.sampled_from([*"🟢🔴🟡⚠🎯🤝🏆🔄🧹>\n\n\n“”ABE12 *", "[A]", "[E]", "```", "~~~", "word"])
).map("".join)


def seat(id="w", name="W", role="Role"):
    return Seat(id=id, name=name, role=role, brief="", model="")


def answer(text):
    return Answer(step="step", seat=seat(), text=text)


ADVOCATES = [
    Advocate(seat=seat("user-advocate", "User advocate")),
    Advocate(seat=seat("architect", "Architect")),
    Advocate(seat=seat("growth", "Marta", "Growth")),
    Advocate(seat=seat("guest-4", "Guest 4"), angle="a C++ veteran"),
]


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("**ARCHITECT:** the architecture holds", "**███:** the architecture holds"),
        ("The user-advocate's view, _Marta_", "The ███'s view, _███_"),
        ("As Growth, I say growth is flat", "As ███, I say growth is flat"),
        ("Speaking as a c++ veteran (Guest 4)", "Speaking as a ███ (███)"),
        ("作为Architect我反对", "作为███我反对"),
    ],
)
def test_names_leave_the_text(text, masked):
    assert anonymous(text, ADVOCATES) == masked


@given(st.text(), st.sampled_from(["User advocate", "architect", "MARTA", "C++ veteran"]), st.text())
def test_no_name_survives_wherever_it_stands(before, name, after):
    assert f" {name} " not in anonymous(f"{before} {name} {after}", ADVOCATES)


@given(st.integers(), st.sampled_from(SEATS), st.permutations(SEATS))
def test_a_ballot_has_every_position_once_and_is_the_same_on_every_pass(seed, reviewer, order):
    ballot = paper_for(reviewer, NAMES, seed)
    assert ballot == paper_for(reviewer, {seat: NAMES[seat] for seat in order}, seed)
    assert sorted(ballot.seats.values()) == SEATS and ballot.texts[ballot.own] == NAMES[reviewer]


def test_every_order_comes_up():
    assert len({tuple(paper_for("w", NAMES, seed).seats.values()) for seed in range(300)}) == 24


@pytest.mark.parametrize(
    ("ballots", "ranks"),
    [
        ({}, {}),
        ({"w": "wxy", "x": "xwy", "y": "ywx"}, {"w": 1, "x": 2, "y": 3}),
        ({"w": "wxy", "x": "xyw", "y": "ywx"}, {"w": 1, "x": 1, "y": 1}),
        ({"w": "wyx"}, {"y": 1, "x": 2}),
    ],
)
def test_the_tally(ballots, ranks):
    assert tally(ballots) == ranks


@given(rankings)
def test_where_a_seat_puts_itself_changes_nothing(ballots):
    vain = {own: [own, *(seat for seat in order if seat != own)] for own, order in ballots.items()}
    assert tally(vain) == tally(ballots)


@given(st.permutations(SEATS))
def test_a_unanimous_order_is_the_result(order):
    assert tally(dict.fromkeys(SEATS, order)) == {seat: rank for rank, seat in enumerate(order, 1)}


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("[B] > [A] > [C]", "BAC"),
        ("**B** → A → C. A close call.", "BAC"),
        ("Рейтинг: В > А > С", "BAC"),
        ("排名：Ｂ＞Ａ＞Ｃ", "BAC"),
        ("1. Case B\n2. Case C\n3. Case A", "BCA"),
        ("B, A", "BA"),
        ("[B] (60%, though A is close) > [A] > [C]", "BAC"),
        ("B > C", None),
        ("B > B > A > C", None),
        ("B > A = C", None),
        ("C < A < B", None),
        ("B > A > C > D", None),
        ("", None),
    ],
)
def test_a_ranking_is_whole_or_unread(text, order):
    assert ranking_of(text, "ABC", own="C") == (order and list(order))


@pytest.mark.parametrize(
    ("text", "target", "verified"),
    [
        ("🎯 [A]\n> Churn is nine percent a month.\n\nNo.", "w", True),
        ("**🎯 Позиція В:** «не маємо грошей на другу команду». No.", "x", True),
        ("“Churn is nine percent a month” No.", "w", True),
        ("🎯 [B]\n> Churn is nine percent a month.\n\nNo.", "x", False),
        ("🎯 [A]\n> Churn is two percent a month.\n\nNo.", "w", False),
        ("🎯 [C]\n> We ship it on Friday.\n\nNo.", None, False),
        ("🎯 [A]\nNo.", "w", False),
    ],
)
def test_a_quote_must_be_in_the_position_that_it_attacks(text, target, verified):
    review = review_of(answer(text), PAPER, NAMES)
    assert (review.target, review.verified, review.rebuttal) == (target, verified, "No.")


def test_a_position_is_read_in_any_language():
    position = case_of(answer("**🔴 Проти.**\n1. 🟢 не тут\n- ⚠️ Гроші скінчаться."), "W")
    assert (position.side, position.claim, position.risk) == ("against", "**Проти.**", "Гроші скінчаться.")


@pytest.mark.parametrize(
    ("line", "defeated"), [("1, 3", "wy"), ("Спростовано: 2.", "x"), ("0", ""), ("12", ""), ("None; 2 stands", "")]
)
def test_the_chair_strikes_out_only_by_a_plain_list(line, defeated):
    assert judgement_of(f"🟢 Go\n🧹 {line}", SEATS).defeated == set(defeated)


@given(st.lists(sides, min_size=4, max_size=4), sides, st.sampled_from(SEATS[1:]), st.booleans())
def test_no_chair_can_drop_an_unanswered_objection_or_an_opponent(stances, verdict, target, verified):
    positions = [Case(s, s, "", side, risk=f"risk-{s}") for s, side in zip(SEATS, stances, strict=True)]
    record = Record(positions, {"w": CrossReview(target=target, verified=verified)})
    shown = report.sections(record, Judgement(side=verdict, defeated=frozenset(SEATS)))
    for position in positions:
        if not (verified and position.seat == target) or {position.side, verdict} == {"for", "against"}:
            assert position.risk in shown


@given(marked_prose, marked_prose, marked_prose)
def test_the_headings_stand_whatever_anyone_wrote(first, second, third):
    positions = [case_of(answer(first), "W"), Case("x", "X", ""), Case("y", "Y", "")]
    record = Record(positions, {"y": review_of(answer(second), PAPER, NAMES)})
    shown = plain(report.sections(record, judgement_of(third, SEATS))).splitlines()
    assert {"Consensus", "Dissent worth weighing", "Vote table", "What would change the verdict"} <= set(shown)
    assert "Y" in report.clashes(record).text


@pytest.mark.parametrize(
    ("text", "diff"),
    [("@@ -1,2 +1,3 @@\n-a\n+b", True), ("--- a.py\n+++ b.py", True), ("Pros:\n+ fast\n- dear\n---\nGo?", False)],
)
def test_a_diff_is_told_from_a_list(text, diff):
    assert is_diff(text) == diff
