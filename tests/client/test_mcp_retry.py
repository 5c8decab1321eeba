from tests.client.test_mcp_server import anyio, call, host, refusal
from tests.support.goals import GOAL, answer
from tests.support.model_standin import ModelStandin
from tests.support.service import agent

BOARD = ("--profile", "demo-board", "--readings", "voltage=1,2,error,3,4")


def test_a_host_gets_every_reading_and_tries_again_but_not_a_goal(tmp_path, start_service):
    async def session(service):
        async with host(service.url) as client:

            async def follow(sent):
                ids = {"command_id": sent["command_id"]}
                return await call(client, "follow_command", **ids, wait_seconds=45)

            failed = await follow(await call(client, "perform", text="read the voltage 4 times"))
            origin = failed["command_id"]
            again = await follow(await call(client, "retry_command", command_id=origin))
            assert (again["state"], again["retry_of"]) == ("done", origin)
            values = [[one["value"] for one in run["readings"]] for run in (failed, again)]
            assert values == [[1, 2], [3, 4]]
            goal = await follow(await call(client, "perform", **GOAL))
            said = await refusal(client, "retry_command", command_id=goal["command_id"])
            assert (goal["state"], "Send the goal anew" in said) == ("failed", True)

    with ModelStandin() as model:
        model.script(answer("I cannot.", achieved=False))
        service = start_service(DEFAULT_CLIENT_ID="r1", **model.env("dashscope"))
        service.configure("r1", profile="demo-board")
        with agent(tmp_path / "robot", service.url, "r1", *BOARD):
            anyio.run(session, service)
