"""Messages to a real agent, through a real service with a real voice."""

import re
import shutil
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from providers.voices.sound import read_wav
from tests.support import shed
from tests.support.broker import Device, Mosquitto
from tests.support.player import player_command, read_log
from tests.support.processes import wait_until
from tests.support.school import TEACHERS_KEY, Pupil, refusal, save
from tests.support.service import Service, agent
from tests.support.talking import Talker
from tests.support.voices import espeak_settings


@pytest.fixture(scope="module")
def home(tmp_path_factory, redis_server):
    profiles = shed.profiles_in(tmp_path_factory.mktemp("profiles"))
    shutil.copy(Path(__file__).parents[1] / "orders" / "flat.toml", profiles)
    settings = {"API_AUTH_KEY": TEACHERS_KEY, "REDIS_PREFIX": "messages", "PROFILES_DIR": profiles}
    folder = tmp_path_factory.mktemp("home")
    with Service(folder, redis_server.url, **settings, **espeak_settings()) as service:
        yield service


@pytest.fixture
def say(home, robot_id):
    return Talker(home, robot_id)


@pytest.fixture
def connect(home, say, tmp_path):
    with ExitStack() as stack:

        def start(*options):
            robot = stack.enter_context(agent(tmp_path / "robot", home.url, say.id, *options))
            wait_until(lambda: say.robot()["online"], "the robot")
            return robot

        yield start


def test_devices_are_set_and_read_and_the_reply_says_what_happened(say, connect):
    robot = connect("--profile", "demo-board", "--readings", "temperature=31,17")
    assert "I have not set it" in say("Is the light on?")["reply"]
    reply = say("Robot, turn on the light")
    assert (reply["reply"], reply["intent"]) == ("I have turned the light on.", "order")
    assert say.commands()[0]["state"] == "done"
    assert re.match(r"我在 \d+ 秒前把灯开了", say("灯关了吗")["reply"])
    assert say("现在屋里热不热")["reply"] == "温度是 31 度。挺热的。"
    assert say("is it cold in here?")["reply"] == "The temperature is 17 °C. That is cool."
    reply = say("if the temperature is above 30, turn off the light")["reply"]
    assert reply == "The temperature is 17 °C. So I have switched nothing."
    assert re.match("That did not work. .*no value is scripted", say("read the voltage")["reply"])
    assert say("电压是多少")["reply"].startswith("没有成功。读取")
    assert robot.stdout.count("name=light") == 1
    say("is the light still on")
    assert say("turn it off")["reply"] == "I have turned the light off."
    assert say("打开")["reply"] == "我把灯开了。"
    say("what time is it")
    assert say("turn it off")["intent"] == "refused"
    assert "remark text=我把灯开了。" in robot.stdout

    say.service.submit(say.id, text="wait 60 seconds")
    assert re.fullmatch(
        r"I am busy.* ago, the temperature was 17 °C.", say("how warm is it")["reply"]
    )
    assert "queued" in say("turn off the light")["reply"]
    assert [one["state"] for one in say.commands()[:3]] == ["queued", "cancelled", "running"]
    stopped = say("Stop!")
    assert (stopped["reply"], stopped["halt"]["state"]) == ("I have stopped.", "confirmed")


def test_a_device_that_reports_is_asked_and_only_it_is_said_to_be_on(say, connect, tmp_path):
    def lamp(topic, payload):
        return ("shed/lamp", payload) if topic == "shed/lamp/set" else None

    with Mosquitto(tmp_path / "broker") as broker, Device(broker, lamp) as device:
        connect("--profile", "shed", "--driver", "mqtt", "--broker", broker.address)
        assert say("turn on the lamp")["reply"] == "The lamp is on."
        device.say("shed/lamp", '{"state": "OFF", "brightness": 127}', retain=True)  # by hand
        assert say("is the lamp on")["reply"] == "The lamp is off."
        assert say("亮度是多少")["reply"] == "亮度设为 50%。"
        assert "does not report back" in say("turn off the heater")["reply"]
        device.answer = lambda *_: None
        reply = say("turn on the lamp")["reply"]
        assert "That did not work." in reply
        assert "lamp is on" not in reply


