"""The `run_python` tool: a script runs in a child process, and this answers what it asks of the chat."""

import asyncio
import codecs
from functools import partial
from pathlib import PurePosixPath
from typing import Any
from weakref import WeakValueDictionary

from bot.core.charts import CHART_HELP, Chart, ChartError
from bot.core.isolation import Stopped, isolated_asking
from bot.core.posts import AttachedFile, File
from bot.core.text import shorten
from bot.sandbox import script
from bot.sandbox.requests import DrawChart, HostRequest, OpenWorkbook, RunQuery, ScriptError, SendCsv, SendFile
from bot.store import uploads
from bot.store.exports import csv_lines
from bot.tables.query import QueryError, query
from bot.tools.tool import Scope, Tool, ToolError, strings
from bot.workbooks.package import SUFFIXES

MOST_ROWS, MOST_CHARACTERS = 200_000, 50_000_000  # of one query
AT_ONCE_IN_A_CHAT = 2  # which leaves places for the other chats

DESCRIPTION = f"""\
Run a Python script, and get what it prints. Use it for any what-if, goal seek, sensitivity table, simulation or \
dilution. Do all that you can in one script; nothing carries over to the next. It has {script.SECONDS} seconds, and \
math, random, statistics, datetime, json, re, itertools and collections: no numpy, pandas, yield, files or network. \
Its functions need no import:
- sql(query): the chat's tables, as a list of dicts.
- recalc(file, changes, read): the founder's workbook, computed by its own formulas. Never rebuild a model that it can \
run. recalc("model.xlsx", {{"Inputs!B4": 0.04}}, ["Plan!M3", "Plan!B3:M3"]) gives \
{{"Plan!M3": 9.5, "Plan!B3:M3": [...]}}. Each call starts from the saved file and takes milliseconds, so loop freely. \
A changed range takes one value or a list. If it refuses a cell, say so and do not estimate it.
- inspect(file, cell): its formula, comment and precedents. outline(file, sheet): the sheet's inputs and rows.
- {CHART_HELP}
- send_workbook(file, changes, name=None) sends the founder their own file, so changed.
- send_rows(name, rows) sends a list of dicts as .xlsx or .csv."""


def run_python_tool() -> Tool:
    chats: WeakValueDictionary[int, asyncio.Semaphore] = WeakValueDictionary()

    async def run(scope: Scope, arguments: dict[str, Any]) -> str:
        async with chats.setdefault(scope.chat_id, asyncio.Semaphore(AT_ONCE_IN_A_CHAT)):
            return await _run(scope, arguments["code"])

    return Tool("run_python", DESCRIPTION, strings(code="The script"), run)


async def _run(scope: Scope, code: str) -> str:
    now, answer = scope.db.clock().astimezone(scope.db.zone), partial(_answer, scope)
    try:
        result = await isolated_asking(script.run, code, now, answer=answer, seconds=script.SECONDS + 5)
    except Stopped as reason:
        raise ToolError(f"The script was stopped: it {reason}.") from None
    if result.failed:
        raise ToolError(result.text)
    return result.text


async def _answer(scope: Scope, request: HostRequest) -> object:
    try:
        match request:
            case RunQuery(sql):
                return await _rows(scope, sql)
            case OpenWorkbook(name):
                return await _workbook(scope, name)
            case DrawChart(arguments):
                chart = Chart.of(*arguments)
                scope.attach(await chart.attached())
                return chart.receipt
            case SendCsv(name, rows):
                text = await asyncio.to_thread("".join, csv_lines(None, rows))
                return _send(scope, name, codecs.BOM_UTF8 + text.encode(errors="replace"))
            case SendFile(name, data, caption):
                return _send(scope, name, data, caption)
    except (ChartError, ToolError) as error:
        return ScriptError(str(error))


async def _rows(scope: Scope, sql: str) -> tuple[object, object]:
    try:
        result = await query(
            scope.db, scope.chat_id, sql, versions=scope.versions, most=MOST_ROWS, room=MOST_CHARACTERS
        )
    except QueryError as error:
        scope.read(error.sources)
        raise ToolError(str(error)) from None
    scope.read(result.sources)
    if result.more:
        raise ToolError(f"The query gives over {MOST_ROWS:,} rows. Aggregate in SQL.")
    return result.columns, result.rows


async def _workbook(scope: Scope, name: str) -> tuple[str, bytes]:
    async with scope.db.read() as tx:
        version = await uploads.named(tx, scope.chat_id, name, scope.versions)
        if not version:
            kept = [each for each in await uploads.current(tx, scope.chat_id) if _has_formulas(each.name)][:10]
            scope.read(each.item for each in kept)
            known = ", ".join(each.name for each in kept) or "none, so ask the founder to send the model as XLSX"
            raise ToolError(f"This chat has no workbook {shorten(name, 100)!r}. It has: {known}.")
        data = await uploads.workbook(tx, version.id)
    scope.read([version.item])
    if not _has_formulas(version.name):
        raise ToolError(f"Only the values of {version.name} can be read. Ask the founder to send the model as XLSX.")
    if not data:
        raise ToolError(f"{version.name} was stored without its formulas. Ask the founder to send it again.")
    return version.name, data


def _has_formulas(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in SUFFIXES


def _send(scope: Scope, name: str, data: bytes, caption: str = "") -> str:
    scope.attach(AttachedFile(file=File(name=name, data=data), caption=caption))
    return f"{shorten(name, 100)} goes under your answer."
