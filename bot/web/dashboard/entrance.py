"""Signing in and out. The bot's port lets in members, and `council web` only the operator."""

import re
from dataclasses import dataclass
from urllib.parse import parse_qs, urlsplit

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from bot.commands.manage.members import standing
from bot.core.language import _
from bot.core.posts import TERMINAL
from bot.routing.event import Services
from bot.store import sign_ins
from bot.store.database import Tx
from bot.store.sign_ins import LINK_LASTS, SIGN_IN_LASTS, Grant
from bot.web.dashboard import init_data
from bot.web.dashboard.problems import Problem

OPERATOR = Grant(chat_id=TERMINAL, user_id=TERMINAL)
_LINK_COOKIE = "council_link"


@dataclass(frozen=True)
class Entrance:
    """Decides who is looking."""

    services: Services
    address: str  # where browsers reach the port
    operator: bool = False

    @property
    def root(self) -> str:
        return f"{urlsplit(self.address).path}/app"

    async def grant(self, tx: Tx, request: Request) -> Grant:
        """Asked on every request, so that a sign-in ends with its person's membership, or their place in its group."""
        grant = await sign_ins.get(tx, request.cookies.get(self._cookie, ""))
        grant = await self._admitted(tx, grant, _("You are not signed in"))
        if not await self.services.groups.has(tx, grant.chat_id, grant.user_id):
            remedy = _("Send /dashboard in the chat that you want to see, and open the link.")
            raise Problem(403, _("You are no longer in that group"), remedy)
        return grant

    async def open_link(self, request: Request) -> Response:
        """Only hands the code back as a cookie. What draws a link's preview keeps none, and so spends nothing."""
        response = RedirectResponse(f"{self.root}/enter", 303)
        code = request.path_params["code"]
        if re.fullmatch(r"[0-9a-f]+", code) and "TelegramBot" not in request.headers.get("User-Agent", ""):
            self._set(response, _LINK_COOKIE, code, LINK_LASTS.total_seconds())
        return response

    async def redeem_link(self, request: Request) -> Response:
        code = request.cookies.get(_LINK_COOKIE, "") if request.method == "GET" else ""
        if not code:
            raise Problem(401, _("That link did not sign you in"), _("Open the whole link, and allow cookies."))
        async with self.services.db.write() as tx:
            refusal = _("That link has been used, or is more than ten minutes old")
            return await self._sign_in(tx, await self._admitted(tx, await sign_ins.redeem(tx, code), refusal))

    async def from_telegram(self, request: Request) -> Response:
        form = parse_qs((await request.body()).decode(errors="replace"))
        token, db = self.services.settings.telegram_bot_token, self.services.db
        grant = (
            init_data.signer(form.get("init_data", [""])[0], token.get_secret_value(), db.clock()) if token else None
        )
        if not grant:
            raise Problem(
                401, _("Telegram could not confirm who you are"), _("Close this, and tap the menu button again.")
            )
        async with db.write() as tx:
            if not await self._welcome(tx, grant):
                remedy = _("To join, send an owner your id: {id}", id=grant.user_id)
                raise Problem(403, _("This council is private"), remedy)
            return await self._sign_in(tx, grant)

    async def sign_out(self, request: Request) -> Response:
        response = RedirectResponse(self.root, 303)
        if token := request.cookies.get(self._cookie):
            async with self.services.db.write() as tx:
                await sign_ins.end(tx, token)
            self._set(response, self._cookie, "", 0)
        return response

    @property
    def _cookie(self) -> str:
        """Two names, since a browser shares one host's cookies among its ports."""
        return "council_operator" if self.operator else "council"

    async def _welcome(self, tx: Tx, grant: Grant) -> bool:
        if self.operator or grant.user_id == OPERATOR.user_id:
            return self.operator and grant.user_id == OPERATOR.user_id
        return await standing(tx, self.services, grant.user_id) is not None

    async def _admitted(self, tx: Tx, grant: Grant | None, refusal: str) -> Grant:
        if grant and await self._welcome(tx, grant):
            return grant
        if self.operator:
            raise Problem(401, refusal, _("Start council web again, and open the link that it prints."))
        raise Problem(401, refusal, _("Send /dashboard in the chat that you want to see, and open the link."))

    async def _sign_in(self, tx: Tx, grant: Grant) -> Response:
        response = RedirectResponse(self.root, 303)
        self._set(response, self._cookie, await sign_ins.begin(tx, grant), SIGN_IN_LASTS.total_seconds())
        self._set(response, _LINK_COOKIE, "", 0)
        return response

    def _set(self, response: Response, name: str, value: str, seconds: float) -> None:
        # Telegram's web client shows a Mini App in a frame, which needs `Partitioned`. Starlette cannot write it
        # before Python 3.14.
        reach = "SameSite=None; Secure; Partitioned" if self.address.startswith("https://") else "SameSite=Lax"
        cookie = f"{name}={value}; Path={self.root}; Max-Age={seconds:.0f}; HttpOnly; {reach}"
        response.headers.append("Set-Cookie", cookie)
