"""The devices panel, the plot of readings, and trying again."""

import re

import pytest

from tests.support.processes import wait_until
from tests.support.reporting import HandAgent, readings, setting
from tests.support.service import Service
from tests.support.shed import HEAT, PROFILE, profiles_in
from tests.web.console.driving import expect

ROOMS = '\n[[rooms]]\nname = "green_house"\nname_zh = "温室"\n'
WITH_ROOMS = (
    re.sub(r'(name = "(heater|temperature)")', r'\1\nroom = "green_house"', PROFILE) + ROOMS
)
PHONE = {"viewport": {"width": 360, "height": 740}, "locale": "zh-CN"}


@pytest.fixture(scope="module")
def service(tmp_path_factory, redis_server):
    folder = profiles_in(tmp_path_factory.mktemp("service"), WITH_ROOMS)
    with Service(folder, redis_server.url, PROFILES_DIR=folder, REDIS_PREFIX="panel") as running:
        yield running


def test_the_panel_says_only_what_is_known(open_console, service, robot_id):
    robot = HandAgent(service, robot_id, "shed")
    robot.take(text=HEAT)
    robot.ack(progress=1, devices=setting("lamp", "confirmed", 1, on=True), readings=readings([3]))
    robot.ack(progress=2, devices=setting("sign", "sent", 2, text="<b>open</b>"))
    robot.ack(progress=3, devices=setting("brightness", "unknown", 3, level=40))
    robot.ack("failed", devices=setting("heater", "unsafe", 4, on=False))
    console = open_console(service.url, robot_id, path="/#robots", **PHONE)

    def device(name):
        return console(f"[data-device={name}]")

    expect(console("#devices h3")).to_have_text(["温室", "其他"])
    expect(console(".room").first.locator("li > span")).to_have_text(["加热器", "温度"])
    expect(device("heater").locator("b")).to_have_text("未恢复安全值，请检查")
    assert console.fits_its_screen()
    console("#language").click()
    expect(device("lamp")).to_contain_text("OnConfirmed by the device")
    expect(device("sign")).to_contain_text("<b>open</b>Sent, not confirmed")
    expect(device("brightness").locator("b")).to_have_text("Unknown")
    expect(device("relay")).to_contain_text("No report yet")
    expect(device("voltage")).to_contain_text(re.compile("1 VRead.*may be out of date"))
    expect(device("lamp")).not_to_contain_text("out of date")
    robot.ack(devices=setting("heater", "restored", 5, on=False))
    expect(device("heater")).to_contain_text("OffPut back to its safe value")
    service.configure(robot_id, profile="duos")
    expect(console("#devices")).to_have_count(0)


def test_the_page_robots_readings_are_plotted_and_it_is_tried_again(page_robot, service):
    console, robot_id = page_robot, page_robot.robot_id
    service.configure(robot_id, profile="shed")
    console.go_to("robots")
    first = service.submit(robot_id, text=f"read the temperature 12 times, {HEAT}")
    service.wait_for(robot_id, first, where=lambda command: "wait" in str(command["progress"]))
    expect(console("#now .plot svg")).to_have_attribute("aria-label", re.compile("12 readings"))
    console.button("Cancel").click()
    wait_until(lambda: "'stopped'" in str(service.read(robot_id, first)["timeline"]))
    expect(console("[data-device=heater]")).to_contain_text("Put back to its safe value")

    console.button("Try again").focus()
    console.page.keyboard.press("Enter")
    expect(console(".command")).to_have_count(2)
    expect(console("[data-device=heater]")).to_contain_text("OnSent, not confirmed")
    expect(console.button("Try again")).to_have_count(0)
    expect(console(".command").first).to_contain_text("continues the one from")
    again = service.get(f"/v1/robots/{robot_id}/commands").json()["commands"][0]["command_id"]
    body = service.read(robot_id, again)["plan"]["routine"]["body"]
    assert [node["op"] for node in body] == ["skill", "wait", "skill"]

    console.page.keyboard.press("Enter")  # The focus has gone to the first command's title.
    console.button("Table of readings (12)").click()
    expect(console(".readings tbody tr")).to_have_count(12)
