"""The charts and SmartArt of Office files, as text."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

_DAY_ZERO = date(1899, 12, 30)


def words(element: Any) -> str:
    """The text of a drawn shape, on one line."""
    paragraphs = ("".join(run.text or "" for run in each.iter("{*}t")) for each in element.iter("{*}p"))
    return " ".join(" ".join(paragraphs).split())


def chart(root: Any) -> Iterator[str]:
    """Yield a chart's title and data as lines, from the copy of its cells that every kind of chart keeps."""
    titles = (words(title) or title.findtext(".//{*}v") for title in root.iter("{*}title"))
    yield f"Chart: {'; '.join(filter(None, titles))}".strip()
    shown = None
    for series in root.iter("{*}ser", "{*}data"):  # a waterfall or a funnel has the second
        labels = _cells(series, "cat", "xVal", "strDim")
        values = _cells(series, "val", "yVal", "numDim")
        points = sorted(labels | values)
        if labels and labels != shown:
            yield " | ".join(["Series", *(labels.get(point, "") for point in points)])
            shown = labels
        name = series.findtext("{*}tx//{*}v") or ""
        yield " | ".join([name, *(values.get(point, "") for point in points)])


def smartart(root: Any) -> Iterator[str]:
    """Yield a SmartArt diagram as an indented outline, since what stands under what is an org chart's meaning."""
    texts = {point.get("modelId"): words(point) for point in root.iter("{*}pt")}
    links = [link for link in root.iter("{*}cxn") if link.get("type", "parOf") == "parOf"]
    below = defaultdict(list)
    for link in sorted(links, key=lambda link: int(link.get("srcOrd", 0))):
        below[link.get("srcId")].append(link.get("destId"))

    def outline(point: str, depth: int) -> Iterator[str]:
        text = texts.pop(point, "")
        if text:
            yield f"{'  ' * depth}- {text}"
        for child in below.pop(point, []):
            yield from outline(child, depth + bool(text))

    yield "Diagram:"
    tops = [point.get("modelId") for point in root.iterfind(".//{*}pt[@type='doc']")]
    for point in [*tops, *texts]:
        yield from outline(point, 0)


def _cells(series: Any, *tags: str) -> dict[int, str]:
    found: dict[int, list[str]] = defaultdict(list)  # a category may have several levels
    for column in series.iterchildren(*(f"{{*}}{tag}" for tag in tags)):
        style = column.findtext(".//{*}formatCode")
        for point in column.iter("{*}pt"):
            found[int(point.get("idx"))].insert(0, _shown(point.findtext("{*}v") or point.text or "", style))
    return {index: " ".join(levels) for index, levels in found.items()}


def _shown(value: str, style: str | None) -> str:
    if style is None:
        return value
    try:
        number = float(value)
    except ValueError:
        return value
    if "yy" in style.lower():
        return str(_DAY_ZERO + timedelta(number))
    if "%" in style and '"%"' not in style and "\\%" not in style:
        return f"{number * 100:.12g}%"
    currency = next((sign for sign in "€£¥₴₹$" if sign in style.replace("[$", "[")), "")
    return f"{currency}{number:.15g}"
