"""The service with a model behind it: slow, down, or outliving its planner."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.model_standin import Failure, ModelStandin
from tests.support.processes import wait_until
from tests.support.service import worker

STORY = "A fox came to the farm. The hen hid. The dog barked. The fox went away."


@pytest.fixture
def model():
    with ModelStandin() as standin:
        yield standin


def hold_action_calls_after(model, count):
    """Lets `count` action calls through, and the rest once the returned event is set."""
    gate = threading.Event()

    def answer(call):
        if len([one for one in model.calls if one.kind == "actions"]) > count:
            gate.wait(120)

    model.answer = answer
    return gate


def planned(service, command_id, segments):
    return service.wait_for(
        "r1", command_id, where=lambda found: len(found["plan"]["segments"]) == segments
    )


def test_steps_reach_an_agent_while_later_segments_are_planned(start_service, model):
    service, gate = start_service(**model.env()), hold_action_calls_after(model, 1)
    service.submit("r1", text=STORY)
    early = wait_until(lambda: service.get("/poll/r1?v=2&agent=a").json()["command"])
    assert (early["complete"], {step["segment"] for step in early["steps"]}) == (False, {1})
    gate.set()
    planned(service, early["command_id"], 4)
    service.wait_for("r1", early["command_id"], where=lambda found: found["complete"])
    whole = service.get("/poll/r1?v=2&agent=a").json()["command"]
    assert whole["steps"][: len(early["steps"])] == early["steps"]
    assert [step["step"] for step in whole["steps"]] == list(range(1, len(whole["steps"]) + 1))
    assert whole["steps"][-1]["action"] == 0


def test_another_planner_goes_on_from_the_last_released_segment(start_service, model, tmp_path):
    service, gate = start_service(PLANNER_SLOTS=0), hold_action_calls_after(model, 2)
    settings = model.env() | {"REDIS_PREFIX": service.env["REDIS_PREFIX"]}
    with worker(tmp_path / "first", service.env["REDIS_URL"], **settings):
        command_id = service.submit("r1", text=STORY)
        before = planned(service, command_id, 2)["plan"]["segments"]
        wait_until(lambda: len(model.calls) == 4)
    gate.set()
    with worker(tmp_path / "second", service.env["REDIS_URL"], **settings) as second:
        plan = service.wait_for("r1", command_id, where=lambda found: found["complete"])["plan"]
        second.signal(signal.SIGTERM)
        assert second.popen.wait(30) == 0
    assert plan["segments"][:2] == before
    assert " ".join(one["text"].strip() for one in plan["segments"]) == STORY
    assert (plan["degraded"], len(model.calls)) == (False, 6)


def test_a_story_that_outlives_three_planners_is_finished_by_mock(
    start_service, model, redis_server
):
    waiting = start_service(PLANNER_SLOTS=0)
    command_id = waiting.submit("r1", text=STORY)
    with redis_server.client() as redis:
        [key] = redis.keys(f"{waiting.env['REDIS_PREFIX']}:*:commands:r1")
        redis.hset(key, command_id, redis.hget(key, command_id).replace('"lease":0', '"lease":3'))
    start_service(**model.env())
    plan = waiting.wait_for("r1", command_id, where=lambda found: found["complete"])["plan"]
    assert ({one["source"] for one in plan["segments"]}, model.calls) == ({"mock"}, [])
    assert "planners" in plan["degraded_cause"]


@pytest.mark.parametrize("provider", ["llama", "dashscope"])
@pytest.mark.parametrize("trouble", ["hang", "drip", "down"])
def test_a_troubled_model_gives_a_degraded_plan(start_service, model, provider, trouble):
    if trouble == "down":
        model.answer = lambda call: Failure(503, "ModelUnavailable")
    else:
        setattr(model, trouble, True)
    service = start_service(PLAN_TIMEOUT_SECONDS=1.5, **model.env(provider))
    reply = service.post("/emotion", {"content": STORY, "client_id": "r1"})
    assert (reply.headers["X-Provider"], reply.headers["X-Degraded"]) == (provider, "true")
    assert provider in reply.headers["X-Degraded-Cause"]
    assert len(reply.json()["action_sequence"]) > 1
    assert service.get("/poll/r1").json()["action_sequence"] == reply.json()["action_sequence"]


def test_polls_and_a_stop_need_no_model_and_a_waiting_caller_learns_of_it(start_service, model):
    model.hang = True
    forever = {"PLAN_TIMEOUT_SECONDS": 600, "MODEL_TIMEOUT_SECONDS": 600}
    service = start_service(MAX_PLANNING_BACKLOG=1, **forever, **model.env())
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(service.post, "/emotion", {"content": STORY, "client_id": "r1"})
        wait_until(lambda: model.calls)
        assert service.get("/poll/r1").json()["status"] == "no_action"
        refused = service.post("/v1/robots/r2/commands", {"text": STORY})
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
        assert service.post("/v1/robots/r1/stop").json()["cancelled"] == 1
        reply = waiting.result()
    assert (reply.status_code, reply.json()["code"]) == (409, "command_cancelled")
    assert wait_until(lambda: model.at_once == 0, "the abandoned call to be dropped")


def test_a_repeated_story_costs_no_model_call_on_any_route(start_service, model):
    service = start_service(**model.env())
    plan = service.post("/v1/plans", {"text": STORY}).json()
    calls = len(model.calls)
    assert service.post("/v1/plans", {"text": STORY}).json() == plan
    assert service.read("r1", service.submit("r1", text=STORY))["plan"] == plan
    classic = service.post("/emotion", {"content": STORY}).json()
    assert (classic["action_sequence"], len(model.calls)) == (plan["action_sequence"], calls)

    service.configure("r1", disabled_actions=[7])
    other_model = start_service(LLAMA_MODEL="another", **model.env())
    for server, change in [
        (service, {"max_seconds": 100}),
        (service, {"profile": "duos-15"}),
        (service, {"robot_id": "r1"}),
        (other_model, {}),
    ]:
        calls = len(model.calls)
        server.post("/v1/plans", {"text": STORY} | change)
        assert len(model.calls) > calls, change


def test_a_degraded_plan_is_not_kept(start_service, model):
    service = start_service(**model.env("dashscope"))
    model.script(Failure(400, "DataInspectionFailed"))
    assert service.post("/v1/plans", {"text": STORY}).json()["degraded"] is True
    assert service.post("/v1/plans", {"text": STORY}).json()["degraded"] is False


def test_a_stop_reaches_a_command_that_the_model_is_still_reading(start_service, model):
    service, model.hang = start_service(**model.env()), True
    model.answer = lambda call: {"skill": 2}
    order = {"text": "flutter thy limb", "mode": "command"}
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(service.post, "/v1/robots/r1/commands", order)
        wait_until(lambda: model.calls)
        service.submit("r1", text="stop")
        model.hang = False
        assert waiting.result().json()["code"] == "command_cancelled"
    assert service.get("/poll/r1").json()["status"] == "no_action"
    assert service.read("r1", service.submit("r1", **order))["plan"]["provider"] == "llama"


def test_a_waiting_caller_learns_that_its_robot_was_deleted(start_service, model):
    service, model.hang = start_service(**model.env()), True
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(service.post, "/emotion", {"content": STORY, "client_id": "r1"})
        wait_until(lambda: model.calls)
        service.request("DELETE", "/v1/robots/r1")
        assert waiting.result().status_code == 409
