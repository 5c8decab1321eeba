"""From an order to a device, through the real service, a real agent and a real Mosquitto."""

import json
import signal
import subprocess
import sys

import pytest

from robot_agent.bundle import build_zipapp
from tests.support.broker import Device, Mosquitto
from tests.support.processes import wait_until
from tests.support.service import Service, agent
from tests.support.shed import HEAT, plan, profiles_in, skill

HEATER = "shed/heater/set"
CART = """
format_version = 1
name = "cart"

[[actions]]
id = 0
name = "park"
name_zh = "停车"
class = "rest"
seconds = 0
topic = "cart"
send = "PARK"

[[actions]]
id = 1
name = "roll"
name_zh = "前进"
class = "locomotion"
seconds = 300
topic = "cart"
send = "GO"
finish = "BRAKE"
"""


@pytest.fixture(scope="module")
def service(tmp_path_factory, redis_server):
    folder = profiles_in(tmp_path_factory.mktemp("service"))
    (folder / "cart.toml").write_text(CART, "utf-8")
    with Service(folder, redis_server.url, PROFILES_DIR=folder, REDIS_PREFIX="mqtt") as running:
        yield running


@pytest.fixture
def broker(cleanup, tmp_path):
    return cleanup.enter_context(Mosquitto(tmp_path / "broker"))


@pytest.fixture
def device(cleanup, broker):
    return cleanup.enter_context(Device(broker, will="shed/status"))


@pytest.fixture
def join(service, robot_id, cleanup, tmp_path):
    def joined(address, *options, **env):
        flags = ("--profile", "shed", "--driver", "mqtt", "--broker", address, *options)
        robot = agent(tmp_path, service.url, robot_id, *flags)
        robot.env = env
        cleanup.enter_context(robot)
        wait_until(lambda: "connected as" in robot.stderr or robot.popen.poll())
        return robot

    return joined


@pytest.fixture
def robot(join, broker):
    return join(broker.address)


@pytest.fixture
def ends(service, robot_id):
    """Gives an order or a plan, and returns the detail that it ends with, in that state."""

    def run(state, order):
        body = {"text": order} if isinstance(order, str) else {"plan": order}
        return service.wait_for(robot_id, service.submit(robot_id, **body), state)["detail"]

    return run


def lamp(topic, payload):
    return ("shed/lamp", payload) if topic == "shed/lamp/set" else None


def test_an_order_is_published_once_and_is_not_kept_for_anyone(robot, broker, device, ends):
    with Device(broker, name="sleeper"):
        pass
    ends("done", "打开加热器")
    with Device(broker, name="sleeper") as sleeper, Device(broker) as newcomer:
        device.say("marker", "end")
        for one in (sleeper, newcomer):
            one.wait_for("marker", "end")
            assert one.got(HEATER) == []
    assert [heard[:2] for heard in device.heard[:-1]] == [(HEATER, "1")]


def test_a_skill_with_a_state_topic_is_done_only_when_the_device_confirms(robot, device, ends):
    device.say("shed/lamp", '{"state": "ON"}', retain=True)
    assert "did not confirm 'ON'" in ends("failed", "turn on the lamp")
    device.answer = lambda topic, _: lamp(topic, '{"state": "OFF"}')
    assert "says 'OFF'" in ends("failed", "turn on the lamp")
    device.answer = lamp
    ends("done", "turn on the lamp")


def test_a_device_that_is_online_need_not_repeat_its_state(robot, device, ends):
    device.say("shed/status", "online", retain=True)
    device.say("shed/lamp", '{"state": "ON"}', retain=True)
    ends("done", "turn on the lamp")


def test_a_relative_step_starts_from_what_the_device_reports(robot, device, ends):
    device.answer = lamp
    device.say("shed/lamp", '{"state": "ON", "brightness": 127}')
    ends("done", plan(*[skill("brightness", True, level=by) for by in (20, 50, -10)]))
    assert [json.loads(one)["brightness"] for one in device.got("shed/lamp/set")] == [178, 254, 229]


def test_a_users_text_stays_one_value(robot, device, ends):
    text = '你好", "size": 99, "x": "{text}\\'
    ends("done", plan(skill("sign", text=text)))
    device.wait_for("shed/sign", json.dumps({"text": text, "size": 1}, ensure_ascii=False))


def test_a_reading_heard_before_the_order_is_used_until_the_last_will(robot, broker, device, ends):
    device.say("shed/air", '{"air": {"celsius": 12.5}}')
    device.say("shed/air", '{"button": "pressed"}')
    order = "read the temperature, if below 15, turn on the heater"
    assert ends("done", order) == "temperature = 12.5 °C"
    with Device(broker) as watcher:
        device.lose_power()
        watcher.wait_for("shed/status", "offline")
        assert "gone" in ends("failed", order)
        assert "gone" in ends("failed", "turn on the lamp")
        assert watcher.got("shed/lamp/set") == []


