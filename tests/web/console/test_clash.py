from tests.support.processes import wait_until
from tests.support.service import agent
from tests.web.console.driving import expect


def test_two_agents_with_one_id_are_shown(start_service, open_console, tmp_path):
    service = start_service()
    with agent(tmp_path / "first", service.url, "twin") as first:
        wait_until(lambda: "connected" in first.stderr)
        with agent(tmp_path / "second", service.url, "twin"):
            console = open_console(service.url)
            console.go_to("robots")
            console("[data-robot=twin]").click()
            expect(console("[data-robot=twin]")).to_contain_text("two agents use this id")
            expect(console("#clash")).to_contain_text("(127.0.0.1) is refused")
