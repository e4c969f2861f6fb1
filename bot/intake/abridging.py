"""A document that is too long for a model's context or the call cap is abridged, and the seats read on by tool."""

from bot.core.language import _
from bot.formats.chamber import Request
from bot.library.evidence import abridge
from bot.runs.services import RunServices
from bot.runs.turns import pictures, planning

ROOMS = (40_000, 12_000, 3_000)  # characters for all the documents, tried in turn; a tool's results need room too
SHORTEST = 2_000


def with_pictures_that_fit(request: Request, services: RunServices) -> tuple[Request, list[str]]:
    """Pictures of pages go before any text does."""
    if not any(image.optional for image in request.evidence.images):
        return request, []
    calls = planning.expected_calls(request, services.models)
    evidence, notes = pictures.fitted(request.evidence, calls, services.settings.council_call_cap_usd)
    return request.model_copy(update={"evidence": evidence}), notes


async def fitted(request: Request, services: RunServices) -> Request:
    """Unchanged if it fits, or if abridging would not help: then the gates refuse it, and name the limit."""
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
    return not any(planning.objection(call, cap) for call in planning.expected_calls(request, services.models))
