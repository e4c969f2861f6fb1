"""The modules of handlers, in the order of /help. Some bring the routes of their parts."""

from bot.commands import decisions, numbers, schedule
from bot.commands.chat import advisers, talk, voice, welcome
from bot.commands.company import brief, exports, files, forgetting, memory, sharing, spreadsheets, wiping
from bot.commands.deliberate import board, council, debate, decide, reasoning, review, roundtable, wizard, workings
from bot.commands.manage import approvals, budget, dashboard, history, members, steering, upkeep
from bot.config.personas import Personas, load_personas
from bot.core.bundled import bundled
from bot.core.language import N_
from bot.routing.routes import Routes

ALONE = N_("Ask one adviser")
COMPANY = (brief, memory, files, spreadsheets, sharing, forgetting, wiping, exports)
SECTIONS = {
    N_("Deliberate"): (council, decide, roundtable, debate, review, board, reasoning, workings),
    ALONE: (advisers,),  # and a command for each persona
    N_("Files and numbers"): (*COMPANY, numbers, dashboard),
    N_("Decisions and reminders"): (decisions, schedule),
    N_("Settings and costs"): (talk, steering, budget, history, members, welcome, wizard, voice, approvals, upkeep),
}


def all_routes(personas: Personas) -> Routes:
    routes = Routes()
    for title, modules in SECTIONS.items():
        routes.sections[title] = [command for module in modules for command in module.routes.commands.values()]
        for module in modules:
            routes.include(module.routes)
    for persona in advisers.in_help_order(personas):
        command = advisers.command_for(persona)
        if command.name in routes.commands:
            routes.without_a_command.append(persona.id)
        else:
            routes.commands[command.name] = command
            routes.sections[ALONE].append(command)
    routes.commands = {command.name: command for listed in routes.sections.values() for command in listed}
    return routes


def bundled_routes() -> Routes:
    """The routes with only the bundled personas, for help texts, which must not depend on anyone's settings."""
    return all_routes(load_personas([bundled("personas")]))
