"""Signs that are stated in words, as in "a loss of $15,000" and "grew 5%"."""

import re

from bot.figures.numbers import Number

_PLUS = r"profits?|surplus|gewinn|überschuss|beneficio|ganancia|прибут\w+"
_MINUS = r"loss(?:es)?|deficit|verlust|defizit|pérdida|déficit|збит\w+|дефіцит"
_RISE = r"gains?|grew|grows?|rose|rises?|increases?|increased|makes?|earns?|stieg|wuchs|creció|subió|зріс|зросл\w"
_FALL = (
    r"los[est]\w*|burn\w*|short\w*|gap|fell|fall\w*|drop\w*|declin\w*|decreas\w*|down|less|lower|below|behind|negative"
    r"|difference|red|verbrenn\w*|weniger|sank|sinkt|rückgang|fehl\w*|menos|ca[íi]da|cae|менше|падін\w*|спал\w*"
)
_LINKS = r"(?:[ :|]+(?:of|is|was|by|a|about|roughly|von|um|ist|beträgt|de|es|un|на|у|в|становить)\b){0,3}[ :|~]*"
_BEFORE = re.compile(rf"\b(?:(?P<plus>{_PLUS}|{_RISE})|{_MINUS}){_LINKS}$", re.IGNORECASE)
_AFTER = re.compile(rf" +(?:in |net |de )?(?:(?P<plus>{_PLUS})|{_MINUS})\b", re.IGNORECASE)
_ANY_FALL = re.compile(rf"\b(?:{_MINUS}|{_FALL})\b", re.IGNORECASE)
_NEARBY = 60  # characters


def sign_of(number: Number, text: str) -> int:
    """The number's own sign, or that of the word beside it. 0 if neither states one."""
    if number.sign or number.low:
        return number.sign
    found = _AFTER.match(text, number.end) or _BEFORE.search(text, max(number.start - 40, 0), number.start)
    if not found or (found["plus"] and tells_of_a_fall(text, number.start, number.end)):  # "profit/loss", "grew less"
        return 0
    return 1 if found["plus"] else -1


def tells_of_a_fall(text: str, start: int, end: int) -> bool:
    """Whether a word of the same sentence says what a minus would."""
    before = re.split(r"[.!?] |\n", text[max(start - _NEARBY, 0) : start])[-1]
    after = re.split(r"[.,;!?] |\n", text[end : end + _NEARBY])[0]
    return bool(_ANY_FALL.search(f"{before} {after}"))
