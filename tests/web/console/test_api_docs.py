"""/docs, and its examples run from another site."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.support.service import agent
from tests.web.console.driving import expect

KEY = "sm_docs"


@contextmanager
def site(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_it_shows_every_route_and_error_and_links_to_each_route(open_console, service):
    document = service.get("/openapi.json").json()
    routes = [(path, one) for path, all_ in document["paths"].items() for one in all_.values()]
    console = open_console(service.url, path="/docs/#create_plan", locale="zh-CN")
    expect(console("#create_plan td > code:text-is('max_seconds')")).to_be_visible()
    expect(console("#create_plan summary")).to_be_in_viewport()
    shown = console(".route summary code").all_text_contents()
    assert sorted(shown) == sorted(path for path, _ in routes)
    expect(console("#errors td:first-child")).to_have_text(list(document["x-errors"]))
    assert [title for title in console("h2").all_text_contents() if title.isascii()] == []

    links = console("main a[href^='#']").evaluate_all("(all) => all.map((a) => a.hash.slice(1))")
    ids = console("[id]").evaluate_all("(all) => all.map((one) => one.id)")
    assert len(ids) == len(set(ids))
    assert {one["operationId"] for _, one in routes} <= set(links) <= set(ids)
    console("a[href='#stream_events']").click()
    expect(console("#stream_events pre")).to_be_visible()
    expect(console("#stream_events pre")).to_contain_text("curl -N")
    expect(console("#read_document pre")).to_contain_text("--data-binary @FILE")


def test_the_examples_run_as_shown_from_another_origin(
    browser, open_console, preview, start_service, tmp_path
):
    with site(tmp_path) as origin, site(tmp_path) as stranger, browser.new_context() as context:
        setting = open_console(preview.url, path="/docs")("#guide-origin pre").text_content()
        name, value = setting.replace("http://127.0.0.1:5173", origin).split("=")
        service = start_service(API_AUTH_KEY=KEY, **{name: value})
        docs = open_console(service.url, path="/docs")
        context.on("dialog", lambda dialog: dialog.accept(KEY))

        def run(example, at=origin):
            code = docs(f"#guide-{example} pre").text_content()
            page = f'<meta charset="utf-8"><script type="module">{code}</script>'
            name = f"{len(context.pages)}.html"
            (tmp_path / name).write_text(page, "utf-8")
            context.new_page().goto(f"{at}/{name}", wait_until="commit")

        def logged(start):
            return context.expect_console_message(lambda line: line.text.startswith(start))

        with agent(tmp_path / "robot", service.url, "my-robot", "--speed", "100"):
            for _language in ("English", "Chinese"):
                with logged("snapshot"):
                    run("events")
                with logged("cmd_") as receipt, logged("done") as event:
                    run("send")
                command_id = receipt.value.text.split()[0]
                assert event.value.args[1].json_value()["command_id"] == command_id
                assert service.read("my-robot", command_id)["action_sequence"] == [1, 1, 0]
                event.value.page.goto("about:blank")
                docs("#language").click()

        with context.expect_event("weberror") as refused:
            run("send", at=stranger)
        assert refused.value.error.name == "TypeError"
        assert len(service.get("/v1/robots/my-robot/commands").json()["commands"]) == 2
