import json
import re
import signal

import pytest

from tests.runtime.serving import STORYMOTION, error_line, run
from tests.support.processes import Process, free_port, wait_until
from tests.support.service import agent

STORY = "小明走进教室，老师表扬了他，他激动地跑去告诉朋友"
ROUTINE = "先关灯，每隔3秒，读取电压，若大于1V，再开灯，否则，关灯，若小于0.5V，退出任务"


@pytest.fixture
def send(service, robot_id):
    return lambda *words, **more: run(
        "send", "--url", service.url, "--robot", robot_id, *words, **more
    )


@pytest.fixture
def robot(tmp_path, service, robot_id):
    def start(*options):
        started = agent(tmp_path / "robot", service.url, robot_id, *options)
        started.start = lambda: Process.start(started).wait_ready(online)
        return started

    def online():
        return service.get(f"/v1/robots/{robot_id}").json()["online"]

    return start


def sending(folder, service, robot_id, text):
    command = [*STORYMOTION, "send", "--url", service.url, "--robot", robot_id, text]
    return Process(command, folder / "send")


def command_id_of(process):
    return wait_until(lambda: re.search(r"cmd_\w+", process.stdout))[0]


def test_a_story_is_followed_step_by_step_and_json_is_alone_on_stdout(send, robot):
    with robot("--speed", "100"):
        done = send("--json", STORY)
    command = json.loads(done.stdout)
    assert (done.returncode, command["state"]) == (0, "done")
    shown = [int(one) for one in re.findall(r"step \d+: .* \((\d+)\)", done.stderr)]
    assert shown == command["action_sequence"]
    assert "".join(re.findall(r"Segment \d+ \[\w+\] (.*)", done.stderr)) == STORY


@pytest.mark.parametrize(
    ("readings", "status", "shown"),
    [("1.2,0.8,0.3", 0, ["1.2", "0.8", "0.3"]), ("1.2,loose", 3, ["1.2"])],
)
def test_a_routine_shows_its_readings_and_its_end(send, robot, readings, status, shown):
    with robot("--speed", "10", "--profile", "demo-board", "--readings", f"voltage={readings}"):
        done = send(ROUTINE)
    assert re.findall(r"^ +voltage = (\S+) V", done.stdout, re.M) == shown
    assert done.returncode == status


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_files_and_standard_input_are_read_as_people_save_them(
    send, service, robot_id, tmp_path, encoding
):
    (tmp_path / "story.txt").write_text(STORY, encoding)
    for done in (
        send("--no-wait", "--file", "story.txt"),
        send("--no-wait", "-", stdin=STORY.encode(encoding)),
    ):
        assert service.read(robot_id, done.stdout.strip())["title"] == STORY
        assert "offline" in done.stderr


def test_replace_and_mode_reach_the_service(send, service, robot_id):
    earlier = service.submit(robot_id, text="wave")
    done = send("--no-wait", "--json", "--replace", "--mode", "story", "wave", "twice")
    assert service.read(robot_id, json.loads(done.stdout)["command_id"])["kind"] == "story"
    assert service.read(robot_id, earlier)["state"] == "cancelled"


def test_an_offline_robot_is_named_and_ctrl_c_cancels(tmp_path, service, robot_id):
    with sending(tmp_path, service, robot_id, "wave") as process:
        process.wait_ready(lambda: f"{robot_id} is offline" in process.stdout)
        process.signal(signal.SIGINT)
        assert process.popen.wait() == 130
    assert service.read(robot_id, command_id_of(process))["state"] == "cancelled"


def test_a_command_that_expires_ends_with_its_own_status(start_service):
    done = run("send", "wave", WEBHOOK_PORT=start_service(COMMAND_TTL_SECONDS=1).port)
    assert done.returncode == 5


def test_it_follows_across_a_restart_of_the_service(tmp_path, start_service):
    service = start_service()
    with sending(tmp_path, service, "r1", "wave twice") as process:
        process.wait_ready(lambda: "offline" in process.stdout)
        service.kill()
        process.wait_ready(lambda: "connection to the service is lost" in process.stdout)
        service.start()
        with agent(tmp_path / "robot", service.url, "r1", "--speed", "100"):
            assert process.popen.wait() == 0
    assert re.findall(r"step (\d)", process.stdout) == ["1", "2", "3"]


def test_it_follows_where_the_service_holds_no_streams(tmp_path, start_service):
    service = start_service(MAX_HELD_POLLS=0)
    with sending(tmp_path, service, "r1", "wave") as process:
        command_id = command_id_of(process)
        wait_until(lambda: service.get("/poll/r1").json().get("command_id"))
        service.post("/ack/r1", {"command_id": command_id})
        assert process.popen.wait() == 0
    assert "lost" not in process.stdout


def test_stories_and_reports_are_neither_markup_nor_control(tmp_path, service, robot_id):
    nasty = "[red]Mia[/red] \x1b]0;title\x07 \x9b2J \u202eran home."
    with sending(tmp_path, service, robot_id, nasty) as process:
        command_id = command_id_of(process)
        service.wait_for(robot_id, command_id, where=lambda command: command["complete"])
        service.get(f"/poll/{robot_id}?v=2&agent=a")
        ack = {"command_id": command_id, "agent": "a", "step": 1}
        service.post(f"/ack/{robot_id}", ack | {"result": "done"})
        service.post(f"/ack/{robot_id}", ack | {"step": 2, "result": "failed", "detail": nasty})
        assert process.popen.wait() == 3
    for output in (process.stdout, run("status", robot_id, "--url", service.url).stdout):
        assert output.count("[red]Mia[/red]") == 2
        assert not set(output) & set("\x1b\x07\x9b\u202e")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["  "], "empty"),
        (["--file", "missing.txt"], "cannot be read"),
        (["--mode", "command", "bake a cake"], "bake a cake"),
        (["--robot", "a/b", "wave"], "A robot id is"),
        (["--url", "ftp://127.0.0.1", "wave"], "must look like"),
        (["--url", f"127.0.0.1:{free_port()}", "wave"], "storymotion serve"),
    ],
    ids=["empty", "no file", "impossible", "bad id", "bad url", "no service"],
)
def test_what_cannot_be_sent_gets_one_line(send, words, cause):
    assert cause in error_line(send(*words))


@pytest.mark.parametrize("name", ["story.txt", "我的 故事.TXT", "../stories/kite"])
def test_a_files_name_is_not_performed(send, name):
    done = send(name)
    assert (done.returncode, "--file" in done.stderr) == (2, True)


def test_a_saved_plan_is_sent_as_a_plan_and_other_json_is_refused(
    send, service, robot_id, tmp_path
):
    plan = service.post("/v1/plans", {"text": "wave twice, then squat"}).json()
    (tmp_path / "saved.json").write_text(json.dumps(plan), "utf-8-sig")
    command_id = send("--file", "saved.json", "--no-wait").stdout.strip()
    assert service.read(robot_id, command_id)["action_sequence"] == plan["action_sequence"]
    (tmp_path / "other.json").write_text('{"text": "wave"}')
    assert "no plan" in error_line(send("--file", "other.json"))
