"""The page's robot restores safe values, and reports them as the agent does."""

from unittest.mock import ANY

import pytest

from tests.support.service import Service
from tests.support.shed import HEAT, profiles_in

RESTORED = {"heater": {"arguments": {"on": False}, "state": "restored", "at": ANY}}


@pytest.fixture(scope="module")
def service(tmp_path_factory, redis_server):
    folder = profiles_in(tmp_path_factory.mktemp("service"))
    with Service(folder, redis_server.url, PROFILES_DIR=folder, REDIS_PREFIX="page") as running:
        yield running


@pytest.mark.parametrize("cause", ["cancel", "reload"])
def test_a_heater_is_not_left_on(page_robot, service, cause):
    page, robot_id = page_robot.page, page_robot.robot_id
    service.configure(robot_id, profile="shed")
    command_id = service.submit(robot_id, text=HEAT)
    service.wait_for(robot_id, command_id, where=lambda command: "wait" in str(command["progress"]))
    with page.expect_request(lambda one: "safe value" in (one.post_data or "")) as sent:
        if cause == "reload":
            page.reload()
        else:
            service.request("DELETE", f"/v1/robots/{robot_id}/commands/{command_id}")
    assert sent.value.post_data_json["devices"]["skills"] == RESTORED
