import shutil

import pytest

from tests.support.memories import PASSWORD, Owner
from tests.support.model_standin import ModelStandin
from tests.support.processes import wait_until
from tests.support.room import RATE, People, recorded, to_wav, whisper_settings
from tests.support.service import Service, agent
from tests.support.talking import Talker
from tests.web.console.conftest import FLAGS
from tests.web.console.driving import LAN_NAME, PHONE, Console, expect
from tests.web.console.inspecting import faults_of
from tests.web.console.listening import BROWSER_VOICE, EARS, heard

STORED = "JSON.stringify([localStorage, sessionStorage])"
WATCH_MICROPHONE = """
window.tracks = [];
const real = window.MediaDevices?.prototype.getUserMedia;
if (real) MediaDevices.prototype.getUserMedia = async function (wanted) {
  const stream = await real.call(this, wanted);
  tracks.push(...stream.getTracks());
  return stream;
};
"""


@pytest.fixture(scope="module")
def model():
    with ModelStandin() as running:
        yield running


@pytest.fixture(scope="module")
def web(tmp_path_factory, redis_server, model):
    settings = (
        model.env()
        | whisper_settings()
        | {"REDIS_PREFIX": "talking", "ALLOWED_HOSTS": LAN_NAME, "VOICE_PROVIDER": "espeak"}
    )
    with Service(tmp_path_factory.mktemp("talking"), redis_server.url, **settings) as running:
        yield running


def type_in(console, text):
    console("#talk-text").fill(text)
    console("#talk-text").press("Enter")


def test_typing_naming_and_a_private_turn(open_console, service, robot_id):
    Owner(service, robot_id).with_phone()
    console = open_console(service.url, robot_id, path="/#talk", script=BROWSER_VOICE)
    replies = console(".reply")
    expect(console("#talk-microphone")).to_contain_text("has no speech recogniser")
    console("#wake-name summary").click()
    console("[name=wake_name]").fill(" Maya ")
    console("[name=misheard_as]").fill("Myra，Mya")
    console.button("Save the name").click()
    expect(console("#wake-name h2")).to_have_text("Its name: Maya")
    assert service.get(f"/v1/robots/{robot_id}").json()["misheard_as"] == ["Myra", "Mya"]

    console("#talk-text").fill("现在几点了")
    console("#talk-send").dblclick()
    expect(replies).to_contain_text(["现在是"])
    assert heard(console, "lang", 1) == ["zh-CN"]
    type_in(console, "What is my phone number?")
    expect(console("#talk-text")).to_have_attribute("type", "password")
    type_in(console, PASSWORD)
    expect(replies.last).to_contain_text("0142")
    expect(console("#talk-text")).to_be_focused()
    assert PASSWORD not in console.page.content()
    faults = faults_of(console, "talk")
    expect(console("#talk-log")).not_to_contain_text("0142")
    expect(console("#talk-log")).to_contain_text("现在是")
    # What the page has said is in its storage too.
    assert not any(one in console.page.evaluate(STORED) for one in ("0142", PASSWORD, "conv_"))

    console.button("Start anew").click()
    expect(console(".turn, .masked")).to_have_count(0)
    type_in(console, "What is my phone number?")
    expect(console("#talk-text")).to_have_attribute("type", "password")
    assert faults == []


def test_a_lost_reply_and_a_slow_model(open_console, web, model, robot_id):
    console = open_console(web.url, robot_id, path="/#talk", **PHONE)
    console.tolerate("ERR_FAILED")
    console.page.route("**/messages", lambda route: (route.fetch(), route.abort()), times=1)
    type_in(console, "wave")
    console.button("Send again").click()
    expect(console(".theirs .badge")).to_have_attribute("data-state", "queued")
    assert web.get(f"/v1/robots/{robot_id}").json()["queued"] == 1

    model.hang = True
    for number in range(7):  # more than the browser has connections
        type_in(console, f"Why is {number} a number?")
    type_in(console, "stop")
    expect(console(".theirs .badge").first).to_have_attribute("data-state", "cancelled")
    model.hang = False
    expect(console(".reply").last).to_be_in_viewport()
    assert console.fits_its_screen()


def test_over_plain_http_it_cannot_listen_and_speaks_only_if_the_robot_does_not(
    open_console, web, robot_id
):
    console = open_console(f"http://{LAN_NAME}:{web.port}", robot_id, path="/#talk", script=EARS)
    expect(console("#talk-microphone")).to_contain_text("only to a secure page")
    expect(console("#talk-hold")).to_be_disabled()

    def reply_to(text, **robot):
        Talker(web, robot_id).poll(kinds="remark", **robot)
        with console.page.expect_response("**/messages") as reply:
            type_in(console, text)
        return reply.value.json()

    assert reply_to("hello", speaker=1)["spoken"]
    unspoken = reply_to("what time is it", speaker=0)
    assert len(heard(console, "seconds", 1)) == 1
    assert [url for url in console.requested if "/audio/" in url] == [
        console.url + unspoken["audio"]
    ]


def test_push_to_talk_moves_a_robot(browser, web, robot_id, tmp_path):
    with People() as people:
        sound = recorded(people.say("Please wave twice."), below=30)
    (tmp_path / "order.wav").write_bytes(to_wav(sound))
    wait_until(lambda: web.post("/v1/transcriptions", data=to_wav(sound)).ok, "the recogniser", 200)
    microphone = [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={tmp_path / 'order.wav'}%noloop",
    ]
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    with (
        browser.browser_type.launch(executable_path=program, args=FLAGS + microphone) as own,
        agent(tmp_path / "robot", web.url, robot_id, "--speed", "100"),
    ):
        console = Console(own, web.url, robot_id, path="/#talk", script=WATCH_MICROPHONE)
        page, hold = console.page, console("#talk-hold")

        def speak(press, release):
            press()
            expect(hold).to_have_attribute("aria-pressed", "true")
            page.wait_for_timeout(1000 * len(sound) / RATE)  # The file plays at its own pace.
            release()

        hold.click()
        expect(console("[role=alert]")).to_contain_text("may not use the microphone")
        console.context.grant_permissions(["microphone"])
        speak(page.mouse.down, page.mouse.up)
        expect(console("#talk-panel")).to_contain_text("wave twice", ignore_case=True)
        expect(console(".theirs [data-state=done]")).to_have_count(1)
        speak(lambda: page.keyboard.down("Space"), lambda: page.keyboard.up("Space"))
        expect(console(".theirs [data-state=done]")).to_have_count(2)
        expect(console(".said")).to_contain_text(["wave twice"] * 2, ignore_case=True)

        page.keyboard.down("Space")
        expect(hold).to_have_attribute("aria-pressed", "true")
        page.keyboard.press("Escape")
        page.keyboard.up("Space")
        wait_until(lambda: page.evaluate("tracks.map((one) => one.readyState)") == ["ended"] * 3)
        assert sum("/transcriptions" in url for url in console.requested) == 2
        assert console.unexpected_errors() == []
