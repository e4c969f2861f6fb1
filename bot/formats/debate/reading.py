"""Reads a debate's prose by its marks and letters, so that its language does not matter. It never fails."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence

from bot.formats.chamber import Answer
from bot.formats.debate.anonymity import Ballot
from bot.formats.debate.record import Position, Review, Ruling
from bot.formats.quotes import occurs
from bot.formats.stances import stance_of

STANCE = "🟢🔴🟡"
RISK, TARGET, AGREED, RANKING, CHANGE, DEFEATED = "⚠", "🎯", "🤝", "🏆", "🔄", "🧹"

_FENCE = re.compile(r"\s*(```|~~~)")  # one left open would swallow what code prints after it
_QUOTES = re.compile(r"^\s*>(.+)|[\"“„«「](.+?)[\"”“»」]", re.MULTILINE)
_LETTER = re.compile(r"(?<![0-9A-Za-zÀ-ԯ])[A-E](?![0-9A-Za-zÀ-ԯ])")
_CHAIN = re.compile(rf"{_LETTER.pattern}(?:\W*?[>→≻]\W*{_LETTER.pattern})+")
_LOOKALIKES = str.maketrans("АВСЕΑΒΕ", "ABCEABE")  # Cyrillic and Greek


def position_of(answer: Answer, name: str) -> Position:
    side, claim = _stance(answer.text)
    risk = parts(answer.text, RISK).get(RISK, "")
    return Position(answer.seat.id, name, answer.text, side, claim, risk, answer.cut_off)


def review_of(answer: Answer, ballot: Ballot, names: Mapping[str, str]) -> Review:
    def named(text: str) -> str:
        return re.sub(r"\[([A-E])\]", lambda found: names.get(ballot.seats.get(found[1], ""), found[0]), text)

    found = parts(answer.text, TARGET + AGREED + RANKING + STANCE)
    attack = found.get(TARGET) or found[""]
    letter, quote, verified = _aim(attack, ballot)
    side, claim = _stance("\n".join(f"{mark} {text}" for mark, text in found.items() if mark and mark in STANCE))
    order = ranking_of(found.get(RANKING) or _last_chain(answer.text), ballot.seats, ballot.own)
    return Review(
        text=named(answer.text),
        target=ballot.seats.get(letter),
        quote=quote,
        verified=verified,
        rebuttal=named(_after(quote, attack)),
        concession=named(found.get(AGREED, "")),
        side=side,
        claim=named(claim),
        ranking=order and [ballot.seats[each] for each in order],
        cut_off=answer.cut_off,
    )


def ruling_of(text: str, seats: Sequence[str]) -> Ruling:
    """Whatever carries no other mark is the verdict."""
    found = parts(text, AGREED + CHANGE + DEFEATED)
    listed = found.get(DEFEATED, "").rpartition(":")[2]
    numbers = [] if re.search(r"[^\W\d]", listed) else re.findall(r"\d+", listed)  # among words, it may be "not 2"
    defeated = frozenset(seat for number, seat in enumerate(seats, 1) if str(number) in numbers)
    return Ruling(found[""], _stance(found[""])[0], found.get(AGREED, ""), found.get(CHANGE, ""), defeated)


def ranking_of(text: str, letters: Collection[str], own: str) -> list[str] | None:
    """Every letter once, best first. The reviewer's own may be missing, since it would not count."""
    text = _latin(text)
    chain = _CHAIN.search(text)
    for order in (_LETTER.findall(chain[0]) if chain else [], _LETTER.findall(text)):
        if len(set(order)) == len(order) and {*order, own} == set(letters) and not re.search("[=<≈]", text):
            return order
    return None


def parts(text: str, marks: str) -> dict[str, str]:
    """What follows each mark that starts a line, up to the next. What comes before any is under ""."""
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
    """The first line that takes a side, and its words."""
    lines = [line for line in text.splitlines() if line.strip()]
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        if (side := stance_of(line).side) in ("for", "against", "conditional"):
            return side, re.sub(rf"[{STANCE}]\s*", "", line).strip("#- ") or following
    return None, ""


def _aim(attack: str, ballot: Ballot) -> tuple[str, str, bool]:
    """The letter attacked, the quote, and whether that position has it. With no letter, the quote tells."""
    quotes = [(block or inline).strip(' *_"“”„«»「」') for block, inline in _QUOTES.findall(attack)]
    others = [letter for letter in ballot.seats if letter != ballot.own]
    opening = _latin(_QUOTES.sub("", attack).strip().partition("\n")[0])
    mentioned = re.findall(r"\[([A-E])\]", opening) or _LETTER.findall(opening)
    named = [letter for letter in mentioned if letter in others][:1]
    for quote in quotes:
        for letter in named or others:
            if quote and occurs(quote, ballot.texts[letter]):
                return letter, quote, True
    return "".join(named), "".join(quotes[:1]), False


def _after(quote: str, attack: str) -> str:
    rest = attack.partition(quote)[2] if quote else re.sub(r"^\W*[A-E]\W*\n", "", attack)
    return re.sub(r'^[\s"”“»」.,:;—–-]*(?:[*_]+(?=\s))?', "", rest).strip()


def _last_chain(text: str) -> str:
    return next((line for line in reversed(text.splitlines()) if _CHAIN.search(_latin(line))), "")


def _latin(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
