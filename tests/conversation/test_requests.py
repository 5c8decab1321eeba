"""What the rules take a message for, without a service."""

from pathlib import Path

import pytest
import tomli
from hypothesis import given, settings
from hypothesis import strategies as st

from services.conversation.device_questions import asked_about, device_question
from services.conversation.everyday import chosen_among, topic_of
from services.conversation.hearing import guesses
from services.conversation.phrases import language_of
from services.conversation.story_requests import story_request
from services.conversation.voice_requests import voice_request
from services.conversation.wake_name import without_name
from services.profiles import Profile

FLAT = Profile.model_validate(
    tomli.loads((Path(__file__).parents[1] / "orders" / "flat.toml").read_text("utf-8"))
)


def each(table):
    return [(text, wanted) for wanted, texts in table.items() for text in texts.split("|")]


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("Maya, wave twice.", "wave twice."),
        ("hey MAYA what time is it", "what time is it"),
        ("Is the light on, Maya?", "Is the light on?"),
        ("Maya!", ""),
        ("小多小多，開燈", "開燈"),
        ("你好小多", ""),
        ("Maya's cat is black", None),
        ("My name is Maya", None),
        ("Mayan temples", None),
        ("小朵开灯", None),
    ],
)
def test_the_name_is_taken_off(text, rest):
    assert without_name(text, ["Maya", "小多"]) == rest


def test_a_name_that_was_heard_may_only_sound_right():
    assert without_name("小朵开灯", ["小多"], heard=True) == "开灯"


@pytest.mark.parametrize(
    ("text", "language"),
    each({"zh": "把 desk lamp 打开|LED灯开着吗|停", "en": "tell me 独木桥|stop|123456"}),
)
def test_the_language(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    ("text", "change"),
    each(
        {
            ("volume", 85): "Speak up!|louder please|I can't hear you|you're too quiet|"
            "turn your volume up a bit|大声点|聲音太小了|能不能把音量调高一点？|我听不清|"
            "声音太小了听不见",
            ("volume", 55): "not so loud|you're a bit loud|声音能不能再小一点|"
            "lower your voice|too loud, turn it down|小点声|别那么大声",
            (
                "volume",
                40,
            ): "set your volume to forty|volume 40%|音量调到百分之四十|volume down by 30",
            ("volume", 100): "max volume|声音调到最大",
            ("volume", 0): "mute|静音",
            ("volume", 70): "what's your volume?|normal volume",
            ("speech_speed", 0.85): "slow down|Could you speak more slowly?|you talk too fast|"
            "don't talk so fast|说慢一点|太快了，慢一点|语速太快了",
            ("speech_speed", 1.15): "speak faster|speed up|you're too slow|讲快点儿|你讲话太慢了",
            ("speech_speed", 1.5): "set your speed to 1.5|语速调到1.5倍",
            None: "you are fast|the fan is too loud|I am slow|a loud noise|大一点|你好|一点了|"
            "the speed of sound|turn the light down",
        }
    ),
)
def test_a_wish_for_the_voice(text, change):
    request, usual = voice_request(text), {"volume": 70, "speech_speed": 1}
    assert (request and (request.setting, request.applied_to(usual[request.setting]))) == change


@pytest.mark.parametrize(
    ("text", "names"),
    each(
        {
            "kitchen_light": "Is the kitchen light on?|is the light still on in the kitchen|"
            "did I leave the kitchen light on|厨房的灯关了吗|廚房燈開著嗎|厨房灯有没有关",
            "main_light bedroom_light lamp kitchen_light": "are any lights on|哪些灯还亮着",
            "curtains": "are the curtains open or closed|窗帘拉上了没",
            "fan": "the fan is on?|can you tell me if the fan is running|"
            "风扇是开着还是关着|你关风扇了吗",
            "fan_speed": "what speed is the fan at|风扇现在是几档",
            "ac_temperature": "what is the AC set to|空调现在设的多少度",
            "lamp_brightness": "how bright is the lamp|台灯有多亮",
            "bedroom_air": "is it cold in the bedroom|卧室热不热",
            "bedroom_air lounge_air": "这屋是不是很热|现在屋里热不热|"
            "is it hot in here|what's the temperature",
            "humidity": "what does the humidity sensor say|屋里潮不潮|Humidity?|湿度呢",
            "": "is the TV on|is it hot in the garage|加湿器开着吗",
            None: "what is the speed of light|is the shop open|is the sun hot|what is love|"
            "你冷吗|能把灯关了吗|turn the fan on?|你今年多大|why?|你呢|kitchen?",
        }
    ),
)
def test_a_question_about_a_device(text, names):
    question = device_question(text)
    found = question and asked_about(question, FLAT)
    assert (found if found is None else " ".join(one.name for one in found)) == names


@pytest.mark.parametrize(
    ("text", "wish"),
    each(
        {
            (
                "",
                False,
            ): "Tell me a story!|can we have another bedtime story|给我讲个故事吧|我想听故事",
            ("the fox", True): "tell the one about the fox|I'd like to hear the story of the fox",
            ("狐狸", True): "讲狐狸的故事|给我讲讲关于狐狸的那个故事|我要听狐狸那个|"
            "再给我讲一遍狐狸的故事",
            ("dragons", False): "tell me a story about dragons",
            ("恐龙", False): "讲一个恐龙的故事",
            None: "make up a story|I like stories|tell me about foxes|编个故事",
        }
    ),
)
def test_a_wish_for_a_story(text, wish):
    request = story_request(text)
    assert (request and (request.words, request.is_certain)) == wish


@pytest.mark.parametrize(
    ("text", "topic"),
    each(
        {
            "time": "What's the time?|do you know what time it is|请问现在几点了",
            "date": "what day is it today|今天星期几|今天几月几号",
            "name": "who are you|and what's your name then|你叫什么名字呀",
            "abilities": "so what can you actually do|help|你都会些什么|你有什么功能",
            "cancel_timer": "cancel the timer|把定时取消了|never mind cancel that timer|"
            "算了，取消定时",
            None: "what time is it in Paris|what is your favourite name|你好吗|几点吃饭",
        }
    ),
)
def test_an_everyday_question(text, topic):
    assert topic_of(text) == topic


def test_an_answer_picks_one_offer_or_none():
    offers = ["tell The Fox and the Crow", "tell The Sly Fox"]
    answers = ("the second one", "the crow one", "the fox", "yes", "第一个")
    picked = [offers[1], offers[0], None, None, offers[0]]
    assert [chosen_among(one, offers) for one in answers] == picked


@settings(max_examples=60)
@given(st.text("ab 灯开关吗大声点?.5%,’\0\ud800", max_size=30) | st.text(max_size=30))
def test_no_text_breaks_a_rule(text):
    rest = without_name(text, ["a b", "灯"], heard=True)
    assert rest is None or rest.rstrip("?") in text
    assert all(len(one.text) < 600 for one in guesses(text, FLAT))
    if question := device_question(text):
        assert all(one.role != "disabled" for one in asked_about(question, FLAT) or ())
    if request := voice_request(text):
        assert request.setting in ("volume", "speech_speed")
