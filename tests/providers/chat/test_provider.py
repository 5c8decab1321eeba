"""What both chat providers do alike, over HTTP against the stand-in."""

import logging
import time
from email.utils import formatdate

import pytest

from providers.base import Gesture, Match, ProviderError
from providers.dashscope import DashScopeProvider
from providers.errors import UnusableReply
from providers.llama import LlamaProvider
from tests.providers.requests_for import actions, clause_texts, command, segments
from tests.support import long_stories
from tests.support.model_standin import API_KEY, Failure, Raw, Reply


def test_segments_and_actions_come_with_their_source_and_usage(chat, model):
    model.script({"segments": ["1 calm1", "2 surprised2"]}, {"actions": [9, "waved|1 named"]})
    proposed, chosen = chat.segment(segments()), chat.choose_actions(actions())
    assert [(s.last_clause, s.emotion) for s in proposed.value] == [(2, "calm"), (3, "surprised")]
    assert chosen.value == (9, Gesture(1, (4, 9), "named"))
    assert (chosen.source, chosen.usage.calls) == (chat.name, 1)
    assert chosen.usage.input_tokens > chosen.usage.output_tokens > 0


def test_stillness_is_a_sure_answer(chat, model):
    model.script({"actions": []})
    answer = chat.choose_actions(actions())
    assert (answer.value, answer.sure) == ((), True)


def test_a_long_storys_windows_are_joined(chat, model):
    clauses = clause_texts(long_stories.CHINESE * 10)
    answer = chat.segment(segments(clauses))
    ends = [segment.last_clause for segment in answer.value]
    assert (len(ends), ends[-1], answer.usage.calls) == (24, len(clauses), 4)
    assert ends == sorted(set(ends))


def test_one_failed_window_fails_the_segmentation_quietly(chat, model, capsys):
    model.script({"segments": ["1 calm1"]}, "No.")
    with pytest.raises(UnusableReply):
        chat.segment(segments(clause_texts(long_stories.CHINESE * 10)))
    assert capsys.readouterr().err == ""


def test_nothing_to_choose_from_costs_no_call(chat, model):
    assert chat.segment(segments([])).value == ()
    assert chat.choose_actions(actions(choices=())).value == ()
    assert chat.match_command(command(skills=())).value is None
    assert model.calls == []


@pytest.mark.parametrize(
    ("phrase", "match", "calls"),
    [
        ("give us a wave", Match("wave"), 1),
        ("make me a sandwich", None, 1),
        ("把灯关了吧", Match("light", {"on": False}), 2),
        ("bring the volume to 40", Match("volume", {"level": 40}), 2),
        ("bring the volume to 400", None, 2),
    ],
)
def test_a_command_picks_a_skill_and_then_fills_its_slots(chat, phrase, match, calls):
    answer = chat.match_command(command(phrase))
    assert (answer.value, answer.usage.calls) == (match, calls)


@pytest.mark.parametrize("reply", [Reply('{"actions":[1]}', "length"), "", "I waved."])
def test_an_unusable_reply_is_that_requests_own_and_is_not_asked_again(chat, model, reply):
    model.script(reply)
    with pytest.raises(UnusableReply) as raised:
        chat.choose_actions(actions())
    assert (raised.value.one_request, raised.value.usage.calls, len(model.calls)) == (True, 1, 1)


def test_what_may_pass_is_tried_three_times(chat, model):
    model.script(Failure(503), Failure(429, "Throttling"), {"actions": [2]})
    assert chat.choose_actions(actions()).value == (2,)
    model.answer = lambda call: Failure(500)
    with pytest.raises(ProviderError, match="HTTP 500") as raised:
        chat.choose_actions(actions())
    assert (raised.value.permanent, len(model.calls)) == (False, 6)


@pytest.mark.parametrize(("header", "pause"), [(1, 1), ("soon", 0), ("-5", 0)])
def test_retry_after_is_waited_for(chat, model, header, pause):
    model.script(Failure(429, "Throttling", retry_after=header))
    chat.choose_actions(actions())
    assert model.calls[1].time - model.calls[0].time >= pause


@pytest.mark.parametrize("header", [25, formatdate(time.time() + 86_400, usegmt=True)], ids=type)
def test_a_retry_after_beyond_the_deadline_is_not_waited_for(chat, model, header):
    model.script(Failure(429, "Throttling", retry_after=header))
    with pytest.raises(ProviderError, match="429"):
        chat.choose_actions(actions(deadline=time.monotonic() + 20))
    assert len(model.calls) == 1


def test_a_prompt_that_the_server_finds_too_long_is_shortened(chat, model):
    model.context_tokens = 800
    clauses = clause_texts(long_stories.ENGLISH)
    assert chat.segment(segments(clauses)).value[-1].last_clause == len(clauses)
    assert len(model.calls) == 2


def test_a_reply_cut_off_by_a_full_context_gets_a_shorter_prompt(llama, model):
    choice = {"finish_reason": "length", "message": {"content": '{"act'}}
    model.script(Raw.json(200, {"choices": [choice], "usage": {"prompt_tokens": 2045}}))
    assert llama.choose_actions(actions(long_stories.ENGLISH)).value
    assert len(model.calls[1].question) < len(model.calls[0].question)


@pytest.mark.parametrize("status", [400, 401, 403, 404, 429, 500])
def test_neither_errors_nor_logs_hold_the_key_or_the_story(chat, model, caplog, status):
    caplog.set_level(logging.DEBUG)
    echo = f"{API_KEY}\nZanzibar"
    model.answer = lambda call: Failure(status, echo, echo, retry_after=60)
    with pytest.raises(ProviderError) as raised:
        chat.choose_actions(actions("She sailed to Zanzibar."))
    assert "\n" not in str(raised.value)
    assert API_KEY not in str(raised.value) + caplog.text
    assert "Zanzibar" not in str(raised.value) + caplog.text


MAKERS = [LlamaProvider, lambda url, name, key: DashScopeProvider(key, name, url)]
each_provider = pytest.mark.parametrize("make", MAKERS, ids=["llama", "dashscope"])


@each_provider
def test_an_unreachable_server_is_named_without_its_password(make, dead_url):
    provider = make(dead_url.replace("//", "//me:hunter2@") + "/v1", "any", "key")
    with pytest.raises(ProviderError, match=rf"cannot reach {dead_url}/v1\. .*_BASE_URL") as raised:
        provider.segment(segments())
    assert not raised.value.permanent


@each_provider
def test_a_key_with_a_line_break_is_not_repeated(make, model):
    with pytest.raises(ProviderError, match=r"^the key holds a line break\. Copy it again\.$"):
        make(model.llama_url, "any", "sk-one\ntwo").segment(segments())


@each_provider
def test_the_fingerprint_covers_model_and_url_but_not_the_key(make, dead_url):
    usual = make(f"{dead_url}/v1", "one", "key").fingerprint
    assert make(f"{dead_url}/v1/", "one", "another key").fingerprint == usual
    assert make(f"{dead_url}/v1", "two", "key").fingerprint != usual
    assert make(f"{dead_url}/other/v1", "one", "key").fingerprint != usual
