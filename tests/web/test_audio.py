import math
import uuid
from contextlib import closing

import pytest
import requests

from services.settings import Settings
from services.wiring import build_recorder, build_store
from tests.support.voices import espeak_settings, wav_seconds


def test_any_replica_serves_a_sound_without_the_key_and_remakes_a_lost_one(
    start_service, redis_server
):
    shared = espeak_settings() | {"REDIS_PREFIX": (prefix := uuid.uuid4().hex)}
    service = start_service(**shared, API_AUTH_KEY="secret")
    settings = Settings.model_validate(shared | {"REDIS_URL": redis_server.url})
    with closing(build_recorder(settings, build_store(settings))) as recorder:
        made = recorder.record("Mia waved.", deadline=math.inf, story_id="s")

    def get(path, **headers):
        return requests.get(service.url + path, headers=headers, timeout=30)

    sound = get(made.audio)
    assert sound.headers["Content-Type"] == "audio/wav"
    assert wav_seconds(sound.content) == pytest.approx(made.timing.seconds, abs=0.001)
    part = get(made.audio, Range="bytes=0-3")
    assert (part.status_code, part.content) == (206, b"RIFF")
    with redis_server.client() as redis:
        assert redis.delete(*redis.keys(f"{prefix}:speech:1:sounds:*"))
    assert get(made.audio).content == sound.content
    assert get(f"/v1/audio/{'0' * 32}.wav").json()["code"] == "not_found"
    assert get("/v1/robots").status_code == 401
