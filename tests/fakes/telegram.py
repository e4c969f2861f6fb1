"""A Bot API that keeps what each chat shows, and refuses what the real one refuses."""

import asyncio
import itertools
import json
import math
import re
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
ANONYMOUS = {"id": 1087968824, "is_bot": True, "first_name": "Group", "username": "GroupAnonymousBot"}
KINDS = {"sendMessage": "text messages", "sendPhoto": "photos", "sendDocument": "documents"}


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
    reply_to: int | None = None
    selective: bool = False  # the reply box opened only for whoever is mentioned or replied to


class Telegram(Server):
    def __init__(self):
        self.shown = []
        self.toasts = {}  # by the press's id
        self.refusals = []
        self.requests = []  # (method, parameters)
        self.menu, self.menus = [], {}  # the commands' names; whole menus, by chat or else by language
        self.menu_button = None
        self.webhook = ""
        self.languages = {}  # people's language_code
        self.banned = {}  # by group, the KINDS that the bot may not send
        self.upgraded = {}  # groups' old ids, and their new ones
        self.removed_from = set()
        self.left = set()  # (group, person)
        self.flood_control = False
        self.clock = time.time
        self.fault = lambda method, parameters: None  # may raise Refusal or HangUp
        self.loses_response = lambda method, parameters: False
        self.polled = asyncio.Event()
        self.unconfirmed = []
        self._arrived = asyncio.Event()
        self._files, self._buckets, self._minutes = {}, {}, {}
        self.ids = itertools.count(1)

    def push(self, **update):
        self.unconfirmed.append({"update_id": next(self.ids), **update})
        self._arrived.set()
        return self.unconfirmed[-1]

    def message(self, text="", *, user=ADA, chat=None, thread=None, reply_to=None, file=None, voice=None, **more):
        """A person's message. `file` is (name, bytes), `voice` bytes, and `reply_to` a Shown or an earlier message."""
        message = _frame(next(self.ids), chat or user, thread) | {"from": person(user), "date": int(self.clock())}
        if user in self.languages:
            message["from"]["language_code"] = self.languages[user]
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

    def set_status(self, chat, status, was="member", user=ADA):
        """Someone adds, removes or blocks the bot."""
        (self.removed_from.add if status in ("left", "kicked") else self.removed_from.discard)(chat)
        old, new = ({"status": each, "user": ME, "until_date": 0} for each in (was, status))
        change = {"chat": _frame(0, chat, None)["chat"], "from": person(user), "date": int(self.clock())}
        self.push(my_chat_member=change | {"old_chat_member": old, "new_chat_member": new})

    def set_webhook(self, url):
        self.webhook = url
        self._arrived.set()

    def press(self, shown, data, user=ADA):
        press = {"id": f"p{next(self.ids)}", "from": person(user), "chat_instance": "1", "data": data}
        if user in self.languages:
            press["from"]["language_code"] = self.languages[user]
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
        if self.webhook:
            raise Refusal("Conflict: can't use getUpdates method while webhook is active", 409)
        self.unconfirmed = [each for each in self.unconfirmed if each["update_id"] >= int(parameters.get("offset", 0))]
        self.polled.set()
        if not self.unconfirmed:
            self._arrived.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._arrived.wait(), float(parameters.get("timeout", 0)))
        if self.webhook:
            raise Refusal("Conflict: terminated by setWebhook request", 409)
        return self.unconfirmed[:100]

    def _perform(self, method, parameters):
        chat = int(parameters.get("chat_id", 0))
        self._check_rights(chat, method)
        if self.flood_control and chat and method not in ("sendChatAction", "getChatMember"):
            self._pace(chat, 10, 1) if chat > 0 else self._count_minute(chat)
            self._pace("all", 40, 30)
        match method:
            case "getMe":
                return ME
            case "getChatMember":
                user = int(parameters["user_id"])
                return {"status": "left" if (chat, user) in self.left else "member", "user": person(user)}
            case "getFile":
                if len(self._files[parameters["file_id"]]) > 20 * 2**20:
                    raise Refusal("Bad Request: file is too big")
                return dict.fromkeys(("file_id", "file_unique_id", "file_path"), parameters["file_id"])
            case "setMyCommands":
                commands = json.loads(parameters["commands"])
                self.menu, self.menus[_audience(parameters)] = _checked_menu(commands), commands
            case "deleteMyCommands":
                self.menus.pop(_audience(parameters), None)
            case "setChatMenuButton":
                self.menu_button = _checked_key(chat, json.loads(parameters["menu_button"]))
            case "answerCallbackQuery":
                self.toasts[parameters["callback_query_id"]] = parameters.get("text")
            case "sendMessage" | "sendDocument" | "sendPhoto":
                return self._send(chat, parameters)
            case "editMessageText" | "editMessageReplyMarkup":
                return _as_json(_dress(self._find(chat, parameters), parameters))
            case "deleteMessage":
                self.shown.remove(self._find(chat, parameters))
            case "getWebhookInfo":
                return {"url": self.webhook, "has_custom_certificate": False, "pending_update_count": 0}
            case "deleteWebhook" | "setWebhook":
                self.set_webhook(parameters.get("url", ""))
            case "sendChatAction":
                pass
            case _:
                raise Refusal("Not Found", 404)
        return True

    def _check_rights(self, chat, method):
        if chat in self.upgraded:
            new = self.upgraded[chat]
            raise Refusal("Bad Request: group chat was upgraded to a supergroup chat", migrate_to_chat_id=new)
        if chat in self.removed_from:
            raise Refusal("Forbidden: bot was " + ("blocked by the user" if chat > 0 else "kicked from the chat"), 403)
        if KINDS.get(method) in self.banned.get(chat, ()):
            raise Refusal(f"Bad Request: not enough rights to send {KINDS[method]} to the chat")

    def _send(self, chat, parameters):
        if parameters.get("message_thread_id") == "1":  # the General topic has no thread
            raise Refusal("Bad Request: message thread not found")
        shown = Shown(
            next(self.ids),
            chat,
            int(parameters["message_thread_id"]) if "message_thread_id" in parameters else None,
            rang=parameters.get("disable_notification") != "true",
            asks="force_reply" in parameters.get("reply_markup", ""),
            file=parameters.get("document") or parameters.get("photo"),
            reply_to=json.loads(parameters.get("reply_parameters", "{}")).get("message_id"),
            selective=json.loads(parameters.get("reply_markup", "{}")).get("selective", False),
        )
        if shown.file and len(shown.file[1]) > 50 * 2**20:
            raise Refusal("Request Entity Too Large", 413)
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

    def _count_minute(self, group):
        now = time.monotonic()
        recent = [at for at in self._minutes.get(group, []) if at > now - 60]
        if len(recent) >= 20:
            raise Refusal("Too Many Requests", 429, retry_after=math.ceil(recent[0] + 60 - now))
        self._minutes[group] = [*recent, now]


