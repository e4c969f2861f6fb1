"""Where the engine differs from Excel, and what is written instead. It calls on `added_functions`."""

import re
from typing import NamedTuple

from bot.workbooks import functions
from bot.workbooks.addresses import Area
from bot.workbooks.contents import Contents

MOST_DENOISED = 1_000  # cells of a range, each of which then passes through Python
_COMPARING = ("=", "<>", "<", ">", "<=", ">=")
_COMPARING_OR_JOINING = (*_COMPARING, "&")  # these bind last, and expose a rounding error
_ARITHMETIC = ("+", "-", "*", "/", "^", "%")
_EXACT = ("", "0", "FALSE", "FALSE()")  # as the mode of a lookup
_CONSTANT = re.compile(r'-?[\d.]+(E[-+]?\d+)?%?|"[^"]*"|')
_TINY = re.compile(r"-?([\d.]+E-0?(9|\d\d)|0\.0{8}\d+)")  # a tolerance, to be compared with exactly
_NUMBER_CRITERION = re.compile(r'"?[<>=]* ?-?\d*\.?\d+ ?%?"?')
_PERCENT_CRITERION = re.compile(r'"([<>=]*) ?(-?\d*\.?\d+) ?%"')


class Term(NamedTuple):
    """A translated piece of a formula."""

    text: str
    is_array: bool = False
    area: Area | None = None  # if it is a plain reference
    passes: tuple[Area, ...] = ()  # the cells whose text it may give


class Uncomputable(Exception):
    """The engine cannot compute a formula. The message names the obstacle, to follow "it uses …"."""


def is_calculated_with(terms: list[Term], place: int) -> bool:
    """Whether this term is an operand of arithmetic. A plus that only stands in front leaves text as it is."""
    earlier, before, after = (
        terms[at].text if 0 <= at < len(terms) else "=" for at in (place - 2, place - 1, place + 1)
    )
    if ":" in (before, after):
        return False
    return after in _ARITHMETIC or (before in _ARITHMETIC and not (before == "+" and earlier in _COMPARING_OR_JOINING))


def joined(terms: list[Term], reads: list[Area], contents: Contents) -> Term:
    """Operands and operators as one term, compared as in Excel, where 0.1 + 0.2 equals 0.3 and case does not count."""
    if len(terms) == 1:
        return terms[0]
    is_array = any(term.is_array for term in terms)
    pieces = _split([term.text for term in terms], _COMPARING_OR_JOINING)
    is_exact = any(map(_TINY.fullmatch, pieces))
    if "&" in pieces and not is_array and not is_exact:
        pieces[::2] = map(_denoised, pieces[::2])
    sides = _split(pieces, _COMPARING)
    if len(sides) == 1:
        return Term(sides[0], is_array, passes=tuple(area for term in terms for area in term.passes))
    # Seeing to a whole array is slow, so it is done only where it can matter.
    if not is_exact and (not is_array or _case_can_differ(sides, contents) or _may_be_noisy(terms, reads, contents)):
        sides[::2] = map(_comparable, sides[::2])
    return Term("".join(sides), is_array)


def _case_can_differ(sides: list[str], contents: Contents) -> bool:
    """Whether the sides of a comparison may differ in case outside ASCII, which the engine does not ignore."""
    is_mixed = contents.mixes_case or any('EACH("UPPER"' in side or 'EACH("LOWER"' in side for side in sides)
    return is_mixed and sides[1] in ("=", "<>") and not any(map(_is_plain, sides[::2]))


def _may_be_noisy(terms: list[Term], reads: list[Area], contents: Contents) -> bool:
    """Whether numbers that were calculated are compared. A typed one has no rounding error."""
    if any(term.text.startswith('"') for term in terms) or any(area.size > MOST_DENOISED for area in reads):
        return False
    return any(term.text in _ARITHMETIC for term in terms) or any(_is_calculated(area, contents) for area in reads)


def _is_calculated(area: Area, contents: Contents) -> bool:
    return area.size <= MOST_DENOISED and any(cell in contents.formulas for cell in area.cells())


def _split(texts: list[str], operators: tuple[str, ...]) -> list[str]:
    """Split a formula's pieces at these operators, keeping the operators."""
    sides = [""]
    for text in texts:
        if text in operators:
            sides += [text, ""]
        else:
            sides[-1] += text
    return sides


