"""Whether a reply will do as an answer, and what may mend one that will not."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from bot.core.errors import problems
from bot.core.language import _
from bot.models.calls import Call, Exchange, Reply
from bot.models.failures import ModelError
from bot.runs.turns import planning

NOTHING_SEEN = "The founders have seen nothing that you thought before or between tool calls. Give your answer now."
NO_MORE_TOOLS = "No tool can be called now. Answer in plain words from what you have, and write no tool call."


def check(call: Call, reply: Reply, *, has_advised: bool) -> None:
    """Raise ModelError if a turn's last reply is no answer."""
    model = call.model.name
    if reply.stop == "refusal":
        raise ModelError(lambda: _("{model} declined to answer. Put the question another way.", model=model))
    if reply.stop in ("tools", "paused"):
        raise ModelError(
            lambda: _("It kept using tools and gave no answer. Ask something narrower."), status="iteration_cap"
        )
    if reply.stop == "stray_call":
        raise ModelError(lambda: _("{model} wrote a tool call in place of an answer. Try another model.", model=model))
    if reply.stop == "length" and not reply.text.strip():
        raise ModelError(lambda: _("{model} spent its token limit on thinking. Ask something narrower.", model=model))
    if reply.stop == "malformed" or (reply.text.strip() and _misfit(call, reply)):
        raise ModelError(lambda: _("{model} twice missed the form asked for. Try another model.", model=model))
    # After its advice and a proposal, a seat may have nothing to add.
    if not reply.text.strip() and (call.shape or not has_advised):
        raise ModelError(lambda: _("{model} gave an empty answer. Try again.", model=model))


def second_try(call: Call, reply: Reply, objection: Callable[[Any], str | None] | None) -> Call | None:
    """The call that may mend a reply, if it needs mending."""
    thought = reply.tokens - call.model.likely_tokens(reply.text) if not reply.searches else 0
    if reply.stop == "length" and (not reply.text.strip() or thought > call.max_tokens / 2 or _misfit(call, reply)):
        return replace(call, low_effort=True, max_tokens=max(call.max_tokens, planning.ROOM_TO_THINK))
    if reply.stop == "malformed":
        return call
    if reply.stop == "stray_call":
        return replace(_reminded(call, NO_MORE_TOOLS), last=True)
    if reply.stop == "done" and not reply.text.strip() and call.history:  # its advice may have come as thinking
        return _reminded(call, NOTHING_SEEN)
    if reply.stop == "done" and reply.text.strip() and (fault := _misfit(call, reply, objection)):
        remark = f"That does not fit the schema ({fault}). Send only the JSON. {call.form}"
        return replace(call, history=(*call.history, Exchange(reply, remark=remark)))
    return None


def _reminded(call: Call, remark: str) -> Call:
    """The same call with a remark at its end. The reply is not sent back, since providers refuse an empty one."""
    if not call.history:
        return replace(call, task=f"{call.task}\n\n{remark}")
    *earlier, latest = call.history
    return replace(call, history=(*earlier, replace(latest, remark=f"{latest.remark}\n{remark}".strip())))


def _misfit(call: Call, reply: Reply, objection: Callable[[Any], str | None] | None = None) -> str | None:
    if not call.shape:
        return None
    try:
        shaped = call.shape.model_validate_json(unfenced(reply.text))
    except ValidationError as error:
        return problems(error)
    return objection(shaped) if objection else None


def given_up(wanted: Call, made: Call) -> list[str]:
    """What the seat had to answer without, and why."""
    model = made.model.name
    if wanted.tools and "tools" in made.lacks:
        return [_("{model} takes no tools, so it could not do sums or read your tables.", model=model)]
    if wanted.searches and made.lacks & {"search", "responses"}:
        return [_("{model} could not search the web: its provider does not allow that here.", model=model)]
    if wanted.tools and not made.tools:
        return [_("Answered without tools, to keep within the call cap and today's budget.")]
    if wanted.searches and not made.searches:
        return [_("Answered without web search, to keep within the call cap and today's budget.")]
    return []


def unfenced(text: str) -> str:
    """Strip the code block in which servers that do not enforce a schema often wrap the JSON."""
    return text.strip().removeprefix("```json").strip("`").strip()
