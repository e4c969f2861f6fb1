"""/start and /help: three things to learn, and the rest behind buttons."""

from bot.commands.chat import sample
from bot.core.errors import Declined, UserError, unknown
from bot.core.language import N_, _
from bot.core.posts import Post, button, literal, paragraphs, quote, rows
from bot.routing.event import Event
from bot.routing.flags import flag_list
from bot.routing.routes import Command, Routes

routes = Routes()
routes.include(sample.routes)

FIRST_QUESTION = N_("Should we raise our prices by 20% for new customers next month?")
THREE_THINGS = (
    N_(
        "**1. Ask.** Send /council and a question. Five specialists answer, then a cofounder says what to do and who "
        "disagrees. Reply to any answer to go on."
    ),
    N_(
        "**2. Give it your numbers.** Send your financial model and ask what if: the advisers run your own formulas. "
        "They also read exports, decks and contracts. Tell /company what you do."
    ),
    N_(
        "**3. Follow through.** Record a decision with a tap or /decided, and later I ask how it went. Track your "
        "/numbers, and hold a /board meeting each month."
    ),
)
IN_A_GROUP = (
    N_(
        "Telegram's privacy mode hides most of this group from me: I see commands, and replies to my messages. To "
        "give me a message or a file, reply to it with the command. For @mentions, albums and long pastes, make me an "
        "admin."
    ),
    N_("If a command gets no answer, add my name to it: type /council and pick mine from the list."),
    N_("Only members may ask. An owner lets someone in by replying /invite to their message."),
)


@routes.command("start", N_("A first what-if or council, in one tap"))
async def start(event: Event) -> None:
    title = _("**Your advisory board is here.**")
    if event.place.private:
        invitation = _("Nothing private is needed to try. See a what-if on an invented company, or ask a council this:")
        text = paragraphs(title, *map(_, THREE_THINGS), invitation, quote(_(FIRST_QUESTION)))
        keys = [
            button(_("See a what-if"), "sample"),
            button(_("Try a council"), "try"),
            button(_("What else can you do?"), "help"),
        ]
        await event.reply(Post(text=text, buttons=rows(keys, 1)))
        return
    text = paragraphs(title, _("Send /council and a question. /help shows the rest."), *map(_, IN_A_GROUP))
    async with event.commit() as tx:  # Telegram announces joining in two ways, which get one greeting
        await event.say(tx, text, None if event.incoming.message_id else "greeting")


@routes.button("try")
async def try_it(event: Event) -> None:
    event.spend_button()
    await event.redirect("council", text=_(FIRST_QUESTION))


@routes.command("help", N_("All the commands"), N_("[command]"))
async def help_(event: Event) -> None:
    commands, name = event.services.routes.commands, event.text.lower().removeprefix("/")
    if name and name not in commands:
        raise UserError(unknown("command", name, commands))
    await event.reply(manual(commands[name]) if name else _overview(event))


@routes.button("help")
async def more(event: Event) -> None:
    """Send the first section of /help as a new message, so that the greeting keeps its buttons."""
    await event.reply(_section(event, 0))


@routes.button("section")
async def turn_to(event: Event, index: str) -> None:
    async with event.commit() as tx:
        await event.edit(tx, _section(event, int(index)))


def manual(command: Command) -> str:
    usage = f"/{command.name} {command.usage and _(command.usage)}".strip()
    return paragraphs(f"`{usage}`\n{literal(command.about)}.", flag_list(command.flags))


def _overview(event: Event) -> Post:
    return _with_sections(event, paragraphs(*map(_, THREE_THINGS), _("Every command is behind these buttons.")))


def _section(event: Event, index: int) -> Post:
    sections = list(event.services.routes.sections.items())
    if index not in range(len(sections)):
        raise Declined(_("That button is out of date."))
    title, commands = sections[index]
    lines = "\n".join(f"/{literal(each.name)}: {literal(each.about)}" for each in commands)
    tip = _("`/help council` shows how a command is used, with its flags.")
    return _with_sections(event, paragraphs(f"**{_(title)}**\n{lines}", tip), besides=index)


def _with_sections(event: Event, text: str, besides: int | None = None) -> Post:
    titles = enumerate(event.services.routes.sections)
    keys = [button(_(title), "section", index) for index, title in titles if index != besides]
    return Post(text=text, buttons=rows(keys, 1))
