"""`council doctor`'s checks of the database and the MCP servers."""

from bot.config.file import Config
from bot.config.settings import Settings
from bot.store.migrate import open_database
from bot.terminal.checklist import Checklist
from bot.tools.catalog import toolbox


async def check_database(checklist: Checklist, settings: Settings) -> None:
    with checklist.checking("Database"):
        async with open_database(settings) as db:
            checklist.ok("Database", db.url.render_as_string() if db.postgres else f"SQLite, {db.url.database}")


async def check_mcp_servers(checklist: Checklist, settings: Settings, config: Config) -> None:
    tools = toolbox(settings, config)
    try:
        for server, found in (await tools.probe()).items():
            if isinstance(found, str):
                checklist.fail(f"MCP server {server}", found)
            else:
                checklist.ok(f"MCP server {server}", f"offers {', '.join(found) or 'no tools'}")
    finally:
        await tools.close()
