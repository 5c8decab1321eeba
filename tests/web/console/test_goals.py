"""A goal from the studio to the page's own robot, with a scripted model."""

import re

import pytest

from tests.support.goals import GOAL, answer, steps
from tests.support.model_standin import ModelStandin
from tests.support.processes import wait_until
from tests.support.shed import profiles_in
from tests.web.console.driving import expect


@pytest.fixture
def model():
    with ModelStandin() as running:
        yield running


def start_goal(console):
    console("#mode").select_option("goal")
    console("#text").fill(GOAL["text"])
    console("#start-goal").click()


def test_the_timeline_follows_a_goal_and_a_cancel_makes_it_safe(
    model, start_service, open_console, robot_id, tmp_path
):
    service = start_service(PROFILES_DIR=profiles_in(tmp_path), **model.env())
    console = open_console(service.url, robot_id).become_robot()
    service.configure(console.robot_id, profile="shed")
    expect(console("#model")).to_have_value("shed")
    model.script(steps("set the brightness to 170"), steps("turn on the lamp"), answer("<b>Lit."))
    start_goal(console)
    expect(console("#goal-state .badge")).to_have_attribute("data-state", "done")
    expect(console("#review [data-event=refused]")).to_contain_text("from 0 to 100")
    for words in ("temperature = ", "turn on the lamp: done", "The model says: <b>Lit."):
        expect(console("#review")).to_contain_text(words)
    console("#language").click()
    expect(console("#review")).to_contain_text("模型提议：turn on the lamp")

    model.script(steps("打开加热器"))
    model.answer = lambda call: setattr(model, "hang", True)
    console("#start-goal").click()
    wait_until(lambda: model.hang)
    expect(console("#goal-state")).to_contain_text("正在等待模型")
    console("#review .heading button").click()
    expect(console("#review")).to_contain_text(re.compile("加热器.*安全值"))

    console.tolerate("409")
    console("#stop").click()
    expect(console("#resume")).to_be_visible()
    console("#start-goal").click()
    expect(console("#write [role=alert]")).to_be_visible()
    console("#resume").click()
    expect(console("#write [role=alert]")).to_have_count(0)


def test_without_a_model_the_page_says_what_to_set(open_console, service, robot_id):
    console = open_console(service.url, robot_id)
    console.tolerate("422")
    start_goal(console)
    expect(console("#write")).to_contain_text("Set DASHSCOPE_API_KEY or GOAL_PROVIDER")


def test_a_preview_offers_no_goal(studio):
    expect(studio("#mode option")).to_have_count(3)
