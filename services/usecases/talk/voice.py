"""Changes how loudly and how fast a robot speaks."""

from __future__ import annotations

from services.conversation.reply import Reply, Utterance
from services.conversation.voice_requests import VoiceRequest, voice_request
from services.conversation.wording import sentences
from services.delivery.records import Robot
from services.model.speaking import FASTEST, SLOWEST
from services.model.steps import plain
from services.usecases.talk.parts import Parts, refuse_a_pupil

_ALLOWED = {"volume": (0, 100), "speech_speed": (SLOWEST, FASTEST)}
_AT_ITS_LIMIT = {
    ("volume", 1): ("That is as loud as I get.", "我的声音已经最大了。"),
    ("volume", -1): ("That is as quiet as I get.", "我的声音已经最小了。"),
    ("speech_speed", 1): ("That is as fast as I speak.", "我已经说得最快了。"),
    ("speech_speed", -1): ("That is as slowly as I speak.", "我已经说得最慢了。"),
}
_CHANGED = {
    ("volume", 1): ("OK, I will speak louder.", "好的，我大声一点。"),
    ("volume", -1): ("OK, I will speak more quietly.", "好的，我小声一点。"),
    ("speech_speed", 1): ("OK, I will speak faster.", "好的，我说快一点。"),
    ("speech_speed", -1): ("OK, I will speak more slowly.", "好的，我说慢一点。"),
}


def answer_voice(parts: Parts, message: Utterance, robot: Robot) -> Reply | None:
    if not (request := voice_request(message.text)):
        return None
    setting, before = request.setting, getattr(robot, request.setting)
    if request == VoiceRequest(setting):
        return Reply(_level(message, setting, before), "voice")
    refuse_a_pupil(message)
    after, (lowest, highest) = request.applied_to(before), _ALLOWED[setting]
    if not lowest <= after <= highest:
        name = ("volume", "音量") if setting == "volume" else ("speed", "语速")
        said = message.choose(
            f"My {name[0]} goes from {plain(lowest)} to {plain(highest)}.",
            f"我的{name[1]}只能是 {plain(lowest)} 到 {plain(highest)}。",
        )
        return Reply(said, "voice")
    if request.direction and after == before:
        return Reply(message.choose(*_AT_ITS_LIMIT[setting, request.direction]), "voice")
    after = round(after) if setting == "volume" else after
    parts.store.robots.configure(robot.id, {setting: after})
    said = _level(message, setting, after)
    if request.direction:
        said = message.choose(*_CHANGED[setting, request.direction])
    return Reply(sentences(message, said, _caveat(message, robot)), "voice")


def _level(message: Utterance, setting: str, value: float) -> str:
    if setting == "volume":
        return message.choose(
            f"My volume is {value} out of 100.", f"我的音量是 {value}，最大 100。"
        )
    if value == 1:
        return message.choose("I speak at my usual speed.", "我现在是正常语速。")
    return message.choose(
        f"I speak at {plain(value)} times my usual speed.", f"我的语速是平时的 {plain(value)} 倍。"
    )


def _caveat(message: Utterance, robot: Robot) -> str:
    agent = robot.announced
    if not agent or (agent.speaker and "remark" in (agent.kinds or ())):
        return ""
    return message.choose(
        "This robot does not speak by itself, so stories that are read out for it stay as they "
        "are.",
        "这个机器人自己不会出声，所以替它念的故事不会变。",
    )
