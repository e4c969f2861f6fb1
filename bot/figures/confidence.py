"""A seat's stated confidence, which is a percentage and no figure."""

import re

_SURE = r"confiden\w*|sure|certain|sicher\w*|zuversicht\w*|konfidenz|confianza|segur[oa]|впевнен\w*|уверен\w*"
_PERCENT = r"(?<![\d.,])\d{1,3}\s?%"
_CALLED_CONFIDENCE = (
    rf"{_PERCENT}\W{{1,3}}(?:de )?(?:{_SURE})\b"  # 70% sure
    rf"|\b(?:{_SURE})\b[^\w%.\n]{{0,8}}(?:[^\W\d]{{1,6}}\b[^\w%\n]{{1,4}})?{_PERCENT}"  # Confidence: high, 70%
)
_BY_ITSELF = rf"(?:(?<=[·|,;—–.*] )|(?<=\()){_PERCENT}(?=\**\s?(?:[·|,;.)—–]|$))"
CONFIDENCE = re.compile(f"{_CALLED_CONFIDENCE}|{_BY_ITSELF}", re.IGNORECASE | re.MULTILINE)
_BALLOT = rf"🗳[^\n]*|\b(?:[A-E] ?> ?){{1,4}}[A-E], ?{_PERCENT}"  # a small model leaves out the mark
_ANYWHERE = re.compile(f"{_BALLOT}|{_CALLED_CONFIDENCE}", re.IGNORECASE)
_STANCE = re.compile("[🟢🔴🟡⚪].*")


def confidence_in(line: str) -> int | None:
    """The confidence that a line states: a percentage called so, or standing by itself, unlike "a 20% rise"."""
    found = re.search(_CALLED_CONFIDENCE, line, re.IGNORECASE) or CONFIDENCE.search(line)
    percent = int(re.findall(r"\d+", found[0])[-1]) if found else None
    return percent if percent is not None and percent <= 100 else None


def without_confidence(text: str) -> str:
    """The text with its ballots and confidences blanked, and all else in its place."""
    return _STANCE.sub(lambda line: CONFIDENCE.sub(_blank, line[0]), _ANYWHERE.sub(_blank, text))


def _blank(found: re.Match[str]) -> str:
    return "#" * len(found[0])
