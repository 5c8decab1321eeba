"""Plants private facts and the password, and then searches everywhere that they must not be."""

import json
import threading

import pytest

from tests.support.memories import PASSWORD, Owner
from tests.support.model_standin import ModelStandin
from tests.support.processes import wait_until
from tests.support.school import TEACHERS_KEY, Pupil
from tests.support.service import RedisServer, Service, agent
from tests.support.voices import espeak_settings

PHONE = "13907715264"
SECRETS = [PHONE, "139 0771", "幺三九零七七", "Quillfeather", "青鸾巷", "zebrafish77"]
SECRETS += [PASSWORD, "482 913", "four eight two", "四八二九", "905517"]
# At every stage: with no password, with one, while it is asked for, and once it is given.
UNEXPECTED = [
    PASSWORD,
    "hmm I think it was four eight two nine one three, why is the sky blue",
    "挥手四八二九幺三",
    f"wave twice and then call {PHONE}",
    "in ten minutes say 482 913",
    f"make up a story about {PHONE}",
    "tell me a joke about 27 Quillfeather Road",
    f"Stop! My phone number is {PHONE}",
    f"call {PHONE} no stop",
    f"{'very ' * 250} long {PHONE}",
]
FACTS = [
    "By the way my phone number is 139 0771 5264 and I like cats",
    "remember that I live at 27 Quillfeather Road",
    "我妈妈的地址是青鸾巷八号",
    "我妈妈的电话是幺三九零七七幺五二六四",
    "the wifi password is zebrafish77",
]


def follow(service, robot_id, lines):
    with service.get(f"/v1/robots/{robot_id}/events", stream=True) as reply:
        for line in reply.iter_lines(chunk_size=1):
            lines.append(line)
            if line == b"event: deleted":
                return


def found_in(data, secrets):
    """Also as JSON escapes them, once or twice."""

    def forms(secret):
        once = json.dumps(secret)[1:-1]
        return {secret, secret.lower(), once, json.dumps(once)[1:-1]}

    return [one for one in secrets if any(form.encode() in data for form in forms(one))]


def files_in(folder):
    return b"\n".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


@pytest.fixture
def world(tmp_path):
    """Two replicas with a cloud model and a voice, on a Redis of their own."""
    with RedisServer(tmp_path / "redis") as redis, ModelStandin() as model:
        settings = model.env("dashscope") | espeak_settings()
        settings |= {"API_AUTH_KEY": TEACHERS_KEY, "LOG_LEVEL": "debug"}
        with (
            Service(tmp_path / "web" / "1", redis.url, **settings) as first,
            Service(tmp_path / "web" / "2", redis.url, **settings) as second,
            agent(tmp_path / "robot", first.url, "r1", "--speed", "100"),
        ):
            wait_until(lambda: first.get("/v1/robots/r1").json()["online"])
            yield redis, model, first, second


def test_no_private_fact_or_password_is_stored_logged_announced_or_sent(world, tmp_path):
    redis, model, first, second = world
    owner, events, shown = Owner(first, "r1"), [], []
    following = threading.Thread(target=follow, args=(first, "r1", events), daemon=True)
    following.start()
    wait_until(lambda: events)

    def say_all(texts):
        for text in texts:
            reply = owner.post(text, heard=True)
            assert reply.status_code == 413 or reply.json()["private"], text
            shown.append(reply.content)
        first.post("/v1/robots/r1/resume")
        owner.say("Why do owls hoot at my cats?")  # This carries the earlier turns to the model.

    owner.say("I love cats")
    say_all(UNEXPECTED + FACTS)
    say_all(["set the password to 482 913", *FACTS, "905517", *UNEXPECTED[1:]])
    assert owner.send("what's my phone number")["asks_password"]
    say_all(["zebrafish77", "what's my phone number", *UNEXPECTED[5:]])
    assert owner.send("what's my phone number")["asks_password"]
    told = owner.send("four eight two nine one three")
    assert ("139 0771 5264" in told["reply"], told["audio"], told["spoken"]) == (True, None, False)
    owner.service = second
    assert owner.say("我妈妈的地址是什么") == "你妈妈的地址是青鸾巷八号。"
    say_all(UNEXPECTED)

    pupil = Pupil(first)
    for text in ("what's my address", PASSWORD, f"what's my address, the password is {PASSWORD}"):
        body = {"text": text, "conversation": owner.conversation}
        shown.append(pupil.post("/v1/robots/r1/messages", body).content)
    refused = pupil.post("/v1/private-memories/read?robot_id=r1", {"password": PASSWORD})
    assert refused.status_code == 403
    memory = owner.listed()["memories"][0]["id"]
    shown += [
        owner.call("PATCH", f"memories/{memory}", text=f"I love {PHONE}").content,
        owner.call("POST", "private-memories/read", password=[PASSWORD]).content,
        owner.call("POST", "private-memories/read", password="905517").content,
        owner.call("GET", "memories/export").content,
        first.get("/v1/robots/r1/commands").content,
        first.get("/v1/schedules").content,
        first.get("/metrics").content,
    ]
    with redis.client() as client:
        client.config_set("rdbcompression", "no")
        client.save()  # All that it holds now, beside the append-only file's all that it ever did.
    first.request("DELETE", "/v1/robots/r1")
    following.join(60)
    assert owner.listed() == {"memories": [], "has_password": False, "private_count": 0}

    prompts = json.dumps([call.body for call in model.calls]).encode()
    places = {
        "Redis": files_in(tmp_path / "redis"),
        "the logs": files_in(tmp_path / "web"),
        "the robot": files_in(tmp_path / "robot"),
        "the events": b"\n".join(events),
        "the model": prompts,
    }
    hidden = [*SECRETS, owner.conversation.removeprefix("conv_")]
    assert {name: found for name, data in places.items() if (found := found_in(data, hidden))} == {}
    assert found_in(b"\n".join(shown), SECRETS) == []
    # The same search does find what is not private.
    assert found_in(places["Redis"], ["I love cats", "What is the password?", "电话号码"]) == [
        "I love cats",
        "What is the password?",
        "电话号码",
    ]
    assert found_in(prompts, ["The user loves cats", "owls hoot"]) == [
        "The user loves cats",
        "owls hoot",
    ]
    assert found_in(places["the events"], ["What is the password?"])
    assert found_in(places["the logs"], ["r1"])
