"""A scripted service on loopback: a test says what it offers and how it misbehaves."""

import hashlib
import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from tests.support.processes import wait_until

LONG = 600


def step(number, seconds=0, send=None, **more):
    fields = {"step": number, "action": number, "name": f"move{number}", "segment": 1}
    return fields | {"seconds": seconds, "send": send or str(number)} | more


def command(command_id, *steps, rest="0", **more):
    """A step is given whole, or as its seconds."""
    steps = [one if isinstance(one, dict) else step(n, one) for n, one in enumerate(steps, 1)]
    fields = {"command_id": command_id, "expires_in": 300, "complete": True, "steps": steps}
    return fields | {"rest": step(0, send=rest)} | more


def routine(command_id, *body, max_seconds=600, **more):
    tree = {"version": 1, "max_seconds": max_seconds, "body": list(body)}
    fields = command(command_id, routine=tree, **more)
    del fields["steps"]
    return fields


def light(on):
    fields = {"op": "skill", "name": "light", "arguments": {"on": on}, "seconds": 0}
    return fields | {"send": f"LIGHT {on:d}"}


READ = {"op": "read", "sensor": "voltage", "unit": "V", "send": "READ VOLTAGE"}


def when(compare, value, then, otherwise=()):
    fields = {"op": "if", "sensor": "voltage", "compare": compare, "value": value}
    return fields | {"then": list(then), "else": list(otherwise)}


_LOW = [light(False), when("<", 0.5, [{"op": "exit"}])]
VOLTAGE_WATCH = [
    light(False),
    {"op": "every", "seconds": 3, "times": None, "body": [READ, when(">", 1, [light(True)], _LOW)]},
]


def started(robot):
    """The sim driver's own record."""
    return [(name, int(n)) for name, n in re.findall(r"^(\S+) step=(\d+)", robot.stdout, re.M)]


class Stage:
    """The `on_` hooks take the handler, and return True if they dealt with it."""

    def __init__(self, tls=None):
        self.polls, self.acks, self.connections = [], [], set()
        self.on_poll = self.on_ack = self.on_audio = lambda handler: False
        self.serial_reply = {"error": "There is no such route."}, 404  # as the first release does
        self._command, self._stopped = None, False
        self._changed = threading.Condition()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.stage = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self._server.server_port}"

    def offer(self, offered, *, stopped=False):
        with self._changed:
            self._command, self._stopped = offered, stopped
            self._changed.notify_all()

    def view(self):
        content = json.dumps([self._stopped, (self._command or {}) | {"expires_in": 0}])
        version = hashlib.sha256(content.encode()).hexdigest()
        return {"version": version, "stopped": self._stopped, "command": self._command}

    def hold(self, query):
        with self._changed:
            seen, wait = query.get("seen"), float(query["wait"])
            self._changed.wait_for(lambda: self.view()["version"] != seen, wait)
            return self.view()

    def ack(self, command_id, result, number=None):
        def find():
            for ack in self.acks:
                if (ack["command_id"], ack["result"]) == (command_id, result) and (
                    number in (None, ack.get("step"))
                ):
                    return ack
            return None

        return wait_until(find, f"{command_id} step {number} to be {result}", 40)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    def handle_error(self, request, client_address):
        """Agents hang up on purpose."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        stage = self.server.stage
        if self.path.startswith("/serial/"):
            self.reply(*stage.serial_reply)
            return
        if self.path.startswith("/v1/audio/"):
            stage.on_audio(self)
            return
        self.query = dict(parse_qsl(urlsplit(self.path).query, keep_blank_values=True))
        stage.connections.add(self.client_address)
        extra = {"at": time.monotonic(), "authorization": self.headers["Authorization"]}
        stage.polls.append(self.query | extra)
        if not stage.on_poll(self):
            self.reply(stage.hold(self.query))

    def do_POST(self):
        stage = self.server.stage
        body = self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        stage.connections.add(self.client_address)
        if not stage.on_ack(self):
            stage.acks.append(body)
            self.reply({"status": "success"})

    def reply(self, body, status=200, headers=None, *, drip=0):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in [data[i : i + 1] for i in range(len(data))] if drip else [data]:
            self.wfile.write(piece)
            time.sleep(drip / len(data))
        return True

    def drop(self):
        self.close_connection = True
        return True

    def log_message(self, *arguments):
        pass
