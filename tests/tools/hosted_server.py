"""A real MCP server that wants OAuth. The SDK does the protocol, and its user agrees to everything."""

import secrets
import time
from contextlib import asynccontextmanager

from mcp.server import MCPServer
from mcp.server.auth.provider import AccessToken, AuthorizationCode, RefreshToken, construct_redirect_uri
from mcp.server.auth.settings import AuthSettings, ClientRegistrationOptions, RevocationOptions
from mcp.shared.auth import OAuthToken

from bot.web.port import serving
from tests.fakes.postgres import free_port


class Issuer:
    """Each refresh token works once."""

    def __init__(self, url):
        self.url, self.declines, self.issued = url, False, []
        self.clients, self.codes, self.access, self.refresh = {}, {}, {}, {}

    async def get_client(self, client_id):
        return self.clients.get(client_id)

    async def register_client(self, client):
        self.clients[client.client_id] = client

    async def authorize(self, client, params):
        if self.declines:
            return construct_redirect_uri(str(params.redirect_uri), error="access_denied", state=params.state)
        code, asked = secrets.token_hex(), params.model_dump(exclude={"state", "scopes"})
        self.codes[code] = AuthorizationCode(
            code=code, scopes=[], expires_at=time.time() + 300, client_id=client.client_id, **asked
        )
        return construct_redirect_uri(str(params.redirect_uri), code=code, state=params.state)

    async def load_authorization_code(self, client, code):
        return self.codes.pop(code, None)

    async def load_refresh_token(self, client, token):
        return self.refresh.pop(token, None)

    async def load_access_token(self, token):
        return self.access.get(token)

    async def exchange_authorization_code(self, client, code):
        access, refresh = secrets.token_hex(), secrets.token_hex()
        self.access[access] = AccessToken(token=access, client_id=client.client_id, scopes=[], resource=self.url)
        self.refresh[refresh] = RefreshToken(token=refresh, client_id=client.client_id, scopes=[])
        self.issued += [access, refresh]
        return OAuthToken(access_token=access, refresh_token=refresh, expires_in=3600)

    async def exchange_refresh_token(self, client, token, scopes):
        return await self.exchange_authorization_code(client, None)

    async def revoke_token(self, token):
        self.access.clear()
        self.refresh.clear()


@asynccontextmanager
async def hosted():
    port = free_port()
    issuer = Issuer(f"http://127.0.0.1:{port}/mcp")
    settings = AuthSettings(
        issuer_url=f"http://127.0.0.1:{port}",
        resource_server_url=issuer.url,
        validate_token_resource=True,
        client_registration_options=ClientRegistrationOptions(enabled=True),
        revocation_options=RevocationOptions(enabled=True),
    )
    server = MCPServer("billing", auth_server_provider=issuer, auth=settings, log_level=None)
    server.add_tool(lambda customer: f"{customer} owes 4217", name="balance")
    app = server.streamable_http_app()
    async with server.session_manager.run(), serving(app, "127.0.0.1", port):
        yield issuer
