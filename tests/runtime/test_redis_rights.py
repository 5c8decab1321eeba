import re

import pytest

from services.delivery.keys import Keys
from services.runtime.redis_probe import connected
from services.runtime.redis_rights import missing_rights
from tests.runtime.serving import needs_redis, run
from tests.support.processes import ROOT, free_port
from tests.support.service import RedisServer, Service

pytestmark = needs_redis

ALL = "+@all ~* &*"


@pytest.fixture(scope="module")
def user_with(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server, server.client() as admin:

        def grant(rules):
            words = ["reset", "resetchannels", "on", ">hunter2", *rules.split()]
            admin.execute_command("ACL", "SETUSER", "key-channel", *words)
            return f"redis://key-channel:hunter2@127.0.0.1:{server.port}/0"

        yield grant


def missing(url):
    with connected(url) as redis:
        return missing_rights(redis, Keys("storymotion"), clustered=False)


@pytest.mark.parametrize(
    ("rules", "lacking"),
    [
        (ALL, []),
        ("+@all -@dangerous +info ~storymotion:* &storymotion:*", []),
        ("+@all ~*", ["&storymotion:*"]),
        ("+@all ~other:* &other:*", ["~storymotion:*", "&storymotion:*"]),
        (f"{ALL} -@scripting", ["+eval", "+evalsha"]),
        (f"{ALL} -time -zadd -subscribe", ["+subscribe", "+time", "+zadd"]),
        (f"{ALL} -@transaction", ["+multi", "+exec"]),
    ],
)
def test_each_missing_right_is_found(user_with, rules, lacking):
    assert missing(user_with(rules)) == lacking


def test_the_rights_that_it_names_are_enough_to_run_a_robot(user_with, tmp_path):
    rules = "+multi +exec +info"
    while lacking := missing(url := user_with(rules)):
        rules = " ".join([rules, *lacking])
    with Service(tmp_path / "web", url) as web:
        command_id = web.submit("r1", text="小明走进教室，老师表扬了他")
        web.wait_for("r1", command_id, where=lambda command: command["complete"])
        assert web.get("/poll/r1").json()["command_id"] == command_id
        web.post("/ack/r1", {"command_id": command_id})
        web.wait_for("r1", command_id, "done")
        assert web.get("/health").status_code == 200
    assert run("backup", "file", REDIS_URL=url).returncode == 0
    assert run("restore", "file", "--yes", REDIS_URL=url, DATA_DIR="data").returncode == 0


@pytest.mark.parametrize(
    ("rules", "words"),
    [("+@all ~*", "no access to channels"), (f"{ALL} -info", "lacks +info")],
)
def test_doctor_names_it(user_with, rules, words):
    done = run("doctor", REDIS_URL=user_with(rules), WEBHOOK_PORT=free_port(), DATA_DIR="data")
    assert (done.returncode, words in done.stdout, "hunter2" in done.stdout) == (1, True, False)


def test_it_knows_the_commands_that_are_sent_outside_scripts(user_with):
    sources = "".join(one.read_text("utf-8") for one in (ROOT / "services/delivery").glob("*.py"))
    sent = {f"+{name.lower()}" for name in re.findall(r'call\(\s*"([A-Z]+)"', sources)}
    assert "+hvals" in sent
    assert sent - set(missing(user_with("+multi +exec +info"))) == set()
