"""One connection to an MCP server, through the official SDK. Imported only when a server is needed."""

import json
import math
import re
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TextIO

import anyio
import httpx2
import jsonschema
import structlog
from mcp import Client, MCPError, StdioServerParameters, types
from mcp.client.oauth import AuthorizationRequiredError, OAuthError, UserAuth
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, SessionNotFoundError

from bot.config.file import McpServer
from bot.core.errors import ungrouped
from bot.core.text import shorten
from bot.tools.oauth import sign_in_for
from bot.tools.schemas import for_models
from bot.tools.tool import ToolError

log = structlog.get_logger()


@dataclass(frozen=True)
class Offered:
    """A server's tool, with a schema that providers take."""

    name: str
    description: str
    schema: dict[str, Any]


class Link:
    """An open connection to a server."""

    def __init__(self, server: str, client: Client, stderr: TextIO) -> None:
        self._server, self._client, self._stderr = server, client, stderr
        self._listed: list[types.Tool] = []
        self._offered: list[Offered] = []

    async def tools(self) -> list[Offered]:
        page = await self._client.list_tools()
        listed = list(page.tools)
        while page.next_cursor:
            page = await self._client.list_tools(cursor=page.next_cursor)
            listed += page.tools
        if listed != self._listed:
            self._listed, self._offered = listed, await anyio.to_thread.run_sync(offerable, listed)
        self._stderr.seek(0)  # the server is well, so what it has printed is of no use
        self._stderr.truncate()
        return self._offered

    async def call(self, name: str, arguments: dict[str, Any]) -> str:
        """Call a tool and return its text.

        Raises ToolError if the server refuses, and ConnectionError if it is gone.
        """
        try:
            result = await self._client.call_tool(name, arguments)
        except (ConnectionClosedError, SessionNotFoundError) as error:
            raise ConnectionError from error
        except OAuthError as error:
            raise ToolError(_sign_in_failure(self._server, error)) from None
        except MCPError as error:
            if error.code == types.INTERNAL_ERROR:  # also a proxy's 502, which does not say whether the call ran
                raise ConnectionError(error.message) from error
            raise ToolError(shorten(error.message, 2000)) from None
        text = result_text(result)
        if result.is_error:
            raise ToolError(shorten(text, 2000) or "The server gave no reason.")
        return text


@asynccontextmanager
async def connect(name: str, server: McpServer, home: Path) -> AsyncIterator[Link]:
    """Open a connection to a server. Raises TimeoutError, or ConnectionError with the cause and the remedy."""
    statuses: list[int] = []
    # Kept from the bot's own stderr, where it would break the log's JSON and pass its redaction by.
    with tempfile.TemporaryFile("w+", errors="replace") as stderr:
        try:
            with anyio.fail_after(server.timeout) as handshake:
                async with AsyncExitStack() as stack:
                    if server.url:
                        transport = await _http(server, sign_in_for(server, home), stack, statuses)
                    else:
                        transport = _stdio(server, home, stderr)
                    client = await stack.enter_async_context(Client(transport, cache=None, validate_tool_results=False))
                    handshake.deadline = math.inf
                    yield Link(name, client, stderr)
        except Exception as raised:
            error = ungrouped(raised)
            if isinstance(error, TimeoutError):
                raise error from None
            if isinstance(error, OAuthError):
                cause = _sign_in_failure(name, error)
            elif server.url:
                cause = _http_failure(name, statuses)
            else:
                stderr.seek(0)
                cause = _stdio_failure(server, error, stderr.read())
            raise ConnectionError(cause) from error


def offerable(tools: list[types.Tool]) -> list[Offered]:
    """The tools whose schemas providers take. One that they refuse would fail every turn that is offered it."""
    offered = []
    for tool in tools:
        if schema := _usable_schema(tool):
            offered.append(Offered(tool.name, tool.description or tool.name, schema))
        else:
            log.warning("an MCP tool is left out, since models cannot take its schema", tool=tool.name)
    return offered


