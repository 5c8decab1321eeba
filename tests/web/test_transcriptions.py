"""The route, with a stand-in for an OpenAI-compatible server. tests/listening has real Whisper."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner

from providers.voices.sound import write_wav
from services.cli import storymotion
from services.usecases.transcribe import MAX_WAV_BYTES
from tests.support.service import Service

KEY = "sk-listening"
SOUND = write_wav(16_000, b"a sound!" * 4_000)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.calls.append((self.path, self.headers["Authorization"], body))
        status, reply = self.server.reply
        content = json.dumps(reply).encode()
        self.send_response(status)
        self.send_header("Content-Length", len(content))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.calls = []
        server.settings = {
            "RECOGNIZER_PROVIDER": "openai",
            "RECOGNIZER_BASE_URL": f"http://127.0.0.1:{server.server_port}/v1",
            "RECOGNIZER_API_KEY": KEY,
        }
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def hearing(tmp_path_factory, redis_server, server):
    settings = server.settings | {"REDIS_PREFIX": "hearing", "LOG_LEVEL": "debug"}
    with Service(tmp_path_factory.mktemp("hearing"), redis_server.url, **settings) as service:
        yield service


def transcribe(service, body=SOUND):
    return service.request("POST", "/v1/transcriptions?robot_id=r1", data=body)


def test_without_a_recogniser_clients_are_told(service):
    assert service.get("/v1/service").json()["recognizer"] is None
    reply = transcribe(service)
    assert (reply.status_code, reply.json()["code"]) == (422, "needs_recognizer")
    assert "RECOGNIZER_PROVIDER" in reply.json()["error"]


def test_speech_is_written_down_and_nothing_of_it_is_kept(hearing, server, redis_server):
    assert hearing.get("/v1/service").json()["recognizer"] == "openai"
    server.reply = 200, {"text": " My password is quince. "}
    assert transcribe(hearing).json() == {"text": "My password is quince."}
    path, authorization, body = server.calls[-1]
    assert (path, authorization) == ("/v1/audio/transcriptions", f"Bearer {KEY}")
    assert SOUND in body
    for folder in (hearing.folder, redis_server.folder):
        for file in filter(lambda one: one.is_file(), folder.rglob("*")):
            assert b"quince" not in file.read_bytes() and b"a sound!" not in file.read_bytes()


@pytest.mark.parametrize(
    "reply",
    [
        {"text": "Thanks for watching!"},
        {"text": " you"},
        {"text": "[BLANK_AUDIO]"},
        {"text": "(wind blowing) ♪ ..."},
        {"text": "字幕由Amara.org社群提供"},
        {"text": "謝謝觀看"},
        {"text": "wave, shake head, thank left, thank right"},
        {"segments": [{"text": "Stop.", "no_speech_prob": 0.9, "avg_logprob": -1.4}]},
    ],
    ids=str,
)
def test_what_whisper_invents_is_left_out(hearing, server, reply):
    server.reply = 200, reply
    assert transcribe(hearing).json() == {"text": ""}


@pytest.mark.parametrize("text", ["Thank you.", "Wave, shake head.", "谢谢", "Stop!"])
def test_what_people_say_stays(hearing, server, text):
    server.reply = 200, {"text": text}
    assert transcribe(hearing).json() == {"text": text}


def test_silence_and_bad_bodies_never_reach_the_recogniser(hearing, server):
    calls = len(server.calls)
    assert transcribe(hearing, write_wav(16_000, bytes(32_000))).json() == {"text": ""}
    for body, code in (
        (b"", "unreadable_file"),
        (b"ID3 an MP3 file", "unreadable_file"),
        (SOUND[:30], "unreadable_file"),
        (write_wav(1, b"ab"), "unreadable_file"),
        (write_wav(8_000, b"ab" * 8_000 * 31), "body_too_large"),
        (write_wav(192_000, bytes(MAX_WAV_BYTES - 42)), "body_too_large"),
    ):
        assert transcribe(hearing, body).json()["code"] == code
    assert len(server.calls) == calls


@pytest.mark.parametrize(
    ("status", "reply", "cause"),
    [
        (401, {}, "RECOGNIZER_API_KEY"),
        (404, {}, "RECOGNIZER_MODEL"),
        (500, {"error": "quince"}, "HTTP 500"),
        (200, ["quince"], "no transcription"),
    ],
)
def test_a_failing_server_is_explained_without_its_words(hearing, server, status, reply, cause):
    server.reply = status, reply
    answer = transcribe(hearing)
    assert (answer.status_code, answer.json()["code"]) == (503, "recognizer_unavailable")
    assert cause in answer.json()["error"]
    assert "quince" not in answer.text


def test_doctor_calls_the_recogniser(server):
    def verdict(**settings):
        output = CliRunner().invoke(storymotion, ["doctor"], env=server.settings | settings).output
        return next(line for line in output.splitlines() if " listening " in line)

    server.reply = 200, {"text": ""}
    assert verdict().startswith("ok")
    server.reply = 401, {}
    assert verdict().startswith("FAIL") and "RECOGNIZER_API_KEY" in verdict()
    assert "RECOGNIZER_BASE_URL" in verdict(RECOGNIZER_BASE_URL="")
