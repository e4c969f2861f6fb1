"""A proxy in front of a loopback port, which can go on taking packets and stop passing them on."""

import select
import socket
import socketserver
import threading
from contextlib import suppress


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), _Passing)
        self.target, self.port = target, self.server_address[1]
        self.era, self.closed = 0, threading.Event()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def go_silent(self):
        """Connections that are open never answer again. New ones work."""
        self.era += 1

    def server_close(self):
        self.closed.set()
        self.shutdown()
        super().server_close()


class _Passing(socketserver.BaseRequestHandler):
    def handle(self):
        near, era = self.request, self.server.era
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.server.target)) as far:
            for side in (near, far):
                side.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while ready := select.select([near, far], [], [])[0]:
                if era != self.server.era:
                    self.server.closed.wait()
                    return
                if not (data := ready[0].recv(65536)):
                    return
                (far if ready[0] is near else near).sendall(data)
