import pytest

from tests.client.test_mcp_server import anyio, call, host, refusal
from tests.support.model_standin import ModelStandin

jsonschema = pytest.importorskip("jsonschema", reason="comes with the mcp extra")


def test_an_unknown_argument_is_refused_and_null_is_left_out(start_service):
    service = start_service(DEFAULT_CLIENT_ID="r1")

    async def session():
        async with host(service.url) as client:
            tools = {one.name: one.input_schema for one in (await client.list_tools()).tools}
            for name, schema in tools.items():
                assert "no argument 'robot'" in await refusal(client, name, robot="r2")
                optional = schema["properties"].keys() - schema.get("required", ())
                jsonschema.validate(dict.fromkeys(optional), schema | {"required": []})
                assert schema["additionalProperties"] is False
            assert "robot_id" in await refusal(client, "perform", text="wave", robot="r2")
            assert "text" in await refusal(client, "perform", text=None)
            assert service.get("/v1/robots/r1/commands").json()["commands"] == []
            nulls = dict.fromkeys(tools["perform"]["properties"])
            assert (await call(client, "perform", **nulls | {"text": "wave"}))["robot_id"] == "r1"
            assert await call(client, "list_stories", search=None) == await call(
                client, "list_stories"
            )

    anyio.run(session)


def test_what_was_previewed_or_listed_is_what_is_queued(start_service):
    async def session(service, model):
        def queued(sent):
            return service.get(f"/v1/robots/r2/commands/{sent['command_id']}").json()

        async with host(service.url) as client:
            story = {"text": "Mia found a shell.", "mode": "story"}
            for asked in (
                story,
                story | {"narrate": True},
                {"text": "wave, wait 2 seconds, squat"},
            ):
                model.actions = [[1]]
                plan = await call(client, "preview", **asked, robot_id="r2")
                model.actions = [[2]]
                command = queued(
                    await call(client, "perform_preview", preview_id=plan["preview_id"])
                )
                assert command["plan"]["performance"] == plan["performance"]
                assert command["action_sequence"] == plan["action_sequence"]
            assert "preview again" in await refusal(client, "perform_preview", preview_id="none")
            sent = await call(client, "perform_actions", actions=[1, "8"], robot_id="r2")
            assert queued(sent)["action_sequence"][:2] == [1, 8]
            assert "999" in await refusal(client, "perform_actions", actions=[999], robot_id="r2")
            plan = await call(client, "preview", text="stop", robot_id="r2")
            assert "halt" in await call(client, "perform_preview", preview_id=plan["preview_id"])

    with ModelStandin() as model:
        anyio.run(session, start_service(**model.env(), PLAN_CACHE_SIZE=0), model)
