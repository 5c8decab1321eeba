import math
import time
import uuid
from contextlib import ExitStack, closing

import gevent
import pytest

from providers.base import ProviderError
from providers.voices.base import Recording, estimate
from providers.voices.studio import Studio
from services.delivery.policy import Policy
from services.delivery.sounds import MemorySounds, RedisSounds
from services.model import Refusal
from services.usecases.record_speech import SpeechRecorder
from tests.providers.voices.fakes import Hummer
from tests.support.processes import free_port
from tests.support.voices import recorder, wav_seconds

ROOM = 200_000  # for three sounds


def record(speech, text, deadline=math.inf, story="s"):
    return speech.record(text, deadline=deadline, story_id=story)


def build(voice, cache=None, call_seconds=20):
    return closing(SpeechRecorder(Studio(voice, call_seconds), cache or MemorySounds(ROOM)))


@pytest.fixture
def voice():
    return Hummer()


@pytest.fixture(params=["memory", "redis"])
def speech(request, voice):
    url = request.param == "redis" and request.getfixturevalue("redis_server").url
    cache = url and RedisSounds(url, Policy(namespace=uuid.uuid4().hex), ROOM)
    with build(voice, cache) as built:
        yield built


def test_without_a_voice_there_are_only_estimates():
    with recorder() as silent:
        assert record(silent, "Hello.") == Recording(estimate("Hello."), estimated=True)


def test_a_clause_is_made_once_and_its_timing_is_the_sounds(speech, voice):
    made = record(speech, "Hello.")
    assert (made.estimated, made.failure) == (False, None)
    assert made.timing.seconds == pytest.approx(wav_seconds(speech.wav(made.audio)))
    assert record(speech, "Hello.", story="another") == made
    assert voice.said == ["Hello."]


def test_the_voice_is_not_asked_to_say_nothing(speech, voice):
    made = record(speech, "😀—")
    assert (made.timing.seconds, made.audio, made.failure, voice.said) == (0, None, None, [])


def test_the_sound_used_longest_ago_leaves_and_is_made_again_when_fetched(speech, voice):
    paths = {text: record(speech, text).audio for text in "abc"}
    speech.wav(paths["a"])
    record(speech, "d")
    assert all(speech.wav(paths[text]).startswith(b"RIFF") for text in "acb")
    assert voice.said == list("abcdb")


@pytest.mark.parametrize("left", [-1, 0.05])
def test_past_the_deadline_there_is_an_estimate_and_the_sound_follows(speech, voice, left):
    voice.may_speak.clear()
    made = record(speech, "Hello.", time.monotonic() + left)
    assert (made.timing, made.estimated, made.failure) == (estimate("Hello."), True, None)
    gevent.spawn_later(0.05, voice.may_speak.set)
    assert speech.wav(made.audio).startswith(b"RIFF")
    assert voice.said == ["Hello."]


def test_a_dead_voice_is_soon_left_alone_and_what_was_made_still_plays(speech, voice):
    before = record(speech, "Before.")
    voice.error = ProviderError("it is down.", permanent=False)
    for text, deadline in [("a", math.inf), ("b", math.inf), ("c", math.inf), ("d", 0)]:
        failed = Recording(estimate(text), None, True, "voice hummer: it is down.")
        assert record(speech, text, deadline) == failed
    assert voice.said == ["Before.", "a", "b"]
    assert record(speech, "Before.") == before


def test_a_voice_that_hangs_or_has_a_bug_is_a_failure_that_quotes_no_story(voice):
    with build(voice, call_seconds=0.05) as speech:
        voice.error = KeyError("a secret")
        assert record(speech, "a secret").failure == "voice hummer: it failed with KeyError."
        voice.may_speak.clear()
        assert "no sound within" in record(speech, "b").failure


def test_a_fetch_is_refused_for_an_unknown_sound_and_for_a_failed_one(speech, voice):
    with pytest.raises(Refusal, match="no such sound"):
        speech.wav(f"/v1/audio/{'0' * 32}.wav")
    voice.may_speak.clear()
    path = record(speech, "Hello.", 0).audio
    voice.error = ProviderError("it is down.", permanent=True)
    voice.may_speak.set()
    with pytest.raises(Refusal, match="it is down"):
        speech.wav(path)


def test_first_clauses_and_fetches_go_first_and_then_stories_take_turns(voice):
    voice.may_speak.clear()
    with build(voice, MemorySounds(10 * ROOM)) as speech:
        paths = {
            text: record(speech, f"{text} is a clause", 0, story).audio
            for story in "ab"
            for text in (f"{story}{number}" for number in range(4))
        }
        fetch = gevent.spawn(speech.wav, paths["b3"])
        gevent.sleep(0.01)
        voice.may_speak.set()
        fetch.get()
        while len(voice.said) < 8:
            gevent.sleep(0.01)
    assert [text[:2] for text in voice.said] == ["a0", "b0", "b3", "a1", "b1", "a2", "b2", "a3"]


def test_a_first_clause_waits_for_only_a_piece_of_another_storys_long_one(voice):
    voice.may_speak.clear()
    with build(voice, MemorySounds(10 * ROOM)) as speech:
        long = gevent.spawn(record, speech, "很" * 100, story="a")
        gevent.sleep(0.01)
        gevent.spawn_later(0.05, voice.may_speak.set)
        record(speech, "Hello.", story="b")
        assert len(long.get().timing.starts) == 100
    assert voice.said.index("Hello.") == 1


def test_the_far_end_of_a_long_story_is_made_only_when_it_is_fetched(voice):
    voice.seconds = 0.05
    with build(voice, MemorySounds(100 * ROOM)) as speech:
        paths = [record(speech, f"{'很' * 20}{number}", 0).audio for number in range(150)]
        speech.wav(paths[-1])
        while speech._studio.backlog:
            gevent.sleep(0.01)
    assert 80 < len(voice.said) < 140


def test_replicas_share_sounds_and_another_service_has_other_paths(redis_server):
    ours, theirs = (Policy(namespace=uuid.uuid4().hex) for _ in range(2))
    voices = [Hummer() for _ in range(3)]
    with ExitStack() as stack:
        first, replica, other = (
            stack.enter_context(build(voice, RedisSounds(redis_server.url, policy, ROOM)))
            for voice, policy in zip(voices, (ours, ours, theirs), strict=True)
        )
        made = record(first, "Hello.")
        assert replica.wav(made.audio) == first.wav(made.audio)
        assert (record(replica, "Hello."), voices[1].said) == (made, [])
        assert record(other, "Hello.").audio != made.audio


def test_without_redis_a_story_goes_on_and_is_told_why(voice):
    cache = RedisSounds(f"redis://127.0.0.1:{free_port()}", Policy(), ROOM)
    with build(voice, cache) as speech:
        made = record(speech, "Hello.")
    assert made.audio is None
    assert "Redis is not available" in made.failure
