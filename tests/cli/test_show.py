import json
import signal

from tests.runtime.serving import STORYMOTION, error_line, run
from tests.support.player import player_command, read_log, recorded_robot
from tests.support.processes import Process, wait_until
from tests.support.service import agent
from tests.support.troupe import FABLE, Puppet, await_online, new_id, read_show, start_show
from tests.support.voices import espeak_settings


def test_each_line_is_heard_once_from_its_robot_or_else_from_the_terminal(start_service, tmp_path):
    service = start_service(**espeak_settings())
    robot_log, terminal_log = tmp_path / "robot.log", tmp_path / "terminal.log"
    script = "Mia: Hello. (waves)\nTom: Hi. (bows)\nMia: Bye."
    options = ["--cast", "mia=a", "--cast", "Tom＝b", "--player", player_command(terminal_log)]
    with (
        agent(tmp_path / "a", service.url, "a", *recorded_robot(robot_log, 0.01)),
        agent(tmp_path / "b", service.url, "b", "--speed", "100"),
    ):
        await_online(service, "a", "b")
        done = run("show", "start", script, "--narrate", *options, "--url", service.url)

    assert done.returncode == 0, done.stderr
    marks = ["Mia: Hello.", "Mia: wave", "Tom: Hi.", "Mia: Bye.", "Done"]
    places = [done.stdout.index(mark) for mark in marks]
    assert places == sorted(places)
    assert [len(read_log(log, "play")) for log in (robot_log, terminal_log)] == [2, 1]
    first_over, second = read_log(robot_log, "played")[0], read_log(terminal_log, "play")[0]
    assert first_over["time"] < second["time"]


def test_ctrl_c_cancels_a_show_that_it_started(service, tmp_path):
    mia = Puppet(service, "mia")
    command = [
        *STORYMOTION,
        "show",
        "start",
        FABLE,
        "--cast",
        f"Mia={mia.id}",
        "--url",
        service.url,
    ]
    with Process(command, tmp_path) as cli:
        cli.wait_ready(lambda: "plays Mia" in cli.stdout)
        cli.signal(signal.SIGINT)
        assert cli.popen.wait() == 130
    assert read_show(service, cli.stdout.split()[1].strip("."))["state"] == "cancelled"


def test_a_show_is_listed_followed_and_cancelled_from_another_terminal(service, tmp_path):
    mia = Puppet(service, "mia")
    show_id, url = start_show(service, {"Mia": mia.id}), ("--url", service.url)
    with Process([*STORYMOTION, "show", "follow", show_id, *url], tmp_path) as cli:
        wait_until(lambda: mia.poll() and "Mia: wave" in cli.stdout)
        mia.ack(mia.poll(), "failed", step=1, detail="jammed")
        assert cli.popen.wait() == 3
    assert f"Failed. {mia.id} (Mia): jammed" in cli.stdout
    assert "It was failed already" in run("show", "cancel", show_id, *url).stdout
    assert json.loads(run("show", "list", "--json", *url).stdout)["shows"][0]["show_id"] == show_id


def test_a_rehearsal_needs_no_robot_and_a_start_says_who_is_away(service):
    robot = new_id("away")
    story = (FABLE, "--cast", f"Mia={robot}", "--url", service.url)

    rehearsed = run("show", "rehearse", *story, "--profile", f"{robot}=bittle").stdout

    assert f"{robot} (bittle) plays Mia.\nWithout a robot: Tom." in rehearsed
    assert f"{robot} is away" in error_line(run("show", "start", *story))


def test_the_library_performs_a_saved_cast(service):
    mia, title = Puppet(service, "mia"), new_id("fable")
    service.post("/v1/stories", {"title": title, "text": FABLE, "cast": {"Mia": mia.id}})

    show_id = run("library", "perform", title, "--no-wait", "--url", service.url).stdout.strip()

    assert service.request("DELETE", f"/v1/shows/{show_id}").json()["cast"] == {"Mia": mia.id}
