"""A model that can sit in any format, signs each answer, and fails now and then."""

import json
import random
import re
from collections import Counter

from tests.fakes.models import Say
from tests.formats.debate.script import debater
from tests.formats.decide.script import board, shown_to
from tests.formats.review.script import BILLING, answering

FAILURES = {
    "provider 429": {"status": 429, "retry_after": 1},
    "provider 529": {"status": 529, "retry_after": 0.5},
    "provider 400": {"status": 400},  # is not retried, so that there is something to resume
    "stream error": {"breaks": "error"},
    "stream drop": {"breaks": "drop"},
    "stream eof": {"breaks": "eof"},
}
THINKING = 4000  # tokens
FILLER = "Revenue is what matters here, and the rest can wait a quarter. "


def case_of(text):
    return int(re.search(r"case-(\d+)", text)[1])


def case_asked(call):
    """The chat's earlier cases come before the task. A review's later tasks leave the name to its document."""
    task = re.split(r"^You are .+? \(", call.prompt, maxsplit=1, flags=re.MULTILINE)[-1]
    return case_of(task + call.prompt)


def marks(text):
    """The signatures at the two ends of an answer, which may be in different messages."""
    return re.findall(r"(?:Opening|Closing)-\d+-mark", text)


class Model:
    """The script that the stand-in for the providers follows."""

    def __init__(self, seed):
        self.faults = Counter()
        self.thinks = False  # bills nearly a call's worst case, which leaves the budget no slack
        self._seed, self._asked = seed, Counter()

    def __call__(self, call):
        self._asked[who := (case_asked(call), call.seat)] += 1
        draw = random.Random(f"{self._seed} {who} {self._asked[who]}")
        say = self._choose(call, draw)
        say.seconds = draw.uniform(0.1, 2)
        if self.thinks:  # within the call's limit, which the bot lowers when money is short
            say.thinking = min(THINKING, _token_limit(call) - len(say.text) // 4 - 1)
        return say

    def _choose(self, call, draw):
        call.final = False  # whether it is an answer that ends the turn
        if draw.random() < 0.12:
            self.faults[failure := draw.choice(list(FAILURES))] += 1
            return Say(_words(call, draw), **FAILURES[failure])
        if "calculate" in call.tools and not call.after_tools and draw.random() < 0.15:
            return Say("", tools=[("calculate", {"expression": "412 * 92"})])
        call.final = True
        return Say(_words(call, draw))


def _token_limit(call):
    return call.body.get("max_tokens") or call.body["max_completion_tokens"]


def _words(call, draw):
    if call.shape:
        return json.dumps(_shaped(call))
    ranking = " > ".join(shown_to(call).values()) if "🗳" in call.prompt else ""
    length = 1 if ranking else draw.choice([1] * 9 + [70])  # a few take two messages, but a card has only one
    # The lead keeps the signature out of the first words, which a closing, a board and a notification repeat.
    text = f"🟢 {FILLER * 4}Opening-{call.number}-mark. {FILLER * length}Closing-{call.number}-mark."
    return f"{text}\n\n🗳 {ranking}, 70%" if ranking else text


def _shaped(call):
    """A restated question keeps the case's name, since the seats see nothing else of it."""
    restated = f"We go ahead with case-{case_asked(call)}."
    if call.shape == "Frame":
        return board(question=restated)(call)
    return answering(BILLING)(call) or debater(call) | {"motion": restated}