def one_cell(name: str, call: Term, single: bool) -> Term:
    """Narrow a call that may give a range to one cell, where one value is expected.

    INDEX(row, 0) is the whole row. Excel takes the cell in line with the formula, where the engine would spill.
    """
    may_be_range = call.is_array or (name in ("INDEX", "OFFSET", "INDIRECT") and not call.area)
    return Term(f"(@({call.text}))", passes=call.passes) if single and may_be_range else call


def measured(name: str, area: Area, single: bool) -> Term:
    """Work out ROW, COLUMN, ROWS or COLUMNS of an area.

    The engine gives only the first row's number, and sees cycles that are none.
    """
    start, count = (area.top, area.height) if name.startswith("ROW") else (area.left, area.width)
    if name.endswith("S"):
        return Term(str(count))
    return Term(str(start)) if single or count == 1 else _numbered(name, str(start), str(count))


def without_noise(name: str, arguments: list[Term], contents: Contents) -> list[Term]:
    """Takes rounding errors out of the cells that a call tests, where 0.3 - 0.1 - 0.2 would be below zero."""

    def is_tested(place: int) -> bool:
        if name in functions.WITH_CRITERIA:  # a criterion in a cell is mostly a date or a label
            return place + 1 < len(arguments) and bool(_NUMBER_CRITERION.fullmatch(arguments[place + 1].text))
        return place == 0 and name in ("IF", "SIGN")

    return [
        each._replace(text=_denoised(each.text))
        if each.area and is_tested(place) and _is_calculated(each.area, contents)
        else each
        for place, each in enumerate(arguments)
    ]


def called(name: str, arguments: list[Term], single: bool) -> Term:
    """Translate a call of a trusted function. `single` says that Excel expects one value of it."""
    texts = [each.text for each in arguments]
    repeats = any(each.is_array and functions.takes_one_value(name, place) for place, each in enumerate(arguments))
    if name in ("IPMT", "PPMT") and texts[5:] not in ([], [""], ["0"]):
        raise Uncomputable(f"{name} with payments in advance")
    if repeats and name not in functions.OF_VALUES:
        raise Uncomputable(f"{name} for each cell of an array")
    if name in ("ROW", "COLUMN") and arguments[0].is_array and not single:
        return _numbered(name, f"{name}({texts[0]})", f"{name}S({texts[0]})")

    if name.startswith(("CEILING", "FLOOR")) and texts[1:2] not in ([], ["1"]) and (texts[1] or "." not in name):
        number, step = f"({texts[0]})", f"{'ABS' if name.endswith('.MATH') else ''}({texts[1] or 0})"
        count = f"{number}/{step}"  # 0.07 is just over 7 steps of 0.01
        if not re.fullmatch(r"[0.]*[1-9][\d.]*", texts[1]):
            count = _steps_of_any_size(name, number, step)
        steps = called(name, [Term(count, repeats), Term("1"), *arguments[2:]], single)
        return steps._replace(text=f"({steps.text}*{step})")
    if name == "RATE" and not repeats and len(texts) < 6:  # from 10%, the engine does not find a high rate
        given = ",".join(text or "0" for text in [*texts, "", ""][:5])
        return Term(f"IFERROR(RATE({given}),RATE({given},ABS(({texts[1] or 0})/({texts[2] or 0}))))")
    if name == "QUOTIENT" and len(texts) == 2:  # 0.3 is just under 3 times 0.1
        return called("TRUNC", [Term(f"({texts[0] or 0})/({texts[1] or 0})", repeats)], single)
    if name in functions.STEPPED:
        texts[0] = _denoised(texts[0])
    elif name == "SEARCH":
        texts[:2] = (_comparable(text) if repeats else f"LOWER({text})" for text in texts[:2])
    elif name == "SWITCH" and texts[0] != "TRUE" and not all(map(_is_plain, texts[1:-1:2])):
        texts[0], texts[1:-1:2] = _comparable(texts[0]), map(_comparable, texts[1:-1:2])
    elif name == "MATCH" and len(texts) == 3 and texts[2] in _EXACT:
        texts[2] = "0"  # the engine takes FALSE for 1
    elif name == "CONCATENATE":
        texts = [_denoised(text) for text in texts]
    elif name in ("IRR", "MIRR"):
        texts[0] = f"NUMBERS({texts[0]})"
    elif name in functions.WITH_CRITERIA:
        return Term(_with_criteria(name, texts))

    if inexact := _inexact_lookup(name, arguments):
        return Term(inexact)
    if repeats and name not in functions.PASSING_ARRAYS:
        return Term(f'EACH("{name}",{",".join(text or "0" for text in texts)})', is_array=True)
    return Term(f"{name}({','.join(texts)})", _gives_array(name, arguments))


