"""A run's pictures and files, for whoever may see its page."""

from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response

from bot.store import attachments
from bot.web.dashboard import visit as visits
from bot.web.dashboard.entrance import Entrance
from bot.web.dashboard.problems import not_found


async def attachment(entrance: Entrance, request: Request) -> Response:
    """Serve one of a run's attachments.

    Only a picture is shown. Anything else is saved, so that no file can act as a page of the dashboard.
    """
    db = entrance.services.db
    visit = await db.look(visits.begin, entrance, request)
    file = await db.look(attachments.get, visit.chat_id, visit.number("file_id") or 0)
    if not file:
        raise not_found()
    if file.is_picture:
        return Response(file.data, media_type="image/png")
    saved = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name)}"}
    return Response(file.data, headers=saved, media_type="application/octet-stream")