def test_a_reply_is_said_during_a_dance_in_the_robots_own_manner(say, connect, tmp_path):
    log = tmp_path / "played"
    connect("--player", player_command(log))

    def heard(reply):
        wav = say.service.get(reply["audio"]).content
        played = lambda: [Path(one["wav"]).read_bytes() for one in read_log(log, "play")]  # noqa: E731
        wait_until(lambda: wav in played(), "the reply to be played")
        return read_wav(wav)[1]

    started = say("dance")
    assert (started["reply"], started["spoken"]) == ("OK, I have started: dance.", True)
    usual = heard(say("who are you"))
    say("set your volume to 35")
    say("speak at half speed")
    changed = heard(say("who are you"))
    assert len(changed) == 2 * len(usual)
    assert max(changed) == pytest.approx(max(usual) / 4, rel=0.1)
    assert [(one["command_id"], one["state"]) for one in say.commands()] == [
        (started["command_id"], "running")
    ]
    player = Path(f"/proc/{read_log(log, 'play')[-1]['pid']}")
    finished = len(read_log(log, "played"))
    assert say("停")["spoken"] is False
    wait_until(lambda: not player.exists(), "the reply to be cut off")
    assert len(read_log(log, "played")) == finished

    before = len(read_log(log, "play"))
    story = say("tell the one about the penguin")
    assert (story["intent"], story["spoken"]) == ("story", False)
    line = wait_until(lambda: read_log(log, "play")[before:], "the story's first line")[0]
    first = next(one for one in say.plan(story)["performance"]["steps"] if one["kind"] == "say")
    recorded = read_wav(say.service.get(first["audio"]).content)[1]
    told = read_wav(Path(line["wav"]).read_bytes())[1]
    assert (len(told), max(told) < max(recorded) / 3) == (2 * len(recorded), True)
    assert say("what time is it")["spoken"] is False  # A story is not talked over.


def test_a_gesture_goes_with_a_reply_and_gives_way_to_any_command(say):
    kinds = {"kinds": "move,say,wait,remark", "speaker": 1}
    say.poll(**kinds)
    reply = say("What's your name?")
    polled = say.poll(**kinds)
    assert (polled["remark"]["text"], reply["command_id"]) == (reply["reply"], None)
    assert [step["name"] for step in polled["command"]["steps"]] == ["wave", "stand"]
    assert say.poll(**kinds)["version"] == polled["version"]
    say("hello")
    command_id = say.service.submit(say.id, text="squat")
    assert say.poll(**kinds)["command"]["command_id"] == command_id
    say("hello")
    assert [one["state"] for one in say.commands()] == ["running", "cancelled"]

    say.service.post(f"{say.path}/stop")
    assert say("hello")["spoken"] is False
    assert say("wave")["reply"].startswith("I have been stopped")
    assert say.poll(**kinds).keys() == {"version", "stopped", "command"}


def test_older_robots_are_sent_no_reply_and_no_gesture(home, say):
    say.poll()
    say("louder")
    assert (say("hello")["spoken"], say.poll().keys()) == (False, {"version", "stopped", "command"})
    classic = Talker(home, f"{say.id}-classic")
    home.get(f"/poll/{classic.id}")
    assert classic("hello")["audio"]
    assert say.commands() == classic.commands() == []
    assert "firmware" in classic("wave, wait 3 seconds, wave")["reply"]
    home.submit(classic.id, text="dance")
    home.get(f"/poll/{classic.id}")
    assert "cannot be interrupted" in classic("stop")["reply"]


def test_a_stop_needs_nothing_and_is_not_called_confirmed_until_it_is(home, say, redis_server):
    home.configure(say.id, wake_name="Captain Tin Can")
    for text, heard in (("Captain Tin Can freeze", False), ("婷", True)):
        command_id = home.submit(say.id, text="wave")
        assert say(text, heard=heard)["intent"] == "stop"
        assert home.read(say.id, command_id)["state"] == "cancelled"
    home.submit(say.id, text="dance")
    say.poll()
    with redis_server.client() as redis:
        [key] = redis.keys(f"messages:*:robot:{say.id}")
        redis.hset(key, "profile", "removed")
    say.conversation = "mine"
    reply = say("Stop! " * 400, timezone="Nowhere", headers={"Idempotency-Key": "k" * 300})
    assert (reply["halt"]["state"], "not confirmed" in reply["reply"]) == ("sent", True)
    assert say("what time is it")["intent"] == "time"


def test_an_order_after_a_stop_is_carried_out(home, say):
    earlier = home.submit(say.id, text="dance")
    reply = say("Stop, then wave twice")
    assert home.read(say.id, earlier)["state"] == "cancelled"
    assert say.plan(reply)["action_sequence"][-3:] == [1, 1, 0]
    assert "not connected" in reply["reply"]


