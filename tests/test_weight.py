"""What is off costs nothing. If one of these fails, import the package where it is used."""

import json
import subprocess
import sys

import psutil
import pytest

from tests.runtime.serving import Serve, needs_redis
from tests.support.processes import ROOT, wait_until

# Each also brings what it needs itself.
PLANNING = [
    "click",
    "dotenv.parser",
    "gevent.monkey",
    "opencc",
    "platformdirs",
    "pydantic",
    "tomli",
]
TERMINAL = ["rich.console", "rich.table", "rich.tree"]
SERVICE = ["flask", "prometheus_client", "redis"]

LIST_PACKAGES = """
import atexit, json, sys
def report():
    files = {name: getattr(one, "__file__", None) or "" for name, one in list(sys.modules.items())}
    names = {name.partition(".")[0] for name, file in files.items() if "site-packages" in file}
    print(json.dumps(sorted(names - {"services", "providers", "robot_agent"})))
atexit.register(report)
"""
USE_THEM = """
from gevent import monkey; monkey.patch_all()
import {}
from pydantic import BaseModel, Field
class Model(BaseModel):
    number: int = Field(gt=0)
"""


def packages(program, *arguments):
    done = subprocess.run(
        [
            sys.executable,
            "-c",
            f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{LIST_PACKAGES}{program}",
            *arguments,
        ],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return set(json.loads(done.stdout.splitlines()[-1]))


def allowed(modules):
    return packages(USE_THEM.format(", ".join(modules)))


def test_plan_imports_only_what_planning_needs():
    plan = "from services.cli import main; main()"
    used = packages(plan, "plan", "--text", "小熊开心地向大家挥手，然后伤心地走了。")
    assert used - allowed(PLANNING + TERMINAL) == set()


def test_the_idle_service_imports_no_package_of_a_part_that_is_off(
    redis_server, monkeypatch, robot_id
):
    monkeypatch.setenv("REDIS_URL", redis_server.url)
    monkeypatch.setenv("REDIS_PREFIX", robot_id)
    service = """
from gevent import monkey; monkey.patch_all()
from services.web import create_app
assert create_app().test_client().get("/poll/r1").status_code == 200
"""
    assert packages(service) - allowed(PLANNING + SERVICE) == set()


@needs_redis
@pytest.mark.skipif(sys.platform != "linux", reason="reads which libraries a process has mapped")
def test_a_running_serve_holds_none_of_the_services_code_itself(tmp_path):
    def holds_pydantic(process):
        return any("pydantic_core" in one.path for one in process.memory_maps())

    with Serve(tmp_path) as serve:
        launcher = psutil.Process(serve.popen.pid)
        wait_until(lambda: not holds_pydantic(launcher), "the launcher to hand over")
        assert any(map(holds_pydantic, launcher.children(recursive=True)))
