import os
import subprocess
import sys
from contextlib import asynccontextmanager

import pytest

from tests.runtime.serving import STORYMOTION, error_line
from tests.support.model_standin import ModelStandin
from tests.support.processes import ROOT, free_port
from tests.support.service import agent

mcp = pytest.importorskip("mcp", reason="needs the mcp extra")
anyio = pytest.importorskip("anyio")


@asynccontextmanager
async def host(url, key=""):
    env = {"PYTHONPATH": str(ROOT), "STORYMOTION_URL": url, "API_AUTH_KEY": key}
    program, *arguments = STORYMOTION
    server = mcp.StdioServerParameters(command=program, args=[*arguments, "mcp"], env=env)
    async with mcp.Client(mcp.stdio_client(server, errlog=sys.__stderr__)) as client:
        yield client


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content
    return result.structured_content


async def refusal(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


def test_a_host_lists_previews_performs_and_follows(tmp_path, start_service):
    service = start_service(API_AUTH_KEY="right", DEFAULT_CLIENT_ID="r1")

    async def session():
        async with host(service.url, "right") as client:
            tools = [tool.name for tool in (await client.list_tools()).tools]
            assert tools[:5] == ["list_robots", "preview", "perform", "follow_command", "stop"]
            fleet = await call(client, "list_robots")
            assert [robot["id"] for robot in fleet["robots"]] == ["r1"]
            assert "wave" in [action["name"] for action in fleet["profiles"]["duos"]["actions"]]
            plan = await call(client, "preview", text="先挥手，然后蹲下")
            assert plan["action_sequence"] == [1, 8, 0]
            assert service.get("/v1/robots/r1/commands").json()["commands"] == []
            sent = await call(client, "perform", text="先挥手，然后蹲下")
            follow = {"command_id": sent["command_id"]}
            waiting = await call(client, "follow_command", **follow, wait_seconds=0.3)
            assert (waiting["ended"], waiting["robot_online"]) == (False, False)
            with agent(tmp_path / "robot", service.url, "r1", "--speed", "100"):
                ended = await call(client, "follow_command", **follow, wait_seconds=45)
            assert (ended["state"], ended["action_sequence"]) == ("done", [1, 8, 0])

    anyio.run(session)


def test_keys_limits_and_disabled_actions_hold(start_service):
    service = start_service(API_AUTH_KEY="right", DEFAULT_CLIENT_ID="r1", RATE_LIMIT_PER_MINUTE=3)
    service.configure("r1", disabled_actions=[8], max_seconds=20)

    async def session():
        async with host(service.url, "wrong") as client:
            assert "API key is wrong" in await refusal(client, "perform", text="wave")
        async with host(service.url, "right") as client:
            [robot] = (await call(client, "list_robots"))["robots"]
            assert robot["disabled_actions"] == [8]
            assert "disabled_action" in await refusal(client, "perform", text="蹲下")
            too_long = {"text": "wave five times", "max_seconds": 600}
            assert "limit_exceeded" in await refusal(client, "perform", **too_long)
            refusals = [await refusal(client, "preview", text="蹲下") for _ in range(7)]
            assert any("rate_limited" in one for one in refusals)
            assert service.get("/v1/robots/r1/commands").json()["commands"] == []
            assert (await call(client, "stop"))["stopped"]

    anyio.run(session)


def test_a_stop_gets_through_while_many_calls_wait(start_service):
    async def session(service, model):
        async with host(service.url) as client, anyio.create_task_group() as group:
            sent = await call(client, "perform", text="wave")
            ends = []

            async def follow():
                arguments = {"command_id": sent["command_id"], "wait_seconds": 45}
                ends.append((await call(client, "follow_command", **arguments))["state"])

            async def preview(number):
                await call(client, "preview", text=f"Mia found {number} shells.", mode="story")
                ends.append("preview")

            group.start_soon(follow)
            for number in range(45):  # more than the SDK has threads
                group.start_soon(preview, number)
            with anyio.fail_after(60):
                while model.at_once < 45:
                    await anyio.sleep(0.05)
                assert (await call(client, "stop"))["cancelled"] == 1
                while not ends:
                    await anyio.sleep(0.05)
            assert ends == ["cancelled"]
            model.hang = False
            assert "A person can lift the stop" in await refusal(client, "perform", text="wave")

    with ModelStandin(hang=True) as model:
        patient = {"PLAN_TIMEOUT_SECONDS": 100, "MODEL_TIMEOUT_SECONDS": 100}
        service = start_service(**model.env("llama"), **patient, MODEL_CONCURRENCY=64)
        anyio.run(session, service, model)


def test_a_service_that_is_not_running_is_a_tools_error():
    async def session():
        async with host(f"http://127.0.0.1:{free_port()}") as client:
            assert "storymotion serve" in await refusal(client, "list_robots")

    anyio.run(session)


def test_without_the_extra_it_names_the_install_command():
    hidden = "import sys; sys.modules['mcp'] = None; from services.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", hidden, "mcp"],
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
    )
    assert "pip install" in error_line(done)
    assert done.stdout == ""
