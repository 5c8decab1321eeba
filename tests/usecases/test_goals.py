"""Goals from end to end: the real service, a real agent and broker, and a scripted model."""

import json
import subprocess
import sys
from contextlib import ExitStack

import pytest

from services.settings import Settings
from services.usecases.goals.pursuit import MAX_QUESTIONS, MAX_ROUNDS
from services.usecases.hold_old_work import hold_old_work
from services.wiring import build_store
from tests.support.broker import Device, Mosquitto
from tests.support.goals import GOAL, answer, events, results, steps
from tests.support.model_standin import ModelStandin
from tests.support.processes import ROOT, wait_until
from tests.support.school import Pupil
from tests.support.service import Service, agent, worker
from tests.support.shed import PROFILE, profiles_in

HEATER = "shed/heater/set"
# The stove confirms its state, so it fails when no device answers. No sensor is silent for long.
SHED = (
    PROFILE.partition('[[sensors]]\nname = "voltage"')[0]
    + """
[[skills]]
name = "stove"
name_zh = "炉子"
parameters = [{ name = "on", type = "boolean" }]
topic = "shed/stove/set"
send = "{on}"
state_topic = "shed/stove"
timeout_seconds = 0.5
safe = { on = false }
"""
)


@pytest.fixture(scope="module")
def standin():
    with ModelStandin() as running:
        yield running


@pytest.fixture
def model(standin):
    standin.calls.clear()
    standin._scripted.clear()
    standin.hang, standin.answer = False, None
    return standin


@pytest.fixture(scope="module")
def settings(tmp_path_factory, standin):
    folder = profiles_in(tmp_path_factory.mktemp("profiles"), SHED)
    return {"PROFILES_DIR": folder, "GOAL_MODEL": "large", "LLAMA_MODEL": "small", **standin.env()}


@pytest.fixture(scope="module")
def goals(tmp_path_factory, redis_server, settings):
    folder = tmp_path_factory.mktemp("service")
    with Service(folder, redis_server.url, REDIS_PREFIX="goals", **settings) as running:
        yield running


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def broker(cleanup, tmp_path):
    return cleanup.enter_context(Mosquitto(tmp_path / "broker"))


@pytest.fixture
def device(cleanup, broker):
    """A room whose heater works, and whose stove only confirms that it is off."""

    def react(topic, payload):
        if (topic, payload) == (HEATER, "1"):
            return "shed/air", '{"air": {"celsius": 22}}'
        return ("shed/stove", "0") if (topic, payload) == ("shed/stove/set", "0") else None

    room = cleanup.enter_context(Device(broker, react))
    room.say("shed/air", '{"air": {"celsius": 12}}', retain=True)
    return room


@pytest.fixture
def join(cleanup, tmp_path, robot_id):
    def joined(service, *options):
        robot = cleanup.enter_context(agent(tmp_path, service.url, robot_id, *options))
        wait_until(lambda: service.get(f"/v1/robots/{robot_id}").json()["online"])
        return robot

    return joined


@pytest.fixture
def in_shed(broker, device):
    return "--profile", "shed", "--driver", "mqtt", "--broker", broker.address


def asked(model):
    return [json.loads(call.question) for call in model.calls if call.kind == "steps"]


def think_for_ever_after(model, *replies):
    model.script(*replies)

    def hang(call):
        model.hang = True
        return steps("turn on the lamp")

    model.answer = hang


def test_a_failure_and_a_refusal_each_lead_to_another_plan(
    goals, model, join, in_shed, device, robot_id
):
    join(goals, *in_shed)
    model.script(
        steps("turn on the stove", "wait 5 seconds"),
        steps("set the brightness to 170"),
        steps("turn on the heater, wait 1 second"),
        answer("It is warm."),
    )
    command = goals.wait_for(robot_id, goals.submit(robot_id, **GOAL), "done")
    assert (command["kind"], command["detail"]) == ("goal", "It is warm.")
    assert events(command) == ["proposed", "proposed", "refused", "proposed", "answered"]
    assert results(command) == ["setback", "done"]
    first, second, _, last = asked(model)
    assert (first["goal"], first["readings"]) == (GOAL["text"], "temperature = 12 °C")
    assert "turn on heater" in model.calls[0].rules
    assert second["plan"] == ["turn on the stove", "wait 5 seconds"]
    assert [one["result"] for one in last["past"]] == ["failed", "refused", "done"]
    assert "stove is back at its safe value" in last["past"][0]["report"]
    assert "from 0 to 100" in last["past"][1]["report"]
    assert last["readings"] == "temperature = 22 °C"
    # The stove may be on although it never said so. The heater stays as the goal left it.
    assert (device.got("shed/stove/set"), device.got(HEATER)) == (["1", "0"], ["1"])
    assert device.got("shed/lamp/set") == []


