"""The voices that call a server, against a loopback one."""

import math

import pytest

from services.model import SetupError
from tests.providers.voices.fakes import KEY, chunk, speech_server, stream
from tests.support.processes import free_port
from tests.support.voices import recorder, wav_seconds

both = pytest.mark.parametrize("voice", ["openai", "dashscope"])


@pytest.fixture
def server():
    with speech_server() as running:
        yield running


def record(server, voice, **settings):
    with recorder(**server.settings | settings, VOICE_PROVIDER=voice) as speech:
        made = speech.record("小熊跳舞。", deadline=math.inf, story_id="s")
        return made, made.audio and speech.wav(made.audio)


@both
def test_the_servers_sound_is_trimmed_and_timed(server, voice):
    made, wav = record(server, voice, VOICE_MODEL="m", VOICE_EN="Ann", VOICE_ZH="Mei")
    assert (made.failure, made.estimated) == (None, False)
    assert made.timing.seconds == pytest.approx(wav_seconds(wav)) == pytest.approx(1.36)
    [(path, body)] = server.calls
    if voice == "openai":
        assert body == {
            "model": "m",
            "voice": "Mei",
            "input": "小熊跳舞.",
            "response_format": "wav",
        }
    else:
        assert path == "/api/v1/services/aigc/multimodal-generation/generation"
        assert body["input"] == {"text": "小熊跳舞.", "voice": "Mei", "language_type": "Chinese"}


@both
def test_a_wrong_key_is_named_and_not_shown(server, voice):
    made, _ = record(server, voice, VOICE_API_KEY="sk-wrong", DASHSCOPE_API_KEY="sk-wrong")
    assert (made.audio, made.estimated) == (None, True)
    assert "_API_KEY" in made.failure
    assert "sk-" not in made.failure


@both
@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((200, "text/html", b"<p>Log in to the Wi-Fi"), "no 16-bit WAV|no DashScope speech"),
        ((503, "application/json", '{"code":"Busy","message":"小熊"}'.encode()), "busy or failing"),
        (stream(chunk(0, 1)), "no 16-bit WAV|cut off"),
    ],
)
def test_a_bad_reply_is_explained_without_the_story(server, voice, reply, cause):
    server.reply = reply
    made, _ = record(server, voice)
    assert any(one in made.failure for one in cause.split("|")), made.failure
    assert "小熊" not in made.failure
    assert KEY not in made.failure


@both
def test_a_server_that_is_down_is_named(server, voice):
    url = f"http://127.0.0.1:{free_port()}/v1"
    made, _ = record(server, voice, VOICE_BASE_URL=url, DASHSCOPE_HTTP_BASE_URL=url)
    assert f"cannot reach {url}" in made.failure


@pytest.mark.parametrize(
    ("voice", "setting"), [("openai", "VOICE_BASE_URL"), ("dashscope", "DASHSCOPE_API_KEY")]
)
def test_a_missing_setting_stops_the_start(voice, setting):
    with pytest.raises(SetupError, match=setting):
        recorder(VOICE_PROVIDER=voice)