def _usable_schema(tool: types.Tool) -> dict[str, Any] | None:
    try:
        schema = for_models(tool.input_schema)
    except (AttributeError, TypeError, ValueError):  # it is no JSON Schema
        return None
    valid = jsonschema.Draft202012Validator(jsonschema.Draft202012Validator.META_SCHEMA).is_valid(schema)
    well_named = all(re.fullmatch(r"[\w.-]{1,64}", name, re.ASCII) for name in schema["properties"])
    return schema if valid and well_named else None


def result_text(result: types.CallToolResult) -> str:
    """A result's text, and then its structured data, unless the text is that data already."""
    texts, data = [_text_of(block) for block in result.content], result.structured_content
    said = [_decoded(text) for text in texts]
    forms = [*texts, *said, texts, said]
    # SDKs wrap a value that is not an object, and give a list as one block an item.
    if data is not None and not any(data in (form, {"result": form}) for form in forms):
        texts.append(json.dumps(data, ensure_ascii=False))
    return "\n".join(texts)


def _decoded(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text


def _stdio(server: McpServer, home: Path, stderr: TextIO) -> Any:
    """The transport that starts a local server, with its `cwd` taken from the bot's home.

    Our own working directory may be a stranger's repository. The SDK passes on only HOME, PATH and the like.
    """
    cwd = home / Path(server.cwd or "").expanduser()
    return stdio_client(
        StdioServerParameters(command=server.command, args=server.args, env=server.env, cwd=cwd), stderr
    )


async def _http(server: McpServer, auth: UserAuth | None, stack: AsyncExitStack, statuses: list[int]) -> Any:
    async def note(response: httpx2.Response) -> None:  # the SDK's errors do not tell a 401 from a 500
        statuses[:] = [response.status_code]

    assert server.url
    if server.type == "sse":
        return sse_client(server.url, server.headers, auth=auth)
    client = httpx2.AsyncClient(headers=server.headers, auth=auth, timeout=None, event_hooks={"response": [note]})
    await stack.enter_async_context(client)
    # Saying goodbye to a server that hangs would hold up the bot's own stop.
    return streamable_http_client(
        server.url, http_client=client, terminate_on_close=False, keep_open_on_network_error=True
    )


def _sign_in_failure(name: str, error: OAuthError) -> str:
    if isinstance(error, AuthorizationRequiredError):
        return f"It wants a sign-in. Run `council connect {name}`, or give it a key under headers in config.json."
    return f"Its sign-in could not be used: {shorten(str(error), 300)}. If that lasts, run `council connect {name}`."


def _http_failure(name: str, statuses: list[int]) -> str:
    match statuses:
        case [401 | 403 as status]:
            remedy = f"Check its headers in config.json, or remove them and sign in: `council connect {name}`."
            return f"It refused the credentials (HTTP {status}). {remedy}"
        case [status]:
            return f"It did not answer as an MCP server (HTTP {status}). Check its url, which often ends in /mcp."
    return "It cannot be reached. Check that it is running, and its url and headers in config.json."


def _stdio_failure(server: McpServer, error: BaseException, printed: str) -> str:
    if isinstance(error, FileNotFoundError | PermissionError | NotADirectoryError):
        return f"{server.command}: {error.strerror}. Install it, or mend command and cwd in config.json."
    lines = printed.strip().splitlines()
    last = f" It last printed: {shorten(lines[-1], 300)}" if lines else ""
    return f"{server.command} stopped. Run it by hand, with its args and env, to see why.{last}"


def _text_of(block: types.ContentBlock) -> str:
    match block:
        case types.TextContent(text=text) | types.EmbeddedResource(resource=types.TextResourceContents(text=text)):
            return text
        case types.ResourceLink(uri=uri):
            return str(uri)
    return f"[{block.type} left out]"
