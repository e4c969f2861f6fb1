"""A Bot API that keeps what each chat shows, and refuses what the real one refuses."""

import asyncio
import itertools
import json
import math
import time
from contextlib import suppress
from dataclasses import dataclass, field

from tests.fakes.http import HangUp, Server
from tests.fakes.tdlib import parse_html

TOKEN = "4242:a-token-for-tests-and-nothing-else"
ME = {"id": 4242, "is_bot": True, "first_name": "Council", "username": "board_bot"}
ADA, BEN, EVE = 5_000_000_001, 5_000_000_002, 5_000_000_003  # two owners and a stranger
NAMES = {ADA: "Ada", BEN: "Ben", EVE: "Eve"}
GROUP = -1_005_000_000_000


class Refusal(Exception):
    def __init__(self, description, code=400, **parameters):
        self.code = code
        self.body = {"ok": False, "error_code": code, "description": description, "parameters": parameters}


@dataclass
class Shown:
    id: int
    chat: int
    thread: int | None
    rang: bool
    asks: bool  # opened the reply box
    file: tuple[str, bytes] | None
    html: str = ""
    text: str = ""
    entities: list = field(default_factory=list)
    buttons: dict = field(default_factory=dict)  # label → callback data
    keyboard: list = field(default_factory=list)  # rows of labels
    history: list = field(default_factory=list)  # (time, text) of every version


class Telegram(Server):
    def __init__(self):
        self.shown = []
        self.toasts = {}  # by the press's id
        self.refusals = []
        self.requests = []  # (method, parameters)
        self.menu = []
        self.flood_control = False
        self.clock = time.time
        self.fault = lambda method, parameters: None  # may raise Refusal or HangUp
        self.loses_response = lambda method, parameters: False
        self.polled = asyncio.Event()
        self.unconfirmed = []
        self._arrived = asyncio.Event()
        self._files, self._typed, self._buckets = {}, {}, {}
        self.ids = itertools.count(1)

    def push(self, **update):
        self.unconfirmed.append({"update_id": next(self.ids), **update})
        self._arrived.set()
        return self.unconfirmed[-1]

    def message(self, text="", *, user=ADA, chat=None, thread=None, reply_to=None, file=None, voice=None, **more):
        """A person's message. `file` is (name, bytes), `voice` bytes, and `reply_to` a Shown or an earlier message."""
        message = _frame(next(self.ids), chat or user, thread) | {"from": person(user), "date": int(self.clock())}
        if file or voice:
            name, data = file or ("", voice)
            self._files[ref := f"f{message['message_id']}"] = data
            about = {"file_id": ref, "file_unique_id": ref, "file_size": len(data)}
            message |= {"document": about | {"file_name": name}} if file else {"voice": about | {"duration": 3}}
        if text:
            message["caption" if file else "text"] = text
        if reply_to:
            message["reply_to_message"] = _as_json(reply_to) if isinstance(reply_to, Shown) else reply_to
        return message | more

    def press(self, shown, data, user=ADA):
        press = {"id": f"p{next(self.ids)}", "from": person(user), "chat_instance": "1", "data": data}
        self.push(callback_query=press | {"message": _as_json(shown)})
        return press["id"]

    async def handle(self, request):
        root, _, method = request.path.rpartition("/")
        if root == f"/file/bot{TOKEN}":
            return request.respond(self._files[method])
        parameters = request.form
        try:
            if root != f"/bot{TOKEN}":
                raise Refusal("Unauthorized", 401)
            self.requests.append((method, parameters))
            self.fault(method, parameters)
            result = await self._poll(parameters) if method == "getUpdates" else self._perform(method, parameters)
        except Refusal as refusal:
            if "not modified" not in refusal.body["description"]:
                self.refusals.append(refusal.body["description"])
            return request.respond(refusal.body, refusal.code)
        if self.loses_response(method, parameters):
            raise HangUp
        return request.respond({"ok": True, "result": result})

    async def _poll(self, parameters):
        self.unconfirmed = [each for each in self.unconfirmed if each["update_id"] >= int(parameters.get("offset", 0))]
        self.polled.set()
        if not self.unconfirmed:
            self._arrived.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._arrived.wait(), float(parameters.get("timeout", 0)))
        return self.unconfirmed[:100]

    def _perform(self, method, parameters):
        chat = int(parameters.get("chat_id", 0))
        if self.flood_control and chat:
            self._pace(chat, *((10, 1) if chat > 0 else (20, 1 / 3)))
            self._pace("all", 40, 30)
        match method:
            case "getMe":
                return ME
            case "getFile":
                return dict.fromkeys(("file_id", "file_unique_id", "file_path"), parameters["file_id"])
            case "setMyCommands":
                self.menu = [each["command"] for each in json.loads(parameters["commands"])]
            case "answerCallbackQuery":
                self.toasts[parameters["callback_query_id"]] = parameters.get("text")
            case "sendMessage" | "sendDocument" | "sendPhoto":
                return self._send(chat, parameters)
            case "editMessageText" | "editMessageReplyMarkup":
                return _as_json(_dress(self._find(chat, parameters), parameters))
            case "deleteMessage":
                self.shown.remove(self._find(chat, parameters))
            case "deleteWebhook" | "setWebhook":
                pass
            case _:
                raise Refusal("Not Found", 404)
        return True

    def _send(self, chat, parameters):
        shown = Shown(
            next(self.ids),
            chat,
            int(parameters["message_thread_id"]) if "message_thread_id" in parameters else None,
            rang=parameters.get("disable_notification") != "true",
            asks="force_reply" in parameters.get("reply_markup", ""),
            file=parameters.get("document") or parameters.get("photo"),
        )
        self.shown.append(_dress(shown, parameters))
        return _as_json(shown)

    def _find(self, chat, parameters):
        wanted = (chat, int(parameters["message_id"]))
        if not (found := [each for each in self.shown if (each.chat, each.id) == wanted]):
            raise Refusal("Bad Request: message to edit not found")
        return found[0]

    def _pace(self, key, burst, rate):
        """Each request pushes the time at which the bucket is full again further off."""
        now = time.monotonic()
        full_at = max(now, self._buckets.get(key, now)) + 1 / rate
        if (over := full_at - now - burst / rate) > 0:
            raise Refusal("Too Many Requests", 429, retry_after=math.ceil(over))
        self._buckets[key] = full_at


