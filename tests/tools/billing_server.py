# ruff: noqa: ASYNC110, ASYNC230, ASYNC240
"""A real MCP server: over stdio, or over HTTP if it is given a port. Files in its working directory steer it."""

import os
import sys
from pathlib import Path

import anyio
from mcp.server import MCPServer

server = MCPServer("billing")


async def misbehave():
    if Path("die").exists():
        Path("die").unlink()
        os._exit(1)
    while Path("hang").exists():
        await anyio.sleep(0.05)


@server.tool()
async def balance(customer: str) -> str:
    """What a customer owes."""
    await misbehave()
    return f"{customer} owes 4217"


@server.tool()
async def refund(customer: str, dollars: int) -> str:
    """Pay a customer back."""
    if dollars > 1000:
        raise ValueError("too much")
    with Path("refunds").open("a") as refunds:
        print(customer, dollars, file=refunds)
    await misbehave()
    return f"refunded *{dollars}*"


if __name__ == "__main__":
    if Path("absent").exists():
        sys.exit(f"cannot log in with {os.environ.get('BILLING_LOGIN')}")
    Path("pid").write_text(str(os.getpid()))
    Path("environment").write_text(repr(dict(os.environ)))
    if ports := sys.argv[1:]:
        server.run("streamable-http", host="127.0.0.1", port=int(ports[0]))
    else:
        server.run()
