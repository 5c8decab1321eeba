"""Reads a wish for the robot's own volume or speed."""

from __future__ import annotations

import re
from typing import Literal, NamedTuple

from providers.language.numerals import read_number
from services.conversation.phrases import POLITELY, bare, either
from services.model.speaking import FASTEST, SLOWEST, USUAL_VOLUME
from services.orders.tokens import Tokens

Setting = Literal["volume", "speech_speed"]

_QUIETEST = 10  # that "quieter" goes to; below it nothing would be heard
_RANGES = {"volume": (_QUIETEST, 100), "speech_speed": (SLOWEST, FASTEST)}
_USUAL = {"volume": USUAL_VOLUME, "speech_speed": 1.0}
_STEPS = {"volume": 15, "speech_speed": 0.15}

# A wish is made of these words alone, in any order.
_ENGLISH = re.compile(
    r"(?:(?:speak(?:ing)?|talk(?:ing)?|read(?:ing)?|say|tell|go(?:ing)?|be|turn|set|make|put|keep"
    r"|change|use|bring|your|youre|you|yourself|are|is|its|it|that|thats|this|the|story|a|an|in|at"
    r"|to|by|of|with|bit|little|lot|much|way|slightly|tad|touch|even|still|again|always|from now on"
    r"|all|more|less|too|so|very|really|not|dont|do|as|back|please|own|voice|volume|sound|speed"
    r"|speech|pace|rate|level|loud(?:er|ly|est)?|quiet(?:er|ly|est)?|soft(?:er|ly)?|noisy"
    r"|low(?:er)?"
    r"|high(?:er)?|fast(?:er)?|quick(?:er|ly)?|slow(?:er|ly)?|up|down|raise|increase|decrease"
    r"|reduce"
    r"|max(?:imum)?|min(?:imum)?|full|half|normal(?:ly)?|usual|default|regular|reset|percent"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|zero|one|two|three|four|five|six|seven|eight"
    r"|nine"
    r"|ten|hundred|[\d.]+[%x]?|%)(?: |$))+"
)
_CHINESE = re.compile(
    r"(?:说话|讲话|声音|音量|语速|速度|嗓门|故事|稍微|有点|不要|那么|这么|恢复|正常|默认|原来"
    r"|百分之"
    r"|设置|以后|自己"
    r"|[你的把说讲读念得地调开关放弄变设改提降加减压再还更太别最大小高低快慢响轻吵声一点些儿下了到成为回半倍吗]"
    r"|[零二两三四五六七八九十百\d.%])+"
)
_OF_VOLUME = either(
    r"volume|loud|quiet|soft|noisy|sound", "声|音量|嗓门|[响吵]|轻.*[说讲]|[说讲].*轻"
)
_OF_SPEED = either(r"speed|pace|rate|fast|quick|slow", "语速|速度|[快慢]")
_OF_VOICE = either(r"voice|(?:speak|talk) up|(?:turn|keep) (?:it|yourself) (?:up|down)")
_LESS = either(r"quiet|soft|slow|\blow|down|decrease|reduce|\bmin", "[小低慢轻降减]")
_MORE = either(r"loud|noisy|fast|quick|high|\bup\b|raise|increase|max|full", "[大高快响吵提加]")
_TOO = either(
    r"\b(?:too|not|dont|less)\b|\b(?:bit|little) (?:loud|quiet|fast|slow)$", "太|有点|别|不要"
)
# Without one of these, "you are fast" or 你很大声 only remarks on it.
_WISH = either(
    r"er\b|\b(?:more|up|down|raise|increase|decrease|reduce)\b|^(?:always )?(?:speak|talk|read|say"
    r"|be)\b",
    r"^(?:slowly|quietly|softly)$|^(?:use|tell) ",
    "[点些调放关开提降加减压]|^[大小轻]声|^慢慢",
)
_EXTREME = either(r"max|\bmin|full|est\b|all the way", "最")
_AS_USUAL = either(r"normal|usual|default|regular|reset", "恢复|正常|默认|原来")
_FIXED = (
    (
        either(
            r"i (?:cant|cannot|can not|can (?:barely|hardly)) hear(?: you| it| anything)?"
            r"(?: very)?(?: well)?",
            "我?听不(?:见|到|太?清楚?)你?(?:说话|的声音|说什么)?",
        ),
        ("volume", 1, None),
    ),
    (either(r"(?:dont|do not|no need to) (?:shout|yell)|whisper"), ("volume", -1, None)),
    (either(r"i (?:cant|cannot) keep up", "我?跟不上了?"), ("speech_speed", -1, None)),
    (
        either(r"mute(?: yourself| your voice)?", "静音|把?声音关[掉了]|关[掉闭]声音"),
        ("volume", 0, 0),
    ),
    (
        either(r"unmute(?: yourself)?", "[取解][消除]静音|把?声音打开|打开声音"),
        ("volume", 0, USUAL_VOLUME),
    ),
    (
        either(
            r"(?:whats|what is) (?:your|the) volume(?: level| at| set to)?|how loud are you",
            "你?的?(?:现在)?的?音量(?:现在)?[是有]?多[少大]",
        ),
        ("volume", 0, None),
    ),
    (
        either(
            r"(?:whats|what is) your (?:speaking |speech )?speed|how fast (?:do|are) you (?:speak"
            r"|talk)\w*",
            "你?的?(?:现在)?的?语速(?:现在)?[是有]?多[少快]",
        ),
        ("speech_speed", 0, None),
    ),
)


