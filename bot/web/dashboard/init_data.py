"""Who opened the Mini App, by Telegram's signature. It proves who they are, not that they are a member."""

import hmac
import json
from datetime import datetime, timedelta
from urllib.parse import parse_qsl

from bot.store.sign_ins import Grant

FRESH = timedelta(hours=1)


def signer(init_data: str, bot_token: str, now: datetime) -> Grant | None:
    """The person, with their private chat. None unless the data is whole, for this bot, and fresh."""
    fields = dict(parse_qsl(init_data, keep_blank_values=True))
    signature = fields.pop("hash", "")
    signed = "\n".join(f"{name}={value}" for name, value in sorted(fields.items()))
    key = hmac.digest(b"WebAppData", bot_token.encode(), "sha256")
    if not hmac.compare_digest(hmac.digest(key, signed.encode(), "sha256").hex().encode(), signature.encode()):
        return None
    if "user" not in fields or now.timestamp() - int(fields.get("auth_date", 0)) > FRESH.total_seconds():
        return None
    user = json.loads(fields["user"])
    return Grant(chat_id=user["id"], user_id=user["id"], language=user.get("language_code"))
