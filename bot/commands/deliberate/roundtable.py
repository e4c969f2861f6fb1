"""/roundtable."""

import asyncio
from collections.abc import Mapping
from typing import Any

import structlog

from bot.commands.deliberate import review, wizard
from bot.config.file import Config
from bot.core.errors import UserError
from bot.core.language import N_, _
from bot.core.posts import Post, button
from bot.formats.roundtable.protocol import ROUNDTABLE, Round2, RoundtableRequest, SessionLog
from bot.formats.roundtable.templates import TEMPLATES
from bot.intake.seating import ALL, BUDGET, PRESETS, Pick, by_flags, from_preset, named
from bot.intake.submission import CONFIRM, DRY_RUN, Intake, ask_for_question, gather
from bot.routing.event import Event
from bot.routing.flags import Flag
from bot.routing.routes import Routes
from bot.runs.turns.planning import searches
from bot.store import session_logs
from bot.store.database import Tx
from bot.store.runs import Run

log = structlog.get_logger()
routes = Routes(formats=[ROUNDTABLE])

ROLES = ("scholar", "engineer", "muse")
OWN_FLAGS = (
    Flag("quick", N_("Skip round 2.")),
    Flag("template", N_("An emphasis: code-review, investment, architecture, research, decision."), "NAME"),
    BUDGET,
    Flag(
        "preset", N_("A set of models: cheap, balanced, premium, diverse, single."), "NAME", (*PRESETS, *review.PRESETS)
    ),
    ALL,
    Flag("scholar", N_("The Scholar's model."), "MODEL"),
    Flag("engineer", N_("The Engineer's model."), "MODEL"),
    Flag("muse", N_("The Muse's model."), "MODEL"),
    CONFIRM,
    DRY_RUN,
)
FLAGS = (*OWN_FLAGS, *(flag for flag in review.FLAGS if flag.name not in {own.name for own in OWN_FLAGS}))


@routes.command("roundtable", N_("Scholar, Engineer and Muse cross-examine each other"), N_("question"), FLAGS)
async def roundtable(event: Event) -> None:
    if await wizard.subcommand(event, OWN_FLAGS):
        return
    parsed = event.parse(FLAGS)
    if parsed.flags.keys() & {"mode", "agents"} or parsed.flags.get("preset") in review.PRESETS:
        await event.redirect("review")
    elif foreign := [flag.name for flag in FLAGS if flag.name in parsed.flags and flag not in OWN_FLAGS]:
        raise UserError(_("--{flag} belongs to /review. Use that, or add --mode or --agents.", flag=foreign[0]))
    elif (intake := await gather(event, parsed)).question:
        await intake.submit(ROUNDTABLE, _request(intake))
    else:
        offer = Post(
            text=_("A board can also go over this chat's recent runs."), buttons=[[button(_("Review them"), "recent")]]
        )
        await ask_for_question(event, _("What should the roundtable discuss?"), offer)


@routes.button("recent")
async def review_recent_runs(event: Event) -> None:
    event.spend_button()
    await event.redirect("review")


def pick_for(role: str, flags: Mapping[str, str], chosen: Mapping[str, Any], config: Config) -> Pick | None:
    """Choose a role's model: by the flags, else by the chat's settings, else by config.json."""
    position, key = ROLES.index(role), f"{role}_model"
    return (
        by_flags(flags, position)
        or named(flags.get(role))
        or named(chosen.get("defaults", {}).get(key))
        or from_preset(chosen.get("presets", {}).get("default_preset"), position)
        or named(getattr(config.defaults, key))
        or from_preset(config.presets.default_preset, position)
    )


def round2_for(flags: Mapping[str, str], setting: bool | str) -> Round2:
    if flags.get("quick") or flags.get("budget") == "low":
        return "quick"
    if "budget" in flags or setting is True:
        return "always"
    return "ask" if setting == "ask" else "off"


def _request(intake: Intake) -> RoundtableRequest:
    services, personas = intake.event.services, intake.event.services.personas["roundtable"]
    picks = {role: pick_for(role, intake.flags, intake.chosen, services.config) for role in ROLES}
    seats = [intake.seating.seat_on(personas[role], picks[role], to_search=role == "scholar") for role in ROLES]
    template = intake.flags.get("template", "").lower()
    if template and template not in TEMPLATES:
        known = ", ".join(TEMPLATES)
        intake.note(
            _(
                "There is no template “{name}”, so this runs without one. There are: {known}.",
                name=template,
                known=known,
            )
        )
    return RoundtableRequest(
        **intake.basics,
        seats=seats,
        captain=intake.seating.seat_on(personas["captain"], named(personas["captain"].model)),
        round2=round2_for(intake.flags, intake.defaults.round2),
        searches=searches(seats[0], services.models.get(seats[0].model)),
        emphasis=dict(zip(ROLES, TEMPLATES.get(template, ()), strict=False)),
        log_under=services.settings.council_home if intake.defaults.log_sessions else None,
    )


@routes.keeper(SessionLog)
async def write_log(tx: Tx, run: Run, session: SessionLog) -> str:
    when, markdown = run.created_at.astimezone(tx.now.tzinfo), f"{session.markdown}\nRun {run.id}\n"
    try:
        return (await asyncio.to_thread(session_logs.write, session.home, when, run.question, markdown)).as_posix()
    except OSError as error:  # the answer is out, and the audit table has every word
        log.warning("could not write the roundtable's log", cause=str(error))
        return ""
