"""The HTTP application: /healthz, /metrics, the webhook and the dashboard."""

import asyncio
import secrets
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import SecretStr
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import BaseRoute, Route

from bot.routing.event import Services
from bot.telegram.receiver import Receiver
from bot.telegram.webhook import Webhook, update_in
from bot.web.dashboard.entrance import Entrance
from bot.web.dashboard.routes import dashboard
from bot.web.health import Check, Health
from bot.web.metrics import Metrics

LARGEST_BODY = 2**20  # an update names its files and does not carry them
PATIENCE = 4  # seconds


def site(services: Services, receiver: Receiver, webhook: Webhook | None, checks: Sequence[Check]) -> Starlette:
    settings = services.settings
    metrics = Metrics(services.db, settings.council_daily_budget_usd)
    public = bool(webhook or settings.council_public_url)
    routes: list[BaseRoute] = [
        _route("GET", "/healthz", partial(_health, Health(services.db, checks))),
        _route("GET", "/metrics", partial(_scrape, metrics, settings.council_metrics_token, public)),
    ]
    if webhook:  # a proxy may pass the path on, or strip it
        paths = (webhook.path or "/", f"{webhook.path}/", "/")
        routes += [_route("POST", path, partial(_receive, webhook, receiver)) for path in paths]
    if address := settings.council_public_url:
        routes += dashboard(Entrance(services, address))
    return Starlette(routes=routes, max_body_size=LARGEST_BODY)


def _route(method: str, path: str, answer: Callable[[Request], Awaitable[Response]]) -> Route:
    async def in_time(request: Request) -> Response:
        try:
            async with asyncio.timeout(PATIENCE):
                return await answer(request)
        except TimeoutError:  # Telegram sends an update again until it is acknowledged
            return PlainTextResponse("The database is not answering.\n", 503)

    return Route(path, in_time, methods=[method])


async def _health(health: Health, _: Request) -> Response:
    troubles = await health.troubles()
    return PlainTextResponse("\n".join(troubles or ["ok"]) + "\n", 503 if troubles else 200)


async def _scrape(metrics: Metrics, token: SecretStr | None, public: bool, request: Request) -> Response:
    """Answer /metrics. They tell the spend, so the token is needed if one is set or the port is public."""
    if (token or public) and not (token and _bears(request, token)):
        refusal = "Set COUNCIL_METRICS_TOKEN, and send it as a bearer token.\n"
        return PlainTextResponse(refusal, 401, {"WWW-Authenticate": "Bearer"})
    return Response(await metrics.exposition(), media_type=CONTENT_TYPE_PLAIN_0_0_4)


def _bears(request: Request, token: SecretStr) -> bool:
    scheme, _space, given = request.headers.get("Authorization", "").partition(" ")
    matches = secrets.compare_digest(given.strip().encode(), token.get_secret_value().encode())
    return scheme.lower() == "bearer" and matches


async def _receive(webhook: Webhook, receiver: Receiver, request: Request) -> Response:
    if not webhook.admits(request.headers.get("X-Telegram-Bot-Api-Secret-Token", "")):
        return PlainTextResponse("The secret is missing or wrong.\n", 403, {"Connection": "close"})
    try:
        update = update_in(await request.body())
    except ClientDisconnect:
        update = None
    if not update:
        return PlainTextResponse("That is not a Telegram update.\n", 400)
    await receiver.accept([update])
    return Response()
