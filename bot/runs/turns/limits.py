"""Makes a call fit the call cap, the model's context and the day's budget, giving up as little as it can."""

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal

from bot.core.money import ZERO
from bot.models.calls import SEARCH_TOKENS, Call, Exchange, Reply, ToolResult

LEAST_ANSWER = 1_500  # tokens
LEAST_RESULT = 200  # characters
RESULT_TOKENS = 1_000  # kept for a round of tools, however short of room the answer is
CUT = "[The rest was left out, to keep within the limit on cost. Say so if it matters.]"


def fit(call: Call, cap: Decimal, budget: Decimal | None = None) -> Call | None:
    """None if even the thriftiest form of it would not fit."""
    for option in _thriftier(call):
        both = filter(None, (option, _closing(option)))
        if all(_within(each, cap) for each in both) and (budget is None or reservation(option) <= budget):
            return option
    return None


def least(call: Call) -> Decimal:
    """What the thriftiest form of it needs."""
    return min(map(reservation, _thriftier(call)))


def reservation(call: Call) -> Decimal:
    """Its worst case, and room to answer if it should ask for tools."""
    closing = _closing(call)
    return call.worst_cost + (closing.worst_cost if closing else ZERO)


def _within(call: Call, cap: Decimal) -> bool:
    context = call.model.context
    return call.worst_cost <= cap and not (context and call.size + call.max_tokens > context)


def _closing(call: Call) -> Call | None:
    """The least that must follow if this call ends without an answer."""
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
    """With less room, thinking must not take it all."""
    tokens = max(tokens, LEAST_ANSWER)
    return replace(call, max_tokens=tokens, low_effort=True) if tokens < call.max_tokens else call


def _cut(result: ToolResult, length: int) -> ToolResult:
    """Its last line stays, since that closes the fence."""
    body, _, fence = result.text.rpartition("\n")
    return replace(result, text=f"{body[:length]}\n{fence}\n{CUT}") if len(body) > length else result
