"""What a browser keeps: a sign-in for each chat, so that two tabs can show two chats, and the latest of them."""

from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import Response

from bot.store.sign_ins import LINK_LASTS, SIGN_IN_LASTS

_LINK = "council_link"


@dataclass(frozen=True)
class Cookies:
    """Reads and writes the dashboard's cookies."""

    name: str  # of the latest sign-in's; a chat's own has the chat's id after it
    path: str
    secure: bool

    def token(self, request: Request, chat: str = "") -> str:
        """That chat's sign-in, or with no chat the latest."""
        return request.cookies.get(f"{self.name}.{chat}" if chat else self.name, "")

    def tokens(self, request: Request) -> dict[str, str]:
        """Every sign-in, by its cookie's name."""
        return {name: token for name, token in request.cookies.items() if name.partition(".")[0] == self.name}

    def link(self, request: Request) -> str:
        return request.cookies.get(_LINK, "")

    def keep_link(self, response: Response, code: str) -> None:
        self._set(response, _LINK, code, LINK_LASTS.total_seconds())

    def keep_sign_in(self, response: Response, chat_id: int, token: str) -> None:
        for name in (self.name, f"{self.name}.{chat_id}"):
            self._set(response, name, token, SIGN_IN_LASTS.total_seconds())
        self.drop(response, _LINK)

    def drop(self, response: Response, name: str) -> None:
        self._set(response, name, "", 0)

    def _set(self, response: Response, name: str, value: str, seconds: float) -> None:
        # Telegram's web client shows a Mini App in a frame, which needs `Partitioned`. Starlette cannot write it
        # before Python 3.14.
        reach = "SameSite=None; Secure; Partitioned" if self.secure else "SameSite=Lax"
        cookie = f"{name}={value}; Path={self.path}; Max-Age={seconds:.0f}; HttpOnly; {reach}"
        response.headers.append("Set-Cookie", cookie)