def test_a_smaller_model_fills_in_what_the_rules_cannot_read(
    goals, model, join, in_shed, device, robot_id
):
    join(goals, *in_shed)
    model.script(
        steps("put a welcome on the sign"),
        {"skill": "sign"},
        {"arguments": {"text": "Welcome"}},
        answer(),
    )
    goals.wait_for(robot_id, goals.submit(robot_id, **GOAL), "done")
    assert [call.body["model"] for call in model.calls] == ["large", "small", "small", "large"]
    device.wait_for("shed/sign", '{"text": "Welcome", "size": 1}')


@pytest.mark.parametrize(
    "cause", ["stop", "cancel", "word", "restore", "time", "given up", "crash"]
)
def test_a_goal_that_is_cut_short_between_steps_leaves_no_heater_on(
    goals, model, join, in_shed, device, robot_id, cause, redis_server
):
    robot = join(goals, *in_shed)
    last = [answer("No way.", achieved=False)] * (cause == "given up")
    think_for_ever_after(model, steps("turn on the heater"), *last)
    command_id = goals.submit(robot_id, **GOAL, max_seconds=8 if cause == "time" else None)
    wait_until(lambda: len(model.calls) == 2)
    if cause == "stop":
        goals.post(f"/v1/robots/{robot_id}/stop")
    elif cause == "word":
        goals.submit(robot_id, text="停", mode="goal")
    elif cause == "restore":
        store = build_store(Settings(redis_url=redis_server.url, redis_prefix="goals"))
        hold_old_work(store)
        store.close()
    elif cause in ("cancel", "crash"):
        if cause == "crash":
            robot.kill()
        goals.request("DELETE", f"/v1/robots/{robot_id}/commands/{command_id}")
        if cause == "crash":
            robot.start()
    state = "failed" if cause in ("time", "given up") else "cancelled"
    command = goals.wait_for(robot_id, command_id, state)
    assert {"time": "within 8 s", "given up": "No way."}.get(cause, "") in command["detail"]
    device.wait_for(HEATER, "1", "0")
    wait_until(lambda: model.at_once == 0, "the call to the model to be dropped", seconds=15)
    assert (len(model.calls), device.got("shed/lamp/set")) == (2, [])


def test_a_stop_halts_a_step(goals, model, join, in_shed, device, robot_id):
    join(goals, *in_shed)
    model.script(steps("turn on the heater, wait 300 seconds"))
    command_id = goals.submit(robot_id, **GOAL)
    goals.wait_for(robot_id, command_id, where=lambda one: one["progress"]["node"] == "body.1")
    goals.post(f"/v1/robots/{robot_id}/stop")
    device.wait_for(HEATER, "1", "0")
    wait_until(lambda: goals.get(f"/v1/robots/{robot_id}").json()["halt"]["state"] == "confirmed")
    assert results(goals.read(robot_id, command_id)) == ["stopped"]


def test_it_survives_its_planner_and_its_agent_and_repeats_no_step(
    start_service, settings, model, join, in_shed, device, robot_id, cleanup, tmp_path, redis_server
):
    shared = settings | {"REDIS_PREFIX": robot_id}
    service = start_service(PLANNER_SLOTS=0, **shared)
    robot = join(service, *in_shed)
    planner = cleanup.enter_context(worker(tmp_path / "worker", redis_server.url, **shared))
    think_for_ever_after(model, steps("turn on the heater", "set the sign"))
    command_id = service.submit(robot_id, **GOAL)
    wait_until(lambda: model.hang)
    planner.kill()
    robot.kill()
    model.hang = False
    model.script(steps("wait 0.1 seconds"), answer())
    planner.start()
    robot.start()
    command = service.wait_for(robot_id, command_id, "done")
    assert (results(command), device.got(HEATER)) == (["done", "done"], ["1"])
    _, lost, resumed, _ = asked(model)
    assert (resumed["plan"], resumed["past"]) == (lost["plan"], lost["past"])
    assert resumed["steps_left"] == lost["steps_left"] - 1


@pytest.mark.parametrize(
    ("order", "cause", "rounds"),
    [
        ("wait 0.01 seconds", f"{MAX_ROUNDS} rounds", MAX_ROUNDS),
        ("stop", f"{MAX_ROUNDS} rounds", MAX_ROUNDS),
        ("conjure a rabbit", f"{MAX_QUESTIONS} questions", None),
    ],
)
def test_a_model_that_never_finishes_is_cut_off(goals, model, join, robot_id, order, cause, rounds):
    join(goals)
    many = order if rounds else f"{order}, then summon a dove"
    model.answer = lambda call: steps(many) if call.kind == "steps" else {"skill": 2}
    if not rounds:
        goals.configure(robot_id, disabled_actions=[1])
    command = goals.wait_for(robot_id, goals.submit(robot_id, **GOAL), "failed")
    assert cause in command["detail"]
    assert len(model.calls) == (rounds or MAX_QUESTIONS)


