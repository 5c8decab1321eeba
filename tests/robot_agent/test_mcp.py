"""From discovery to a tool's call, with a real MCP server, service and agent."""

import os
import shlex
import socket
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest

from services.profiles import load_catalog
from tests.support.processes import ROOT, STORYMOTION, Process, free_port, wait_until
from tests.support.service import Service, agent
from tests.support.shed import HEAT, plan, skill

pytest.importorskip("mcp", reason="needs the extra mcp")
PROGRAM = [sys.executable, str(ROOT / "tests/support/tool_server.py")]


class Workshop:
    """The server over one transport, with the profile that was discovered on it."""

    def __init__(self, transport, folder, redis_url, stack):
        self.folder, self._http = folder, None
        self.address = shlex.join([*PROGRAM, str(folder)])
        if transport == "http":
            self._port = free_port()
            self.address = f"http://127.0.0.1:{self._port}/mcp"
            self._http = stack.enter_context(
                Process([*PROGRAM, folder, self._port], folder / "mcp")
            )
            self._http.wait_ready(self._listens)
        file = folder / "shop.toml"
        discover = [*STORYMOTION, "discover", "--server", self.address, "--output", file]
        subprocess.run(discover, check=True, cwd=folder, env=os.environ | {"PYTHONPATH": str(ROOT)})
        self.discovered = load_catalog(folder).get("shop")
        text = file.read_text("utf-8").replace("enabled = false", "enabled = true")
        text = text.replace('tool = "heater"', 'tool = "heater"\nsafe = { on = false }')
        file.write_text(text.replace("timeout_seconds = 10", "timeout_seconds = 4"), "utf-8")
        settings = {"PROFILES_DIR": folder, "REDIS_PREFIX": f"mcp-{transport}"}
        self.service = stack.enter_context(Service(folder / "web", redis_url, **settings))
        options = ("--profile", "shop", "--driver", "mcp", "--server", self.address)
        self.robot = stack.enter_context(agent(folder / "robot", self.service.url, "r1", *options))
        wait_until(lambda: "connected as" in self.robot.stderr)

    def _listens(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self._port)) == 0

    def restart_server(self):
        if self._http:
            self._http.kill()
            self._http.start().wait_ready(self._listens)
        else:
            [child] = psutil.Process(self.robot.popen.pid).children()
            child.kill()

    @property
    def calls(self):
        return (self.folder / "calls").read_text("utf-8").splitlines()

    def ends(self, state, order):
        body = {"text": order} if isinstance(order, str) else {"plan": plan(*order, profile="shop")}
        return self.service.wait_for("r1", self.service.submit("r1", **body), state)["detail"]


@pytest.fixture(scope="module", params=["stdio", "http"])
def running(request, tmp_path_factory, redis_server):
    with ExitStack() as stack:
        yield Workshop(request.param, tmp_path_factory.mktemp("shop"), redis_server.url, stack)


@pytest.fixture
def shop(running):
    (running.folder / "calls").write_text("")
    return running


def test_only_what_reads_is_enabled_by_discovery(shop):
    found = shop.discovered
    assert (found.skills, set(found.disabled)) == ((), {"heater", "show_text", "wipe", "hang"})
    sensors = {"temperature", "air_humidity", "air_is_raining", "gossip"}
    assert {sensor.name for sensor in found.sensors} == sensors


def test_readings_decide_and_arguments_keep_their_types(shop):
    order = "read the temperature, if below 15, turn on the heater, read the air is raining"
    assert shop.ends("done", order) == "temperature = 12.5, air_is_raining = 1"
    text = '好", "blink": true, "x": "'
    shop.ends("done", [skill("show_text", text=text, text_colour="dark_green", size=2)])
    assert shop.calls == ["heater True", f"show {text!r} dark green 2"]


def test_what_a_tool_says_is_only_data(shop):
    assert (
        shop.ends("failed", "read the gossip") == "reading gossip failed: the tool gave no number"
    )
    assert "the disk is locked" in shop.ends("failed", [skill("wipe")])


def test_a_call_has_a_deadline_and_the_heater_is_made_safe(shop):
    assert "in time" in shop.ends("failed", [skill("heater", on=True), skill("hang")])
    assert shop.calls == ["heater True", "hang", "heater False"]


def test_the_heater_is_made_safe_through_a_server_that_was_killed(shop):
    command_id = shop.service.submit("r1", text=HEAT)
    shop.service.wait_for(
        "r1", command_id, where=lambda command: "wait" in str(command["progress"])
    )
    shop.restart_server()
    shop.service.request("DELETE", f"/v1/robots/r1/commands/{command_id}")
    wait_until(lambda: shop.calls == ["heater True", "heater False"])


def test_a_tool_whose_schema_has_changed_is_refused(shop):
    (shop.folder / "changed").touch()
    shop.restart_server()
    try:
        assert "has changed" in shop.ends("failed", "turn on the heater")
        assert shop.calls == []
    finally:
        (shop.folder / "changed").unlink()
        shop.restart_server()
