"""/start and /help."""

from bot.core.errors import UserError, unknown
from bot.core.posts import Post, button, literal, paragraphs
from bot.routing.event import Event
from bot.routing.flags import flag_list
from bot.routing.routes import Command, Routes

routes = Routes()

FIRST_QUESTION = "Should we raise our prices by 20% for new customers next month?"

IN_PRIVATE = f"""**Your advisory board is here.**
Five specialists each take your question from their own seat. Then a cofounder says what to do, and who disagrees.

Send /council and a question, or tap below to try this one:
> {FIRST_QUESTION}

/company tells them about you, so the advice is yours. /help lists the rest."""

IN_A_GROUP = """**Your advisory board is here.** Send /council and a question.

Telegram's privacy mode shows me only commands, and replies to my messages. To give me a message or a file, reply to \
it with the command. For albums and long pastes, ask me in private or make me an admin.

Only members may ask. An owner lets someone in by replying /invite to their message."""


@routes.command("start", "A first council in one tap")
async def start(event: Event) -> None:
    if event.place.private:
        await event.reply(Post(text=IN_PRIVATE, buttons=[[button("Try a council", "try")]]))
        return
    async with event.commit() as tx:  # Telegram announces joining in two ways, which get one greeting
        await event.say(tx, IN_A_GROUP, None if event.incoming.message_id else "greeting")


@routes.button("try")
async def try_it(event: Event) -> None:
    event.spend_button()
    await event.redirect("council", text=FIRST_QUESTION)


@routes.command("help", "What I can do", "[command]")
async def help_(event: Event) -> None:
    commands = event.services.routes.commands
    if not (name := event.text.lower().removeprefix("/")):
        sections = (
            "\n".join([f"**{title}**", *(f"/{literal(each.name)}: {literal(each.about)}" for each in listed)])
            for title, listed in event.services.routes.sections.items()
        )
        tips = "Attach files to a command. Reply to an answer to go on with it. `/help council` shows its flags."
        await event.reply(paragraphs(*sections, tips))
    elif name in commands:
        await event.reply(manual(commands[name]))
    else:
        raise UserError(unknown("command", name, commands))


def manual(command: Command) -> str:
    usage = f"/{command.name} {command.usage}".strip()
    return paragraphs(f"`{usage}`\n{literal(command.about)}.", flag_list(command.flags))
