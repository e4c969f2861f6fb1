"""Every module of handlers, in the order of the command menu."""

from bot.commands import (
    approvals,
    brief,
    budget,
    council,
    debate,
    decisions,
    history,
    members,
    memory,
    review,
    roundtable,
    steering,
    talk,
    upkeep,
    voice,
    welcome,
    wizard,
)
from bot.commands.routes import Routes
from bot.errors import SettingsError
from bot.seats import Personas

DELIBERATING = (council, roundtable, debate, review)
THE_REST = (
    brief,
    memory,
    decisions,
    budget,
    history,
    steering,
    members,
    welcome,
    wizard,
    talk,
    voice,
    approvals,
    upkeep,
)


def all_routes(personas: Personas) -> Routes:
    fixed = {name for module in (*DELIBERATING, *THE_REST) for name in module.routes.commands}
    routes = Routes()
    for module in DELIBERATING:
        routes.include(module.routes)
    for persona in council.in_menu_order(personas):
        if (name := council.command_of(persona)) in fixed | routes.commands.keys():
            raise SettingsError(f"{persona.path}: /{name} is already a command. Give the file another name.")
        routes.include(council.routes_of(persona))
    for module in THE_REST:
        routes.include(module.routes)
    return routes
