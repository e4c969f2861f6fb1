"""People and advisers by the names that a founder knows them by."""

from collections.abc import Mapping

from bot.config.personas import Personas
from bot.core.language import _, translated
from bot.core.posts import LOCAL_CHATS, TERMINAL
from bot.store import listings
from bot.store.database import Tx
from bot.web.dashboard.visit import Visit


def adviser(persona_id: str, personas: Personas) -> str:
    """A persona's translated name. A seat that has no persona, such as a guest, is named after its id."""
    name = next((seats[persona_id].name for seats in personas.values() if persona_id in seats), None)
    return translated(name) if name else persona_id.replace("-", " ").capitalize()


async def person(tx: Tx, visit: Visit, user_id: int) -> str:
    if user_id == TERMINAL:
        return _("Terminal")
    if user_id == visit.user_id:
        return _("You")
    name = (await listings.names(tx)).get(user_id) or await listings.name_in(tx, visit.chat_id, user_id)
    return name or _("Someone whose name is not known")


def chat(chat_id: int, names: Mapping[int, str], viewer: int) -> str:
    if chat_id in LOCAL_CHATS:
        return _("Terminal")
    if chat_id == viewer:
        return _("Your private chat")
    if chat_id > 0:
        name = names.get(chat_id)
        return _("Private chat with {name}", name=name) if name else _("Private chat {id}", id=chat_id)
    return names.get(chat_id) or _("Group {id}", id=chat_id)
