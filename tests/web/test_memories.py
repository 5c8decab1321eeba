"""Memories through messages, their routes and the command line, on a real service."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from services.delivery import backups
from services.model import Refusal
from services.model.memories import MAX_MEMORIES, Fact
from services.settings import Settings
from services.usecases.memory.memories import Memories
from services.usecases.memory.vault import Vault
from services.usecases.restore import restore
from services.wiring import build_store
from tests.support.memories import PASSWORD, Owner
from tests.support.processes import ROOT, STORYMOTION
from tests.support.redis_groups import RedisCluster
from tests.support.school import refusal
from tests.support.service import Service


@pytest.fixture
def owner(service, robot_id):
    return Owner(service, robot_id)


def test_the_robot_says_what_it_keeps_recalls_and_forgets(owner):
    assert owner.say("My name is Ann and I like cats and dogs.") == (
        "I will remember: your name is Ann; you like cats and dogs."
    )
    assert owner.say("我最喜歡的顏色是藍色") == "我记住了：你最喜欢的颜色是蓝色。"
    assert "not kept" in owner.say("remember that I'm hungry")
    assert owner.say("what's my name") == "Your name is Ann."
    assert owner.say("When is my birthday?") == "You have not told me that yet."
    assert owner.say("forget that I like dogs") == "I have forgotten: you like dogs."
    assert owner.texts() == ["我最喜欢的颜色是蓝色", "I like cats", "My name is Ann"]
    owner.say("My favourite food is pizza")
    assert owner.say("what food do I like") == "Your favourite food is pizza."
    assert owner.say("别再记我的名字了") == "我已经忘掉了：your name is Ann。"
    owner.say("stop remembering my favourite food")
    owner.say("My name is Ann")
    assert Owner(owner.service, f"{owner.robot_id}-2").texts() == []
    assert "If you are sure" in owner.say("Forget everything.", heard=True)
    assert len(owner.texts()) == 3
    owner.say("Yes, forget everything.", heard=True)
    assert owner.texts() == []


HEATER = """
format_version = 1
name = "heater"

