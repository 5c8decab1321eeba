"""The page's profile and orders, with a program that answers as its sketch does."""

import re
import shlex
import signal

import pytest
import tomli

from services.profiles import Profile
from services.profiles.addresses import Availability
from services.profiles.devices import Parameter, Room, Sensor, Skill
from tests.support.broker import Device, Mosquitto
from tests.support.processes import ROOT, STORYMOTION, Process, wait_until

PAGES = [(ROOT / "docs" / name).read_text("utf-8") for name in ("esp32.md", "esp32.zh-CN.md")]


def block(page, language):
    return re.search(rf"```{language}\n(.*?)```", page, re.DOTALL)[1]


@pytest.mark.parametrize("language", ["cpp", "toml", "text", "sh"])
def test_both_languages_have_the_same_files(language):
    assert block(PAGES[0], language) == block(PAGES[1], language)


def test_the_orders_switch_the_lamp_and_ctrl_c_leaves_it_off(tmp_path, start_service):
    (tmp_path / "desk.toml").write_text(block(PAGES[0], "toml"), "utf-8")
    (tmp_path / ".env").write_text(block(PAGES[0], "text"))
    [orders] = re.findall(r'subscribe\("(.*?)"', block(PAGES[0], "cpp"))
    state = re.search(r'publish\("(.*?)"', block(PAGES[0], "cpp"))[1]
    service = start_service(PROFILES_DIR=tmp_path)
    broker = Mosquitto(tmp_path / "broker", login=("desk", "choose-one"))
    line = re.search(r"\./run (robot .*)", PAGES[0])[1].replace("127.0.0.1:1883", broker.address)
    command = [*STORYMOTION, *line.split(), "--url", service.url, "--journal", "journal"]
    board = Device(broker, lambda topic, payload: topic == orders and (state, payload))
    with broker, board, Process(command, tmp_path) as robot:
        wait_until(lambda: "connected as desk" in robot.stderr)
        for number, page in enumerate(PAGES):
            board.heard.clear()
            short, long = (
                Process(
                    [*STORYMOTION, *shlex.split(line), "--url", service.url], tmp_path / f"{number}"
                )
                for line in re.findall(r"\./run (send .*)", page)
            )
            with short:
                assert short.popen.wait(60) == 0, short.stderr
            with long:
                board.wait_for(orders, "1", "1")
                wait_until(lambda: "wait 60 s" in long.stdout + long.stderr)  # noqa: B023
                long.signal(signal.SIGINT)
                board.wait_for(orders, "1", "1", "0")
            board.wait_for(state, "1", "1", "0")


def test_the_reference_has_every_field_and_its_profile_loads():
    pages = [(ROOT / "docs" / name).read_text("utf-8") for name in ("devices.md", "commands.md")]
    models = (Availability, Parameter, Room, Sensor, Skill)
    names = {name for model in models for name in model.model_fields}
    assert [name for name in names if f"`{name}`" not in "".join(pages)] == []
    assert Profile.model_validate(tomli.loads(block(pages[0], "toml"))).skills[0].safe
