"""Which formulas a cell can affect, and which can affect it."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Mapping

from bot.workbooks.addresses import Area, Cell

_WIDE = 64  # columns: a wider range is filed once for its sheet, and not under each column


class Dependencies:
    """The graph of which formulas read which cells.

    It errs on the side of too many: every branch counts, and every cell that a lookup might pick.
    """

    def __init__(self, reads: Mapping[Cell, Collection[Area]]) -> None:
        self._reads = reads
        self._readers: dict[Area, list[Cell]] = defaultdict(list)
        for cell, areas in reads.items():
            for area in areas:
                self._readers[area].append(cell)
        self._ranges: dict[tuple[str, int], list[Area]] = defaultdict(list)
        for area in self._readers:
            if area.size > 1:
                for column in range(area.left, area.right + 1) if area.width <= _WIDE else [0]:
                    self._ranges[area.sheet, column].append(area)

    def is_read(self, cell: Cell) -> bool:
        return any(self._areas_with(cell, self._ranges))

    def readers_of(self, cells: Iterable[Cell]) -> set[Cell]:
        areas = {area for cell in cells for area in self._areas_with(cell, self._ranges)}
        return {reader for area in areas for reader in self._readers[area]}

    def affected(self, starts: Iterable[Cell], fixed: Collection[Cell] = ()) -> dict[Cell, Cell]:
        """Each formula that the starts lead to, with one start that does. Nothing passes a fixed cell."""
        found: dict[Cell, Cell] = {}
        waiting = deque((start, start) for start in starts)
        unvisited = dict(self._ranges)
        visited: set[Area] = set()
        while waiting:
            cell, start = waiting.popleft()
            for area in self._areas_with(cell, unvisited):
                if area not in visited:
                    visited.add(area)
                    news = [each for each in self._readers[area] if each not in found and each not in fixed]
                    found |= dict.fromkeys(news, start)
                    waiting.extend((each, start) for each in news)
            for key in ((cell.sheet, cell.column), (cell.sheet, 0)):  # or running totals would take quadratic time
                unvisited[key] = [area for area in unvisited.get(key, ()) if area not in visited]
        return found

    def needed_for(self, cells: Iterable[Cell]) -> set[Cell]:
        """The formulas among these cells, and all that lead to them."""
        found = {cell for cell in cells if cell in self._reads}
        waiting = list(found)
        visited: set[Area] = set()
        while waiting:
            for area in set(self._reads[waiting.pop()]) - visited:
                visited.add(area)
                inside = area.cells() if area.size < len(self._reads) else filter(area.holds, self._reads)
                news = [cell for cell in inside if cell in self._reads and cell not in found]
                found.update(news)
                waiting += news
        return found

    def _areas_with(self, cell: Cell, ranges: Mapping[tuple[str, int], list[Area]]) -> Iterator[Area]:
        if cell.area in self._readers:
            yield cell.area
        for column in (cell.column, 0):
            yield from (area for area in ranges.get((cell.sheet, column), ()) if area.holds(cell))
