"""Figures that are typed after /numbers, one a line."""

from bot.commands.numbers import figure_lines, wording
from bot.commands.numbers.figure_lines import TypedFigure
from bot.core.errors import Declined, UserError
from bot.core.language import _
from bot.core.metrics import PERCENT, Metric, month_name
from bot.core.posts import Post, button, literal
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import items, metrics
from bot.store.database import Row, Tx

routes = Routes()

_SIGNS = {"USD": "$", "EUR": "€", "GBP": "£", "UAH": "₴", "грн": "₴"}


async def record(event: Event) -> None:
    """Record the figure on each line, and send a receipt. If any line cannot be read, none is recorded."""
    lines = [line for line in event.text.splitlines() if line.strip()]
    if len(lines) > metrics.MOST_METRICS:
        raise UserError(_("Send at most {most} figures at once.", most=metrics.MOST_METRICS))
    async with event.commit() as tx:
        await items.lock(tx, event.chat_id)
        typed = [figure_lines.read(line, tx.today) for line in lines]
        newest = max((each.latest for each in await metrics.of_chat(tx, event.chat_id) if each.latest), default=None)
        readings = [await _record(tx, event, entry) for entry in typed]
        known = {metric.name.casefold(): metric for metric in await metrics.of_chat(tx, event.chat_id)}
        receipt = "\n".join(_receipt(known[entry.name.casefold()], entry) for entry in typed)
        undo = button(_("Undo"), "numbers-undo", readings[0], readings[-1])
        keys = [[undo, button(_("All the numbers"), "numbers")]]
        if newest and any(entry.month > newest and not entry.planned for entry in typed):
            keys.append([wording.board_button()])
        await event.say(tx, Post(text=receipt, buttons=keys))


@routes.button("numbers-undo")
async def undo(event: Event, first: str, last: str) -> None:
    """Take back the figures of one message: the typed readings with ids from `first` to `last`.

    The chat's items were locked while they were recorded, so none of its other readings lies between them.
    """
    async with event.commit() as tx:
        await items.lock(tx, event.chat_id)
        readings = await metrics.typed_between(tx, event.chat_id, int(first), int(last))
        if not readings:
            raise Declined(_("That has been taken back already."))
        event.require_author(readings[0].user_id)
        await metrics.take_back(tx, event.chat_id, [reading.id for reading in readings])
        await event.edit(tx, _("↩️ Taken back."))


async def _record(tx: Tx, event: Event, entry: TypedFigure) -> int:
    metric = await metrics.named(tx, event.chat_id, entry.name)
    if metric:
        event.require_author(metric.user_id)
        _check_unit(metric, entry)
        await metrics.update(tx, metric.id, unit=metric.unit or entry.unit)
    else:
        metric = await metrics.add(tx, event.place, event.person.id, entry.name, unit=entry.unit)
    return await metrics.record_typed(tx, metric, event.person.id, entry.month, entry.value, planned=entry.planned)


def _check_unit(metric: Row, entry: TypedFigure) -> None:
    kept, given = (_SIGNS.get(unit, unit) for unit in (metric.unit, entry.unit))
    if kept == given or not (PERCENT in (kept, given) or (kept and given)):
        return
    if not kept:
        raise UserError(_("Nothing was recorded: {name} is a plain number. Write it without %.", name=metric.name))
    raise UserError(_("Nothing was recorded: {name} is in {unit}. Write it so.", name=metric.name, unit=metric.unit))


def _receipt(metric: Metric, entry: TypedFigure) -> str:
    shown = {
        "name": literal(metric.name),
        "month": month_name(entry.month),
        "figure": literal(metric.written(entry.value)),
    }
    if entry.planned:
        return _("✅ The plan for **{name}** in {month}: {figure}", **shown)
    line = _("✅ **{name}** in {month}: {figure}", **shown)
    return " · ".join([line, *map(literal, metric.comparisons(entry.month))])
