"""Signing in to an MCP server. The SDK finds the issuer, registers, and keeps and refreshes the tokens."""

from pathlib import Path
from urllib.parse import urlsplit

from mcp.client.oauth import FileOAuthStore, OAuthApp, UserAuth

from bot.config.file import McpServer


def sign_in_for(server: McpServer, home: Path) -> UserAuth | None:
    """The OAuth sign-in for a server. None for one that is local, or that config.json gives credentials for."""
    if not server.url or urlsplit(server.url).password or "authorization" in map(str.lower, server.headers):
        return None
    # Not encrypted, since the key would lie beside it. Only its owner can read the file, and workers share it.
    store = FileOAuthStore(home / "oauth", encryption_key=None)
    return OAuthApp("Council", store=store).auth(server.url, user_id="installation")
