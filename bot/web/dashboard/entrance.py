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
from bot.store import listings, sign_ins
from bot.store.database import Tx
from bot.store.sign_ins import Grant
from bot.web.dashboard import init_data
from bot.web.dashboard.cookies import Cookies
from bot.web.dashboard.problems import Problem

OPERATOR = Grant(chat_id=TERMINAL, user_id=TERMINAL)
_PREVIEWER = re.compile(r"TelegramBot|Twitterbot|Slack|Discordbot|WhatsApp/|facebookexternalhit|LinkedInBot|Preview")


@dataclass(frozen=True)
class Entrance:
    """Signs people in and out, and decides which chat a request may see."""

    services: Services
    address: str  # where browsers reach the port
    operator: bool = False

    @property
    def root(self) -> str:
        return f"{urlsplit(self.address).path}/app"

    async def grant(self, tx: Tx, request: Request, chat_id: int | None) -> Grant:
        """The request's sign-in, for the chat that the address names, if any. Raises a Problem if it has none.

        It is checked on every request, so that access ends with a membership.
        """
        own = self._cookies.token(request, "" if self.operator or chat_id is None else str(chat_id))
        grant = await sign_ins.get(tx, own or self._cookies.token(request))
        grant = await self._admitted(tx, grant, _("You are not signed in"))
        if not (own or self.operator or grant.chat_id == chat_id):
            raise self._signed_out(_("You are not signed in to that chat"))
        if not await self.services.groups.has(tx, grant.chat_id, grant.user_id):
            remedy = _("Send /dashboard in the chat that you want to see, and open the link.")
            raise Problem(403, _("You are no longer in that group"), remedy)
        return grant

    async def open_link(self, request: Request) -> Response:
        """Put a sign-in link's code in a cookie, and redirect to where it is redeemed.

        What draws a link's preview keeps no cookie, and so does not use the link up.
        """
        response = RedirectResponse(f"{self.root}/enter", 303)
        code = request.path_params["code"]
        if re.fullmatch(r"[0-9a-f]+", code) and not _PREVIEWER.search(request.headers.get("User-Agent", "")):
            self._cookies.keep_link(response, code)
        return response

    async def redeem_link(self, request: Request) -> Response:
        code = self._cookies.link(request) if request.method == "GET" else ""
        async with self.services.db.write() as tx:
            grant = await sign_ins.redeem(tx, code) if code else None
            if grant and await self._welcome(tx, grant):
                return await self._sign_in(tx, grant, await sign_ins.begin(tx, grant, after=code))

            # Whoever is signed in goes on, to the chat that this link once opened if they still have it.
            tokens = [token for token in self._cookies.tokens(request).values() if sign_ins.came_of(token, code)]
            for token in (*tokens, self._cookies.token(request)):
                held = await sign_ins.get(tx, token)
                if held and await self._welcome(tx, held):
                    return RedirectResponse(await self._first_page(tx, held), 303)
                grant = grant or held
            if not code:
                raise Problem(401, _("That link did not sign you in"), _("Open the whole link, and allow cookies."))
            raise await self._refusal(tx, grant, _("That link has been used, or is more than ten minutes old"))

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
                raise _private(403, grant)
            return await self._sign_in(tx, grant, await sign_ins.begin(tx, grant))

    async def sign_out(self, request: Request) -> Response:
        """Sign this browser out of every chat."""
        response = RedirectResponse(self.root, 303)
        for name, token in self._cookies.tokens(request).items():
            await self.services.db.transact(sign_ins.end, token)
            if re.fullmatch(r"[\w.-]+", name, re.ASCII):
                self._cookies.drop(response, name)
        return response

    @property
    def _cookies(self) -> Cookies:
        """This entrance's cookies. The operator's have another name, since a host's ports all share its cookies."""
        name = "council_operator" if self.operator else "council"
        return Cookies(name, self.root, secure=self.address.startswith("https://"))

    async def _welcome(self, tx: Tx, grant: Grant) -> bool:
        if self.operator or grant.user_id == OPERATOR.user_id:
            return self.operator and grant.user_id == OPERATOR.user_id
        return not grant.revoked and await standing(tx, self.services, grant.user_id) is not None

    async def _admitted(self, tx: Tx, grant: Grant | None, why_not: str) -> Grant:
        if grant and await self._welcome(tx, grant):
            return grant
        raise await self._refusal(tx, grant, why_not)

    async def _refusal(self, tx: Tx, grant: Grant | None, why: str) -> Problem:
        """The Problem for a failed sign-in. A removed member is told how to join, since /dashboard would not help."""
        is_person = grant and not self.operator and grant.user_id != OPERATOR.user_id
        if grant and is_person and await standing(tx, self.services, grant.user_id) is None:
            return _private(401, grant)
        return self._signed_out(why)

    def _signed_out(self, why: str) -> Problem:
        if self.operator:
            return Problem(401, why, _("Start council web again, and open the link that it prints."))
        return Problem(401, why, _("Send /dashboard in the chat that you want to see, and open the link."))

    async def _sign_in(self, tx: Tx, grant: Grant, token: str) -> Response:
        response = RedirectResponse(await self._first_page(tx, grant), 303)
        self._cookies.keep_sign_in(response, grant.chat_id, token)
        return response

    async def _first_page(self, tx: Tx, grant: Grant) -> str:
        return f"{self.root}?chat={await listings.chat_of(tx, None) if self.operator else grant.chat_id}"


def _private(status: int, grant: Grant) -> Problem:
    return Problem(status, _("This council is private"), _("To join, send an owner your id: {id}", id=grant.user_id))
