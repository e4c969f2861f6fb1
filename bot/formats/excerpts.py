"""What a card takes from an answer: its reason, the option that it names, and as many words as fit."""

import re
from collections.abc import Sequence

from bot.core.markup import plain
from bot.core.posts import literal
from bot.core.text import shorten
from bot.formats.sentences import is_bold, plain_line, prose_lines, sentences

LONGEST_REASON = 400
MOST_FILLER = 6  # words, as in "I would go with … for now": with no more, a sentence only names its option

_BECAUSE = re.compile(r"\b(?:because|since|weil|denn|porque|pues|ya que|бо|оскільки|адже|тому що)\b|, (?:as|da) ", re.I)
_MAY_EXPLAIN = re.compile(r"[:;—–]")
_I_CHOOSE = re.compile(
    r"\W*(?:I (?:choose|vote|pick)|my (?:choice|vote)|ich wähle|meine wahl"
    r"|elijo|mi elección|мій вибір|(?:я )?обираю)\b",
    re.IGNORECASE,
)
_NO_REASON = re.compile(r"\W*❓|\|")  # a question for the founder, or a table's row
_LEAD_IN = re.compile(r"(?:\d\. |[-*] )?\*\*\S+(?: \S+)?\*\*")  # as in "1. **Root cause.**"
_TURNS_DOWN = re.compile(
    r"n['’]t\b|\b(?:not?|never|rather|instead|over|without|against|away|off|down|pass|skip|drop|stop|hold|wait|later"
    r"|nicht|statt|ohne|später|sin|vez|lugar|не|ні|без|замість)\b"
    r"|\b(?:reject|declin|refus|avoid|replac|abandon|cancel|shelv|postpon|defer|delay|revisit"
    r"|kein|ablehn|lehn|verzicht|verschieb|wart|rechaz|descart|aplaz|pospon|esper|відмов|відхил|відкла|зачек)\w*"
)


def reason_in(markdown: str, course: str) -> str:
    """The first sentence that says more than what the seat would do, in plain text. Empty if there is none."""
    said = (each for number, line in prose_lines(markdown) if not _NO_REASON.match(line) for each in sentences(line))
    telling = [
        (index, each)
        for index, each in enumerate(said)
        if not set(stems(each)) <= set(stems(course)) and not _LEAD_IN.fullmatch(each)
    ]
    if not telling:
        return ""
    index, sentence = telling[0]
    if index == 0 and _announces(sentence, course):
        # A short reason can look like a bare choice, so with nothing after it, it stands unless it plainly is one.
        bare = set(stems(course)) <= set(stems(sentence)) and not _MAY_EXPLAIN.search(sentence)
        sentence = telling[1][1] if telling[1:] else "" if bare else sentence
    words = re.sub(r"^\d\. ", "", plain_line(sentence))
    opening = re.match(rf"{re.escape(course.rstrip('.'))}\s*[:,;—–-]\s+(?=\w)", words, re.IGNORECASE)
    return shorten(words[opening.end() if opening else 0 :], LONGEST_REASON)


def _announces(opening: str, course: str) -> bool:
    """Whether a seat's first sentence only says what it would do."""
    if _BECAUSE.search(opening):
        return False
    said, named = stems(opening), set(stems(course))
    beyond = [stem for stem in said if stem not in named]
    if len(beyond) <= MOST_FILLER:
        return len(beyond) < 3 or len(beyond) < len(said) or opening.startswith("**")
    if len(beyond) > 3 * MOST_FILLER:
        return False
    names_it = bool(named) and named <= set(said) and len(beyond) <= 2 * MOST_FILLER
    return bool(_I_CHOOSE.match(opening)) or ((names_it or is_bold(opening)) and not _MAY_EXPLAIN.search(opening))


def option_named(sentence: str, options: Sequence[str]) -> list[str]:
    """The options that a sentence names best, each by half or more of the words that tell it from another."""

    def beats(option: str, other: str) -> bool:
        return _share_named(sentence, option, other) >= max(0.5, _share_named(sentence, other, option))

    return [option for option in options if all(beats(option, other) for other in options if other != option)]


def option_urged_instead(sentence: str, chosen: str, options: Sequence[str]) -> str | None:
    """Another option that the sentence is plainly for. A verdict often names one only to turn it down."""
    named = option_named(sentence, options)
    if len(named) != 1 or chosen in named or _share_named(sentence, chosen, named[0]) >= 0.5:
        return None
    refusals = set(_TURNS_DOWN.findall(sentence.casefold())) - set(_TURNS_DOWN.findall(named[0].casefold()))
    return None if refusals else named[0]


def _share_named(sentence: str, option: str, other: str) -> float:
    """The share of the words that tell `option` from `other` that occur in the sentence."""
    own = {stem for stem in stems(option) if len(stem) > 3 or stem.isdigit()} - set(stems(other))
    return len(own & set(stems(sentence))) / len(own) if own else 0


def stems(text: str) -> list[str]:
    """The first five letters of each word, in lower case. In a script without spaces, each character is a word."""
    return [word[:5] for word in re.findall(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+", text.casefold())]


def first_words(text: str, most: int) -> str:
    words = text.split()
    return " ".join(words[:most]) + ("…" if len(words) > most else "")


def within(markdown: str, words: int) -> str:
    """Cut Markdown to so many words, or at its first code block. A line that is cut loses its formatting."""
    kept: list[str] = []
    for line in markdown.strip().splitlines():
        words -= len(line.split())
        if words < 0 or line.lstrip().startswith("```"):
            rest = first_words(plain(line), max(words + len(line.split()) - 1, 0)) if words < 0 else "…"
            return "\n".join([*kept, literal(rest)])
        kept.append(line)
    return "\n".join(kept)
