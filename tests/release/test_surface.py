"""The release's routes, commands, flags, settings and exports. More may be added; none may go."""

import pytest

from tests.release import surface
from tests.release.saved import load
from tests.support.service import Service

ROUTES = load("routes.json")
NAMES = load("names.json")
CLASSIC = ("/emotion", "/action/{robot_id}", "/poll/{robot_id}", "/ack/{robot_id}")
CLASSIC += ("/health", "/cleanup")


@pytest.fixture(scope="module")
def replies(tmp_path_factory, redis_server):
    folder = tmp_path_factory.mktemp("service")
    with Service(folder, redis_server.url, REDIS_PREFIX="release-routes") as service:
        return surface.routes(service)


@pytest.mark.parametrize("route", ROUTES)
def test_a_route_keeps_its_status_and_keys(replies, route):
    today, saved = replies[route], ROUTES[route]
    assert (today["status"], today["type"]) == (saved["status"], saved["type"])
    assert set(saved["keys"]) <= set(today["keys"])


@pytest.mark.parametrize("route", [route for route in ROUTES if route.split()[1] in CLASSIC])
def test_a_classic_reply_gains_no_key(replies, route):
    assert replies[route]["keys"] == ROUTES[route]["keys"]


def test_every_command_is_still_listed():
    assert set(NAMES["commands"]) <= set(surface.commands())


@pytest.mark.parametrize("program", NAMES["flags"])
def test_a_command_keeps_its_flags(program):
    assert set(NAMES["flags"][program]) <= set(surface.flags(program))


def test_every_setting_keeps_its_name_and_default():
    today = surface.settings()
    assert {name: today.get(name, "gone") for name in NAMES["settings"]} == NAMES["settings"]


def test_the_providers_other_name_still_chooses_it(start_service):
    service = start_service(ROBOT_BEHAVIOR_PROVIDER="llama")
    assert service.get("/v1/service").json()["provider"] == "llama"


@pytest.mark.parametrize("module", NAMES["exports"])
def test_a_module_keeps_its_exports(module):
    assert set(NAMES["exports"][module]) <= set(surface.exports(module))
