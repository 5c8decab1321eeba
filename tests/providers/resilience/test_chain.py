import time

import gevent
import pytest
from gevent.event import Event

from providers.base import ProviderError, Usage
from providers.errors import UnusableReply
from providers.resilience.chain import Chain
from tests.providers.fakes import Fake, chain_of
from tests.providers.requests_for import actions, command, segments

DOWN = ProviderError("it is down.", permanent=False)


def test_a_sure_answer_spares_the_next_provider():
    cloud = Fake("cloud")
    chain = chain_of(Fake("small"), cloud)
    answer = chain.choose_actions(actions())
    assert (chain.name, answer.source, answer.failure) == ("small,cloud", "small", None)
    assert cloud.requests == []


def test_an_unsure_answer_passes_on_and_usage_adds_up():
    answer = chain_of(Fake("small", sure=False), Fake("cloud")).segment(segments())
    assert (answer.source, answer.failure, answer.usage) == ("cloud", None, Usage(2, 20, 4))


def test_the_last_providers_unsure_answer_stands():
    answer = chain_of(Fake("small", sure=False), Fake("cloud", sure=False)).segment(segments())
    assert (answer.source, answer.sure, answer.failure) == ("cloud", False, None)


def test_an_earlier_unsure_answer_beats_the_fallback():
    answer = chain_of(Fake("small", sure=False), Fake("cloud", error=DOWN)).segment(segments())
    assert (answer.source, answer.failure) == ("small", "cloud: it is down.")


def test_an_error_passes_on_and_is_reported():
    answer = chain_of(Fake("small", error=DOWN), Fake("cloud")).segment(segments())
    assert (answer.source, answer.failure) == ("cloud", "small: it is down.")


def test_an_unusable_replys_tokens_are_counted():
    error = UnusableReply("nonsense.", Usage(1, 500, 48))
    answer = chain_of(Fake("cloud", error=error)).choose_actions(actions())
    assert (answer.source, answer.usage) == ("mock", Usage(2, 510, 50))


def test_an_unexpected_exception_is_reported_without_its_words(caplog):
    answer = chain_of(Fake("cloud", error=KeyError("sk-secret"))).segment(segments())
    assert answer.source == "mock"
    assert "KeyError" in answer.failure
    assert "fakes.py" in caplog.text
    assert "sk-secret" not in answer.failure + caplog.text


def test_a_failing_fallback_gives_an_empty_answer():
    broken = Fake("mock", error=RuntimeError())
    answer = Chain([broken], fallback=broken, call_timeout=1, concurrency=1).segment(segments())
    assert answer.value == ()
    assert "RuntimeError" in answer.failure


def test_a_passed_deadline_asks_no_model():
    cloud = Fake("cloud")
    answer = chain_of(cloud).segment(segments(deadline=time.monotonic()))
    assert (answer.source, cloud.requests) == ("mock", [])
    assert "PLAN_TIMEOUT_SECONDS" in answer.failure


def test_mock_as_the_chosen_provider_is_never_degraded_by_a_deadline():
    assert chain_of(Fake("mock")).segment(segments(deadline=0)).failure is None


def test_a_call_gets_the_sooner_of_the_two_deadlines():
    cloud, start = Fake("cloud"), time.monotonic()
    chain = chain_of(cloud, call_timeout=100)
    chain.segment(segments(deadline=start + 50))
    chain.segment(segments(deadline=start + 500))
    assert cloud.requests[0].deadline == start + 50
    assert start + 100 <= cloud.requests[1].deadline <= time.monotonic() + 100


def test_a_call_that_never_ends_is_cut_off():
    answer = chain_of(Fake("cloud", hold=Event()), call_timeout=0.02).segment(segments())
    assert answer.source == "mock"
    assert "MODEL_TIMEOUT_SECONDS" in answer.failure


def test_the_callers_own_timeout_is_not_swallowed():
    with pytest.raises(gevent.Timeout), gevent.Timeout(0.02):
        chain_of(Fake("cloud", hold=Event())).segment(segments())


@pytest.mark.parametrize("earlier", [[], [Fake("small", sure=False)]])
def test_a_command_is_not_guessed_when_the_model_fails(earlier):
    answer = chain_of(*earlier, Fake("cloud", error=DOWN)).match_command(command())
    assert (answer.value, answer.failure) == (None, "cloud: it is down.")


def test_the_fingerprint_covers_every_provider_in_order():
    one, two = Fake("one"), Fake("two")
    chains = (chain_of(one), chain_of(one, two), chain_of(two, one))
    assert len({chain.fingerprint for chain in chains}) == 3
