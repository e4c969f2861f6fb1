"""The schedule in the chat: setting reminders, listing them, and doing what has come due."""

from bot.commands.schedule import firing, listing, reminders, steps
from bot.routing.routes import Routes

routes = Routes()
for part in (reminders, listing, steps, firing):
    routes.include(part.routes)
