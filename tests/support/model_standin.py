"""A loopback model server that speaks DashScope's API and /v1/chat/completions.

In a test, on threads:

    with ModelStandin(delay=1) as model:
        env = model.env("llama")            # or "dashscope": the settings that point at it
        model.script('{"actions":[9]}', Failure(429, "Throttling"))   # the next two replies
        model.hang = True                   # any option may be changed while it runs
        model.calls                         # each Call so far; also model.most_at_once

As a process, which prints its base URL as its first line:

    python -m tests.support.model_standin [--port N] [--delay S] [--tokens-per-second N]
                                          [--hang] [--drip] [--actions 9,1/10/2]

`GET /stats` answers {"calls", "at_once", "most_at_once"}, and `POST /options` with a JSON object
changes options. Unscripted, it makes a segment of each sentence and picks one gentle action by
a hash of the text, so that a story always gets the same plan.
"""

import argparse
import json
import select
import socket
import threading
import time
from collections import deque
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.model_replies import Call, count_tokens, default_reply
from tests.support.model_wire import API_KEY, Drop, Failure, Raw, Reply, api_for

__all__ = ["API_KEY", "Call", "Drop", "Failure", "ModelStandin", "Raw", "Reply"]


@dataclass
class ModelStandin:
    port: int = 0
    delay: float = 0  # seconds for each call
    tokens_per_second: float = 0  # adds the time to write the reply, in Qwen's tokens
    hang: bool = False  # answer nothing until this is turned off
    drip: bool = False  # send a space every 50 ms until this is turned off
    serial: bool = False  # one call at a time, as llama-server with one slot
    context_tokens: int = 0  # refuse a prompt that, with max_tokens, takes more
    router: tuple = ()  # the only models that it serves, as llama-server in router mode
    actions: list | None = None  # lists of ids, given out in turn to action prompts
    answer: object = None  # a function from a Call to a reply, or to None for the default
    calls: list = field(default_factory=list, repr=False)
    at_once: int = 0
    most_at_once: int = 0

    def __enter__(self):
        self._scripted = deque()
        self._lock, self._only_slot = threading.Lock(), threading.Lock()
        self._action_calls = 0
        self._connections = set()
        if self.tokens_per_second or self.context_tokens:
            count_tokens("")  # loads the tokenizer before anything is timed
        self._server = _Server(("127.0.0.1", self.port), _Handler)
        self._server.standin = self
        self.port = self._server.server_port
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        for connection in list(self._connections):
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def llama_url(self):
        return f"{self.url}/v1"

    @property
    def dashscope_url(self):
        return f"{self.url}/api/v1"

    def env(self, provider="llama"):
        return {
            "EMOTION_PROVIDER": provider,
            "LLAMA_BASE_URL": self.llama_url,
            "DASHSCOPE_HTTP_BASE_URL": self.dashscope_url,
            "DASHSCOPE_API_KEY": API_KEY,
        }

    def script(self, *replies):
        """Each answers one call: a text, a dict (sent as JSON text), a Reply, Failure or Raw."""
        self._scripted.extend(replies)

    def _reply_to(self, call):
        if self.router and call.body["model"] not in self.router:
            return Failure(400, "invalid_request_error", "model not found")
        with self._lock:
            reply = self._scripted.popleft() if self._scripted else None
        if reply is None and self.answer:
            reply = self.answer(call)
        if reply is None and self.actions and call.kind == "actions":
            with self._lock:
                reply = {"actions": self.actions[self._action_calls % len(self.actions)]}
                self._action_calls += 1
        if reply is None:
            reply = default_reply(call)
        if isinstance(reply, dict):
            reply = json.dumps(reply, ensure_ascii=False, separators=(",", ":"))
        return Reply(reply) if isinstance(reply, str) else reply

    @contextmanager
    def _serving(self, call):
        with self._lock:
            self.calls.append(call)
            self.at_once += 1
            self.most_at_once = max(self.most_at_once, self.at_once)
        try:
            with self._only_slot if self.serial else nullcontext():
                yield
        finally:
            with self._lock:
                self.at_once -= 1


class _Server(ThreadingHTTPServer):
    request_queue_size = 2048


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        self.model = self.server.standin
        self.model._connections.add(self.connection)
        try:
            with suppress(OSError):  # the client gave up
                super().handle()
        finally:
            self.model._connections.discard(self.connection)

    def log_message(self, *_):
        pass

    def do_GET(self):
        model = self.model
        if self.path == "/v1/models":
            return self._send(Raw.json(200, {"data": [{"id": name} for name in model.router]}))
        counts = {"at_once": model.at_once, "most_at_once": model.most_at_once}
        return self._send(Raw.json(200, {"calls": len(model.calls), **counts}))

    def do_POST(self):
        model = self.model
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/options":
            vars(model).update(body)
            return self._send(Raw.json(200, {}))
        api = api_for(self.path)
        if api is None:
            return self._send(Raw(404, b"404 page not found", "text/plain"))
        call = Call(self.path, dict(self.headers), body, api.messages(body))
        with model._serving(call):
            reply = api.refusal(call, model.context_tokens) or model._reply_to(call)
            self._pause(model.delay)
            if model.tokens_per_second and isinstance(reply, Reply):
                self._pause(count_tokens(reply.text) / model.tokens_per_second)
            while model.hang:
                self._pause(0.05)
            if isinstance(reply, Drop):
                raise ConnectionAbortedError
            raw = reply if isinstance(reply, Raw) else api.encode(call, reply)
            if model.drip:
                return self._drip(raw)
        return self._send(raw)

    def _pause(self, seconds):
        """Ends early when the client hangs up, as a real server cancels."""
        watch = select.poll()
        watch.register(self.connection, select.POLLIN)
        if seconds and watch.poll(seconds * 1000):
            raise ConnectionAbortedError

    def _start(self, raw, headers):
        self.send_response(raw.status)
        for name, value in {"Content-Type": raw.content_type, **headers, **raw.headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def _send(self, raw):
        self._start(raw, {"Content-Length": str(len(raw.body))})
        self.wfile.write(raw.body)

    def _drip(self, raw):
        self._start(raw, {"Connection": "close"})
        while self.model.drip:
            self.wfile.write(b" ")
            self._pause(0.05)
        self.wfile.write(raw.body)


def _action_lists(text):
    return [[int(one) for one in group.split(",")] for group in text.split("/")]


def main():
    parser = argparse.ArgumentParser(description="A loopback stand-in for a chat model.")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--delay", type=float, default=0)
    parser.add_argument("--tokens-per-second", type=float, default=0)
    parser.add_argument("--context-tokens", type=int, default=0)
    parser.add_argument("--actions", type=_action_lists)
    for switch in ("--hang", "--drip", "--serial"):
        parser.add_argument(switch, action="store_true")
    with ModelStandin(**vars(parser.parse_args())) as model, suppress(KeyboardInterrupt):
        print(model.url, flush=True)
        while True:
            time.sleep(3600)


if __name__ == "__main__":
    main()