[[skills]]
name = "heater"
name_zh = "暖气"
parameters = [{ name = "temperature", type = "integer", unit = "°C", minimum = 5, maximum = 30 }]
send = "HEAT {temperature}"
"""


def test_preferences_take_effect(start_service, robot_id, tmp_path):
    (tmp_path / "heater.toml").write_text(HEATER, "utf-8")
    service = start_service(PROFILES_DIR=tmp_path)
    warm = Owner(service, "heater")
    service.configure("heater", profile="heater")
    assert warm.send("I usually set the heater to twenty three degrees")["command_id"] is None
    for order in ("Set the heater to my usual temperature", "把暖氣調到我常用的溫度"):
        plan = service.read("heater", warm.send(order)["command_id"])["plan"]
        assert plan["performance"]["steps"][0]["send"] == "HEAT 23"

    owner = Owner(service, robot_id)
    assert owner.say("tell my favourite story") == "You have not told me that yet."
    told = owner.send("My favourite story is The Narrow Bridge. Tell me my favourite story.")
    assert told["reply"].startswith("I will remember: your favourite story is The Narrow Bridge.")
    planned = service.wait_for(robot_id, told["command_id"], where=lambda one: one["complete"])
    assert "bridge" in json.dumps(planned["plan"]).lower()

    owner.say("我喜欢你说话慢一点")
    assert service.get(f"/v1/robots/{robot_id}").json()["speech_speed"] == 0.8
    assert owner.call("DELETE", "memories").ok
    assert service.get(f"/v1/robots/{robot_id}").json()["speech_speed"] == 1


def test_people_edit_export_and_delete_open_memories(owner):
    owner.say("My name is Ann, I like cats and I live in Leeds")
    home, cats, name = (f"memories/{one['id']}" for one in owner.listed()["memories"])
    assert owner.call("PATCH", name, text="My name is Anna").ok
    assert owner.say("who am I") == "Your name is Anna."
    for text in ("I live at 12 Elm Road", "call 555 014 2887", "我的密码是abc"):
        assert refusal(owner.call("PATCH", home, text=text)) == (422, "private_fact")
    assert refusal(owner.call("PATCH", home, text=" ")) == (400, "invalid_request")
    assert owner.call("DELETE", cats).ok
    assert refusal(owner.call("DELETE", cats)) == (404, "not_found")
    exported = owner.call("GET", "memories/export").json()
    assert [one["text"] for one in exported["memories"]] == ["My name is Anna", "I live in Leeds"]
    assert owner.call("DELETE", "memories").ok
    assert owner.texts() == []


def test_a_question_needs_the_password_and_opens_only_its_kind(owner):
    assert "no password is set" in owner.say("my phone number is 555 0142 887")
    assert owner.listed()["private_count"] == 0
    assert "6 digits" in owner.say("set the password to open sesame")
    assert owner.say(f"set the password to {PASSWORD}") == "The password is set."
    owner.say("my phone number is 555 0142 887 and my address is 12 Elm Road")
    owner.say("我妈妈的电话是幺三八零零幺三八五六七")
    assert owner.listed() == {"memories": [], "has_password": True, "private_count": 3}

    assert owner.send("What's my phone number?")["asks_password"]
    assert "4 attempts" in owner.say("one two three four five six")
    assert owner.say("四八二九幺三").endswith("our phone number is 555 0142 887.")
    assert owner.say("我妈妈的电话是多少") == "你妈妈的电话是13800138567。"
    assert owner.say("what is my dad's phone number") == "I have no such phone number."

    stranger = Owner(owner.service, owner.robot_id)
    for text in ("what's my address", "my address is 1 Other Street", "forget my address"):
        assert stranger.send(text)["asks_password"]
    assert owner.say("what's my address") == "Your address is 12 Elm Road."
    assert "forgotten" in stranger.say(PASSWORD)
    owner.say("lock my private memories")
    assert owner.send("What's my phone number?")["asks_password"]


def test_an_opening_ends_in_minutes_and_with_the_password(owner, redis_server):
    owner.with_phone().say(PASSWORD)
    with redis_server.client() as client:
        (key,) = client.keys(f"*{{memory:{owner.robot_id}}}:open*")
        assert 0 < client.ttl(key) <= 180
    change = {"password": "Tiger 771204", "old_password": PASSWORD}
    assert owner.call("PUT", "private-memories/password", **change).ok
    assert owner.send("what's my phone number")["asks_password"]
    assert "555" in owner.say("tiger double seven one two oh four")


def test_people_edit_export_and_delete_private_memories_with_the_password(owner):
    owner.with_phone().say("the wifi password is hunter2")
    assert refusal(owner.call("PUT", "private-memories/password", password="771204"))[0] == 403
    wifi, phone = owner.call("POST", "private-memories/read", password=PASSWORD).json()["private"]
    path = f"private-memories/{phone['id']}"
    assert refusal(owner.call("PATCH", path, password="111222", text="x")) == (
        403,
        "wrong_password",
    )
    assert owner.call("PATCH", path, password=PASSWORD, text="my phone is 777 888").ok
    assert owner.call("POST", f"private-memories/{wifi['id']}/delete", password=PASSWORD).ok
    exported = owner.call("POST", "private-memories/export", password=PASSWORD).json()
    assert [(one["kind"], one["text"]) for one in exported["private"]] == [
        ("phone", "my phone is 777 888")
    ]
    assert owner.call("GET", "memories/export").json()["private"] is None


def test_attempts_at_once_are_limited_and_a_forgotten_password_can_only_erase(owner):
    owner.with_phone()

    def guess(number):
        return owner.call("POST", "private-memories/read", password=f"77120{number}").json()

    with ThreadPoolExecutor(9) as pool:
        codes = sorted(one["code"] for one in pool.map(guess, range(9)))
    assert codes == ["too_many_attempts"] * 5 + ["wrong_password"] * 4
    assert "too many" in owner.say(f"what's my phone number, the password is {PASSWORD}")
    assert owner.call("DELETE", "private-memories").ok
    assert owner.listed() == {"memories": [], "has_password": False, "private_count": 0}


def test_the_command_lists_edits_exports_and_erases(owner, tmp_path):
    owner.with_phone().say("I like cats")

    def run(*words, stdin=""):
        command = [*STORYMOTION, "memories", *words, "--robot", owner.robot_id]
        env = {"STORYMOTION_URL": owner.service.url, "PYTHONPATH": str(ROOT)}
        return subprocess.run(command, input=stdin, capture_output=True, text=True, env=env)

    assert run("edit", owner.listed()["memories"][0]["id"], "I like owls").returncode == 0
    listed = run("list").stdout
    assert ("I like owls" in listed, "1 private" in listed, "555" in listed) == (True, True, False)
    assert run("password", stdin=f"{PASSWORD}\n771204\n").returncode == 0
    assert run("export", "all.json", "--private", stdin="771204\n").returncode == 0
    assert "555" in json.loads((tmp_path / "all.json").read_text())["private"][0]["text"]
    assert (tmp_path / "all.json").stat().st_mode & 0o077 == 0
    assert run("erase", "--private", "--yes").returncode == 0
    assert (owner.texts(), owner.listed()["private_count"]) == (["I like owls"], 0)


def test_a_conversation_works_on_a_cluster_and_after_a_restore(tmp_path):
    with RedisCluster(tmp_path / "redis") as cluster, Service(tmp_path / "web", cluster.url) as web:
        owner = Owner(web, "r1").with_phone()
        owner.say("I like cats")
        assert [owner.send(one)["intent"] for one in ("wave", "stop", "louder", "讲个故事")] == [
            "order", "stop", "voice", "story",
        ]  # fmt: skip
        assert "open" in owner.say(PASSWORD)
        with closing(build_store(Settings.model_validate({"REDIS_URL": cluster.url}))) as store:
            backup = backups.take_backup(store)
            assert "555 0142" not in repr(backup)
            owner.say("forget everything")
            assert owner.call("DELETE", "private-memories").ok
            restore(store, cluster.url, backup)
        later = Owner(web, "r1")
        assert later.say("what do I like") == "You like cats."
        assert later.send("what is my phone number")["asks_password"]
        assert later.say(PASSWORD) == "Your phone number is 555 0142 887."


def test_memories_are_bounded_never_expire_and_outlive_a_restore(redis_server, robot_id):
    settings = Settings.model_validate({"REDIS_URL": redis_server.url, "REDIS_PREFIX": robot_id})
    with closing(build_store(settings)) as store:
        memories = Memories(store)
        facts = [Fact(text=f"fact {n}", topic=f"note:{n}") for n in range(MAX_MEMORIES + 1)]
        memories.keep("r1", facts[:-1])
        with pytest.raises(Refusal, match="200 memories"):
            memories.keep("r1", facts[-1:])
        vault = Vault(memories.record("r1"))
        vault.set_password(PASSWORD, None)
        vault.keep("phone", "", "my phone is 555 0142")
        backup = backups.take_backup(store)
        assert [one.expires_at for one in backup.entries if "memory" in one.key] == [None]
        vault.record.erase()
        restore(store, redis_server.url, backup)
        assert len(memories.known("r1").memories) == MAX_MEMORIES
        assert [one.text for one in vault.read(vault.unlock(PASSWORD))] == ["my phone is 555 0142"]
