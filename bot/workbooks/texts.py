"""Text that Excel takes for a number or a date."""

import re

AMOUNT = re.compile(r"(?=.*[$€£¥₴₽₹,(\s])[-+(]?[$€£¥₴₽₹]?\s?-?\d[\d.,\s]*[$€£¥₴₽₹%]?\)?")  # 1,000 or $5 or (5)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE_OR_PERCENT = re.compile(
    rf"(\d{{1,4}}[-/]\d{{1,4}}([-/]\d{{1,4}})?|\d\d?\.\d\d?\.\d{{2,4}}"
    rf"|\d\d?[- ]?{_MONTH}([-, ]+\d{{2,4}})?|{_MONTH}[- ]?\d{{1,4}}(, ?\d{{4}})?)( \d\d?:[\d: apm]+)?|-?[\d.]+%",
    re.IGNORECASE,
)
_DAY_AND_MONTH = re.compile(r"0?(1[0-2]|\d)[-/]0?(1[0-2]|\d)\b")


def is_figure(text: str) -> bool:
    """Whether Excel may read a text or criterion as a number or date.

    Plain digits do not count, since the engine reads them.
    """
    text = text.lstrip("<>=").strip()
    return len(text) < 40 and bool(AMOUNT.fullmatch(text) or _DATE_OR_PERCENT.fullmatch(text))


def hangs_on_region(figure: str) -> bool:
    """Whether a figure's meaning depends on the region.

    1,000 is one in Berlin, and 3/1/2026 is in January in London. A file does not say where it is opened.
    """
    date = _DAY_AND_MONTH.match(figure)
    return date[1] != date[2] if date else bool(AMOUNT.fullmatch(figure))