def test_a_reading_that_is_old_or_of_unknown_age_fails(join, broker, device, ends):
    device.say("shed/voltage", "3.3", retain=True)
    join(broker.address)
    assert "unknown age" in ends("failed", "read the voltage")
    device.answer = lambda topic, _: ("shed/voltage", "3.1") if topic == HEATER else None
    order = "turn off the heater, wait 0.5 seconds, read the voltage"
    assert ends("done", order) == "voltage = 3.1 V"
    assert "too old" in ends("failed", "wait 1.1 seconds, read the voltage")


def test_a_stop_makes_each_channel_safe(robot, device, service, robot_id):
    relays = [skill("relay", channel=channel, on=True) for channel in (1, 3)]
    service.submit(robot_id, plan=plan(*relays, {"op": "wait", "seconds": 300}))
    device.wait_for("shed/relay/3", "1")
    service.post(f"/v1/robots/{robot_id}/stop")
    for channel in (1, 3):
        device.wait_for(f"shed/relay/{channel}", "1", "0")


def test_a_killed_agent_makes_the_heater_safe_when_it_starts(robot, device, service, robot_id):
    command_id = service.submit(robot_id, text=HEAT)
    device.wait_for(HEATER, "1")
    robot.kill()
    robot.start()
    device.wait_for(HEATER, "1", "0")
    assert "back at its safe value" in service.wait_for(robot_id, command_id, "failed")["detail"]


def test_a_routine_goes_on_over_a_restart_of_the_broker(robot, broker, device, service, robot_id):
    order = "turn on the heater, wait 2 seconds, turn off the heater"
    command_id = service.submit(robot_id, text=order)
    service.wait_for(
        robot_id, command_id, where=lambda command: "wait 2 s" in str(command["progress"])
    )
    robot.signal(signal.SIGSTOP)
    broker.kill()
    with Device(broker.start()) as returned:
        robot.signal(signal.SIGCONT)
        service.wait_for(robot_id, command_id, "done")
        returned.wait_for(HEATER, "0")


def test_only_the_safe_value_is_sent_after_an_outage(
    robot, broker, device, service, robot_id, ends
):
    command_id = service.submit(robot_id, text=HEAT)
    device.wait_for(HEATER, "1")
    broker.kill()
    service.request("DELETE", f"/v1/robots/{robot_id}/commands/{command_id}")
    wait_until(lambda: "NOT at its safe value" in robot.stderr)
    assert "cannot reach the broker" in ends("failed", "turn on the heater")
    assert "cannot reach the broker" in ends("failed", plan(skill("relay", channel=1, on=True)))
    robot.signal(signal.SIGSTOP)
    with Device(broker.start()) as returned:
        robot.signal(signal.SIGCONT)
        wait_until(lambda: "back at its safe value" in robot.stderr)
        ends("done", plan(skill("sign", text="end")))
        wait_until(lambda: returned.got("shed/sign"))
        assert [heard[:2] for heard in returned.heard[:-1]] == [(HEATER, "0")]


def test_a_frozen_broker_is_given_nothing_to_pass_on_later(robot, broker, device, ends):
    broker.signal(signal.SIGSTOP)
    assert "broker" in ends("failed", "turn on the heater")
    broker.signal(signal.SIGCONT)
    ends("done", "turn off the heater")
    device.wait_for(HEATER, "0")


def test_actions_publish_too_and_a_stopped_gait_is_ended(join, broker, device, service, robot_id):
    join(broker.address, "--profile", "cart")
    command_id = service.submit(robot_id, action_sequence=[1])
    device.wait_for("cart", "GO")
    service.request("DELETE", f"/v1/robots/{robot_id}/commands/{command_id}")
    device.wait_for("cart", "GO", "BRAKE", "PARK")


@pytest.mark.parametrize(
    ("options", "package"),
    [(("mqtt", "--broker", "127.0.0.1:1"), "paho-mqtt"), (("mcp", "--server", "true"), "mcp")],
)
def test_the_one_file_agent_says_what_to_install(tmp_path, options, package):
    (tmp_path / "agent.pyz").write_bytes(build_zipapp())
    bare = [sys.executable, "-I", "-S", "agent.pyz", "--journal", "journal", "--driver", *options]
    done = subprocess.run(bare, capture_output=True, text=True)
    assert (done.returncode, f"pip install '{package}>=" in done.stderr) == (2, True)


def test_a_password_and_tls(join, cleanup, tmp_path, ends):
    broker = cleanup.enter_context(Mosquitto(tmp_path / "tls", login=("me", "密码 1"), tls=True))
    device = cleanup.enter_context(Device(broker))
    address, trust = f"mqtts://{broker.address}", ("--broker-ca-file", broker.ca_file)
    for options, password, cause in [((), "密码 1", "not trusted"), (trust, "no", "MQTT_PASSWORD")]:
        refused = join(address, *options, MQTT_USERNAME="me", MQTT_PASSWORD=password)
        assert (refused.popen.wait(), cause in refused.stderr) == (2, True)
    robot = join(address, *trust, MQTT_USERNAME="me", MQTT_PASSWORD="密码 1")
    ends("done", "turn on the heater")
    device.wait_for(HEATER, "1")
    assert "密码" not in robot.stderr
