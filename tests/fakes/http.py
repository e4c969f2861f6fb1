"""Just enough of an HTTP server to misbehave on cue."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass
from email import message_from_bytes, policy
from urllib.parse import parse_qsl, unquote


class HangUp(Exception):
    """Drop the connection where it stands."""


@dataclass
class Request:
    path: str
    headers: dict
    body: bytes
    writer: asyncio.StreamWriter

    @property
    def form(self):
        """Fields as strings, and files as (name, bytes)."""
        kind = self.headers.get("content-type", "")
        if not kind.startswith("multipart/"):
            return dict(parse_qsl(self.body.decode(), keep_blank_values=True))
        fields = {}
        for part in message_from_bytes(
            f"Content-Type: {kind}\n\n".encode() + self.body, policy=policy.HTTP
        ).iter_parts():
            data, name = part.get_payload(decode=True), part.get_param("name", header="content-disposition")
            fields[name] = (part.get_filename(), data) if part.get_filename() else data.decode()
        return fields

    def respond(self, payload, status=200, **headers):
        body = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
        self._head(status, content_length=len(body), content_type="application/json", **headers)
        self.writer.write(body)

    def begin_stream(self):
        self._head(200, transfer_encoding="chunked", content_type="text/event-stream")

    async def stream(self, text):
        """An empty text ends the stream."""
        data = text.encode()
        self.writer.write(f"{len(data):x}\r\n".encode() + data + b"\r\n")
        await self.writer.drain()

    def _head(self, status, **headers):
        lines = "".join(f"{name.replace('_', '-')}: {value}\r\n" for name, value in headers.items())
        self.writer.write(f"HTTP/1.1 {status} X\r\n{lines}\r\n".encode())


class Server:
    """Subclasses define `async def handle(request)`."""

    async def __aenter__(self):
        self._connections = set()
        self._server = await asyncio.start_server(self._converse, "127.0.0.1", 0, backlog=1024)
        self.url = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for connection in self._connections:
            connection.cancel()
        await asyncio.gather(*self._connections, return_exceptions=True)

    async def _converse(self, reader, writer):
        self._connections.add(task := asyncio.current_task())
        try:
            with suppress(HangUp, ConnectionError, asyncio.IncompleteReadError, asyncio.CancelledError):
                while True:
                    first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
                    headers = {name.lower(): value for name, _, value in (line.partition(": ") for line in lines)}
                    body = await reader.readexactly(int(headers.get("content-length", 0)))
                    await self.handle(Request(unquote(first.split()[1]), headers, body, writer))
        finally:
            self._connections.discard(task)
            writer.close()
