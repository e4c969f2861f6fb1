"""One request by someone who is signed in."""

import re
from dataclasses import dataclass
from urllib.parse import urlencode

from starlette.datastructures import QueryParams
from starlette.requests import Request

from bot.core.language import first_known
from bot.core.text import storable
from bot.routing.event import Services
from bot.store import chats, listings
from bot.store.database import Tx
from bot.web.dashboard.entrance import Entrance
from bot.web.dashboard.problems import not_found


@dataclass(frozen=True)
class Visit:
    """The chat that may be shown, and what was asked for. No page takes its chat from anywhere else."""

    entrance: Entrance
    chat_id: int
    user_id: int
    language: str
    asked: QueryParams
    in_frame: bool = False  # of Telegram's web client, which allows no download

    @property
    def services(self) -> Services:
        return self.entrance.services

    def text(self, name: str) -> str:
        return storable(self.asked.get(name, "")).strip()

    def number(self, name: str) -> int | None:
        return _number(self.text(name))

    def url(self, path: str = "", /, **query: object) -> str:
        """The address of a page. It names its chat, so Back, a second tab or a download never shows another."""
        query = {"chat": self.chat_id} | query
        given = urlencode({name: value for name, value in query.items() if value not in (None, "")})
        return f"{self.entrance.root}{path}?{given}"

    def decision_url(self, decision_id: int) -> str:
        return f"{self.url('/decisions', upto=decision_id)}#decision-{decision_id}"


async def begin(tx: Tx, entrance: Entrance, request: Request) -> Visit:
    asked = QueryParams({**request.query_params, **request.path_params})
    chosen = _number(asked.get("chat", ""), signed=True)
    grant = await entrance.grant(tx, request, chosen)
    if entrance.operator:
        if chosen is None or "run_id" in request.path_params:
            chosen = await listings.chat_of(tx, _number(request.path_params.get("run_id", "")))
        return Visit(entrance, chosen, grant.user_id, browsers_language(request), asked)
    chosen_there = await chats.settings(tx, grant.chat_id)
    set_for_chat = entrance.services.config.defaults_for(chosen_there).language
    language = first_known(set_for_chat, grant.language or "")
    return Visit(
        entrance, grant.chat_id, grant.user_id, language, asked, request.headers.get("Sec-Fetch-Dest") == "iframe"
    )


def browsers_language(request: Request) -> str:
    return first_known(*re.findall(r"(?:^|,)\s*([\w-]+)", request.headers.get("Accept-Language", "")))


def _number(text: str, *, signed: bool = False) -> int | None:
    if text and not re.fullmatch(r"-?[0-9]{1,16}" if signed else r"[0-9]{1,16}", text):
        raise not_found()
    return int(text) if text else None
