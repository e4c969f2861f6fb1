"""A website on loopback."""

import asyncio

from tests.fakes.http import Server

ARTICLE = "The Heron plan is forty dollars for each seat, billed by the month. " * 6
PAGE = f"<html><body><nav>Log in</nav><article><h1>Pricing</h1><p>{ARTICLE}</p></article></body></html>".encode()


class Site(Server):
    """`pages` has a status, a body and headers for each path. A path that is not in it is never answered."""

    def __init__(self):
        self.pages, self.asked = {}, []
        self.add("/pricing", PAGE)

    def add(self, path, body=b"", kind="text/html", status=200, **headers):
        self.pages[path] = status, body, {"content_type": kind, "content_length": len(body), **headers}
        return path

    async def handle(self, request):
        self.asked.append(request)
        if request.path not in self.pages:
            await asyncio.Event().wait()
        status, body, headers = self.pages[request.path]
        request._head(status, **headers)
        request.writer.write(body)