NO_ORDERS = (
    "Did you wave?|Do you dance?|你跳舞吗|你会挥手吗|你挥手了吗|灯关了吗|把灯关了吗？|灯开了？"
    "|light on?|"
    "The fox waved and danced.|小熊挥了挥手|I like to dance|my sister can wave|don't wave|别挥手|"
    "我昨天忘了关灯|why is the light on|How do I turn on the light?|I get up at seven every day|"
    "tell me a joke|what happens if you dance|谁把灯打开了|我明天八点要去跳舞"
)


@pytest.mark.parametrize("profile", ["duos", "demo-board", "shed"])
def test_talk_about_an_order_is_no_order(home, say, profile):
    home.configure(say.id, profile=profile)
    for text in NO_ORDERS.split("|"):
        for heard in (False, True):
            assert say(text, heard=heard)["intent"] != "schedule", text
            assert say.commands() == [], text


@pytest.mark.parametrize(
    ("profile", "heard", "meant"),
    [
        (
            "demo-board",
            "開登|打開洞|把等打开.|Turn on the lite.|Turn on, the light",
            "turn on the light",
        ),
        ("demo-board", "turn of the lights|官灯", "turn off the light"),
        ("duos", "Waive twice.|wave to times|回首两次|揮手亮次|weave twice", "wave twice"),
        ("duos", "吨下|Squat.", "squat"),
        ("flat", "打开厨房的登|打开除房的灯", "turn on the kitchen light"),
    ],
)
def test_what_only_sounds_like_an_order_is_understood_if_it_was_heard(
    home, say, profile, heard, meant
):
    home.configure(say.id, profile=profile)
    wanted = say.plan(say(meant))
    for text in heard.split("|"):
        reply = say(text, heard=True)
        assert reply["intent"] == "order", (text, reply)
        plan = say.plan(reply)
        assert (plan["action_sequence"], plan["routine"]) == (
            wanted["action_sequence"],
            wanted["routine"],
        )
    assert say("waive twice")["command_id"] is None


def test_a_question_about_the_time_is_understood_by_its_sound(say):
    for text in ("明天星期级", "现在极点了", "今天几好"):
        assert say(text, heard=True)["intent"] == "time", text
    assert say("今天好冷", heard=True)["intent"] != "time"


def test_in_doubt_it_asks_and_only_the_next_turn_can_agree(home, say):
    assert say("Dense.", heard=True)["reply"] == 'Did you mean "dance"?'
    assert Talker(home, say.id)("yes")["command_id"] is None
    assert say.plan(say("Yes."))["action_sequence"] == [6, 0]
    for between in ("what time is it", "no", "stop"):
        assert say("Dense.", heard=True)["asks"]
        say(between)
        assert say("yes")["command_id"] is None
    home.configure(say.id, profile="demo-board")
    for text in ("turn on the fan", "关门", "好肥啊", "等一下再说", "turn on the night"):
        assert say(text, heard=True)["intent"] != "order", text


def test_an_order_that_lacks_its_room_is_asked_about_and_can_be_repeated(home, say):
    home.configure(say.id, profile="flat")
    assert "厨房的灯" in say("哪些灯还亮着")["reply"]
    for order, answer, again in (
        ("turn on the light", "the kitchen one", "again"),
        ("把灯打开", "厨房的", "再来一次"),
    ):
        assert say(order)["asks"]
        plans = [say.plan(say(text))["outline"] for text in (answer, again)]
        assert [[line["text"] for line in one] for one in plans] == [["turn kitchen light on"]] * 2


def test_preferences_take_effect(home, say):
    home.configure(say.id, profile="flat")
    say("My usual temperature is 23 degrees")
    assert say("my usual temperature, please")["asks"]
    for text in ("yes", "set the AC to my usual temperature"):
        assert say.plan(say(text))["outline"][0]["text"] == "set ac temperature to 23 °C"
    say("My favourite story is The Narrow Bridge")
    assert "The Narrow Bridge" in say("tell my favourite story")["reply"]
    say("I like it when you speak slowly")
    assert say.robot()["speech_speed"] < 1


