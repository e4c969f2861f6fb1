"""`council mcp`: the board as an MCP server on standard input and output, for other agents."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Annotated, Any, TypeVar

import anyio
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from bot import __version__, app
from bot.config.file import Config
from bot.config.settings import Settings
from bot.core.errors import UserError
from bot.core.posts import TERMINAL
from bot.files import Upload
from bot.formats.chamber import Format
from bot.routing.event import Services
from bot.routing.flags import Parsed
from bot.store import approvals
from bot.store.outages import DatabaseDown
from bot.terminal.options import Files
from bot.terminal.runner import command_event, see_through
from bot.terminal.startup import load
from bot.terminal.transcript import Transcript
from bot.tools.recall_memory import RECALL_MEMORY
from bot.tools.tool import Scope

T = TypeVar("T")
Question = Annotated[str, Field(description="What the board should consider, with the facts that bear on it.")]
Focus = Annotated[str, Field(description="What to look at in particular, if anything.")]
Material = Annotated[str, Field(description="Text for the board to read: a plan, a diff, figures. Not a path.")]
Query = Annotated[str, Field(description="A few keywords.")]

INSTRUCTIONS = (
    "A startup founder's advisory board, which knows the company's brief. Convene it for a decision that deserves "
    "several views. A sitting may take minutes and spends the founder's model budget; recall is free, so try it first."
)


def serve_agents(files: Files) -> None:
    asyncio.run(_serve(*load(files)))


async def _serve(settings: Settings, config: Config) -> None:
    async with app.open_services(settings, config) as services:
        await board(services).run_stdio_async()


def board(services: Services) -> MCPServer:
    server = MCPServer("council", instructions=INSTRUCTIONS, version=__version__, log_level=None)
    for format in services.routes.in_terminal().values():
        server.add_tool(
            _sitting(services, format),
            name=format.name,
            description=f"{services.routes.commands[format.name].about}.",
            annotations=ToolAnnotations(destructive_hint=False),
            structured_output=False,
        )

    @server.tool(annotations=ToolAnnotations(read_only_hint=True), structured_output=False)
    async def recall(query: Query) -> str:
        """Search what the board has concluded for agents and in the terminal. Telegram chats stay private."""
        scope = Scope(services.db, run_id=0, chat_id=TERMINAL, user_id=TERMINAL)
        return await RECALL_MEMORY.run(scope, {"query": query})

    return server


def _sitting(services: Services, format: Format[Any]) -> Callable[..., Awaitable[str]]:
    async def convene(context: Context, question: Question, material: Material = "") -> str:
        if format.needs_question and not question.strip() and not material.strip():
            raise ToolError("Give a question.")

        async def report(count: int, message: str) -> None:
            await context.report_progress(count, message=message)

        uploads = [Upload("material.md", material.encode(errors="replace"))] if material.strip() else []
        event = command_event(services, format.name, Parsed(question.strip()), uploads)
        try:
            return await _cancellable(_sit(Transcript(event, report)))
        except (UserError, DatabaseDown) as error:
            raise ToolError(services.settings.redact(str(error))) from None

    async def meet(context: Context, question: Focus = "", material: Material = "") -> str:
        return await convene(context, question, material)

    return convene if format.needs_question else meet


async def _sit(transcript: Transcript) -> str:
    run = await see_through(transcript)
    if not run or run.status != "completed":
        raise ToolError(transcript.text)
    if await transcript.event.services.db.look(approvals.undecided, TERMINAL, run.id):
        transcript.add("No proposed write has run. The founder can approve it in a terminal: `council approvals`.")
    return transcript.text


async def _cancellable(work: Coroutine[Any, Any, T]) -> T:
    """Await `work` in a task of its own, which can finish cleaning up when the call is cancelled.

    The SDK cancels every await of a cancelled call, also those that would end its run and free its hold.
    """
    task = asyncio.create_task(work)
    try:
        return await asyncio.shield(task)
    finally:
        task.cancel()
        with anyio.CancelScope(shield=True):
            await asyncio.wait([task])
