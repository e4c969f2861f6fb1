"""Rewrites a formula into one that the engine computes as Excel does, and finds what it reads.

Names, tables and copied formulas become plain ranges. Each cell of an array gets a formula of its own.
"""

from dataclasses import dataclass, field

import formualizer

from bot.workbooks import functions, repairs, texts
from bot.workbooks.addresses import LAST_COLUMN, LAST_ROW, Area, Cell, split_sheet
from bot.workbooks.contents import Contents, Formula
from bot.workbooks.dependencies import Dependencies
from bot.workbooks.references import areas_of, bounds, in_line, within_reach
from bot.workbooks.repairs import Term, Uncomputable
from bot.workbooks.syntax import Expression, FunctionCall, Reference, parse

LARGEST_ARRAY = 1_000  # cells, each of which computes the whole of it
_NOT_FUNCTIONS = {"TABLE": "a data table", "PIVOT": "a pivot table"}
_GOOGLE = "__XLUDF.DUMMYFUNCTION"  # stands for a formula that Google Sheets could not export


@dataclass
class Translation:
    """A formula for the engine, unless there is an obstacle."""

    text: str = ""
    obstacle: str = ""  # what cannot be computed, as in "it uses …"
    reads: list[Area] = field(default_factory=list)
    may_read: list[Area] = field(default_factory=list)  # where it works out its references as it goes
    functions: set[str] = field(default_factory=set)
    whole_array: str = ""  # the expression of which this cell is a piece
    passes: tuple[Area, ...] = ()  # the cells whose text it may give
    as_numbers: list[Area] = field(default_factory=list)  # the cells whose text it would take for a number
    quotes_a_figure: bool = False  # then its own cell stands for that text in the two above


def translate_all(contents: Contents) -> dict[Cell, Translation]:
    """Translate every formula of a workbook.

    Checking for text such as "1,000" is slow, so only the formulas that may meet some in place of a number do.
    """
    found = {cell: translate(cell, formula, contents) for cell, formula in contents.formulas.items()}
    figures = [cell for cell, value in contents.values.items() if isinstance(value, str) and texts.is_figure(value)]
    figures += [cell for cell, each in found.items() if each.quotes_a_figure]
    if figures:
        figures += Dependencies({cell: each.passes for cell, each in found.items()}).affected(figures)
        for cell in Dependencies({cell: each.as_numbers for cell, each in found.items()}).readers_of(figures):
            found[cell] = translate(cell, contents.formulas[cell], contents, checks_text=True)
    return found


def translate(cell: Cell, formula: Formula, contents: Contents, *, checks_text: bool = False) -> Translation:
    translator = _Translator(cell, formula, contents, checks_text)
    found, array = translator.found, formula.array
    try:
        whole = translator.expression(parse(formula.text), single=not array)
        text, found.passes = whole.text, whole.passes
        formualizer.parse(f"={text}")
    except (ValueError, IndexError, RecursionError, formualizer.ParserError, formualizer.TokenizerError):
        translator.give_up("a formula that cannot be read", reads_anything=True)
        return found
    if array:
        if array.size > LARGEST_ARRAY:
            translator.give_up(f"an array of over {LARGEST_ARRAY:,} cells")
        found.whole_array = text
        text = f"INDEX({text},{cell.row - array.top + 1},{cell.column - array.left + 1})"
    found.text = f"={text}"
    return found


