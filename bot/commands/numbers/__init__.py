"""The company's numbers: metrics, watched links, and the checks that keep metrics and tripwires current."""

from bot.commands.numbers import checks, listing, typed_figures, watching
from bot.routing.routes import Routes

routes = Routes()
for part in (listing, typed_figures, watching, checks):
    routes.include(part.routes)
