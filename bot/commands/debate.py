from bot.commands.routes import Routes

routes = Routes()
