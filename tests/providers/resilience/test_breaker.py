import time
from types import SimpleNamespace

import gevent
import pytest
from gevent.event import Event

from providers.base import ProviderError, Usage
from providers.errors import PromptTooLong, UnusableReply
from providers.resilience import breaker
from tests.providers.fakes import Fake, chain_of, settle
from tests.providers.requests_for import segments

DOWN = ProviderError("it is down.", permanent=False)


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(breaker, "time", clock)
    return clock


def ask(chain, times=1):
    return [chain.segment(segments()) for _ in range(times)]


@pytest.mark.parametrize(
    ("error", "calls"),
    [
        (DOWN, 2),
        (ProviderError("wrong key.", permanent=True), 1),
        (ProviderError("moderated.", permanent=True, one_request=True), 6),
        (UnusableReply("nonsense.", Usage()), 6),
        (PromptTooLong("too long."), 6),
    ],
)
def test_only_trouble_that_every_story_would_meet_stops_the_calls(clock, error, calls):
    cloud = Fake("cloud", error=error)
    answers = ask(chain_of(cloud), 6)
    assert len(cloud.requests) == calls
    assert {(answer.source, answer.failure) for answer in answers} == {("mock", f"cloud: {error}")}


def test_a_hanging_model_is_left_alone(clock):
    cloud = Fake("cloud", hold=Event())
    ask(chain_of(cloud, call_timeout=0.02), 6)
    assert len(cloud.requests) == 2


def test_failures_between_answers_do_not_add_up(clock):
    cloud = Fake("cloud")
    chain = chain_of(cloud)
    for cloud.error in [DOWN, None] * 3:
        ask(chain)
    assert len(cloud.requests) == 6


def test_callers_who_run_out_of_time_do_not_stop_the_calls(clock):
    cloud = Fake("cloud", hold=Event())
    chain = chain_of(cloud)
    for _ in range(3):
        assert chain.segment(segments(deadline=time.monotonic() + 0.05)).source == "mock"
    cloud.hold.set()
    assert ask(chain)[0].source == "cloud"


def test_callers_who_were_waiting_for_a_slot_do_not_ask_a_model_that_went_down(clock):
    cloud = Fake("cloud", error=DOWN)
    chain = chain_of(cloud, concurrency=1)
    gevent.joinall([gevent.spawn(ask, chain) for _ in range(6)])
    assert len(cloud.requests) == 2


@pytest.fixture
def probing(clock):
    """A chain whose pause is over, and whose probe is under way."""
    cloud = Fake("cloud", error=DOWN)
    chain = chain_of(cloud)
    ask(chain, 2)
    clock.now += breaker.PAUSE_SECONDS
    cloud.hold, cloud.error = Event(), None
    probe = gevent.spawn(ask, chain)
    settle()
    return chain, cloud, probe


def test_one_probe_goes_ahead_and_its_answer_ends_the_pause(probing):
    chain, cloud, probe = probing
    assert (ask(chain)[0].source, len(cloud.requests)) == ("mock", 3)
    cloud.hold.set()
    assert [answer.source for answer in probe.get() + ask(chain, 2)] == ["cloud"] * 3


def test_a_failed_probe_starts_another_pause(probing):
    chain, cloud, probe = probing
    cloud.error = DOWN
    cloud.hold.set()
    probe.join()
    ask(chain, 3)
    assert len(cloud.requests) == 3


def test_a_killed_probe_makes_way_for_another(probing):
    chain, cloud, probe = probing
    probe.kill()
    cloud.hold.set()
    assert ask(chain)[0].source == "cloud"
