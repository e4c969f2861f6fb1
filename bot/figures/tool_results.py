"""What of a tool's result is a source: what it read, or computed from sources, and never what the seat typed."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

from bot.figures.numbers import SMALL, Number, numerals_in
from bot.figures.operands import operand_matches
from bot.figures.sources import SourceText
from bot.figures.sums import sums_in

# The tools that compute, and the argument that holds what they run.
PROGRAMS = {"calculate": "expression", "query_tables": "sql", "run_python": "code"}
NOTES = "--- notes ---"  # follows what a script printed, and begins what only its seat is told

_READS_A_TABLE = re.compile(r"\b(?:from|join|(?:un)?pivot|summarize)\s+(?!values\b)\"?(\w+)\b(?!\s*\()", re.IGNORECASE)
_SUBQUERY = re.compile(r"(\w+)\s*(?:\([\w, ]*\))?\s+as\s*\(", re.IGNORECASE)
_READS_IN_A_SCRIPT = re.compile(r"\b(?:sql|recalc|inspect|outline)\(")
_NAMED_NUMBER = re.compile(r"\b([a-z_]\w*) ?= ?(\d[\d.]*) *(?=$|;)|(\d[\d.]*) as (\w+)", re.I | re.MULTILINE)
# Numbers that steer a program, and are no part of what it computes.
_STEERING = re.compile(
    r"#.*|--\s.*|\b(?:range|seed|Random)\([^()]*\)|\blimit \d+|:[,_]?\d*\.?\d*[df%]?\}", re.IGNORECASE
)
_TIMES_100 = re.compile(r"[*×x] ?100(?:\.0)?\b|\b100(?:\.0)? ?[*×x]")


def source_from(tool: str, arguments: Any, result: str, sources: Sequence[SourceText]) -> SourceText | None:
    """Make a source of a tool's result. None if it was computed from nothing that has a source."""
    typed = _as_text(arguments)
    literals = list(numerals_in(typed))
    echoes = _values(literals)
    if tool not in PROGRAMS:
        return SourceText(tool, result, counts=lambda number: number.value() not in echoes)

    program = _STEERING.sub(" ", typed)
    numerals = list(numerals_in(program))
    needed = {each.written: each for each in numerals if not each.is_constant and not each.is_year}
    unsourced = {written for written, each in needed.items() if not _has_source(each, sources)}
    if _reads_data(tool, program):
        guesses = [each.written for each in numerals if each.written in unsourced and _is_computed_with(program, each)]
        echoes |= _made_of(unsourced, program)
    elif needed and not unsourced:
        guesses = []
    else:
        return None
    return SourceText(
        tool,
        result.partition(NOTES)[0],  # a script's notes repeat what it changed
        counts=lambda number: number.value() not in echoes,
        in_percent=bool(_TIMES_100.search(program)),
        rests_on=list(dict.fromkeys(guesses)),
    )


def _reads_data(tool: str, program: str) -> bool:
    if tool == "query_tables":
        return bool(set(_READS_A_TABLE.findall(program)) - set(_SUBQUERY.findall(program)))
    return tool == "run_python" and bool(_READS_IN_A_SCRIPT.search(program))


def _made_of(unsourced: set[str], program: str) -> set[Decimal]:
    """The values of a program's sums of typed numbers, some unsourced, as in `SELECT 340000 + 7000 FROM costs`."""
    named = {name or alias: value or aliased for name, value, aliased, alias in _NAMED_NUMBER.findall(program)}
    spelled_out = re.sub(r"\w+", lambda word: named.get(word[0], word[0]), program)
    sums = sums_in(spelled_out, list(numerals_in(spelled_out)))
    typed = (each for each in sums if unsourced & {operand.written for operand in each.operands})
    return {abs(each.value() or Decimal(0)) for each in typed}


def _as_text(arguments: Any) -> str:
    """A tool's arguments as one text, with the numbers spelled as in prose: a program's commas part its arguments."""
    text = "\n".join(map(str, arguments.values())) if isinstance(arguments, dict) else str(arguments)
    text = re.sub(r"(?<=\d)_(?=\d)", "", text).replace("**", "^")
    return re.sub(r",(?!\d{3}\b)(?=\d)", ", ", text)


def _has_source(literal: Number, sources: Sequence[SourceText]) -> bool:
    return any(not match.source.rests_on for match in operand_matches(literal, sources))


def _is_computed_with(program: str, literal: Number) -> bool:
    """Whether a literal stands beside an arithmetic operator, rather than filtering rows or setting up a what-if."""
    before, after = program[max(literal.start - 3, 0) : literal.start], program[literal.end : literal.end + 3]
    return bool(re.search(r"[+*/] ?$|[\w)\]] - ?$", before) or re.match(r" ?[+*/]| - ", after))


def _values(literals: Sequence[Number]) -> set[Decimal]:
    """The values in which typed literals may come back in a result: 0.37 also as 37%."""
    values = {each.value() for each in literals if not each.is_constant or each.value() > SMALL}
    return values | {value * 100 for value in values if value < 1}
