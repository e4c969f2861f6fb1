"""The captions that each row of a statement stands under. Only totals prove that one section lies within another."""

import bisect
from collections.abc import Collection, Mapping

from bot.tables import rows, sums
from bot.tables.rows import Row


def of(body: dict[int, Row], amounts: Collection[int], totals: Mapping[int, int]) -> dict[int, list[str]]:
    """For each row, its captions, outermost first.

    `amounts` are the rows with a figure other than zero. `totals` gives the first row that each total covers.
    """
    labels = {index: row[rows.first(row)] for index, row in body.items()}
    captions = [index for index, row in body.items() if len(rows.filled(row)) == 1 and not rows.figures(row)]
    ends = _closed(labels, captions, sorted(amounts), totals)
    unclosed = [caption for caption in captions if caption not in ends and not _is_empty_account(caption, ends)]
    stops = {*captions, *(total + 1 for total in totals)}
    ends |= {caption: _end_of_paragraph(caption, labels, stops) for caption in unclosed}

    found: dict[int, list[str]] = {index: [] for index in body}
    for caption in sorted(ends):
        for index in range(caption, ends[caption] + 1):
            found.get(index, []).append(labels[caption])
    return found


def _closed(
    labels: dict[int, str], captions: list[int], amounts: list[int], totals: Mapping[int, int]
) -> dict[int, int]:
    """Each caption that a total ends, with that total's row."""
    ends: dict[int, int] = {}
    unclosed: list[int] = []
    latest: dict[str, int] = {}  # the row that last had each label
    is_caption = set(captions)
    for index, label in labels.items():
        subject = sums.subject(label).casefold()
        caption = None
        if index in is_caption:
            unclosed.append(index)
        elif subject in latest:  # "Total for Travel". Travel may be an account with figures, and no caption
            caption = next((each for each in reversed(unclosed) if labels[each].casefold() == subject), None)
        elif index in totals:
            caption = _directly_above(totals[index], unclosed, amounts)
            if caption is not None and not subject and not all(each in labels for each in range(caption, index)):
                caption = None  # a gross profit, past a gap, does not make the costs part of the revenue
        if caption is not None:
            ends[caption] = index
            del unclosed[unclosed.index(caption) :]
        latest[label.casefold()] = index
    return ends


def _directly_above(first: int, unclosed: list[int], amounts: list[int]) -> int | None:
    caption = next((each for each in reversed(unclosed) if each < first), None)
    if caption is None or bisect.bisect_left(amounts, caption) < bisect.bisect_left(amounts, first):
        return None
    return caption


def _is_empty_account(caption: int, ends: dict[int, int]) -> bool:
    """Whether a seeming caption is an account with no figures, as it is among subsections that have totals."""
    outer = max((each for each, end in ends.items() if each < caption < end), default=None)
    return outer is not None and any(outer < each < ends[outer] for each in ends)


def _end_of_paragraph(caption: int, labels: dict[int, str], stops: set[int]) -> int:
    index = next((each for each in range(caption + 1, max(labels) + 1) if each in labels), caption + 1)
    while index in labels and index not in stops:
        index += 1
    return index - 1
