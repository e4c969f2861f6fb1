"""Decides what fits the call cap, the model's context and the day's budget, and what a call gives up to fit."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from bot.core.language import _
from bot.core.money import ZERO, dollars
from bot.models.calls import SEARCH_TOKENS, Call, Exchange, Reply, ToolResult

LEAST_ANSWER = 1_500  # tokens
LEAST_RESULT = 200  # characters
RESULT_TOKENS = 2_000  # kept for a round of tools, however short of room the answer is
WITH_ROOM = Decimal("0.8")  # of the limits, for what is optional: later calls carry earlier answers and results
CUT = "[The rest was left out, to keep within the limit on cost. Say so if it matters.]"


def fits(call: Call, cap: Decimal, share: Decimal = Decimal(1)) -> bool:
    """Whether the call as it stands is within this share of the cap and of its model's context."""
    return call.worst_cost <= cap * share and not _too_long(call, share)


def objection(call: Call, cap: Decimal) -> str | None:
    """Why a run must not start with this call, even without searches."""
    model, call = call.model, replace(call, searches=0)
    if _cannot_see(call):
        return _(
            "{name} is a picture, and {model} cannot see. Send text, or use another model.",
            name=call.images[0].name,
            model=model.name,
        )
    if _too_long(call):
        return _(
            "This is too long: up to {size:,} tokens, and {model} has a context limit of {limit:,}. Send less.",
            size=call.size,
            model=model.name,
            limit=model.context,
        )
    if not fits(call, cap):
        return _(
            "One call to {model} with this much text could cost {cost}, over the call cap of {cap}. "
            "Send less, choose a cheaper model, or raise COUNCIL_CALL_CAP_USD.",
            model=model.name,
            cost=dollars(call.worst_cost),
            cap=dollars(cap),
        )
    return None


def fit(call: Call, cap: Decimal, budget: Decimal | None = None) -> Call | None:
    """The call with as little given up as will do. None if even its thriftiest form would not fit."""
    if _cannot_see(call):
        return None
    for option in _thriftier(call):
        both = filter(None, (option, _closing(option)))
        if all(fits(each, cap) for each in both) and (budget is None or reservation(option) <= budget):
            return option
    return None


def least(call: Call) -> Decimal:
    """The budget that the call's thriftiest form needs."""
    return min(map(reservation, _thriftier(call)))


def reservation(call: Call) -> Decimal:
    """The budget to reserve for a call: its worst case, and room to answer if it should ask for tools."""
    closing = _closing(call)
    return call.worst_cost + (closing.worst_cost if closing else ZERO)


def _too_long(call: Call, share: Decimal = Decimal(1)) -> bool:
    return bool(call.model.context and call.size + call.max_tokens > call.model.context * share)


def _cannot_see(call: Call) -> bool:
    return bool(call.images and not call.model.provider.sees)


def _closing(call: Call) -> Call | None:
    """The smallest call that must follow if this one ends without an answer. None if it cannot end so."""
    if call.last or not (call.tools or call.searches):
        return None
    longest = Reply("", "tools", tokens=call.max_tokens + call.searches * SEARCH_TOKENS + RESULT_TOKENS)
    return replace(_shortened(call, LEAST_ANSWER), history=(*call.history, Exchange(longest)), last=True)


def _thriftier(call: Call) -> Iterator[Call]:
    yield call
    if not call.history:  # later, replayed thinking is bound to the tools that it was written with
        for cache in (call.cache, True):  # a cache makes searching a long prompt cheaper
            for searches in range(call.searches, 0, -1):
                yield replace(call, searches=searches, cache=cache)
        yield replace(call, searches=0)
        call = replace(call, searches=0, cache=False)
        yield call
        yield _shortened(call, call.max_tokens // 2)
        call = replace(call, tools=())
    call = replace(call, last=True)
    for tokens in (call.max_tokens, call.max_tokens // 2, LEAST_ANSWER):
        yield _shortened(call, tokens)
    if call.history:
        *earlier, latest = call.history
        length = max((len(result.text) for result in latest.results), default=0)
        while length > LEAST_RESULT:
            length //= 2
            cut = replace(latest, results=[_cut(result, length) for result in latest.results])
            yield replace(_shortened(call, LEAST_ANSWER), history=(*earlier, cut))


def _shortened(call: Call, tokens: int) -> Call:
    """Lower the call's output limit to `tokens`, and its effort too, so that thinking does not take all the room."""
    tokens = max(tokens, LEAST_ANSWER)
    return replace(call, max_tokens=tokens, low_effort=True) if tokens < call.max_tokens else call


def _cut(result: ToolResult, length: int) -> ToolResult:
    """Shorten a tool's result to `length` characters, keeping its closing tag."""
    body, _newline, fence = result.text.rpartition("\n")
    return replace(result, text=f"{body[:length]}\n{fence}\n{CUT}") if len(body) > length else result
