"""`council doctor`'s checks of the database and the MCP servers."""

from collections.abc import Sequence

from bot.config.file import Config
from bot.config.personas import Persona
from bot.config.settings import Settings
from bot.store.migrate import open_database
from bot.terminal.checklist import Checklist
from bot.tools.catalog import toolbox
from bot.tools.tool import Tool


async def check_database(checklist: Checklist, settings: Settings) -> None:
    with checklist.checking("Database"):
        async with open_database(settings) as db:
            checklist.ok("Database", db.url.render_as_string() if db.postgres else f"SQLite, {db.url.database}")


async def check_mcp_servers(
    checklist: Checklist, settings: Settings, config: Config, personas: Sequence[Persona]
) -> None:
    tools = toolbox(settings, config)
    try:
        for server, found in (await tools.probe()).items():
            if isinstance(found, str):
                checklist.fail(f"MCP server {server}", found)
            else:
                _describe(checklist, f"MCP server {server}", found)
        for persona in personas:
            if left_out := tools.crowded_out(persona.tools):
                remedy = f"Name the tools that it needs in a copy of {persona.path}, under personas/ in the home."
                checklist.warn(f"Persona {persona.id}", f"has no room for {', '.join(sorted(left_out))}. {remedy}")
    finally:
        await tools.close()


def _describe(checklist: Checklist, subject: str, tools: Sequence[Tool]) -> None:
    names = [f"{tool.name} (a write)" if tool.writes else tool.name for tool in tools]
    checklist.ok(subject, f"offers {', '.join(names) or 'no tools'}")
    if tools and all(tool.writes for tool in tools):
        checklist.warn(subject, "Every call needs an owner's approval. List those that only read under read_only.")
