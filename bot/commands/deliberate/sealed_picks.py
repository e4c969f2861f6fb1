"""/decide --together in the chat: each founder's sealed pick in the group, and their reason in private."""

from bot.commands.manage.members import standing
from bot.core.errors import Declined, Refused, UserError
from bot.core.language import N_, _
from bot.core.posts import Place, Post, literal
from bot.formats.decide.founders import GO_ON, PICKING, FoundersPick, Picks, Unsealing
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.runs import lifecycle
from bot.store import chats, groups, outbox, runs
from bot.store.database import Tx
from bot.store.runs import Run

routes = Routes()

SEALED = "#picks"  # the checkpoint that holds them, and the message that says who has picked
LONGEST_REASON = 1500  # characters
TOO_LATE = N_("The picking is over: the advisers have the question, or the run has ended.")


@routes.button("own-pick")
async def pick(event: Event, run_id: str, option: str) -> None:
    """Seal a founder's pick, and let the run go on once all have picked. Until then, a pick can be changed."""
    async with event.commit() as tx:
        run = await _picking(tx, (await event.run(tx, run_id)).id)
        before = (await _sealed(tx, run)).by_founder.get(event.person.id, FoundersPick(name=""))
        reason = before.reason if before.option in (None, int(option)) else ""
        picks = await _seal(tx, run, event, FoundersPick(name=event.person.name, option=int(option), reason=reason))
        picked = {user_id for user_id, each in picks.by_founder.items() if each.option is not None}
        # One founder alone may only mean that the others have never used the bot here.
        all_in = len(picked) > 1 and picked >= await _founders(tx, event)
        await lifecycle.tell(tx, run, Post(text=_who_has_picked(picks)), SEALED)
        if not all_in and not reason:
            await _ask_why(tx, event, run)
    event.toast = _("Your pick is sealed.")
    if all_in:
        await _go_on(event, run.id)


@routes.button("own-reason")
async def offer_reason(event: Event, run_id: str) -> None:
    async with event.commit() as tx:
        run = await _picking(tx, (await event.run(tx, run_id)).id)
        if event.person.id not in (await _sealed(tx, run)).by_founder:
            await _seal(tx, run, event, FoundersPick(name=event.person.name))
        await _ask_why(tx, event, run)
    event.toast = _("I have asked you in private. If nothing came, open my chat, tap Start, and tap this again.")


@routes.prompt("reason")
@routes.reply("reason")
async def keep_reason(event: Event, run_id: int | str) -> None:
    if not event.text or event.incoming.attachments or len(event.text) > LONGEST_REASON:
        raise UserError(_("A reason is text only, of up to {most:,} characters. Reply again.", most=LONGEST_REASON))
    async with event.commit() as tx:
        await chats.close_prompt(tx, event.place, event.person.id)
        try:
            run = await _picking(tx, int(run_id))
        except Declined as over:  # said here, so that the prompt is closed
            return await event.say(tx, literal(str(over)))
        theirs = (await _sealed(tx, run)).by_founder.get(event.person.id)
        if not theirs or await groups.has_left(tx, run.chat_id, event.person.id):
            raise Declined(_(TOO_LATE))
        await _seal(tx, run, event, theirs.model_copy(update={"reason": event.text}))
        if theirs.option is None:
            return await event.say(tx, _("🔒 Your reason is kept. Now pick its option in the group."))
        return await event.say(tx, _("🔒 Your reason is kept with your pick."))


@routes.keeper(Unsealing)
async def unseal(tx: Tx, run: Run, unsealing: Unsealing) -> str:
    """Return the sealed picks as JSON, and close the private prompts that still ask for a reason."""
    picks = await _sealed(tx, run)
    for user_id in picks.by_founder:
        prompt = await chats.prompt(tx, Place(chat=user_id), user_id)
        if prompt and (prompt.kind, prompt.data) == ("reason", {"run_id": run.id}):
            await chats.close_prompt(tx, Place(chat=user_id), user_id)
    return picks.model_dump_json()


async def _picking(tx: Tx, run_id: int) -> Run:
    """The run, locked, while it waits for picks."""
    run = await runs.get(tx, run_id, lock=True)
    if not run or run.status != "waiting" or not run.pause or run.pause.name != PICKING:
        raise Declined(_(TOO_LATE))
    return run


async def _sealed(tx: Tx, run: Run) -> Picks:
    return Picks.model_validate((await runs.saved(tx, run.id, SEALED)).get(SEALED, {}))


async def _seal(tx: Tx, run: Run, event: Event, theirs: FoundersPick) -> Picks:
    picks = Picks(by_founder={**(await _sealed(tx, run)).by_founder, event.person.id: theirs})
    await runs.save(tx, run.id, SEALED, picks.model_dump(mode="json"))
    return picks


async def _founders(tx: Tx, event: Event) -> set[int]:
    """The members who have used the bot in this group."""
    known = await groups.people_in(tx, event.chat_id)
    return {user_id for user_id in known if await standing(tx, event.services, user_id) is not None}


def _who_has_picked(picks: Picks) -> str:
    names = sorted(each.name for each in picks.by_founder.values() if each.option is not None)
    return _("🔒 Sealed: {words}", words=literal(", ".join(names)))


async def _ask_why(tx: Tx, event: Event, run: Run) -> None:
    """Ask the founder in private for the reason for their pick.

    The message has none of the run's words, since it would outlast their being forgotten in the group.
    """
    private, name = Place(chat=event.person.id), f"reason/{run.id}"
    text = _(
        "If you like, reply with the reason for your pick in {group}. "
        "The advisers read it without your name, and may quote it.",
        group=literal(event.incoming.chat_title),
    )
    await chats.open_prompt(tx, private, event.person.id, "reason", {"run_id": run.id})
    await outbox.take_down(tx, private.chat, name)
    await outbox.put(tx, private, Post(text=text, hint=_("Your reason"), ring=True), name)


async def _go_on(event: Event, run_id: int) -> None:
    """Resume the run, now that everyone has picked.

    It has a commit of its own, so that a refusal for lack of budget leaves the picks in, and Go on to be tapped.
    """
    try:
        async with event.commit() as tx:
            await event.services.admissions.answer(tx, await _picking(tx, run_id), GO_ON, _("Everyone has picked"))
    except Refused as refusal:
        await event.reply(f"⚠️ {literal(str(refusal))}")
