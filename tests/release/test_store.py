"""The release's Redis folder and journal. Each test changes a robot of its own."""

import shutil

import pytest

from tests.release.saved import SAMPLES, SIM, load, move_times, narrowed, performed
from tests.runtime.serving import Serve, needs_redis
from tests.support.model_standin import ModelStandin
from tests.support.service import RedisServer, Service, agent, worker

SAVED = load("store.json")
KEY = {"X-API-Key": SAVED["api_key"]}
TOKEN = {"Authorization": f"Bearer {SAVED['token']}"}
SETTINGS = {"ENABLE_API_KEY_AUTH": "true", "PROFILES_DIR": SAMPLES / "profiles"}


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    """Today's service on the saved store. It plans no queued story until a test adds a worker."""
    folder = tmp_path_factory.mktemp("upgraded")
    shutil.copytree(SAMPLES / "data/redis", folder / "redis")
    with RedisServer(folder / "redis") as redis:
        with redis.client() as client:
            move_times(client, SAVED["saved_at"])
        patient = {"ACK_GRACE_SECONDS": 3600, "PLANNER_SLOTS": 0}
        with Service(folder / "web", redis.url, **SETTINGS, **patient) as service:
            service.headers = KEY
            yield service


@pytest.fixture(scope="module", autouse=True)
def as_opened(upgraded):
    """Every robot and command, read before any test has changed them."""
    robots = {one["id"]: one for one in upgraded.get("/v1/robots").json()["robots"]}
    commands = {
        name: [
            upgraded.read(name, one["command_id"])
            for one in upgraded.get(f"/v1/robots/{name}/commands").json()["commands"]
        ]
        for name in robots
    }
    return {"robots": robots, "commands": commands}


def only_command(robot_id):
    [command] = SAVED["commands"][robot_id]
    return command


@pytest.mark.parametrize("part", ["robots", "commands"])
def test_every_robot_and_command_reads_as_it_did(as_opened, part):
    assert narrowed(as_opened[part], SAVED[part]) == SAVED[part]


def test_the_token_settings_and_idempotency_key_still_hold(upgraded):
    assert upgraded.get("/poll/settled").status_code == 401
    assert upgraded.get("/poll/settled", headers=TOKEN).status_code == 200
    path = "/v1/robots/settled/commands"
    assert upgraded.post(path, {"action_sequence": [6]}).json()["code"] == "disabled_action"
    again = upgraded.post(path, {"text": "wave"}, headers={"Idempotency-Key": "first"})
    assert again.json()["command_id"] == only_command("settled")["command_id"]


def test_the_latch_holds_until_its_stop_is_resumed(upgraded):
    refused = upgraded.post("/v1/robots/stopped/commands", {"text": "wave"})
    assert refused.json()["code"] == "robot_stopped"
    assert upgraded.post("/v1/robots/stopped/resume", {"stop_id": SAVED["stop_id"]}).ok
    assert upgraded.post("/v1/robots/stopped/commands", {"text": "wave"}).status_code == 202


def test_a_classic_robot_acks_its_running_command_and_gets_the_queued_one(upgraded):
    queued, running = (one["command_id"] for one in SAVED["commands"]["classic"])
    assert upgraded.get("/poll/classic").json()["status"] == "no_action"
    assert upgraded.post("/ack/classic", {"command_id": running}).json() == {"status": "success"}
    assert upgraded.read("classic", running)["state"] == "done"
    polled = upgraded.get("/poll/classic").json()
    assert (polled["command_id"], polled["action_sequence"]) == (queued, [8, 2, 0])


def test_the_half_planned_story_is_finished_and_performed(upgraded, tmp_path):
    before = only_command("half-planned")
    with (
        ModelStandin() as model,
        worker(tmp_path / "worker", upgraded.env["REDIS_URL"], **model.env()),
        agent(tmp_path / "robot", upgraded.url, "half-planned", *SIM) as robot,
    ):
        plan = upgraded.wait_for("half-planned", before["command_id"], "done")["plan"]
    kept = before["plan"]["segments"]
    assert narrowed(plan["segments"][:2], kept) == kept
    assert " ".join(one["text"] for one in plan["segments"]) == SAVED["story"]
    assert performed(robot) == plan["action_sequence"]
    # The checkpoint holds the cut, so the model is asked only for the last two segments' actions.
    assert ([call.kind for call in model.calls], plan["degraded"]) == (["actions"] * 2, False)


def test_the_queued_routine_runs(upgraded, tmp_path):
    with agent(tmp_path, upgraded.url, "routine", *SIM) as robot:
        upgraded.wait_for("routine", only_command("routine")["command_id"], "done")
    [line] = robot.stdout.splitlines()
    assert "name=light" in line
    assert 'arguments={"on":true}' in line


def test_the_queued_command_of_a_users_profile_runs(upgraded, tmp_path):
    with agent(tmp_path, upgraded.url, "penguin", *SIM) as robot:
        upgraded.wait_for("penguin", only_command("penguin")["command_id"], "done")
    assert performed(robot) == [1, 2, 0]


def test_the_journal_delivers_its_results_and_repeats_no_step(upgraded, tmp_path):
    shutil.copy(SAMPLES / "journal", tmp_path)
    command_id = only_command("interrupted")["command_id"]
    with agent(tmp_path, upgraded.url, "interrupted", *SIM) as robot:
        ended = upgraded.wait_for("interrupted", command_id, "failed")
        following = upgraded.submit("interrupted", action_sequence=[1, 0])
        upgraded.wait_for("interrupted", following, "done")
    results = {event["step"]: event["result"] for event in ended["timeline"] if event["result"]}
    assert (results[1], results[2], ended["progress"]["done"]) == ("done", "done", 2)
    assert performed(robot) == [1, 0]


@needs_redis
def test_serve_opens_the_untouched_folder_with_its_key_token_settings_and_latch(tmp_path):
    shutil.copytree(SAMPLES / "data", tmp_path / "data")
    with Serve(tmp_path, **SETTINGS) as serve:
        assert serve.request("GET", "/v1/robots").status_code == 401
        assert serve.request("GET", "/poll/settled").status_code == 401
        assert serve.request("GET", "/poll/settled", headers=TOKEN).status_code == 200
        settled = serve.request("GET", "/v1/robots/settled", headers=KEY).json()
        stopped = serve.request("GET", "/v1/robots/stopped", headers=KEY).json()
    assert (settled["profile"], settled["disabled_actions"]) == ("duos-15", [6])
    assert (stopped["stopped"], stopped["stop_id"]) == (True, SAVED["stop_id"])