class _Translator:
    """Walks one formula. `single` says that Excel expects one value there, and `inside` names the function around."""

    def __init__(self, cell: Cell, formula: Formula, contents: Contents, checks_text: bool) -> None:
        self._cell, self._contents, self._checks_text = cell, contents, checks_text
        self._moved, self._fills = (formula.down, formula.across), formula.array or cell.area
        self._variables_are_arrays = False
        self.found = Translation()

    def give_up(self, obstacle: str, *, reads_anything: bool = False) -> Term:
        self.found.obstacle = self.found.obstacle or obstacle
        if reads_anything:
            self._read_anything()
        return Term("0")

    def expression(self, parts: Expression, single: bool, inside: str = "") -> Term:
        joins_ranges = ":" in parts  # as in B2:INDEX(…)
        single, read_before, terms = single and not joins_ranges, len(self.found.reads), []
        for part in parts:
            if isinstance(part, Reference):
                terms.append(self._reference(part.written, single, inside))
            elif isinstance(part, FunctionCall):
                terms.append(repairs.one_cell(part.name, self._call(part, single), single))
            elif part.startswith('"') and texts.is_figure(part[1:-1]):
                self.found.quotes_a_figure = True
                terms.append(Term(part, passes=(self._cell.area,)))
            else:
                terms.append(Term(part, is_array=part == ":" or part.startswith("{")))
        if joins_ranges:
            self.found.may_read += bounds(self.found.reads[read_before:] + self.found.may_read)
        for place, term in enumerate(terms):
            if term.passes and repairs.is_calculated_with(terms, place):
                terms[place] = self._as_number(term)
        return repairs.joined(terms, self.found.reads[read_before:], self._contents)

    def _as_number(self, term: Term, reader: str = "FIGURE") -> Term:
        self.found.as_numbers += term.passes
        if not self._checks_text:
            return term._replace(passes=())
        sheet, row, column = self._cell
        return Term(f"{reader}({term.text},{self._contents.sheets.index(sheet)},{row},{column})", term.is_array)

    def _call(self, call: FunctionCall, single: bool) -> Term:
        name, read_before, arguments = call.name, len(self.found.reads), []
        for place, argument in enumerate(call.arguments):
            is_passed_on = name in ("", "SINGLE", "CHOOSE") or functions.takes_one_value(name, place)
            arguments.append(self.expression(argument, single and is_passed_on, name))
            self._variables_are_arrays |= name == "LET" and arguments[-1].is_array
        first, reads = arguments[0], self.found.reads[read_before:]
        if name == "" or (name == "SINGLE" and not first.is_array):  # Excel's @
            text = f"({','.join(each.text for each in arguments)})"
            return first._replace(text=text) if len(arguments) == 1 else Term(text, is_array=True)
        if name == "ANCHORARRAY" and first.area and (anchor := self._contents.formulas.get(first.area.first)):  # B2#
            return self._range(anchor.array or first.area, single)

        self.found.functions.add(name)
        if name not in functions.TRUSTED:
            what = "a function that only Google Sheets has" if name == _GOOGLE else f"the function {name}"
            is_opaque = name in ("TABLE", _GOOGLE) or self._contents.has_macros
            return self.give_up(_NOT_FUNCTIONS.get(name, what), reads_anything=is_opaque)
        if name in ("ROW", "COLUMN", "ROWS", "COLUMNS") and (first.area or not first.text):
            del self.found.reads[read_before:]
            return repairs.measured(name, first.area or self._fills, single)
        if name == "INDIRECT":
            return self._indirect(arguments, single)
        if name == "OFFSET":
            starts = [first.area] if first.area else bounds(reads + self.found.may_read)
            self.found.may_read += [within_reach(area, [each.text for each in arguments[1:]]) for area in starts]
        if name in ("SUMIF", "AVERAGEIF") and first.area and len(arguments) == 3 and (added := arguments[2].area):
            arguments[2] = self._range(added.shaped_like(first.area), single=False)  # Excel heeds only its corner
        if name == "SUBTOTAL" and any(map(self._has_hidden_rows, reads)):
            return self.give_up("SUBTOTAL over hidden rows")
        arguments = repairs.without_noise(name, arguments, self._contents)
        for place, each in enumerate(arguments):
            if each.passes and functions.takes_a_number(name, place):
                arguments[place] = self._as_number(each, "CRITERION" if name in functions.WITH_CRITERIA else "FIGURE")
        try:
            term = repairs.called(name, arguments, single)
        except Uncomputable as obstacle:
            return self.give_up(str(obstacle))
        if name not in functions.PASSING_TEXT:
            return term
        passes = self.found.may_read if name == "OFFSET" else [area for each in arguments for area in each.passes]
        return term._replace(passes=tuple(passes))

    def _reference(self, written: str, single: bool, inside: str) -> Term:
        if written.startswith("_xlpm."):  # a variable of LET
            return Term(written, self._variables_are_arrays, passes=tuple(self.found.reads))
        match areas_of(written, self._cell, *self._moved, self._contents):
            case []:
                return self._name(written, single, inside)
            case [area]:
                return self._range(area, single)
            case areas:
                self.found.reads += areas
                if inside in functions.OF_SHEETS:
                    return Term(",".join(map(str, areas)), is_array=True)
                return self.give_up("a range over several sheets")

    def _range(self, area: Area, single: bool) -> Term:
        if single and area.size > 1:
            one = in_line(area, self._cell)
            return self._range(one, single) if one else Term("#VALUE!")
        self.found.reads.append(area)
        return Term(str(area), area.size > 1, area, (area,))

    def _name(self, written: str, single: bool, inside: str) -> Term:
        if written.lstrip("'").startswith("[") and "!" in written:
            return self.give_up("another workbook")
        sheet, name = split_sheet(written)
        definition = self._contents.definition(name, self._contents.sheet_named(sheet or self._cell.sheet) or "")
        if not definition:
            return self.give_up(f"the reference {written}", reads_anything=True)
        moved, self._moved = self._moved, (self._cell.row - 1, self._cell.column - 1)
        term = self.expression(parse(definition), single, inside)
        self._moved = moved
        return term if term.area else term._replace(text=f"({term.text})")

    def _indirect(self, arguments: list[Term], single: bool) -> Term:
        text = arguments[0].text
        if arguments[0].is_array or [each.text for each in arguments[1:]] not in ([], ["1"], ["TRUE"]):
            return self.give_up("this form of INDIRECT", reads_anything=True)
        if text[0] == text[-1] == '"' and len(areas := areas_of(text[1:-1], self._cell, 0, 0, self._contents)) == 1:
            return self._range(areas[0], single)
        self._read_anything()
        sheet = self._contents.sheets.index(self._cell.sheet)
        is_array = ":" in text and not single
        return Term(f"INDIRECT(RANGE.NAMED({text},{sheet}))", is_array, passes=tuple(self.found.may_read))

    def _read_anything(self) -> None:
        self.found.may_read += [Area(sheet, 1, 1, LAST_ROW, LAST_COLUMN) for sheet in self._contents.sheets]

    def _has_hidden_rows(self, area: Area) -> bool:
        return any(area.top <= row <= area.bottom for row in self._contents.hidden_rows.get(area.sheet, ()))
