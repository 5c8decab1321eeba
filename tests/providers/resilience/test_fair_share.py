import time

import gevent
from gevent.event import Event
from hypothesis import given
from hypothesis import strategies as st

from tests.providers.fakes import Fake, chain_of, settle
from tests.providers.requests_for import segments


def start(chain, *stories):
    greenlets = [gevent.spawn(chain.segment, segments(story_id=story)) for story in stories]
    settle()
    return greenlets


def test_calls_at_once_are_bounded_and_stories_take_turns():
    cloud = Fake("cloud", hold=Event())
    greenlets = start(chain_of(cloud, concurrency=2), *"aaaaaabbc")
    assert len(cloud.requests) == 2
    cloud.hold.set()
    assert [greenlet.get().source for greenlet in greenlets] == ["cloud"] * 9
    assert "".join(request.story_id for request in cloud.requests) == "aa" + "abcabaa"


def test_mock_takes_no_slot():
    mock = Fake("mock", hold=Event())
    greenlets = start(chain_of(mock, concurrency=1), *"abc")
    assert len(mock.requests) == 3
    gevent.killall(greenlets)


def test_a_calls_time_starts_when_it_has_its_slot():
    cloud = Fake("cloud", hold=Event())
    greenlets = start(chain_of(cloud, concurrency=1, call_timeout=60), *"ab")
    gevent.sleep(0.02)
    freed = time.monotonic()
    cloud.hold.set()
    gevent.joinall(greenlets)
    assert cloud.requests[1].deadline >= freed + 60


def test_waiting_for_a_slot_is_bounded_and_not_held_against_the_model():
    cloud = Fake("cloud", hold=Event())
    chain = chain_of(cloud, concurrency=1)
    [holder] = start(chain, "a")
    for _ in range(3):
        answer = chain.segment(segments(deadline=time.monotonic() + 0.2))
        assert answer.source == "mock"
    assert "MODEL_CONCURRENCY" in answer.failure
    holder.kill()
    cloud.hold.set()
    assert chain.segment(segments()).source == "cloud"


@given(st.lists(st.integers(0, 7), unique=True), st.booleans())
def test_killed_callers_leak_no_slot(victims, together):
    cloud = Fake("cloud", hold=Event())
    chain = chain_of(cloud, concurrency=2)
    greenlets = start(chain, *"aabacbba")
    for victim in victims:
        # Together, a waiter is killed after a slot was handed to it and before it has run.
        greenlets[victim].kill(block=not together)
    cloud.hold.set()
    assert len(gevent.joinall(greenlets, timeout=30)) == len(greenlets)

    cloud.hold.clear()
    cloud.requests.clear()
    greenlets = start(chain, *"xyz")
    assert len(cloud.requests) == 2
    gevent.killall(greenlets)