def _checked_menu(commands):
    valid = (
        re.fullmatch("[a-z0-9_]{1,32}", each["command"]) and 0 < len(each["description"]) <= 256 for each in commands
    )
    if len(commands) > 100 or not all(valid):
        raise Refusal("Bad Request: BOT_COMMAND_INVALID")
    return [each["command"] for each in commands]


def _checked_key(chat, key):
    if len(key.get("callback_data", "").encode()) > 64:
        raise Refusal("Bad Request: BUTTON_DATA_INVALID")
    if "web_app" in key and (chat < 0 or not key["web_app"]["url"].startswith("https://")):
        raise Refusal("Bad Request: BUTTON_TYPE_INVALID")
    return key


def _dress(shown, parameters):
    if shown.file and "text" in parameters:
        raise Refusal("Bad Request: there is no text in the message to edit")
    html = parameters.get("text", parameters.get("caption", shown.html))
    try:
        text, entities = parse_html(html)
    except ValueError as error:
        raise Refusal(f"Bad Request: can't parse entities: {error}") from None
    rows = json.loads(parameters.get("reply_markup", "{}")).get("inline_keyboard", [])
    buttons = {key["text"]: _checked_key(shown.chat, key).get("callback_data") for row in rows for key in row}
    if len(text) > (1024 if shown.file else 4096) or not (shown.file or text.strip()):
        raise Refusal("Bad Request: message is too long, or empty")
    if shown.history and (html, buttons) == (shown.html, shown.buttons):
        raise Refusal("Bad Request: message is not modified")
    shown.html, shown.text, shown.entities, shown.buttons = html, text, entities[:100], buttons
    shown.keyboard = [[key["text"] for key in row] for row in rows]
    shown.history.append((time.monotonic(), text))
    return shown


def person(user):
    return {"id": user, "is_bot": False, "first_name": NAMES.get(user, f"Founder {user}")}


def forwarded(name="A Customer"):
    """Keywords for `message`."""
    return {"forward_origin": {"type": "hidden_user", "sender_user_name": name, "date": 1_790_000_000}}


def anonymously(chat=GROUP):
    """Keywords for `message`."""
    return {"chat": chat, "from": ANONYMOUS, "sender_chat": {"id": chat, "type": "supergroup"}}


def _frame(message_id, chat, thread):
    frame = {
        "message_id": message_id,
        "date": int(time.time()),
        "chat": {"id": chat, "type": "private" if chat > 0 else "supergroup"},
    }
    return frame | ({"message_thread_id": thread, "is_topic_message": True} if thread else {})


def _as_json(shown):
    return _frame(shown.id, shown.chat, shown.thread) | {"from": ME, "text": shown.text}


def _audience(parameters):
    return json.loads(parameters.get("scope", "{}")).get("chat_id") or parameters.get("language_code", "")
