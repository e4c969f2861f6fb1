"""/decisions and /record."""

from collections.abc import Sequence
from datetime import date

from bot.commands.decisions import calibration_chart
from bot.commands.decisions.presses import find, repaint
from bot.core.days import written
from bot.core.language import N_, _, ngettext
from bot.core.posts import File, Post, button, literal, page_turns, paragraphs, rows
from bot.core.text import shorten
from bot.decisions import cards, scores
from bot.routing.event import Event
from bot.routing.routes import Routes
from bot.store import decisions, forecasts
from bot.store.database import Tx
from bot.store.decisions import Decision

routes = Routes()

PAGE = 8
NO_DECISIONS = N_("No decisions yet. Tap **Record decision** under an answer, or send /decided and your own words.")
NO_SCORES = N_(
    "**No scores yet.**\n"
    "Record a decision and give its forecast a probability. On the review date I ask what happened, and score "
    "everyone who forecast. /decisions shows what is open."
)


@routes.command("decisions", N_("What you decided, and how it went"))
async def list_decisions(event: Event) -> None:
    async with event.commit() as tx:
        await event.say(tx, await _page(tx, event.chat_id, 0))


@routes.button("decisions")
async def turn_page(event: Event, skip: str) -> None:
    async with event.commit() as tx:
        await event.edit(tx, await _page(tx, event.chat_id, max(0, int(skip))))


@routes.button("decision")
async def open_card(event: Event, decision_id: str) -> None:
    async with event.commit() as tx:
        await repaint(tx, event, await find(tx, event, decision_id))


@routes.button("scores")
@routes.command("record", N_("Whose forecasts came true"))
async def track_record(event: Event) -> None:
    async with event.services.db.read() as tx:
        resolved = await forecasts.resolved(tx, event.chat_id)
    if not resolved:
        return await event.reply(_(NO_SCORES))
    settled = scores.settled(resolved)
    if settled < scores.ENOUGH:
        weight = _(
            "*Still mostly luck. From {n} outcomes on, the council weighs its advisers by these.*", n=scores.ENOUGH
        )
    else:
        weight = _("*The council weighs its advisers by these.*")
    text = paragraphs(
        ngettext("🎯 **Track record**, after {n} outcome", "🎯 **Track record**, after {n} outcomes", settled),
        "\n".join(map(_score, scores.standings(resolved))),
        _("Brier scores: 0 is perfect, and always saying 50% gets 0.25."),
        weight,
    )
    curves = {
        _("Advisers"): scores.calibration((each.percent, each.outcome) for each in resolved if not each.human),
        _("Founders"): scores.calibration((each.percent, each.outcome) for each in resolved if each.human),
    }
    chart = File(name="calibration.png", data=await calibration_chart.calibration(curves))
    return await event.reply(Post(text=text, file=chart))


def _score(standing: scores.Standing) -> str:
    given = ngettext("{n} forecast", "{n} forecasts", standing.forecasts)
    return f"**{standing.brier:.2f}** {'👤 ' if standing.human else ''}{literal(standing.name)} · {given}"


async def _page(tx: Tx, chat_id: int, skip: int) -> Post:
    found = await decisions.latest(tx, chat_id, PAGE + 1, skip)
    if not found:
        return await _page(tx, chat_id, 0) if skip else Post(text=_(NO_DECISIONS))
    numbered = list(enumerate(found[:PAGE], skip + 1))
    turns = page_turns("decisions", skip, PAGE, more=len(found) > PAGE)
    keys = [button(f"{number}. {shorten(each.topic, 20)}", "decision", each.id) for number, each in numbered]
    entries = (_entry(number, each, tx.today) for number, each in numbered)
    return Post(text=paragraphs(_("**Decisions**"), *entries), buttons=[*rows(keys, 2), *rows(turns, 2)])


def _entry(number: int, decision: Decision, today: date) -> str:
    title = f"**{number}. {literal(shorten(decision.topic, 80))}**"
    return f"{title}\n{literal(shorten(decision.decision, 160))}\n{' · '.join(_states(decision, today))}"


def _states(decision: Decision, today: date) -> Sequence[str]:
    if decision.replaced_by:
        return [_("↪️ Replaced by a later decision")]
    tripped = [_("🚨 tripped")] if decision.tripped_at else []
    if decision.outcome is not None:
        return [cards.verdict(decision), *tripped]
    if decision.review_on and decision.review_on > today:
        return [_("⏳ Review {day}", day=written(decision.review_on)), *tripped]
    return [_("⏰ Review due"), *tripped]
