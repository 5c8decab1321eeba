from tests.client.test_mcp_server import anyio, call, host
from tests.support.goals import GOAL, answer, steps
from tests.support.model_standin import ModelStandin
from tests.support.service import agent


def test_a_host_sends_a_goal_and_reads_its_timeline(tmp_path, start_service):
    async def session(url):
        async with host(url) as client:
            sent = await call(client, "perform", **GOAL)
            return await call(
                client, "follow_command", command_id=sent["command_id"], wait_seconds=45
            )

    with ModelStandin() as model:
        service = start_service(DEFAULT_CLIENT_ID="r1", **model.env("dashscope"))
        model.script(steps("wave"), answer("I waved."))
        with agent(tmp_path / "robot", service.url, "r1", "--speed", "100"):
            ended = anyio.run(session, service.url)
    assert ended["state"] == "done"
    assert ended["timeline"] == [{"proposed": "wave"}, {"done": "wave"}, {"answered": "I waved."}]