class VoiceRequest(NamedTuple):
    """With neither a direction nor a value, it asks what the setting is."""

    setting: Setting
    direction: int = 0  # 1 for more, -1 for less
    value: float | None = None  # the value to take; with a direction, the amount

    def applied_to(self, now: float) -> float:
        """A step ends at the setting's limit. A value that was named may be outside it."""
        if not self.direction:
            return now if self.value is None else self.value
        lowest, highest = _RANGES[self.setting]
        moved = now + self.direction * (self.value or _STEPS[self.setting])
        return round(min(max(moved, min(lowest, now)), highest), 2)


def voice_request(text: str) -> VoiceRequest | None:
    whole = bare(text)
    said = re.sub(f"^{POLITELY}".replace("|快", ""), "", whole)
    for pattern, (setting, direction, value) in _FIXED:
        if pattern.fullmatch(said) or pattern.fullmatch(whole):
            return VoiceRequest(setting, direction, value)  # type: ignore[arg-type]
    # A complaint may come with the wish: "I can't hear you, speak up".
    unheard = _FIXED[0][0].pattern
    said = re.sub(f"^(?:{unheard}) ?{POLITELY}| ?(?:{unheard})$", "", said)
    said = re.sub("能不能|可不可以|可以|能", "", said)
    said = re.sub(r"^stop (?=\w+ing (?:so|too) )", "dont ", said)
    if not (_ENGLISH.fullmatch(said) or _CHINESE.fullmatch(said)):
        return None
    if _OF_VOLUME.search(said.replace("声音", "") if _OF_SPEED.search(said) else said):
        return _wish("volume", said)
    if _OF_SPEED.search(said):
        return _wish("speech_speed", said)
    if _OF_VOICE.search(said):
        return _wish("volume", said)
    is_usual_pace = re.fullmatch(r"(?:speak|talk) normally(?: again)?|正常说话", said)
    return _wish("speech_speed", said) if is_usual_pace else None


def _wish(setting: Setting, said: str) -> VoiceRequest | None:
    if _AS_USUAL.search(said):
        return VoiceRequest(setting, 0, _USUAL[setting])
    # In "too loud, turn it down" and 太快了慢一点, the last word for it says what is wanted.
    ways = sorted(
        (found.start(), way)
        for way, words in ((-1, _LESS), (1, _MORE))
        for found in words.finditer(said)
    )
    direction = ways[-1][1] if ways else 0
    if "slow" in said and "fast" not in said:
        direction = -1
    is_complaint = bool(_TOO.search(said)) and len({way for _, way in ways}) == 1
    if (number := _number(setting, said)) is not None:
        is_amount = direction and not re.search(r"\b(?:to|at)\b|[到成为]", said)
        return VoiceRequest(setting, direction if is_amount else 0, number)
    if not direction:
        return None
    if _EXTREME.search(said):
        return VoiceRequest(setting, 0, _RANGES[setting][direction > 0])
    if is_complaint:
        return VoiceRequest(setting, -direction)
    return VoiceRequest(setting, direction) if _WISH.search(said) else None


def _number(setting: Setting, said: str) -> float | None:
    if re.search("half|一半", said):
        return 50 if setting == "volume" else 0.5
    words = Tokens(re.sub("一[点些下]+|百分之|有点", "", said)).words
    found = (read_number(words, at) for at in range(len(words)) if words[at] != "点")
    if not (number := next(filter(None, found), None)):
        return None
    is_percent = setting == "speech_speed" and re.search("%|percent|百分之", said)
    return number[0] / 100 if is_percent else number[0]
