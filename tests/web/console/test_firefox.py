"""The main paths, in Firefox."""

import pytest

from tests.support.processes import wait_until
from tests.support.troupe import await_online
from tests.web.console.driving import reports
from tests.web.console.firefox import ENTER, firefox


@pytest.fixture(scope="module")
def browser_tab():
    with firefox() as running:
        yield running


@pytest.fixture
def tab(browser_tab, service, robot_id):
    browser_tab.open(f"{service.url}/docs")
    browser_tab.driver.execute_script("localStorage.clear(); sessionStorage.clear()")
    script = "sessionStorage['storymotion.v1.robot'] = arguments[0]"
    browser_tab.driver.execute_script(script, f'"{robot_id}"')
    browser_tab.open(service.url)
    yield browser_tab
    assert browser_tab.errors() == []


def latest(service, robot_id, count):
    def sent():
        commands = service.get(f"/v1/robots/{robot_id}/commands").json()["commands"]
        return len(commands) == count and commands[0]["command_id"]

    return wait_until(sent)


def test_a_story_is_written_watched_edited_sent_stopped_and_sent_again(
    tab, service, robot_id, start_agent
):
    start_agent("--speed", "5")
    await_online(service, robot_id)
    tab("#narrate").click()
    tab.plan("小明向妈妈挥了挥手。他蹲了下来。")
    tab.shows(".chip b", "wave", "squat")
    tab.button("Play").click()
    tab(".scene[data-action=wave]")
    tab.button("Pause").click()
    assert "挥了挥手" in tab("#caption").text

    tab.button("Remove squat").click()
    tab.shows(".chip b", "wave")
    tab("#send:enabled").click()
    tab("#sent [data-state=done]")
    assert service.read(robot_id, latest(service, robot_id, 1))["action_sequence"] == [1, 0]

    long = service.submit(robot_id, action_sequence=[1] * 50)
    tab(".tag.live")
    tab("#stop").click()
    tab("#halt[data-halt=confirmed]")
    assert reports(service.read(robot_id, long))[-1][1] == "stopped"
    tab("#resume").send_keys(ENTER)
    tab.shows("#halt")
    assert tab.driver.switch_to.active_element.tag_name != "body"
    tab("#send:enabled").click()
    service.wait_for(robot_id, latest(service, robot_id, 3), "done")


def test_the_page_is_a_robot_that_performs_and_stops(tab, service):
    tab("#model option[value=demo-board]").click()
    tab.button("Use this page as the robot").click()
    tab.shows("#robot option:checked", "Page robot · online")
    robot_id = tab("#robot").get_property("value")
    tab.plan("read the voltage, then nod")
    tab("#send:enabled").click()
    routine = service.wait_for(robot_id, latest(service, robot_id, 1), "done")
    assert "voltage = " in routine["detail"]

    long = service.submit(robot_id, action_sequence=[1] * 50)
    tab(".scene[data-action=wave]")
    tab("#stop").click()
    tab("#halt[data-halt=confirmed]")
    assert reports(service.read(robot_id, long))[-1][1] == "stopped"
