"""Shrinks a request's evidence until `limits` says that it fits: first the pictures of pages, then long documents."""

from bisect import bisect_left
from dataclasses import replace

from bot.core.language import _, ngettext
from bot.formats.chamber import Request
from bot.library.evidence import abridge
from bot.runs.services import RunServices
from bot.runs.turns import limits, pictures, planning

ROOMS = (40_000, 12_000, 3_000)  # characters for all the documents, tried in turn; a tool's results need room too
SHORTEST = 2_000


def with_pictures_that_fit(request: Request, services: RunServices) -> tuple[Request, list[str]]:
    """The request with as many pictures as every call has room for, and what to tell the founder."""
    offered = sum(image.optional for image in request.evidence.images)
    if not offered:
        return request, []
    calls, cap = planning.expected_calls(request, services.models), services.settings.council_call_cap_usd
    seeing = [replace(call, searches=min(call.searches, 1)) for call in calls if call.model.provider.sees]

    def too_many(number: int) -> bool:
        images = pictures.keeping(request.evidence, number).images
        return not all(limits.fits(replace(call, images=images), cap, limits.WITH_ROOM) for call in seeing)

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
    return request.model_copy(update={"evidence": pictures.keeping(request.evidence, kept)}), notes


async def fitted(request: Request, services: RunServices) -> Request:
    """Abridge the request's documents until every call fits its limits.

    It is returned unchanged if abridging would not help: then the gates refuse it, and name the limit.
    """
    whole = request.evidence.documents
    if sum(len(each.text) for each in whole) <= ROOMS[-1] or _fits(request, services):
        return request
    for room in ROOMS:
        most = max(room // len(whole), SHORTEST)
        marked = tuple(each.model_copy(update={"most": most if len(each.text) > most else 0}) for each in whole)
        evidence = await abridge(request.evidence.model_copy(update={"documents": marked}), request.question)
        shorter = request.model_copy(update={"evidence": evidence})
        if _fits(shorter, services):
            return shorter
    return request


def notes_on(request: Request) -> list[str]:
    return [
        _(
            "{name} is too long for one call, so the seats get its opening and the passages that match your question. "
            "Name a page or a clause to have it read.",
            name=each.name,
        )
        for each in request.evidence.documents
        if each.most
    ]


def _fits(request: Request, services: RunServices) -> bool:
    cap = services.settings.council_call_cap_usd
    return not any(limits.objection(call, cap) for call in planning.expected_calls(request, services.models))
