"""Reads a debate's prose by its marks and letters, in any language. A part that cannot be read is left empty."""

import re
from collections.abc import Collection, Mapping, Sequence

from bot.formats.chamber import Answer
from bot.formats.debate.anonymity import Paper
from bot.formats.debate.record import Case, CrossReview, Judgement
from bot.formats.quotes import occurs
from bot.formats.rankings import latin, tidied, without_remarks
from bot.formats.stances import leading_side, stance_of

STANCE = "🟢🔴🟡"
RISK, TARGET, AGREED, RANKING, CHANGE, DEFEATED = "⚠", "🎯", "🤝", "🏆", "🔄", "🧹"

_FENCE = re.compile(r"\s*(```|~~~)")  # one left open would swallow what code prints after it
_QUOTES = re.compile(r"^\s*>(.+)|[\"“„«「](.+?)[\"”“»」]", re.MULTILINE)
_QUOTE_BESIDE_ITS_LETTER = re.compile(r"\A([*_\[]*[A-E][*_\]]*) +> ")
_SIDE_MARK = re.compile(rf"[{STANCE}](?:\s*-?[→>]\s*[{STANCE}])?\s*")  # or a change of side, as in "🔴 → 🟡"
_LETTER = re.compile(r"(?<![0-9A-Za-zÀ-ԯ])[A-E](?![0-9A-Za-zÀ-ԯ])")
_CHAIN = re.compile(rf"{_LETTER.pattern}(?:\W*?[>→≻]\W*{_LETTER.pattern})+")


def case_of(answer: Answer, name: str) -> Case:
    side, claim = _stance(answer.text)
    risk = parts(answer.text, RISK).get(RISK, "")
    return Case(answer.seat.id, name, answer.text, side, claim, risk, answer.cut_off)


def review_of(answer: Answer, paper: Paper, names: Mapping[str, str]) -> CrossReview:
    def named(text: str) -> str:
        return re.sub(r"\[([A-E])\]", lambda found: names.get(paper.seats.get(found[1], ""), found[0]), text)

    found = parts(answer.text, TARGET + AGREED + RANKING + STANCE)
    attack = _QUOTE_BESIDE_ITS_LETTER.sub(r"\1\n> ", found.get(TARGET) or found[""])
    letter, quote, verified = _target_of(attack, paper)
    side, claim = _stance("\n".join(f"{mark} {text}" for mark, text in found.items() if mark and mark in STANCE))
    order = ranking_of(found.get(RANKING) or _last_ranking_line(answer.text), paper.seats, paper.own)
    return CrossReview(
        text=named(answer.text),
        target=paper.seats.get(letter),
        quote=quote,
        verified=verified,
        rebuttal=named(_rebuttal_after(quote, attack)),
        concession=named(found.get(AGREED, "")),
        side=side,
        claim=named(claim),
        ranking=order and [paper.seats[each] for each in order],
        cut_off=answer.cut_off,
    )


def judgement_of(text: str, seats: Sequence[str]) -> Judgement:
    """Read the chair's answer into its parts. Whatever carries no other mark is the verdict."""
    found = parts(text, AGREED + CHANGE + DEFEATED)
    listed = found.get(DEFEATED, "").rpartition(":")[2]
    numbers = [] if re.search(r"[^\W\d]", listed) else re.findall(r"\d+", listed)  # among words, it may be "not 2"
    defeated = frozenset(seat for number, seat in enumerate(seats, 1) if str(number) in numbers)
    return Judgement(found[""], _stance(found[""])[0], found.get(AGREED, ""), found.get(CHANGE, ""), defeated)


def ranking_of(text: str, letters: Collection[str], own: str) -> list[str] | None:
    """Read a ranking, best first, or None unless it has every letter once. The reviewer's `own` may be missing."""
    text = "\n".join(without_remarks(tidied(line)) for line in text.splitlines())
    chain = _CHAIN.search(text)
    for order in (_LETTER.findall(chain[0]) if chain else [], _LETTER.findall(text)):
        if len(set(order)) == len(order) and {*order, own} == set(letters) and not re.search("[=<≈]", text):
            return order
    return None


def parts(text: str, marks: str) -> dict[str, str]:
    """Split a text into parts, keyed by the marks that start its lines. What comes before any mark is under ""."""
    found: dict[str, list[str]] = {"": []}
    current = found[""]
    for line in text.splitlines():
        if marked := re.match(rf"[\s#+-]*(?:\d[.)]\s*|\*\s+)?([*_]*)([{marks}])\ufe0f?[\s:]*(.*)", line):
            emphasis, mark, rest = marked.groups()
            current = found.setdefault(mark, [])
            line = rest.removeprefix(emphasis) if rest.startswith(emphasis) else emphasis + rest
        if not _FENCE.match(line):
            current.append(line)
    return {mark: "\n".join(lines).strip() for mark, lines in found.items()}


def _stance(text: str) -> tuple[str | None, str]:
    """The side and the words of the first line that takes a side."""
    lines = [line for line in text.splitlines() if line.strip()]
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if (side := leading_side(line) or stance_of(line).side) in ("for", "against", "conditional"):
            return side, _SIDE_MARK.sub("", line, count=1).strip("#- ") or following
    return None, ""


def _target_of(attack: str, paper: Paper) -> tuple[str, str, bool]:
    """The letter attacked, the quote, and whether that position has it. With no letter, the quote tells."""
    # Words that the rebuttal quotes in passing must not vouch for a made-up quote above them.
    quoted = re.split(r"(?m)(^\s*>.+(?:\n\s*>.+)*)", attack, maxsplit=1)[:2]
    quotes = [(block or inline).strip(' *_"“”„«»「」') for block, inline in _QUOTES.findall("".join(quoted))]
    others = [letter for letter in paper.seats if letter != paper.own]
    opening = latin(_QUOTES.sub("", attack).strip().partition("\n")[0])
    mentioned = re.findall(r"\[([A-E])\]", opening) or _LETTER.findall(opening)
    named = [letter for letter in mentioned if letter in others][:1]
    for quote in quotes:
        for letter in named or others:
            if quote and occurs(quote, paper.texts[letter]):
                return letter, quote, True
    return "".join(named), "".join(quotes[:1]), False


def _rebuttal_after(quote: str, attack: str) -> str:
    rest = attack.partition(quote)[2] if quote else re.sub(r"^\W*[A-E]\W*\n", "", attack)
    return re.sub(r'^[\s"”“»」.,:;—–-]*(?:[*_]+(?=\s))?', "", rest).strip()


def _last_ranking_line(text: str) -> str:
    return next((line for line in reversed(text.splitlines()) if _CHAIN.search(latin(line))), "")
