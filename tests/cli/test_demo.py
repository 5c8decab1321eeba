import signal

from tests.runtime.serving import STORYMOTION, alive, error_line, family, needs_redis, run
from tests.support.player import player_command, read_log
from tests.support.processes import Process, wait_until
from tests.support.voices import espeak_settings

pytestmark = needs_redis


def test_it_shows_words_and_gestures_beside_a_running_service_and_leaves_nothing(tmp_path, service):
    hostile = {"REQUIRE_ROBOT_TOKENS": "true", "PLANNER_SLOTS": 0, "DATA_DIR": "data"}
    env = hostile | {"WEBHOOK_PORT": service.port, "LC_ALL": "C.UTF-8"}
    with Process([*STORYMOTION, "demo"], tmp_path, env) as demo:
        demo.wait_ready(lambda: "Segment 1" in demo.stdout)
        children = family(demo)
        assert demo.popen.wait() == 0
    marks = ["Mia walked", "step 1: forward", "and waved", ": wave", "She thanked", ": thank"]
    places = [demo.stdout.index(mark) for mark in marks]
    assert places == sorted(places)
    assert demo.stdout.splitlines()[-1].startswith("Done")
    assert demo.stderr == ""
    wait_until(lambda: not alive(children), "the children to end", seconds=10)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["err", "out"]


def test_ctrl_c_leaves_nothing(tmp_path):
    with Process([*STORYMOTION, "demo", "--text", "wave ten times"], tmp_path) as demo:
        demo.wait_ready(lambda: "step 1" in demo.stdout)
        children = family(demo)
        demo.signal(signal.SIGINT)
        assert demo.popen.wait() == 130
    wait_until(lambda: not alive(children), "the children to end", seconds=10)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["err", "out"]


def test_without_a_server_on_path_it_borrows_redis_url_and_leaves_no_key(redis_server):
    done = run("demo", "--text", "挥手", PATH="", REDIS_URL=redis_server.url)
    assert "Done: 2 steps, [1, 0]" in done.stdout
    with redis_server.client() as redis:
        assert redis.keys("storymotion-demo*") == []


def test_an_empty_text_is_refused():
    assert "empty" in error_line(run("demo", "--text", " "))


def test_with_a_voice_it_speaks(tmp_path):
    options = ["--text", "It was a quiet day.", "--player", player_command(tmp_path / "log")]
    with Process([*STORYMOTION, "demo", *options], tmp_path, espeak_settings()) as demo:
        demo.wait_ready(lambda: read_log(tmp_path / "log", "played"))
    assert "It was a quiet day." in demo.stdout


def test_with_a_cast_two_robots_play_a_fable(tmp_path):
    with Process([*STORYMOTION, "demo", "--cast"], tmp_path, {"LC_ALL": "C.UTF-8"}) as demo:
        assert demo.popen.wait() == 0
    marks = ["left (duos) plays Hare", "Hare: wave", 'Tortoise: "Then', "Tortoise: dance", "Done"]
    places = [demo.stdout.index(mark) for mark in marks]
    assert places == sorted(places)
    assert demo.stderr == ""
