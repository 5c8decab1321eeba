from tests.client.test_mcp_server import anyio, call, host, refusal


def test_a_host_saves_finds_and_performs_a_story(start_service):
    service = start_service()

    async def session():
        async with host(service.url) as client:
            saved = await call(client, "save_story", title="Hello", text="wave", cast={"a": "r2"})
            over = {"title": "Hello", "story_id": saved["story_id"], "version": 1}
            await call(client, "save_story", text="wave twice", **over)
            assert "story_changed" in await refusal(client, "save_story", text="dance", **over)
            [found] = (await call(client, "list_stories", search="twice"))["stories"]
            assert (await call(client, "read_story", story=found["story_id"]))["cast"] == {
                "a": "r2"
            }
            sent = await call(client, "perform_story", story="hello", robot_id="r1")
            assert service.read("r1", sent["command_id"])["action_sequence"] == [1, 1, 0]

    anyio.run(session)
