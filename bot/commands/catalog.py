"""Every module of handlers, in the order of the command menu."""

from bot.commands import decisions
from bot.commands.chat import advisers, talk, voice, welcome
from bot.commands.company import brief, exports, memory
from bot.commands.deliberate import council, debate, decide, reasoning, review, roundtable, wizard
from bot.commands.manage import approvals, budget, dashboard, history, members, steering, upkeep
from bot.config.personas import Personas, load_personas
from bot.core.bundled import bundled
from bot.core.errors import SettingsError
from bot.core.language import N_
from bot.routing.routes import Routes

ALONE = N_("Ask one adviser")
SECTIONS = {
    N_("Deliberate"): (council, decide, roundtable, debate, review, reasoning),
    ALONE: (advisers,),  # and a command for each persona
    N_("Files and memory"): (brief, memory, exports),
    N_("Decisions"): (decisions, dashboard),
    N_("Settings and costs"): (talk, steering, budget, history, members, welcome, wizard, voice, approvals, upkeep),
}


def all_routes(personas: Personas) -> Routes:
    sections = {title: [module.routes for module in modules] for title, modules in SECTIONS.items()}
    for persona in advisers.in_menu_order(personas):
        name = advisers.command_of(persona)
        if any(name in part.commands for parts in sections.values() for part in parts):
            raise SettingsError(f"{persona.path}: /{name} is already a command. Give the file another name.")
        sections[ALONE].append(advisers.routes_of(persona))
    routes = Routes()
    for title, parts in sections.items():
        routes.sections[title] = [command for part in parts for command in part.commands.values()]
        for part in parts:
            routes.include(part)
    return routes


def bundled_routes() -> Routes:
    """For help texts, which must not depend on anyone's settings."""
    return all_routes(load_personas([bundled("personas")]))
