"""From a seat and a task to a model call, with what it should and could cost."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from bot.config.personas import Seat
from bot.core.evidence import Evidence
from bot.core.money import ZERO
from bot.formats.chamber import Ask, Estimate, Request
from bot.formats.prompting import prompt
from bot.models.calls import Call, Model
from bot.models.catalog import Catalog
from bot.models.prices import Usage
from bot.runs.turns import limits, pictures
from bot.tools.toolbox import WEB_SEARCH, allows

SEARCHES = 3
PROSE_TOKENS, STRUCTURED_TOKENS = 6_000, 10_000  # thinking counts against both
FREE_PROSE_TOKENS, FREE_STRUCTURED_TOKENS = 1_500, 3_000  # a small model on one's own machine is slow, and may ramble
ROOM_TO_THINK = 8_000  # for a second try, if thinking took the first one's room
WORTH_CACHING = 4_000  # characters of evidence: providers cache nothing much shorter
TYPICAL_OUTPUT = 900  # an answer and the thinking before it
TYPICAL_ANSWER = 400  # what a later seat reads of an earlier one


def call_for(ask: Ask, evidence: Evidence, models: Catalog) -> Call:
    model = models.get(ask.seat.model)
    evidence = evidence.blind() if ask.blind else evidence
    evidence = evidence if model.provider.sees else pictures.keeping(evidence, 0)
    call = Call(
        model,
        rules=prompt("rules", evidence=evidence),
        task=prompt("seat", seat=ask.seat, task=ask.task, calls=ask.calls),
        evidence=prompt("evidence", evidence=evidence),
        images=evidence.images,
    )
    free = model.provider.free
    if ask.shape:  # citations do not mix with structured output, so no search
        return replace(call, shape=ask.shape, max_tokens=FREE_STRUCTURED_TOKENS if free else STRUCTURED_TOKENS)
    call = replace(call, max_tokens=FREE_PROSE_TOKENS if free else PROSE_TOKENS)
    return replace(call, searches=SEARCHES if searches(ask.seat, model) else 0)


def searches(seat: Seat, model: Model) -> bool:
    return model.searches and allows(seat.tools, WEB_SEARCH)


def expected_calls(request: Request, models: Catalog) -> list[Call]:
    """A call for each turn, as near as can be told before anybody has answered."""
    calls = (call_for(Ask("", seat, request.question), request.evidence, models) for seat in request.cast())
    texts: dict[str, str] = {}  # a long document is held once, not once a seat
    return [replace(call, evidence=texts.setdefault(call.evidence, call.evidence)) for call in calls]


def worth_caching(call: Call) -> bool:
    return len(call.evidence) > WORTH_CACHING or bool(call.images)


def estimate(calls: Sequence[Call], cap: Decimal) -> Estimate:
    """What a run will probably cost. Later turns read earlier answers, and share evidence through the cache."""
    prefixes = [(call.model, bool(call.searches), call.evidence) for call in calls]
    sharers, cost = Counter(prefixes), ZERO
    for earlier, (call, prefix) in enumerate(zip(calls, prefixes, strict=True)):
        usage = _typical(call) + Usage(input=earlier * TYPICAL_ANSWER)
        # A cache may not fit the cap, and may be the only way that a search does.
        made = limits.fit(replace(call, cache=sharers[prefix] > 1 and worth_caching(call)), cap)
        if made and made.cache:
            shared = replace(call, task="").guess().input
            moved = Usage(cache_read=shared) if prefix in prefixes[:earlier] else Usage(cache_write=shared)
            usage = replace(usage, input=usage.input - shared) + moved
        cost += call.model.price.of(usage)
    return Estimate(cost=cost, one_answer=calls[-1].model.price.of(_typical(calls[-1])))


def _typical(call: Call) -> Usage:
    return call.guess() + Usage(output=TYPICAL_OUTPUT)