def _dress(shown, parameters):
    html = parameters.get("text", parameters.get("caption", shown.html))
    try:
        text, entities = parse_html(html)
    except ValueError as error:
        raise Refusal(f"Bad Request: can't parse entities: {error}") from None
    rows = json.loads(parameters.get("reply_markup", "{}")).get("inline_keyboard", [])
    buttons = {key["text"]: key["callback_data"] for row in rows for key in row}
    if len(text) > (1024 if shown.file else 4096) or not (shown.file or text.strip()):
        raise Refusal("Bad Request: message is too long, or empty")
    if any(len(data.encode()) > 64 for data in buttons.values()):
        raise Refusal("Bad Request: BUTTON_DATA_INVALID")
    if shown.history and (html, buttons) == (shown.html, shown.buttons):
        raise Refusal("Bad Request: message is not modified")
    shown.html, shown.text, shown.entities, shown.buttons = html, text, entities[:100], buttons
    shown.keyboard = [[key["text"] for key in row] for row in rows]
    shown.history.append((time.monotonic(), text))
    return shown


def person(user):
    return {"id": user, "is_bot": False, "first_name": NAMES.get(user, f"Founder {user}")}


def _frame(message_id, chat, thread):
    frame = {
        "message_id": message_id,
        "date": int(time.time()),
        "chat": {"id": chat, "type": "private" if chat > 0 else "supergroup"},
    }
    return frame | ({"message_thread_id": thread, "is_topic_message": True} if thread else {})


def _as_json(shown):
    return _frame(shown.id, shown.chat, shown.thread) | {"from": ME, "text": shown.text}
