from tests.client.test_mcp_server import anyio, call, host, refusal
from tests.support.troupe import FABLE, Puppet


def test_a_host_previews_starts_follows_and_cancels_a_show(service):
    story = {"text": FABLE, "cast": {name: Puppet(service, name).id for name in ("Mia", "Tom")}}

    async def session():
        async with host(service.url) as client:
            plan = await call(client, "preview_show", **story)
            assert [step["role"] for step in plan["steps"][:2]] == plan["characters"]
            show = await call(client, "start_show", **story)
            assert "is busy" in await refusal(client, "start_show", **story)
            assert not (await call(client, "follow_show", **show, wait_seconds=0))["ended"]
            await call(client, "cancel_show", **show)
            assert (await call(client, "follow_show", **show))["state"] == "cancelled"

    anyio.run(session)
