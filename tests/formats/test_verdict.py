"""Reading a chair's prose, and a dissenter's reason."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.markup import plain
from bot.formats.excerpts import reason_in
from bot.formats.sentences import sentences
from bot.formats.stages import stage_of
from bot.formats.verdict import verdict_in

STEPS, RISKS = "1. Sign by 5 May.\n2. Tell the team on 8 May.", "1. They pay late.\n2. The price is locked."


@pytest.mark.parametrize(
    ("text", "conclusion", "reasons"),
    [
        ("Sign with Acme Inc. Europe this week. It is cheap.", "Sign with Acme Inc. Europe this week.", "It is cheap."),
        ("**Sign with Acme Inc.** They pay.", "Sign with Acme Inc.", "They pay."),
        ("**Sign with Acme Inc.** before May. They pay.", "Sign with Acme Inc. before May.", "They pay."),
        ("Open in the U.S. East first. Then Ohio.", "Open in the U.S. East first.", "Then Ohio."),
        ("Take [Dr. Wu's plan](https://a.example/x.Y). Now.", "Take Dr. Wu's plan (https://a.example/x.Y).", "Now."),
        ("🟢 **We raise to $49.** 31% convert, *happily*.", "We raise to $49.", "31% convert, *happily*."),
        ("**Wait for May. Then hire.** Cash is short.", "Wait for May. Then hire.", "Cash is short."),
        ("Wir starten am 15. Januar, z. B. in Köln. Gut.", "Wir starten am 15. Januar, z. B. in Köln.", "Gut."),
        ("Залучаємо 2 млн. Євро зараз. Так.", "Залучаємо 2 млн. Євро зараз.", "Так."),
        ("我们等到五月。现金不足。", "我们等到五月。", "现金不足。"),
        ("## We sign with Acme this week\nThey pay.", "We sign with Acme this week", "They pay."),
        (
            "**We sign with Acme this week**, on these conditions:\n- a deposit",
            "We sign with Acme this week, on these conditions:",
            "- a deposit",
        ),
    ],
)
def test_the_conclusion_is_one_whole_sentence(text, conclusion, reasons):
    assert verdict_in(text)[:2] == (conclusion, reasons)


@pytest.mark.parametrize(
    "rest",
    [
        f"Next steps:\n{STEPS}\n\nRisks:\n{RISKS}",
        f"**Risks**\n{RISKS}\n\n### Nächste Schritte\n\n{STEPS}",
        f"{STEPS}\n\nThe main risks are these, as Iryna said before:\n{RISKS}",
        f"À faire :\n{STEPS}\n\nDangers :\n{RISKS}",
        f"{RISKS}\n\n{STEPS}",
        f"{RISKS}\n\n**Next steps:** 1. Sign by 5 May. 2. Tell the team on 8 May.",
        f"Next steps:\n- **Sign** by 5 May.\n- Tell the team\n  on 8 May.\n\n{RISKS}",
    ],
)
def test_the_steps_are_told_from_the_risks(rest):
    said = verdict_in(f"**We sign with Acme.**\n\n{rest}")
    assert said.next_steps == ["Sign by 5 May.", "Tell the team on 8 May."]
    assert RISKS in said.reasons and "May" not in said.reasons


def test_risks_alone_are_no_steps():
    assert verdict_in(f"**We sign with Acme.**\n\nRisks:\n{RISKS}").next_steps == []


@given(st.lists(st.sampled_from(["W", "W", "W. ", " ", "\n", "\n\n", "\n1. ", "\n2. ", "\n- ", "**", "\n```\n"])))
def test_no_word_of_a_chairs_is_lost(pieces):
    text = "".join(piece.replace("W", f" Word{number}x") for number, piece in enumerate(pieces))
    said = verdict_in(text)
    kept = " ".join([said.conclusion, said.reasons, *said.next_steps])
    assert set(re.findall(r"Word\d+x", kept)) == set(re.findall(r"Word\d+x", plain(text)))


@given(st.text("aB1.!。* [](`", max_size=60))
def test_sentences_add_up_to_their_line(line):
    assert "".join(sentences(line)).replace(" ", "") == line.replace(" ", "")


@pytest.mark.parametrize(
    "text",
    [
        "**Charge by usage.**\n\nA flat fee gives big clinics away for nothing.",
        "I would go with usage pricing. A flat fee gives big clinics away for nothing. More.",
        "## My choice\n**Metered**\n\n**Why:**\n- A flat fee gives big clinics away for nothing.",
        "I choose to charge by usage, at least until we know more.\nA flat fee gives big clinics away for nothing.",
        "Charge by usage: A flat fee gives big clinics away for nothing.",
        "A flat fee gives big clinics away for nothing. So charge by usage.",
    ],
)
def test_a_reason_is_more_than_the_option_again(text):
    assert reason_in(text, "Charge by usage") == "A flat fee gives big clinics away for nothing."


def test_a_ballot_of_one_sentence_has_a_reason_only_if_it_gives_one():
    said = ("Charge by usage, because it is fair.", "A flat charge loses money.", "**I would charge by usage.**")
    assert [reason_in(each, "Charge by usage") for each in said] == ["because it is fair.", said[1], ""]


def test_a_step_in_words():
    steps = [("r1/muse", "muse"), ("captain", "captain"), ("round2/qa", "qa"), ("frame", "frame"), ("seat/x", "x")]
    assert [stage_of(*each) for each in steps] == ["Round 1", "The conclusion", "Debate, round 2", "Answer", "Answer"]
