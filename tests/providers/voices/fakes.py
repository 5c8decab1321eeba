"""A voice that hums, and a loopback server that hums in OpenAI's and DashScope's ways."""

import base64
import json
import math
import threading
from array import array
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from gevent.event import Event

from providers.voices.base import Voice
from providers.voices.sound import write_wav

RATE = 24_000
KEY = "sk-speech"
_HUM = array("h", (round(9000 * math.sin(i * math.tau / 120)) for i in range(RATE))).tobytes()


def samples(*seconds):
    """Silence and hum in turn, silence first."""
    sizes = (2 * round(one * RATE) for one in seconds)
    return b"".join(
        (_HUM * (1 + size // len(_HUM)))[:size] if i % 2 else bytes(size)
        for i, size in enumerate(sizes)
    )


def hum(*seconds):
    return write_wav(RATE, samples(*seconds))


class Hummer(Voice):
    name = "hummer"

    def __init__(self, seconds=1):
        self.said, self.error, self.seconds = [], None, seconds
        self.may_speak = Event()
        self.may_speak.set()

    def speak(self, text, language, deadline):
        self.said.append(text)
        self.may_speak.wait()
        if self.error:
            raise self.error
        return hum(0.5, self.seconds, 0.8)


def stream(*outputs):
    frames = (json.dumps({"request_id": "r", "output": output}) for output in outputs)
    body = "".join(f"id:1\nevent:result\n:HTTP_STATUS/200\ndata:{one}\n\n" for one in frames)
    return 200, "text/event-stream", body.encode()


def chunk(*seconds):
    return {
        "finish_reason": "null",
        "audio": {"data": base64.b64encode(samples(*seconds)).decode()},
    }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.calls.append((self.path, body))
        if self.server.reply:
            status, kind, content = self.server.reply
        elif self.headers["Authorization"] != f"Bearer {KEY}":
            status, kind, content = 401, "application/json", b'{"code":"InvalidApiKey"}'
        elif self.path == "/v1/audio/speech":
            # Streamed, as OpenAI's is: the header gives no true length.
            wav, unknown = hum(0.5, 1, 0.8), b"\xff" * 4
            status, kind, content = (
                200,
                "audio/wav",
                b"RIFF" + unknown + wav[8:40] + unknown + wav[44:],
            )
        else:
            last = {"finish_reason": "stop", "audio": {"data": ""}}
            status, kind, content = stream(chunk(0.5, 0.5), chunk(0, 0.5, 0.8), last)
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", len(content))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@contextmanager
def speech_server():
    """Its `reply`, a status, a media type and a body, replaces the usual one."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        server.calls, server.reply = [], None
        server.settings = {
            "VOICE_BASE_URL": f"{url}/v1",
            "VOICE_API_KEY": KEY,
            "DASHSCOPE_HTTP_BASE_URL": f"{url}/api/v1",
            "DASHSCOPE_API_KEY": KEY,
        }
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
