"""/settings: what a chat chooses for itself, over config.json's defaults."""

from bot.config.file import Defaults
from bot.core.errors import Declined
from bot.core.language import LANGUAGES, N_, _, first_known, speaking
from bot.core.posts import Button, Post, button, literal, paragraphs, rows
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import chats
from bot.store.database import Tx

routes = Routes()

FOLLOW = "auto"
SWITCHES = {  # the labels for off and on
    "ask_first": (N_("Just answer"), N_("Always ask first")),
    "brief": (N_("Every answer"), N_("One card")),
}
EXPLAINED = N_(
    "**Settings of this chat**\n\n"
    "**Typed text.** Within an hour of an answer it continues the conversation, and costs one answer. "
    "Or I can always ask first.\n\n"
    "**Councils.** Every answer as it comes, or one card with the answers behind buttons.\n\n"
    "**Language.** Mine and the advisers'. If I follow Telegram, they answer in the language of the question."
)


async def in_force(tx: Tx, event: Event) -> Defaults:
    chosen = await chats.settings(tx, event.chat_id)
    return event.services.config.defaults_for(chosen)


@routes.command("settings", N_("Typed text, shorter councils, language"))
async def settings(event: Event) -> None:
    async with event.commit() as tx:
        await event.say(tx, _screen(await in_force(tx, event)))


@routes.button("set")
async def choose(event: Event, key: str, choice: str) -> None:
    """Change one setting and redraw the screen.

    The button carries the new value, so a double tap or an old screen sets nothing unintended.
    """
    if key not in SWITCHES and not (key == "language" and choice in (*LANGUAGES, FOLLOW)):
        raise Declined(_("That button is out of date."))
    async with event.commit() as tx:
        await chats.choose(tx, event.chat_id, "defaults", {key: choice == "on" if key in SWITCHES else choice})
        defaults = await in_force(tx, event)
        language = first_known(defaults.language, event.person.language_code)
        await chats.note_language(tx, event.chat_id, language)
        with speaking(language):
            await event.edit(tx, _screen(defaults))


def _screen(defaults: Defaults) -> Post:
    keys = []
    for key, (off, on) in SWITCHES.items():
        is_on = getattr(defaults, key)
        keys.append([_choice(_(off), key, "off", not is_on), _choice(_(on), key, "on", is_on)])
    languages = LANGUAGES | {FOLLOW: _("Follow Telegram")}
    tongues = [_choice(name, "language", code, code == defaults.language) for code, name in languages.items()]
    other = None
    if defaults.language not in languages:  # typed into the wizard, or set in config.json
        other = _("The advisers now answer in: {language}", language=literal(defaults.language))
    return Post(text=paragraphs(_(EXPLAINED), other), buttons=[*keys, *rows(tongues, 2)])


def _choice(label: str, key: str, value: str, chosen: bool) -> Button:
    return button(f"✓ {label}" if chosen else label, "set", key, value)
