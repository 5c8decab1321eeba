from tests.client.test_mcp_server import anyio, call, host, refusal


def test_a_host_makes_pauses_and_removes_schedules(start_service):
    service = start_service()

    async def session():
        async with host(service.url) as client:
            assert (await call(client, "perform", text="in 1 hour wave"))["state"] == "scheduled"
            when = {"at": "07:30", "days": ["sat"], "timezone": "Asia/Tokyo"}
            made = await call(client, "add_schedule", text="dance", **when)
            assert "every Saturday at 07:30 (Asia/Tokyo)" in made["reply"]
            assert "does not say when" in await refusal(client, "add_schedule", text="dance")
            which = {"schedule_id": made["schedule_id"]}
            assert (await call(client, "pause_schedule", **which))["state"] == "paused"
            assert (await call(client, "resume_schedule", **which))["state"] == "active"
            await call(client, "remove_schedule", **which)
            [left] = (await call(client, "list_schedules"))["schedules"]
            assert left["text"] == "wave"

    anyio.run(session)
