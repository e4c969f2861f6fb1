"""The company's numbers: metrics, watched links, and the checks that keep metrics and tripwires current."""

from bot.commands.numbers import checks, listing, typed, watching
from bot.routing.routes import Routes

routes = Routes()
for part in (listing, typed, watching, checks):
    routes.include(part.routes)
