"""From a seat and a task to a model call, with what it should and could cost."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from bot.config.personas import Seat
from bot.core.evidence import Evidence
from bot.core.money import ZERO, dollars
from bot.formats.chamber import Ask, Estimate, Request
from bot.formats.prompting import prompt
from bot.models.calls import Call, Model
from bot.models.catalog import Catalog
from bot.models.prices import Usage
from bot.tools.toolbox import WEB_SEARCH, allows

SEARCHES = 3
STRUCTURED_TOKENS = 10_000
TYPICAL_OUTPUT = 900  # an answer and the thinking before it
TYPICAL_ANSWER = 400  # what a later seat reads of an earlier one


def call_for(ask: Ask, evidence: Evidence, models: Catalog) -> Call:
    model = models.get(ask.seat.model)
    evidence = evidence.blind() if ask.blind else evidence
    call = Call(
        model,
        rules=prompt("rules", evidence=evidence),
        task=prompt("seat", seat=ask.seat, task=ask.task),
        evidence=prompt("evidence", evidence=evidence),
        images=evidence.images,
    )
    if ask.shape:  # citations do not mix with structured output, so no search
        return replace(call, shape=ask.shape, max_tokens=STRUCTURED_TOKENS)
    return replace(call, searches=SEARCHES if searches(ask.seat, model) else 0)


def searches(seat: Seat, model: Model) -> bool:
    return model.searches and allows(seat.tools, WEB_SEARCH)


def expected_calls(request: Request, models: Catalog) -> list[Call]:
    """A call for each turn, as near as can be told before anybody has answered."""
    return [call_for(Ask("", seat, request.question), request.evidence, models) for seat in request.cast()]


def estimate(calls: Sequence[Call]) -> Estimate:
    """Later turns read earlier answers, so a run costs more than its turns would alone."""

    def typical(call: Call, earlier: int) -> Decimal:
        return call.model.price.of(call.guess() + Usage(earlier * TYPICAL_ANSWER, TYPICAL_OUTPUT))

    cost = sum((typical(call, earlier) for earlier, call in enumerate(calls)), ZERO)
    return Estimate(cost=cost, one_answer=typical(calls[-1], 0))


def objection(call: Call, cap: Decimal) -> str | None:
    """Why this call must not be made."""
    model = call.model
    if call.images and not model.provider.sees:
        return f"{call.images[0].name} is a picture, and {model.name} cannot see. Send text, or use another model."
    if model.context and call.size + call.max_tokens > model.context:
        room = f"{model.name} has a context limit of {model.context:,}"
        return f"This is too long: up to {call.size:,} tokens, and {room}. Send less."
    if call.worst_cost > cap:
        return (
            f"One call to {model.name} with this much text could cost {dollars(call.worst_cost)}, over the call cap "
            f"of {dollars(cap)}. Send less, choose a cheaper model, or raise COUNCIL_CALL_CAP_USD."
        )
    return None
