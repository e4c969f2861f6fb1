"""CSV, TSV and workbooks: their tables, and a short receipt."""

import gc
from collections import defaultdict
from dataclasses import replace

import duckdb

from bot.core.language import _, ngettext
from bot.files import plain
from bot.files.upload import Part, SentTable, Summary, Unreadable, Upload
from bot.tables import delimited, duck
from bot.tables.build import Built, build
from bot.tables.sheet import BadTable, Table

_MOST_NOTES = 4


def read(file: Upload) -> list[Part]:
    gc.disable()  # it would only walk the same million rows again and again
    try:
        parts = _workbook(file) if file.is_workbook else _delimited(file)
        with duck.connect() as db:
            return [
                SentTable(**vars(part), latest=duck.latest_date(db, part.parquet)) if isinstance(part, Table) else part
                for part in parts
            ]
    except BadTable as reason:
        raise Unreadable(str(reason)) from None
    except duckdb.OutOfMemoryException:
        raise MemoryError from None
    finally:
        gc.enable()


def _delimited(file: Upload) -> list[Part]:
    text, doubts = plain.decoded(file)
    if text.lstrip()[:9].lower().startswith(("<html", "<!doctype", "<?xml", "<table", "<meta")):
        raise Unreadable(_("it is a web page under a spreadsheet's name. Open it in Excel and save it as XLSX."))
    built = build(file.name, [replace(delimited.split(text), proven=file.proven)])
    if not built.tables:
        raise built.skipped[""]
    return [*built.tables, *_receipt(file, built), *doubts]


def _workbook(file: Upload) -> list[Part]:
    from bot.tables import workbook

    sheets, missing = workbook.split(file.data)
    built = build(file.name, [replace(sheet, proven=file.proven) for sheet in sheets], missing)
    if not built.tables:
        reasons = [note.translated() for note in built.notes[""]]
        raise Unreadable(" ".join([_("it holds no table. Check that it was saved."), *reasons]))
    return [*built.tables, *_receipt(file, built)]


def _receipt(file: Upload, built: Built) -> list[Part]:
    """The receipt's lines: what was read, then one note of each kind, doubts first. Seats are told the others."""
    if built.is_model:
        read = ngettext("Read {name}: {n:,} figure.", "Read {name}: {n:,} figures.", built.figures, name=file.name)
    else:
        read = ngettext("Read {name}: {n:,} row.", "Read {name}: {n:,} rows.", built.rows, name=file.name)
    kinds = defaultdict(list)
    noted = [(table, note) for table, notes in built.notes.items() for note in notes]
    for table, note in sorted(noted, key=lambda each: (not each[1].doubt, bool(each[0]))):
        kinds[note.message].append(f"{table or file.name}: {note.translated()}")
    lines = [first for first, *_like_it in kinds.values()][:_MOST_NOTES]
    if untold := len(noted) - len(lines):
        more = ngettext(
            "The advisers are told of {n} more such point in {name}.",
            "The advisers are told of {n} more such points in {name}.",
            untold,
            name=file.name,
        )
        lines.append(more)
    return [Summary(read), *lines]