def test_stories_scenes_and_timers(home, say):
    save(home, "A fox stole a crow's cheese.", title="Cheese")
    save(home, "小狐狸跑回了家。", title="回家")
    save(home, "wave, then squat", title="Fox drill")
    save(Pupil(home), "A wombat waved.", title="The wombat")
    assert '"Cheese"' in say("Tell the one about the foxes")["reply"]
    reply = say("给我讲狐狸的故事")
    command = home.wait_for(say.id, reply["command_id"], where=lambda one: one["complete"])
    assert "小狐狸跑回了家。" in [
        one.get("text") for one in command["plan"]["performance"]["steps"]
    ]
    assert say("tell the one about the wombat")["reply"].startswith("I have no such story.")
    save(home, "The fox slept.", title="A nap")
    assert say("tell the fox story")["reply"] == 'Shall I tell "A nap" or "Cheese"?'
    assert '"A nap"' in say("the nap one")["reply"]
    assert '"A nap"' in say("tell it again")["reply"]
    assert say("do you know the story about cheese")["reply"] == 'Shall I tell "Cheese"?'
    assert say("I want cheese")["command_id"] is None
    assert say.plan(say("start fox drill"))["action_sequence"] == [1, 8, 0]

    made = say("每天早上七点挥手", timezone="Asia/Shanghai")
    assert home.get(f"/v1/schedules/{made['schedule_id']}").json()["cron"] == "0 7 * * *"
    timer = say("dance in ten minutes")["schedule_id"]
    assert say("back in a minute")["schedule_id"] is None
    assert "A timer is still set" in say("stop")["reply"]
    assert 'Cancelled: "dance"' in say("cancel the timer")["reply"]
    assert home.get(f"/v1/schedules/{timer}").status_code == 404
    assert "挥手" in say("有哪些定时")["reply"]


def test_the_robot_knows_its_name_its_abilities_and_the_time(home, say):
    home.configure(say.id, wake_name="Maya", misheard_as=["Myer", "玛雅"], disabled_actions=[1])
    assert [say(text)["reply"] for text in ("Hey Myer", "玛雅？")] == ["I'm listening.", "我在听。"]
    assert "Maya" in say("Maya, 你叫什么名字")["reply"]
    assert re.match("My moves are shake head, ", say("maya what can you do")["reply"])
    zone = ZoneInfo("Pacific/Kiritimati")
    days = {datetime.now(zone).strftime("%A")}
    day = say("what day is it", timezone=zone.key)["reply"]
    assert day.split()[2].strip(",") in days | {datetime.now(zone).strftime("%A")}
    assert [say(text)["intent"] for text in ("good morning Maya", "你叫什么啊小机器人")] == [
        "chat",
        "name",
    ]
    assert say.plan(say("dance for grandma"))["action_sequence"] == [6, 0]
    assert say("Why is the sky blue?")["intent"] == "unanswered"


def test_a_refusal_is_a_reply_in_the_users_language(home, say):
    home.configure(say.id, profile="flat")
    for text in ("把空调调到99度", "打开电视", "打开车库的灯", "打开烤箱"):
        reply = say(text)
        assert reply["intent"] == "refused"
        assert not re.search(r"\b(?:the|is|to|be|it)\b", reply["reply"]), reply


def test_a_message_that_is_sent_again_does_nothing_twice(home, say, redis_server):
    for text in ("louder", "wave"):
        first, again = (say(text, headers={"Idempotency-Key": text}) for _ in range(2))
        assert first == again
    assert (say.robot()["volume"], len(say.commands())) == (85, 1)
    with redis_server.client() as redis:
        notes = [key + redis.get(key) for key in redis.keys("messages:*{note:*")]
    assert notes
    assert say.conversation not in "".join(notes)


def test_bad_messages_are_refused_with_the_cause(home, say):
    for body, code in (
        ({"text": " "}, "invalid_request"),
        ({"text": "wave " * 300}, "text_too_long"),
        ({"text": "wave", "conversation": "1"}, "invalid_request"),
        ({"text": "wave", "timezone": "Mars"}, "invalid_request"),
    ):
        assert refusal(home.post(f"{say.path}/messages", body))[1] == code
    assert say("set your volume to 300")["reply"] == "My volume goes from 0 to 100."
    assert (say.commands(), say.robot()["volume"]) == ([], 70)


def test_a_pupil_may_stop_and_ask_but_moves_and_changes_nothing(home, say):
    pupil, kinds = Pupil(home), {"kinds": "remark", "speaker": 1, "profile": "demo-board"}
    say.poll(**kinds)
    for text in (
        "wave",
        "Stop, then nod",
        "louder",
        "is it hot",
        "tell me a story",
        "waive",
        "cancel the timer",
    ):
        reply = pupil.post(f"{say.path}/messages", {"text": text, "heard": True})
        assert refusal(reply) == (403, "teachers_only"), text
    assert say("hello", headers=pupil.headers)["reply"] == "Hello!"
    assert (say.poll(**kinds).keys(), say.commands()) == ({"version", "stopped", "command"}, [])
    command_id = home.submit(say.id, text="wave")
    assert say("停下", headers=pupil.headers)["intent"] == "stop"
    assert home.read(say.id, command_id)["state"] == "cancelled"
