import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.errors import UserError
from bot.routing.flags import Flag, Parsed, parse, parse_arguments

FLAGS = [
    Flag("quick", ""),
    Flag("dry-run", ""),
    Flag("preset", "", "NAME", ("cheap", "premium")),
    Flag("seats", "", "X"),
]


@pytest.mark.parametrize(
    ("text", "question", "flags"),
    [
        ("—Quick Hire? –preset CHEAP", "Hire?", {"quick": "yes", "preset": "cheap"}),
        ("Hire?\n--seats=“a lawyer, finance” --dry_run", "Hire?", {"seats": "a lawyer, finance", "dry-run": "yes"}),
        ("--seats a, b,c Hire?", "Hire?", {"seats": "a, b,c"}),
        ("Hire? --seats 'Bob’s aunt' --quick=no", "Hire?", {"seats": "Bob’s aunt", "quick": ""}),
        ("--preset = cheap «Hire?»", "Hire?", {"preset": "cheap"}),
        ('"Is this ok --quick"', "Is this ok --quick", {}),
        ("--quick", "", {"quick": "yes"}),
    ],
)
def test_flags_as_phones_type_them(text, question, flags):
    assert parse(text, FLAGS) == Parsed(question, flags)


@pytest.mark.parametrize(
    "text",
    [
        "Should CI run pip install --upgrade",
        "Is --quick a good name — or not? It's Bob's \"idea",
        "Do we hire? —Bob",
        "Look:\n```\nrun --quick\n```",
        '"Cheap" or "good"',
        "--- a/x.py\n+++ b/x.py",
        "growth is flat",
    ],
)
def test_anything_else_is_the_question(text):
    assert parse(text, FLAGS, ["growth"]) == Parsed(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Hire --quik", "Did you mean --quick"),
        ("Hire —prest cheap", "Did you mean --preset"),
        ("Hire? --turbo", "Unknown flag"),
        ("--turbo Hire?", "Unknown flag"),
        ("Hire? --preset=dear", "cheap, premium"),
        ("Hire? --preset --quick", "needs a value"),
        ("Hire? --quick=maybe", "takes no value"),
    ],
)
def test_a_slip_is_named(text, words):
    with pytest.raises(UserError, match=words):
        parse(text, FLAGS)


def test_names_and_flags_may_mix():
    parsed = parse('eng --quick Finance "Is the "pro" plan ok?"', FLAGS, ["eng", "finance"])
    assert parsed == Parsed('Is the "pro" plan ok?', {"quick": "yes"}, ["eng", "finance"])


def test_a_shell_has_done_the_quoting():
    assert parse_arguments(["--quick is odd", "--seats", "a, b", "--Preset=cheap"], FLAGS) == (
        ["--quick is odd"],
        [("seats", "a, b"), ("preset", "cheap")],
    )


@given(st.text(), st.sampled_from(["--", "—", "–"]), st.booleans())
def test_a_question_is_kept_exactly(middle, dash, before):
    question = f"Should we {middle} do so now?"
    parsed = parse(f"{dash}quick {question}" if before else f"{question} {dash}quick", FLAGS)
    assert parsed == Parsed(question, {"quick": "yes"})
