"""A loopback HTTP proxy as bad as bad Wi-Fi."""

import contextlib
import http.client
import random
import threading
import time
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

# Per cent of requests. The rest pass untouched.
FAULTS = {
    "drop request": 3,
    "drop reply": 3,
    "delay request": 3,
    "delay reply": 3,
    "repeat request": 3,
    "repeat reply": 2,
    "swallow reply": 0.2,
}
_LONGEST_DELAY = 0.8


class FaultyProxy(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, upstream_port, seed):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream_port = upstream_port
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.injected = Counter()
        self.earlier_replies = {}
        self._random = random.Random(seed)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    def draw(self):
        weights = [*FAULTS.values(), 100 - sum(FAULTS.values())]
        [fault] = self._random.choices([*FAULTS, "none"], weights)
        self.injected[fault] += 1
        return fault, self._random.uniform(0, _LONGEST_DELAY)

    def forward(self, *request):
        """The whole reply as bytes, or None if the service is down."""
        upstream = http.client.HTTPConnection("127.0.0.1", self.upstream_port, timeout=40)
        with contextlib.closing(upstream), contextlib.suppress(OSError, http.client.HTTPException):
            upstream.request(*request)
            reply = upstream.getresponse()
            head = "".join(f"{name}: {value}\r\n" for name, value in reply.getheaders())
            return f"HTTP/1.1 {reply.status} {reply.reason}\r\n{head}\r\n".encode() + reply.read()
        return None


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with contextlib.suppress(OSError):
            super().handle()

    def log_message(self, *arguments):
        pass

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self._meddle((self.command, self.path, body, dict(self.headers)))
        if reply is None:
            self.close_connection = True
        else:
            self.wfile.write(reply)

    do_POST = do_GET

    def _meddle(self, request):
        proxy = self.server
        fault, delay = proxy.draw()
        if fault == "drop request":
            return None
        if fault == "delay request":
            time.sleep(delay)
        if fault == "repeat request":
            echo = threading.Timer(delay, proxy.forward, request)
            echo.daemon = True
            echo.start()
        reply = proxy.forward(*request)
        route = self.path.partition("?")[0]
        earlier, proxy.earlier_replies[route] = proxy.earlier_replies.get(route), reply
        if fault == "delay reply":
            time.sleep(delay)
        if fault == "swallow reply":
            self.rfile.read(1)  # until the client gives up
        if fault == "repeat reply" and route.startswith(("/poll/", "/ack/")):
            return earlier
        return None if fault in ("drop reply", "swallow reply") else reply
