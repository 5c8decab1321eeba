import shutil
from contextlib import ExitStack

import pytest

from tests.support.service import Service, agent
from tests.web.console.driving import LAN_NAME, Console, Preview

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {LAN_NAME} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


# Playwright keeps an event loop running in this thread, so it must end with this package.
@pytest.fixture(scope="package")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="needs playwright")
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    api.expect.set_options(timeout=30_000)
    with api.sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=program, args=FLAGS)
        yield launched
        launched.close()


@pytest.fixture(scope="package")
def preview(tmp_path_factory):
    with Preview(tmp_path_factory.mktemp("preview")) as running:
        yield running


@pytest.fixture(scope="module")
def service(tmp_path_factory, redis_server):
    """One for each file: the page shows the whole fleet, so other files' robots would change it."""
    folder = tmp_path_factory.mktemp("service")
    with Service(folder, redis_server.url, REDIS_PREFIX=folder.name) as running:
        yield running


@pytest.fixture
def open_console(browser, request):
    """Every console must end with no error in the browser's log, and no call to another host."""
    # Fixtures end in reverse order, and a page that outlives its service logs errors.
    if "start_service" in request.fixturenames:
        request.getfixturevalue("start_service")
    opened = []

    def open_one(url, robot_id=None, **options):
        opened.append(Console(browser, url, robot_id, **options))
        return opened[-1]

    yield open_one
    for console in opened:
        console.context.close()
    for console in opened:
        assert console.unexpected_errors() == []
        own = (console.url, f"blob:{console.url}")
        assert [url for url in console.requested if not url.startswith(own)] == []


@pytest.fixture
def studio(open_console, preview):
    return open_console(preview.url)


@pytest.fixture
def page_robot(open_console, service, robot_id):
    return open_console(service.url, robot_id).become_robot()


@pytest.fixture
def start_agent(tmp_path, service, robot_id):
    with ExitStack() as stack:
        yield lambda *options: stack.enter_context(
            agent(tmp_path / "agent", service.url, robot_id, *options)
        )