def test_one_unusable_reply_is_forgiven_and_two_end_it(goals, model, join, robot_id):
    join(goals)
    model.script("Sure!", steps("wait 0.01 seconds"), {"steps": [7]}, "Gladly!")
    command = goals.wait_for(robot_id, goals.submit(robot_id, **GOAL), "failed")
    assert events(command) == ["refused", "proposed", "refused"]
    assert "it is not JSON" in command["detail"]


def test_the_robots_limits_hold_over_all_steps(goals, model, join, robot_id):
    goals.configure(robot_id, stage=1, disabled_actions=[6])
    join(goals, "--speed", "100")
    orders = ["forward", "forward", "dance", "wait 900 seconds", "go back 4 steps"]
    model.script(*map(steps, orders), answer())
    command = goals.wait_for(robot_id, goals.submit(robot_id, **GOAL), "done")
    past = asked(model)[-1]["past"]
    assert [one["result"] for one in past] == ["done", "refused", "refused", "refused", "done"]
    for one, cause in zip(past[1:], ["stage is 1", "disabled", "at least 900 s"], strict=False):
        assert cause in one["report"]
    assert "dance" not in model.calls[0].rules
    assert [one["text"] for one in command["plan"]["outline"]] == ["forward", *["backward"] * 2]


def test_a_goal_waits_its_turn_before_the_model_is_asked(goals, model, join, robot_id):
    join(goals)
    first = goals.submit(robot_id, text="wait 300 seconds")
    model.script(answer())
    command_id = goals.submit(robot_id, **GOAL)
    goals.wait_for(robot_id, first, "running")
    assert (goals.read(robot_id, command_id)["state"], model.calls) == ("queued", [])
    goals.request("DELETE", f"/v1/robots/{robot_id}/commands/{first}")
    goals.wait_for(robot_id, command_id, "done")


def test_send_prints_the_timeline(goals, model, join, robot_id):
    join(goals, "--profile", "demo-board")
    model.script(steps("把数值设为 9999"), steps("打开灯", "点头"), answer("灯开了。"))
    arguments = ["send", "--mode", "goal", "--robot", robot_id, "--url", goals.url, "让房间亮一点"]
    sent = subprocess.run(
        [sys.executable, "-m", "services.cli", *arguments], cwd=ROOT, capture_output=True, text=True
    )
    assert sent.returncode == 0, sent.stderr
    lines = [line.strip() for line in sent.stdout.splitlines()[1:]]
    labels = ["readings", "proposed", "refused", "proposed", "done", "readings"]
    assert [line.partition(":")[0] for line in lines[:-1]] == labels
    assert lines[3:5] == ["proposed: 打开灯; 点头", "done: 打开灯"]
    assert lines[-1] == "Done. The model says: 灯开了。"
    assert "打开灯 | 关闭灯" in model.calls[0].rules


def refusal(service, robot_id, **body):
    reply = service.post(f"/v1/robots/{robot_id}/commands", body)
    return reply.json()["code"], reply.text


def test_mock_refuses_a_goal_and_says_what_to_set(service, robot_id):
    code, text = refusal(service, robot_id, **GOAL)
    assert code == "needs_model"
    assert "DASHSCOPE_API_KEY" in text
    assert "GOAL_PROVIDER" in text


def test_what_cannot_be_a_goal_is_refused(goals, model, robot_id):
    assert refusal(goals, robot_id, mode="goal", text="warm " * 101)[0] == "text_too_long"
    assert refusal(goals, robot_id, mode="goal", action_sequence=[1])[0] == "invalid_request"
    assert "send it to one" in goals.post("/v1/plans", GOAL).text
    for poll in ("", "?v=2&agent=old"):
        goals.get(f"/poll/{robot_id}{poll}")
        assert refusal(goals, robot_id, **GOAL)[0] == "needs_agent"
    assert model.calls == []


def test_a_pupil_cannot_start_one(start_service, settings, model, robot_id):
    service = start_service(API_AUTH_KEY="the-teachers-key", **settings)
    reply = Pupil(service).post(f"/v1/robots/{robot_id}/commands", GOAL)
    assert (reply.status_code, model.calls) == (403, [])


def test_the_released_agent_fails_a_goal_that_waited_for_it(
    goals, model, robot_id, cleanup, tmp_path
):
    command_id = goals.submit(robot_id, **GOAL)
    old = agent(tmp_path, goals.url, robot_id)
    old.command[1:3] = [str(ROOT / "tests/release/samples/agent.pyz")]
    cleanup.enter_context(old)
    assert "cannot run" in goals.wait_for(robot_id, command_id, "failed")["detail"]
    assert model.calls == []
