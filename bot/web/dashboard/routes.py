"""The dashboard's addresses, and what every answer from them has in common."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from bot.core.language import _, speaking
from bot.store import listings
from bot.store.database import Tx
from bot.store.outages import DatabaseDown
from bot.web.dashboard import downloads, people
from bot.web.dashboard import visit as visits
from bot.web.dashboard.entrance import Entrance
from bot.web.dashboard.pages import audit, decisions, library, numbers, overview, run, runs, spend
from bot.web.dashboard.problems import Problem, not_found
from bot.web.dashboard.renderer import drawn
from bot.web.dashboard.visit import Visit

Endpoint = Callable[[Request], Awaitable[Response]]
Page = Callable[[Tx, Visit], Awaitable[dict[str, Any]]]  # returns what its template shows, or names another

PAGES: dict[str, tuple[str, Page]] = {
    "": ("overview", overview.page),
    "/runs": ("runs", runs.page),
    "/runs/{run_id}": ("run", run.page),
    "/decisions": ("decisions", decisions.page),
    "/numbers": ("numbers", numbers.page),
    "/spend": ("spend", spend.page),
    "/audit": ("audit", audit.page),
    "/library": ("library", library.page),
}
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; "
    "form-action 'self'; base-uri 'none'; "
    "frame-ancestors https://web.telegram.org https://webk.telegram.org https://weba.telegram.org",
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "X-Robots-Tag": "noindex",
}
AT_ONCE = 2  # pages that read the database, which leaves the bot a connection
PATIENCE = 20  # seconds


def dashboard(entrance: Entrance) -> list[BaseRoute]:
    show = partial(_show, entrance, asyncio.Semaphore(AT_ONCE))
    endpoints: list[tuple[str, str, Endpoint]] = [
        *(("GET", path, partial(show, path, *page)) for path, page in PAGES.items()),
        ("GET", "/audit.csv", partial(_csv, entrance)),
        ("GET", "/runs/{run_id}/files/{file_id}", partial(downloads.attachment, entrance)),
        ("GET", "/enter/{code}", entrance.open_link),
        ("GET", "/enter", entrance.redeem_link),
        ("GET", "/telegram", lambda request: drawn("telegram", root=entrance.root)),
        ("POST", "/telegram", entrance.from_telegram),
        ("POST", "/leave", entrance.sign_out),
        ("GET", "/", partial(_home, entrance)),
        ("GET", "/{anything:path}", partial(show, "", "", _nothing)),
    ]
    routes: list[BaseRoute] = [Route("/", partial(_home, entrance))]
    for root in dict.fromkeys((entrance.root, "/app")):  # a proxy may pass the address's path on, or strip it
        routes.append(Mount(f"{root}/static", StaticFiles(directory=Path(__file__).with_name("static"))))
        for method, path, endpoint in endpoints:
            routes.append(Route(root + path, partial(_answer, entrance, endpoint), methods=[method]))
    return routes


async def _home(entrance: Entrance, request: Request) -> Response:
    return RedirectResponse(entrance.root)


async def _answer(entrance: Entrance, endpoint: Endpoint, request: Request) -> Response:
    with speaking(visits.browsers_language(request)):
        try:
            async with asyncio.timeout(PATIENCE):
                response = await endpoint(request)
        except Problem as problem:
            response = await _explained(entrance, problem)
        except (DatabaseDown, TimeoutError):
            outage = Problem(503, _("The database is not answering"), _("Try again in a minute."))
            response = await _explained(entrance, outage)
    response.headers.update(HEADERS)
    return response


async def _show(
    entrance: Entrance, places: asyncio.Semaphore, path: str, template: str, page: Page, request: Request
) -> Response:
    db = entrance.services.db
    async with places:
        visit = await db.look(visits.begin, entrance, request)
        with speaking(visit.language):
            try:
                shown = await db.look(_framed, page, visit)
            except Problem as problem:
                return await _explained(entrance, problem)
            shown["section"] = "/".join(path.split("/")[:2])
            return await drawn(shown.pop("template", template), shown.pop("status", 200), **shown)


async def _framed(tx: Tx, page: Page, visit: Visit) -> dict[str, Any]:
    """The page's template context, with what the layout shows round every page."""
    shown = await page(tx, visit)
    known = await listings.names(tx)
    choices = await listings.chats(tx) if visit.entrance.operator else []
    chats = {chat_id: people.chat(chat_id, known, visit.user_id) for chat_id in (*choices, visit.chat_id)}
    frame = {"root": visit.entrance.root, "visit": visit, "zone": tx.now.tzinfo, "today": tx.today, "chats": chats}
    return shown | frame


async def _csv(entrance: Entrance, request: Request) -> Response:
    visit = await entrance.services.db.look(visits.begin, entrance, request)
    with speaking(visit.language):
        return audit.as_csv(visit)


async def _nothing(tx: Tx, visit: Visit) -> dict[str, Any]:
    raise not_found()


async def _explained(entrance: Entrance, problem: Problem) -> Response:
    return await drawn("problem", problem.status, root=entrance.root, problem=problem)