def _steps_of_any_size(name: str, number: str, step: str) -> str:
    """The formula for how many steps CEILING or FLOOR rounds, where the step may be zero or negative.

    A step of 0 gives 0, but FLOOR fails unless its number is 0 too. A negative one takes no positive number.
    """
    count = f"{number}/IF({step}=0,{f'--({number}=0)' if name == 'FLOOR' else 1},{step})"
    return count if name.endswith(".MATH") else f"{count}+IF({step}<0,IF({number}>0,#NUM!,0),0)"


def _with_criteria(name: str, texts: list[str]) -> str:
    """Write a call such as SUMIF so that it treats percentages and errors as Excel does.

    The engine reads ">5%" as text. Its sums and averages leave out a cell that is an error, where MAXIFS fails.
    """
    texts = [
        f'"{found[1]}{float(found[2]) / 100:.15g}"' if (found := _PERCENT_CRITERION.fullmatch(text)) else text
        for text in texts
    ]
    call = f"{name}({','.join(texts)})"
    if name in ("SUMIF", "AVERAGEIF") and len(texts) == 3 and texts[2]:
        texts = [texts[2], *texts[:2]]
    elif name not in ("SUMIFS", "AVERAGEIFS"):
        return call
    return f"({call}+IF(ISERROR(SUM({texts[0]})),0*MAXIFS({','.join(texts)}),0))"


def _inexact_lookup(name: str, arguments: list[Term]) -> str:
    """Rewrite an inexact lookup to use NEAREST, or return "" for any other call.

    Where a list is out of order the engine finds nothing, which IFERROR would hide. Its LOOKUP stops at any text.
    """
    texts = [each.text for each in arguments]
    if name == "MATCH" and texts[2:] in ([], ["1"], ["-1"], ["TRUE"]):
        return f"IFNA(MATCH({','.join(texts)}),NEAREST({','.join(texts)}))"
    if name in ("VLOOKUP", "HLOOKUP") and texts[3:] in ([], ["1"], ["TRUE"], ["TRUE()"]):
        sought, table, line = texts[:3]
        place = f"NEAREST({sought},INDEX({table},{'0,1' if name == 'VLOOKUP' else '1,0'}))"
        at = f"{place},{line}" if name == "VLOOKUP" else f"{line},{place}"
        return f"IFNA({name}({','.join(texts)}),INDEX({table},{at}))"
    if len(texts) == {"MATCH": 3, "VLOOKUP": 4, "HLOOKUP": 4}.get(name) and texts[-1] not in _EXACT:  # a mode in a cell
        mode, others = texts[-1], ",".join(texts[:-1])
        inexact = _inexact_lookup(name, arguments[:-1])
        if name == "MATCH":
            inexact = f"IF(({mode})+0<0,{_inexact_lookup(name, [*arguments[:-1], Term('-1')])},{inexact})"
        return f"IF(({mode})+0=0,{name}({others},0),{inexact})"
    if name == "LOOKUP":
        area = arguments[1].area
        if len(texts) == 2 and not (area and 1 in (area.height, area.width)):
            raise Uncomputable("LOOKUP in a table")
        return f"INDEX({texts[-1]},NEAREST({texts[0]},{texts[1]}))"
    return ""


def _gives_array(name: str, arguments: list[Term]) -> bool:
    if name in functions.PASSING_ARRAYS:
        return any(each.is_array for each in arguments)
    if name == "INDEX":
        is_line = arguments[0].area and 1 in (arguments[0].area.height, arguments[0].area.width)
        whole = [each.text in ("", "0") for each in arguments[1:3]]
        return all(whole) if is_line else any(whole)
    if name == "OFFSET":
        return arguments[0].is_array or any(each.text not in ("", "1") for each in arguments[3:])
    return name in functions.GIVING_ARRAYS


def _numbered(name: str, start: str, count: str) -> Term:
    return Term(f"SEQUENCE({count},1,{start})" if name == "ROW" else f"SEQUENCE(1,{count},{start})", is_array=True)


def _is_plain(operand: str) -> bool:
    return operand.isascii() and bool(_CONSTANT.fullmatch(operand))


def _comparable(operand: str) -> str:
    return operand.lower() if _CONSTANT.fullmatch(operand) else f"COMPARABLE({operand})"


def _denoised(operand: str) -> str:
    return operand if _CONSTANT.fullmatch(operand) else f"DENOISED({operand})"
