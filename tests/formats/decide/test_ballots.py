from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.formats.decide.ballots import Ballot, ballot_in, prose_of, rotations, shuffled, winner

OPTIONS = ["Flat", "Per seat", "Metered"]
options = st.lists(st.text("abc", min_size=1), min_size=2, max_size=5, unique=True)


@pytest.mark.parametrize(
    ("line", "places", "confidence"),
    [
        ("🗳 B > A > C, 70%", [1, 0, 2], 70),
        ("**🗳️ B>A>C (55%)**", [1, 0, 2], 55),
        ("🗳 Option B (per seat) > Option C (metered), 60% confident", [1, 2], 60),
        ("🗳 С > В > А, 80%", [2, 1, 0], 80),
        ("🗳 Per seat > Flat > Metered", [1, 0, 2], None),
        ("🗳 C, 90%", [2], 90),
        ("B > A > C, 70%", [1, 0, 2], 70),
        ("🗳 B > A > C 70%", [1, 0, 2], 70),
        ("🗳 **C 70%**", [2], 70),
        ("🗳 B (60%) > A > C", [1, 0, 2], 60),
        ("B (60%) > A (30%) > C, 70%", [1, 0, 2], 70),
        ("🗳 B > A, 70%, unless churn > 4%", [1, 0], 70),
        ("🗳 C, 70%; though I had A > B", [2], 70),
        ("🗳 (B > A > C)", [1, 0, 2], None),
        ("🗳 B. Per seat > A. Flat", [1, 0], None),
        ("🗳 A > B > C\nOn reflection:\n🗳 C > B > A, 51%", [2, 1, 0], 51),
    ],
)
def test_a_ballot_as_seats_write_it(line, places, confidence):
    answer = f"A plan like B is safe.\n\n{line}"
    assert ballot_in(answer, OPTIONS) == Ballot([OPTIONS[place] for place in places], confidence)
    assert prose_of(answer).startswith("A plan like B is safe.") and ">" not in prose_of(answer)


@pytest.mark.parametrize(
    "line",
    [
        "",
        "I choose B.",
        "🗳",
        "🗳 70%",
        "🗳 A > A > B",
        "🗳 D > A",
        "🗳 A = B > C",
        "🗳 A/B",
        "🗳 A hard call",
        "🗳 B > ",
        "🗳 A, B",
    ],
)
def test_a_garbled_ballot_is_no_vote(line):
    assert ballot_in(f"Some reasons.\n{line}", OPTIONS) is None


SCRIPTS = {"A": "AАΑＡ", "B": "BВΒＢ", "C": "CСＣ", "D": "DＤ", "E": "EЕΕＥ"}
REMARKS = ["", " (60%)", " 25%", "（最好）", " [if churn > 4% (or A fails)]", " — найкраще", ", 40% sicher", ": cheap"]


@given(st.integers(2, 5).flatmap(lambda n: st.permutations("ABCDE"[:n])), st.data())
def test_no_remark_emphasis_or_script_costs_a_ballot_a_place(letters, data):
    def any_of(choices):
        return data.draw(st.sampled_from(choices))

    def place(letter):
        return any_of(["{}", "**{}**", "`{}`", "[{}]", "Option {}"]).format(any_of(SCRIPTS[letter])) + any_of(REMARKS)

    named = [f"Raise {number}0% (now)" for number in range(1, len(letters) + 1)]
    ranking = any_of([" > ", ">", " → ", " &gt; ", " ＞ ", " -> "]).join(map(place, letters))
    answer = "Reasons.\n\n" + any_of(["🗳 {}", "**🗳️ {}, 70%**", "🗳: {} · 70%"]).format(ranking)
    assert ballot_in(answer, named).ranking == [named["ABCDE".index(letter)] for letter in letters]
    assert prose_of(answer) == "Reasons."


def test_options_may_be_named_in_words_that_look_like_remarks():
    named = ["Raise 20% (now)", "Raise 20%", "Wait until MRR > $20k"]
    assert ballot_in("🗳 wait until MRR > $20k > Raise 20% (now) > Raise 20%, 70%", named).ranking == [
        named[each] for each in (2, 0, 1)
    ]


@given(options, st.integers(), st.randoms())
def test_the_order_owes_nothing_to_the_founder_and_taking_the_first_wins_nothing(options, seed, random):
    order = shuffled(options, seed)
    assert order == shuffled(random.sample(options, len(options)), seed)
    seats = rotations(order)
    assert len(seats) == (4 if len(options) == 2 else len(options))
    assert Counter(seat[0] for seat in seats) == dict.fromkeys(options, len(seats) // len(options))
    assert winner([Ballot(seat) for seat in seats], options) is None
    assert winner([Ballot(seat[:1]) for seat in seats], options) is None


def test_the_winner_beats_every_other_and_need_not_have_the_most_first_places():
    rankings = ["abc", "abc", "cba", "cba", "bac"]
    assert winner([Ballot(list(each)) for each in rankings], "abc") == "b"
    assert winner([Ballot(["a", "b"]), Ballot(["b", "a"])], "ab") is None
