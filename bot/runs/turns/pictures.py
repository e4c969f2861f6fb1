"""Pictures of pages whose text goes too. They are left out rather than let a run be refused, and everyone is told."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from bot.core.evidence import Evidence
from bot.core.language import _, ngettext
from bot.models.calls import Call, Model

_SHARE = 0.8  # of the call cap and the context: later calls also carry earlier answers, and tools' results


def seen_by(evidence: Evidence, model: Model) -> Evidence:
    return evidence if model.provider.sees else _keeping(evidence, 0)


def fitted(evidence: Evidence, calls: Sequence[Call], cap: Decimal) -> tuple[Evidence, list[str]]:
    """With as many pictures as all these calls have room for, and what to tell the founder."""
    offered = sum(image.optional for image in evidence.images)
    seeing = [call for call in calls if call.model.provider.sees]

    def too_many(number: int) -> bool:
        images = _keeping(evidence, number).images
        return not all(_has_room(replace(call, images=images), cap) for call in seeing)

    kept = bisect_left(range(1, offered + 1), True, key=too_many)
    blind = dict.fromkeys(call.model.name for call in calls if not call.model.provider.sees)
    notes = [_("{model} cannot see, so it gets the text without the pictures.", model=name) for name in blind]
    if kept < offered:
        notes.append(
            ngettext(
                "{n} picture is left out, to stay within the call cap and the model's context. The text still goes.",
                "{n} pictures are left out, to stay within the call cap and the model's context. The text still goes.",
                offered - kept,
            )
        )
    return _keeping(evidence, kept), notes


def _keeping(evidence: Evidence, number: int) -> Evidence:
    """Readers put the pictures that matter most first."""
    dropped = [image for image in evidence.images if image.optional][number:]
    if not dropped:
        return evidence
    told = f"You are not shown these pictures, so say so if they matter: {'; '.join(image.name for image in dropped)}"
    images = tuple(image for image in evidence.images if image not in dropped)
    return evidence.model_copy(update={"images": images, "receipt": f"{evidence.receipt}\n{told}".strip()})


def _has_room(call: Call, cap: Decimal) -> bool:
    context = call.model.context
    return call.worst_cost <= cap * Decimal(_SHARE) and not (context and call.size + call.max_tokens > context * _SHARE)
