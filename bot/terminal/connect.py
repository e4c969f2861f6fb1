"""`council connect`: signs in to an MCP server that wants OAuth."""

import asyncio
from contextlib import suppress

import httpx2
from mcp.client.oauth import OAuthError, PreRegistrationRequiredError, UserAuth, authorize_in_browser

from bot.config.file import Config
from bot.config.settings import Settings
from bot.core.errors import Refused, UserError, unknown
from bot.terminal.keyboard import read_line
from bot.terminal.options import Files
from bot.terminal.startup import load, tell
from bot.tools.oauth import sign_in_for
from bot.tools.servers import Server
from bot.tools.variables import expanded

WITH_A_KEY = 'Give it a key instead, in config.json: "headers": {"Authorization": "Bearer ${ITS_KEY}"}.'
ELSEWHERE = (
    "If your browser is on another machine, or this is Docker, the sign-in will end on a page that does not load. "
    "Paste that page's address here."
)


def connect(files: Files, name: str, *, forget: bool) -> None:
    settings, config = load(files)
    auth = _auth_of(name, settings, config)
    try:
        if forget:
            asyncio.run(_sign_out(name, auth))
        else:
            asyncio.run(_sign_in(Server(name, config.mcp_servers[name], settings), auth))
    except PreRegistrationRequiredError:
        raise Refused(f"{name} lets only programs that it knows sign in. {WITH_A_KEY}") from None
    except OAuthError as error:
        cause = settings.redact(str(error)).rstrip(".")
        raise Refused(f"The sign-in to {name} failed: {cause}. Check its url, and try again.") from None


def _auth_of(name: str, settings: Settings, config: Config) -> UserAuth:
    if not config.mcp_servers:
        raise UserError(f'Name the server in config.json first: {{"mcpServers": {{"{name}": {{"url": "https://…"}}}}}}')
    if name not in config.mcp_servers:
        raise UserError(unknown("MCP server", name, config.mcp_servers))
    entry = expanded(config.mcp_servers[name], settings)
    if not entry.url:
        raise UserError(f"{name} runs on this machine, and needs no sign-in. Its keys go under env in config.json.")
    auth = sign_in_for(entry, settings.council_home)
    if not auth:
        raise UserError(f"config.json gives {name} credentials of its own. Remove them to sign in instead.")
    return auth


async def _sign_in(server: Server, auth: UserAuth) -> None:
    tell(ELSEWHERE)
    pasting = asyncio.create_task(_pass_on_pasted_addresses())
    try:
        await authorize_in_browser(auth)
        await server.check()
    finally:
        pasting.cancel()
        tools, failure = server.tools, server.failure
        await server.close()
    if failure:
        raise Refused(f"Signed in, but {server.name} does not work yet. {failure}")
    tell(f"Signed in to {server.name}, which offers {', '.join(tool.name for tool in tools) or 'no tools'}.")
    tell("A running bot picks this up within a minute.")


async def _pass_on_pasted_addresses() -> None:
    """Make the last request of the sign-in, which a browser elsewhere could not."""
    while (line := await read_line()) is not None:
        address = line.strip("\"'<>")
        with suppress(httpx2.HTTPError, httpx2.InvalidURL):
            url = httpx2.URL(address if "://" in address.partition("?")[0] else f"http://{address}")
            if url.host == "127.0.0.1" and url.path.endswith("/callback"):
                async with httpx2.AsyncClient(trust_env=False) as client:
                    if (await client.get(url)).is_success:
                        return
        tell("That is not this sign-in's last page. Its address starts with http://127.0.0.1: and has state= in it.")


async def _sign_out(name: str, auth: UserAuth) -> None:
    revoked = await auth.delete_tokens()
    tell(
        f"Signed out of {name}." + ("" if revoked else " It confirmed nothing, so end any access in its own settings.")
    )
