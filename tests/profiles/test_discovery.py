"""The samples are written after the formats of ESPHome and Zigbee2MQTT, not captured from them."""

import json
import subprocess
from pathlib import Path

import pytest
import tomli
from hypothesis import given, settings
from hypothesis import strategies as st

from services.profiles import Profile, load_catalog
from services.profiles.check import sensor_named, skill_named
from services.profiles.discovery.draft import Draft
from services.profiles.discovery.home_assistant import add_announced
from tests.orders.routing import routed
from tests.support.broker import Device, Mosquitto
from tests.support.processes import ROOT, STORYMOTION

SAMPLES = json.loads(Path(__file__).with_name("announcements.json").read_text("utf-8"))


def drafted(samples):
    draft = Draft("home", "in a test")
    add_announced(
        draft, {topic: json.dumps(one) for topic, one in samples.items()}, "homeassistant"
    )
    return draft


@pytest.fixture(scope="module")
def home():
    return Profile.model_validate(tomli.loads(drafted(SAMPLES).text()))


@pytest.mark.parametrize(
    ("name", "value", "topic", "payload", "state"),
    [
        ("heater", True, "shed/switch/heater/command", "ON", "ON"),
        ("desk_lamp", False, "desk/light/desk_lamp/command", '{"state": "OFF"}', "OFF"),
        (
            "ceiling_light_brightness",
            50,
            "zigbee2mqtt/Ceiling Light/set",
            '{"state": "ON", "brightness": 127}',
            "127",
        ),
        ("fan_speed", 3, "desk/fan/fan/speed_level/command", "3", "3"),
        ("climate", True, "ir/climate/ac/mode/command", "cool", "cool"),
        ("climate_temperature", 26, "ir/climate/ac/target_temperature/command", "26", "26"),
        ("effect", "slow_pulse", "desk/select/effect/command", "Slow Pulse", "Slow Pulse"),
        ("blind_position", 30, "zigbee2mqtt/Blind/set", '{ "position": 30 }', None),
        ("pump", True, "tank/pump", "1", "running"),
    ],
)
def test_what_a_discovered_skill_sends_and_awaits(home, name, value, topic, payload, state):
    skill = skill_named(name, home)
    setting = skill.setting({skill.parameters[0].name: value})
    binding = setting["binding"]
    assert (binding["topic"], setting["send"], binding.get("state")) == (topic, payload, state)


def test_sensors_keep_their_fields_ages_and_last_wills(home):
    depth = sensor_named("depth", home)
    assert (depth.topic, depth.field) == ("tank/state", "probes.0.depth")
    assert [(one.topic, one.offline) for one in depth.availability] == [("tank/lwt", "Down")]
    assert sensor_named("shed_temperature", home).max_age_seconds == 300
    assert sensor_named("bedroom_temperature", home).availability[0].field == "state"
    assert sensor_named("bedroom_temperature", home).max_age_seconds
    assert sensor_named("door", home).values == {"false": 1, "true": 0}


def test_rooms_are_one_in_both_languages_and_parts_know_their_device(home):
    dial = skill_named("climate_temperature", home)
    assert (dial.room, dial.kind, dial.part_of) == ("living_room", "air_conditioner", "climate")
    assert skill_named("ceiling_light", home).room == "living_room"
    assert [room.name_zh for room in home.rooms].count("客厅") == 1


def test_what_could_do_harm_is_disabled_or_has_a_safe_value(home):
    assert set(home.disabled) == {"gate", "restart"}
    assert {one.name for one in home.skills if one.safe} == {"heater", "pump"}


def test_what_cannot_be_used_is_named():
    causes = "\n".join(drafted(SAMPLES).left_out)
    assert all(word in causes for word in ("computed", "Wild", "device_automation"))
    assert len(causes.splitlines()) == 3


_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=20),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["t", "name", "sa"]), inner)
    ),
    max_leaves=3,
)


@settings(max_examples=150)
@given(st.data())
def test_a_wrong_announcement_spoils_no_other(data):
    topic = data.draw(st.sampled_from(sorted(SAMPLES)))
    wrong = SAMPLES[topic] | {
        data.draw(st.sampled_from(sorted(SAMPLES[topic]))): data.draw(_VALUES)
    }
    good = {"homeassistant/switch/good/config": {"name": "Good", "cmd_t": "good"}}
    profile = Profile.model_validate(tomli.loads(drafted({topic: wrong} | good).text()))
    assert "good" in [skill.topic for skill in profile.skills]


def test_the_command_only_listens_and_never_overwrites(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    (tmp_path / ".env").write_text("MQTT_USERNAME=me\nMQTT_PASSWORD=secret\n")
    with Mosquitto(tmp_path / "broker", login=("me", "secret")) as broker, Device(broker) as device:
        for topic, config in SAMPLES.items():
            device.say(topic, json.dumps(config), retain=True)
        command = [*STORYMOTION, "discover", "--broker", broker.address, "--seconds", "0"]
        first, second = (
            subprocess.run(
                [*command, "--output", "profiles/flat.toml"], capture_output=True, text=True
            )
            for _ in range(2)
        )
        assert [heard[0] for heard in device.heard] == list(SAMPLES)
    assert (first.returncode, second.returncode, "exists" in second.stderr) == (0, 1, True)
    plan = routed("turn on the desk lamp", load_catalog(tmp_path / "profiles").get("flat"))
    assert plan.routine["body"][0]["binding"]["topic"] == "desk/light/desk_lamp/command"
