"""`setup`, `config` and `help`, after /roundtable or /council."""

import json
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from bot.commands.deliberate.wizard_steps import TYPED, current, defaults_of, summary
from bot.core.errors import Declined, UserError
from bot.core.evidence import Frozen
from bot.core.language import N_, _
from bot.core.posts import Button, Post, button, code_block, literal, paragraphs, rows
from bot.intake.seating import Seating
from bot.routing.event import Event
from bot.routing.flags import Flag, flag_list
from bot.routing.routes import Routes
from bot.store import chats
from bot.store.database import Tx

routes = Routes()

NO_CONFIG = N_("No config found, run /roundtable setup to configure.")
FORMS = N_("""`/roundtable question` Scholar, Engineer and Muse, then the Captain
`/roundtable setup` choose models, round 2, language and logs
`/roundtable config` show the settings in force
`/roundtable help` show this""")


class Wizard(Frozen):
    """The setup wizard's state, kept as a draft so that it outlives a restart. Settings change only on Save."""

    kind: str = "wizard"
    answers: Sequence[tuple[str, Any]] = ()
    screen: int = 0  # rises with every change, so that an old button is known for one


async def subcommand(event: Event, flags: Sequence[Flag]) -> bool:
    """Handle `help`, `config` or `setup`, and return whether the text was one of them.

    The word must stand alone: "help us choose a CRM" is a question.
    """
    match event.text.lower().rstrip("."):
        case "help":
            title = _("Flags of /{command}", command=event.incoming.command)
            await event.reply(paragraphs(_(FORMS), f"**{title}**\n{flag_list(flags)}"))
        case "config":
            await _show_config(event)
        case "setup" if event.in_terminal:
            raise UserError(_("The wizard is in Telegram. For the terminal, edit config.json in the home."))
        case "setup":
            async with event.commit() as tx:
                await chats.drop_drafts(tx, event.chat_id, event.person.id, "wizard")
                draft = await chats.add_draft(tx, event.chat_id, event.person.id, Wizard().model_dump())
                await event.say(tx, _screen(event, draft, Wizard()), f"wizard/{draft}")
        case _:
            return False
    return True


@routes.button("wizard")
async def press(event: Event, draft_id: str, screen: str, choice: str) -> None:
    draft = int(draft_id)
    async with event.commit() as tx:
        wizard = await _load(tx, event, draft, int(screen))
        step = current(dict(wizard.answers), event.services.models)
        if choice == "back":
            await _advance(tx, event, draft, wizard, wizard.answers[:-1])
        elif choice == "cancel":
            await _end(tx, event, draft, _("Setup cancelled. Nothing was changed."))
        elif not step:
            answers = dict(wizard.answers)
            await chats.choose(tx, event.chat_id, "defaults", defaults_of(answers))
            preset = {"default_preset": answers["preset"]} if "preset" in answers else {}
            await chats.configure(tx, event.chat_id, presets=preset)
            await _end(tx, event, draft, f"✅ **{_('Saved for this chat')}**\n{_summary(wizard)}")
        elif (value := step.options[int(choice)][1]) == TYPED:
            await event.ask_for_text(
                tx, Post(text=step.typed, hint=step.typed), "wizard", draft=draft, screen=wizard.screen
            )
        else:
            await _advance(tx, event, draft, wizard, [*wizard.answers, (step.key, value)])


@routes.prompt("wizard")
async def typed(event: Event, draft: int, screen: int) -> None:
    async with event.commit() as tx:
        wizard = await _load(tx, event, draft, screen)
        step = current(dict(wizard.answers), event.services.models)
        assert step
        if step.key != "language":
            Seating(event.services, {}, event.owner).check(event.text)
            event.services.models.get(event.text)  # it must have a key
        elif not 0 < len(event.text) <= 40 or "\n" in event.text:
            raise UserError(_("Type just the language's name or code, such as Українська or uk."))
        await _advance(tx, event, draft, wizard, [*wizard.answers, (step.key, event.text)])


async def _load(tx: Tx, event: Event, draft: int, screen: int) -> Wizard:
    row = await chats.draft(tx, event.chat_id, draft)
    if row and row.user_id != event.person.id:
        raise Declined(_("This setup is someone else's. Start your own with /roundtable setup."))
    if not row or (wizard := Wizard.model_validate(row.data)).screen != screen:
        raise Declined(_("That step is out of date. Use the latest one, or start again with /roundtable setup."))
    return wizard


async def _advance(tx: Tx, event: Event, draft: int, wizard: Wizard, answers: Sequence[tuple[str, Any]]) -> None:
    wizard = Wizard(answers=answers, screen=wizard.screen + 1)
    await chats.change_draft(tx, draft, wizard.model_dump())
    await _show(tx, event, draft, _screen(event, draft, wizard))


async def _end(tx: Tx, event: Event, draft: int, text: str) -> None:
    await chats.drop_draft(tx, draft)
    await _show(tx, event, draft, Post(text=text))


async def _show(tx: Tx, event: Event, draft: int, post: Post) -> None:
    await chats.close_prompt(tx, event.place, event.person.id)
    await event.say(tx, post, f"wizard/{draft}")


def _screen(event: Event, draft: int, wizard: Wizard) -> Post:
    def key(label: str, choice: object) -> Button:
        return button(label, "wizard", draft, wizard.screen, choice)

    moves = [*([key(_("‹ Back"), "back")] if wizard.answers else []), key(_("Cancel"), "cancel")]
    if not (step := current(dict(wizard.answers), event.services.models)):
        return Post(
            text=f"**{_('Setup: is this right?')}**\n{_summary(wizard)}", buttons=[[key(_("Save"), "save")], moves]
        )
    offered = [index for index, (label, _value) in enumerate(step.options) if label]
    if step.key != "language":
        offered.sort(key=lambda index: step.options[index][1] == TYPED)
    options = [key(f"{ascii_uppercase[place]}) {step.options[index][0]}", index) for place, index in enumerate(offered)]
    title = _("Setup, {number} of 4", number=step.number)
    return Post(text=f"**{title}**\n{literal(step.question)}", buttons=[*rows(options, 1), moves])


def _summary(wizard: Wizard) -> str:
    return literal("\n".join(summary(dict(wizard.answers))))


async def _show_config(event: Event) -> None:
    config = event.services.config
    async with event.commit() as tx:
        chosen = await chats.settings(tx, event.chat_id)
        if "defaults" not in chosen and "defaults" not in config.model_fields_set:
            await event.say(tx, _(NO_CONFIG))
            return
        in_force = {part: getattr(config, part).model_dump() | chosen.get(part, {}) for part in ("defaults", "presets")}
        await event.say(tx, code_block(json.dumps(in_force, indent=2, ensure_ascii=False), "json"))
