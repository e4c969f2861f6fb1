"""From a seat and a task to a model call, with what it should and could cost."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from bot.config.personas import Seat
from bot.core.evidence import Evidence
from bot.core.language import _
from bot.core.money import ZERO, dollars
from bot.formats.chamber import Ask, Estimate, Request
from bot.formats.prompting import prompt
from bot.models.calls import Call, Model
from bot.models.catalog import Catalog
from bot.models.prices import Usage
from bot.runs.turns import pictures
from bot.tools.toolbox import WEB_SEARCH, allows

SEARCHES = 3
PROSE_TOKENS, STRUCTURED_TOKENS = 6_000, 10_000  # thinking counts against both
FREE_PROSE_TOKENS, FREE_STRUCTURED_TOKENS = 1_500, 3_000  # a small model on one's own machine is slow, and may ramble
ROOM_TO_THINK = 8_000  # for a second try, if thinking took the first one's room
TYPICAL_OUTPUT = 900  # an answer and the thinking before it
TYPICAL_ANSWER = 400  # what a later seat reads of an earlier one


def call_for(ask: Ask, evidence: Evidence, models: Catalog) -> Call:
    model = models.get(ask.seat.model)
    evidence = evidence.blind() if ask.blind else evidence
    evidence = pictures.seen_by(evidence, model)
    call = Call(
        model,
        rules=prompt("rules", evidence=evidence),
        task=prompt("seat", seat=ask.seat, task=ask.task),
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


def estimate(calls: Sequence[Call]) -> Estimate:
    """Later turns read earlier answers, so a run costs more than its turns would alone."""

    def typical(call: Call, earlier: int) -> Decimal:
        return call.model.price.of(call.guess() + Usage(earlier * TYPICAL_ANSWER, TYPICAL_OUTPUT))

    cost = sum((typical(call, earlier) for earlier, call in enumerate(calls)), ZERO)
    return Estimate(cost=cost, one_answer=typical(calls[-1], 0))


def objection(call: Call, cap: Decimal) -> str | None:
    """Why this call must not be made, even without searches."""
    model, call = call.model, replace(call, searches=0)
    if call.images and not model.provider.sees:
        return _(
            "{name} is a picture, and {model} cannot see. Send text, or use another model.",
            name=call.images[0].name,
            model=model.name,
        )
    if model.context and call.size + call.max_tokens > model.context:
        return _(
            "This is too long: up to {size:,} tokens, and {model} has a context limit of {limit:,}. Send less.",
            size=call.size,
            model=model.name,
            limit=model.context,
        )
    if call.worst_cost > cap:
        return _(
            "One call to {model} with this much text could cost {cost}, over the call cap of {cap}. "
            "Send less, choose a cheaper model, or raise COUNCIL_CALL_CAP_USD.",
            model=model.name,
            cost=dollars(call.worst_cost),
            cap=dollars(cap),
        )
    return None
