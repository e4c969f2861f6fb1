"""A model that can sit in any format, signs each answer, and fails now and then."""

import json
import random
import re
from collections import Counter

from tests.fakes.models import Say
from tests.formats.debate.script import debater
from tests.formats.review.script import BILLING, answering

FAILURES = {
    "provider 429": {"status": 429, "retry_after": 1},
    "provider 529": {"status": 529, "retry_after": 0.5},
    "provider 400": {"status": 400},  # is not retried, so that there is something to resume
    "stream error": {"breaks": "error"},
    "stream drop": {"breaks": "drop"},
    "stream eof": {"breaks": "eof"},
}
FILLER = "Revenue is what matters here, and the rest can wait a quarter. "


def case_of(text):
    return int(re.search(r"case-(\d+)", text)[1])


def marks(text):
    """The signatures at the two ends of an answer, which may be in different messages."""
    return re.findall(r"(?:Opening|Closing)-\d+-mark", text)


class Model:
    def __init__(self, seed):
        self.faults = Counter()
        self.thinks = False  # bills nearly a call's worst case, which leaves the budget no slack
        self._seed, self._asked = seed, Counter()

    def __call__(self, call):
        self._asked[who := (case_of(call.prompt), call.seat)] += 1
        draw = random.Random(f"{self._seed} {who} {self._asked[who]}")
        say = {"seconds": draw.uniform(0.1, 2), "thinking": 4000 if self.thinks else 0}
        call.final = False  # whether it is an answer that ends the turn
        if draw.random() < 0.12:
            self.faults[failure := draw.choice(list(FAILURES))] += 1
            return Say(_words(call, draw), **say, **FAILURES[failure])
        if "calculate" in call.tools and not call.after_tools and draw.random() < 0.15:
            return Say("", tools=[("calculate", {"expression": "412 * 92"})], **say)
        call.final = True
        return Say(_words(call, draw), **say)


def _words(call, draw):
    if call.shape:
        return json.dumps(answering(BILLING)(call) or debater(call))
    # A few answers take two messages. The lead keeps the signature out of a progress board's first words.
    body = f"Opening-{call.number}-mark. {FILLER * draw.choice([1] * 9 + [70])}Closing-{call.number}-mark."
    return f"🟢 {FILLER * 2}{body}"
