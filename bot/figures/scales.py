"""The words for scales, such as `k`, `lakh` and `万`. The check, the tables and the calculator all read these."""

import re

_WORDS = {
    3: r"k|к|thousands?|tsd|tausend|mil(?!\smillones)|tys|тис(?:яч\w*)?|тыс(?:яч\w*)?|千(?![万萬])",
    4: r"万|萬",
    5: r"lakhs?|lacs?",
    6: r"m|mm|mn|mln|millions?|millionen|mio|mill[oó]n(?:es)?|млн|мільйон\w*|миллион\w*|百[万萬]",
    7: r"crores?|cr|千[万萬]",
    8: r"億|亿",
    9: r"b|bn|billions?|mrd|milliarden?|mil\smillones|млрд|мільярд\w*|миллиард\w*",
    12: r"tn|trillions?|трлн",
}
SCALE = "|".join(_WORDS.values())  # a pattern, to be matched in any letter case


def zeros_of(word: str) -> int:
    """The power of ten that a scale's word stands for: 3 for `k`, and 0 for a word that is no scale."""
    return next((zeros for zeros, words in _WORDS.items() if re.fullmatch(words, word, re.IGNORECASE)), 0)
