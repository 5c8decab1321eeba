import shutil
import ssl
import subprocess
import time

import pytest

from robot_agent.link import parse_url
from robot_agent.messages import StartError
from tests.robot_agent.stage import LONG, Stage, command, started
from tests.support.processes import wait_until
from tests.support.service import agent


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" 127.0.0.1:9000/ ", "http://127.0.0.1:9000"),
        ("localhost", "http://localhost:8765"),
        ("HTTPS://LocalHost/robots//", "https://localhost:443/robots"),
        ("http：//127。0。0。1：9000/#/run", "http://127.0.0.1:9000"),
        ("[::1]:9000", "http://[::1]:9000"),
    ],
)
def test_urls_are_read_as_people_type_them(typed, meant):
    assert str(parse_url(typed)) == meant


@pytest.mark.parametrize("typed", ["", "ftp://localhost", "localhost:x", "a b", "u:p@localhost"])
def test_a_url_that_names_no_service_is_refused(typed):
    with pytest.raises(StartError, match="--url"):
        parse_url(typed)


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        (({"error": "No token.", "code": "x"}, 401), "ROBOT_TOKEN"),
        (({"error": "Set ALLOWED_HOSTS.", "code": "x"}, 403), "Set ALLOWED_HOSTS."),
        (({"error": "No such profile.", "code": "x"}, 422), "No such profile."),
        ((b"<html>Welcome</html>", 200), "login page"),
        ((b"", 302, {"Location": "/login"}), "redirect to /login"),
        (({"status": "no_action"}, 200), "not version 2"),
        ((b"[" * 100_000, 200), "not the service's JSON"),
    ],
    ids=["401", "403", "422", "portal", "redirect", "classic", "nested"],
)
def test_a_refusal_is_explained_once_and_the_agent_recovers(stage, start, reply, said):
    stage.on_poll = lambda handler: len(stage.polls) <= 4 and handler.reply(*reply)
    stage.offer(command("a", 0))
    robot = start("--token", " secret\n")
    stage.ack("a", "done")
    assert robot.stderr.count(said) == 1
    assert "secret" not in robot.stderr
    assert stage.polls[0]["authorization"] == "Bearer secret"


@pytest.mark.parametrize("how", ["late", "dripping", "for another request"])
def test_a_reply_that_may_be_old_is_not_acted_on(stage, start, how):
    def misbehave(handler):
        if len(stage.polls) > 1:
            return False
        old = {"version": "old", "stopped": False, "command": command("old", 0)}
        time.sleep(6 if how == "late" else 0)
        headers = {"X-Request-ID": "other"} if how == "for another request" else {}
        return handler.reply(old, headers=headers, drip=8 if how == "dripping" else 0)

    stage.on_poll = misbehave
    stage.offer(command("fresh", 0))
    robot = start()
    stage.ack("fresh", "done")
    assert started(robot) == [("fresh", 1)]


def test_replies_that_come_at_once_unchanged_cause_no_busy_loop(stage, start):
    stage.on_poll = lambda handler: handler.reply(stage.view())
    start()
    wait_until(lambda: len(stage.polls) > 4)
    assert stage.polls[4]["at"] - stage.polls[1]["at"] > 1


def test_long_silence_halts_rests_and_is_reported_but_a_held_poll_is_no_silence(stage, start):
    robot = start("--silence-seconds", "3")
    stage.offer(command("a", LONG, 0))
    wait_until(lambda: started(robot) and stage.polls[-1]["at"] - stage.polls[0]["at"] > 4)
    assert "at rest" not in robot.stderr
    stage.on_poll = stage.on_ack = lambda handler: handler.drop()
    wait_until(lambda: "at rest" in robot.stderr)
    stage.on_poll = stage.on_ack = lambda handler: False
    assert "nothing was heard" in stage.ack("a", "stopped")["detail"]
    assert started(robot) == [("a", 1)]


def test_a_login_page_is_no_answer_to_an_ack(stage, start):
    pages = [b"<html></html>", b"{}"] * 2
    stage.on_ack = lambda handler: pages and handler.reply(pages.pop())
    stage.offer(command("a", 0))
    start()
    stage.ack("a", "done")
    assert not pages


def test_an_ack_that_is_refused_for_good_does_not_block_the_others(stage, start):
    stage.on_ack = lambda handler: handler.reply({"error": "No.", "code": "x"}, 422)
    stage.offer(command("a", 0))
    robot = start()
    wait_until(lambda: robot.stderr.count("refused for good") == 2)
    stage.on_ack = lambda handler: False
    stage.offer(command("b", 0))
    stage.ack("b", "done")


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl on PATH")
def test_https_needs_a_certificate_that_is_trusted(cleanup, tmp_path):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test"
    names = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run([*request.split(), *names], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    stage = cleanup.enter_context(Stage(tls))
    stage.offer(command("a", 0))
    with agent(tmp_path, stage.url, "r1") as robot:
        wait_until(lambda: "--ca-file" in robot.stderr)
        assert "no CA certificates" in robot.stderr
    assert not stage.polls
    with agent(tmp_path, stage.url, "r1", "--ca-file", certificate):
        stage.ack("a", "done")


def test_results_are_sent_again_while_the_service_still_offers_their_command(stage, start):
    stage.on_ack = lambda handler: answers.pop() and handler.reply({"status": "success"})
    answers = [False] * 100 + [True] * 4
    stage.offer(command("a", 0, 0))
    robot = start("--wait", "1")
    stage.ack("a", "done", 1)
    stage.ack("a", "done", 2)
    assert len(started(robot)) == 2


@pytest.mark.parametrize(
    "reply", [({"error": "Not you.", "code": "x"}, 401), ({"error": "No."}, 422), (b"<p>", 403)]
)
def test_a_refused_poll_halts_the_robot_in_mid_step(stage, start, reply):
    robot = start("--wait", "1")
    stage.offer(command("a", LONG, 0))
    wait_until(lambda: started(robot))
    stage.on_poll = lambda handler: handler.reply(*reply)
    detail = stage.ack("a", "stopped")["detail"]
    assert "its poll was refused" in detail
    assert f"answered {reply[1]}" in detail
    assert started(robot) == [("a", 1)]
