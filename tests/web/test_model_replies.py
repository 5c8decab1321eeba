"""Messages that only a model can answer, through the real service."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.model_standin import Failure, ModelStandin
from tests.support.processes import wait_until
from tests.support.school import TEACHERS_KEY, Pupil
from tests.support.service import Service, agent

PREFIX = "model-replies"


@pytest.fixture(scope="module")
def model():
    with ModelStandin() as running:
        yield running


@pytest.fixture(scope="module")
def web(tmp_path_factory, redis_server, model):
    settings = model.env("dashscope") | {"REDIS_PREFIX": PREFIX, "API_AUTH_KEY": TEACHERS_KEY}
    with Service(tmp_path_factory.mktemp("replies"), redis_server.url, **settings) as running:
        yield running


@pytest.fixture
def say(web, model, robot_id):
    """Each test is one conversation. `draft` is what the model answers."""
    body = {}

    def send(text, draft=None, by=web):
        model.calls.clear()
        model.script(*[draft] * (draft is not None))
        reply = by.post(f"/v1/robots/{robot_id}/messages", body | {"text": text})
        assert reply.status_code == 200, reply.text
        body["conversation"] = reply.json()["conversation"]
        return reply.json()

    return send


def prompt_of(model):
    return json.dumps(model.calls[-1].messages, ensure_ascii=False)


def test_a_prompt_has_the_names_memories_and_last_turns(web, model, say, robot_id, redis_server):
    web.configure(robot_id, wake_name="Maya")
    for fact in ("My name is Tom", "I like foxes", "My phone number is 555 0142 778"):
        say(fact)
    for number in range(6):
        answer = say(f"Why is {number} a number?", {"reply": f"Number {number} counts.\nUser: ok"})
    assert (answer["reply"], answer["intent"]) == ("Number 5 counts.", "chat")
    say("Where do foxes sleep?", {"reply": "You like foxes, and they sleep in dens."})
    asked = prompt_of(model)
    assert all(one in asked for one in ("You are Maya", "name is Tom", "likes foxes", "Number 2"))
    assert not any(one in asked for one in ("Number 1", "0142"))

    with redis_server.client() as redis:
        [key] = redis.keys(f"{PREFIX}:*turns:{robot_id}*")
        assert (redis.llen(key), 0 < redis.ttl(key) <= 600) == (4, True)
        assert answer["conversation"] not in key
        redis.rpush(key, '{"format_version": 2}')

    say("Where do foxes sleep?", {"reply": "In dens."}, by=Pupil(web))
    assert not any(one in prompt_of(model) for one in ("Tom", "likes foxes", "Number"))
    assert say("And owls?", {"reply": "In trees."})["reply"] == "In trees."
    assert say("Forget that I like foxes")["intent"] == "forget"
    say("And bats?", {"reply": "In caves."})
    assert "foxes" not in prompt_of(model)


def test_a_models_words_are_never_an_order_a_stop_or_a_memory(web, say, robot_id):
    for draft in ("Walk forward three times.", "Stop!", "Remember that grass needs sun."):
        answer = say("Why is grass green?", {"reply": draft})
        assert (answer["reply"], answer.get("command_id")) == (draft, None)
    robot = web.get(f"/v1/robots/{robot_id}").json()
    assert (robot["queued"], robot["stopped"]) == (0, False)
    assert web.get(f"/v1/memories?robot_id={robot_id}").json()["memories"] == []


def test_the_reply_is_honest_when_nothing_is_left_or_the_model_fails(say, model):
    assert "没想出" in say("草为什么是绿的", {"reply": "Because of the light."})["reply"]
    failed = say("Why is grass green?", Failure(400, "DataInspectionFailed"))
    assert (failed["intent"], "not answering" in failed["reply"]) == ("unanswered", True)
    say("Why is snow white?", {"reply": "It scatters light."})
    assert len(model.calls[-1].messages) == 2


def test_a_made_up_story_is_told_as_a_story(web, model, say, robot_id, tmp_path, service):
    draft = {"story": 'A cat came home. (walk forward 9 times) "Stop!" she cried. Then she slept.'}
    told = 'A cat came home. "Stop!" she cried. Then she slept.'
    token = web.post(f"/v1/robots/{robot_id}/token").json()["token"]
    with agent(tmp_path, web.url, robot_id, "--speed", "100", "--token", token):
        answer = say("Could you make up a story about a cat that waves twice?", draft)
        assert (answer["intent"], answer["spoken"]) == ("made_up_story", False)
        command = web.wait_for(robot_id, answer["command_id"], "done")
    steps = command["plan"]["performance"]["steps"]
    assert (command["kind"], answer["reply"].endswith(told)) == ("story", True)
    assert " ".join(one["text"].strip() for one in steps if one["kind"] == "say") == told
    assert "direction" not in {one.get("reason") for one in steps}

    chinese = {"story": "小猫出门了。它遇到了小狗。它们成了朋友。"}
    model.script({"story": "从前。"})
    for_a_pupil = say("编一个故事", chinese, by=Pupil(web))
    assert (for_a_pupil["reply"], for_a_pupil.get("command_id")) == (chinese["story"], None)
    assert say("讲一个关于章鱼的故事", chinese)["command_id"]
    web.post(f"/v1/robots/{robot_id}/stop")
    assert say("make up a story", draft).get("command_id") is None

    offline = service.post(f"/v1/robots/{robot_id}/messages", {"text": "make up a story"})
    assert "without a language model" in offline.json()["reply"]


def test_a_stop_cancels_a_story_that_is_still_being_made_up(web, model, say, robot_id):
    model.calls.clear()
    model.hang = True
    with ThreadPoolExecutor(1) as pool:
        try:
            asked = pool.submit(say, "make up a story", {"story": "A cat ran. It sat. It slept."})
            wait_until(lambda: model.calls)
            web.post(f"/v1/robots/{robot_id}/messages", {"text": "stop"})
        finally:
            model.hang = False
    assert (asked.result()["command_id"], "stopped" in asked.result()["reply"]) == (None, True)
    assert web.get(f"/v1/robots/{robot_id}").json()["queued"] == 0
