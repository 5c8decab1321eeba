"""Reads a question about a device or a sensor, and finds those that it asks about."""

from __future__ import annotations

import re
from typing import NamedTuple

from services.conversation.phrases import POLITELY, bare, captured, either
from services.orders.mentions import Mention, matching
from services.orders.targets import Target, common, home_of
from services.orders.tokens import literal
from services.profiles import Profile

_TELL_ME = re.compile(
    f"^{POLITELY}(?:(?:tell me|check|see|do you know|find out|i wonder|i want to know|let me know) "
    "|告诉我|我想知道|知道|看一?[看下]|查一?[查下]|检查一?下?)"
)
_STATE = (
    r"(?:(?:still|already|currently|now|all|switched|turned|left) )*"
    r"(?:on|off|open|closed|shut|locked|unlocked|running|lit|working)(?: or \w+)?"
)
_PLACE = r"(?: (in .+|upstairs|downstairs|outside))?"
_STATE_ZH = "(?:打开|关闭|关掉|关上|关好|锁好|锁上|拉上|拉开|运行|工作|[开关亮灭锁])"
_NO_REQUEST = "(?!.*(?:能|可以|请|帮|麻烦))"
_ON_OR_OFF = either(
    rf"(?:is|are|isnt|arent) (?:there )?(.+?) {_STATE}{_PLACE}",
    rf"(?:if|whether) (.+?) (?:is|are) {_STATE}{_PLACE}",
    rf"(?:which|what) (.+?) (?:is|are) {_STATE}{_PLACE}",
    r"(?:did|have|has) \w+ (?:leave|left|turn|turned|switch|switched) (?:(?:on|off) (.+)|(.+?) "
    rf"(?:on|off){_PLACE})",
    r"(?:did|have|has) \w+ (?:close|closed|shut|lock|locked|open|opened) (.+)",
    rf"{_NO_REQUEST}(.+?)(?:还|是|已经|都|在)*{_STATE_ZH}[着了的]*(?:吗|么|没|没有|了没有?)",
    rf"{_NO_REQUEST}(.+?)(?:是不是|有没有|是否)(?:还|没|都|已经|在|忘了)*{_STATE_ZH}[着了的]*",
    rf"{_NO_REQUEST}(.+?)(?:[开关亮锁][没不][开关亮锁]着?"
    rf"|是?{_STATE_ZH}[着了的]*还是{_STATE_ZH}[着了的]*)",
    rf"{_NO_REQUEST}[你我]?(?:有没有|是不是忘记?了?|是不是没){_STATE_ZH}(.+?)了?",
    rf"{_NO_REQUEST}[你我]?{_STATE_ZH}(.+?)了(?:吗|么|没|没有)",
    rf"(?:还?有)?哪[些个盏](.+?)(?:还|是)*{_STATE_ZH}着的?",
)
# These are orders unless they end with a question mark.
_ONLY_WITH_A_MARK = either(
    r"(?!.*\b(?:turn|switch|put|can|could|would|will|keep|leave|have|get)\b)(.+?) (?:is "
    rf"|are )?{_STATE}",
    rf"{_NO_REQUEST}(.+?)还?{_STATE_ZH}[着了]",
)
_LEVEL = either(
    r"(?:whats|what is|what are|hows|how is) (?=(?:the|my|our|your) )(?:the (?:state"
    r"|status) of )?(.+?)"
    rf"(?: (?:set to|set at|set on|at|like|doing|status|state|level|reading))?{_PLACE}",
    r"what (.+?) is(?: set to| at)?",
    r"what does (.+?) (?:say|read|show)",
    r"what (mode|speed|temperature|brightness|volume|position) is (.+?)(?: (?:in|on|at|set to))?",
    r"how much (.+?) (?:is left|do you have(?: left)?|have you got)",
    r"(?:is|are) (.+?) (?:low|high|ok|okay|full|empty|flat|(?:at|set to) [\d.]+ ?\S*)",
    r"(.+?)(?:设|调|开|还剩|还有|剩)?的?(?:[是有到在成]了?)?(?:多少度?|几[度档挡]|多[高大]|怎么样"
    r"|如何|什么状态|的状态|高不高|低不低|[高低]吗|正常吗)了?",
    r"(.+?)[是在]?什么(模式)",
    r"你?还[有剩]多少(.+)",
)
_FEELS = {
    "temperature": either(
        r"(?:is it|if it is|if its|whether it is|isnt it) (?:(?:too|very|still|getting) )?"
        rf"(?:hot|cold|warm|cool|chilly|freezing)(?: enough)?(?: or \w+)?(?: here)?{_PLACE}",
        rf"how (?:hot|cold|warm|cool|many degrees) (?:is it|it is)(?: here)?{_PLACE}",
        r"how (?:hot|cold|warm) is (.+)|is (.+?) (?:too )?(?:hot|cold|warm)",
        r"(?![你我][很觉得]*[热冷]|.*[设调开][的到成在了着是]+[多几])"
        r"(.*?)(?:热不热|冷不冷|暖不暖和|暖和不暖和|凉不凉快?|[很太]?(?:热|冷|暖和|凉快)了?[吗么]"
        r"|是不是(?:[很太]|有点)?[热冷]了?"
        r"|有?多[热冷]|是?有?(?:多少|几)度了?)",
    ),
    "humidity": either(
        rf"(?:is it (?:too )?(?:humid|damp|dry)|how (?:humid|damp|dry) is it){_PLACE}",
        r"(.*?)(?:潮不潮湿?|湿不湿|干不干燥?|(?:潮湿?|干燥)[吗么])",
    ),
    "brightness": either(r"how bright (?:is|are) (.+)", "(.+?)有?多亮"),
}
_ONE_WORD = either(r"(?:the )?([a-z]+)", r"(\w\w)")
_NOW = re.compile(r" (?:right now|now|today|at the moment|yet)$|现在|目前|当前|今天|这会儿")
_FILLERS = re.compile(
    r"(?<= )(?:the|my|our|your|this|that|current|in|of|here|inside|indoors?|room|house|setting"
    r"|sensor|传 感 器"
    r"|这 (?:个 )?屋(?: [里子])?|[屋家这房] [里内间儿子](?: 里)?|室 内|[那这] [个盏台]|[你我] 们?"
    r"|[的里面把你我]|这 儿)(?= )"
)
_ALL = re.compile(r"(?<= )(?:all|any|both|every|所 有|全 部|还 有|有)(?= )")
_ANYTHING = ("anything", "everything", "devices", "设 备", "东 西", "电 器", "什 么")
_BATTERY = ("battery", "batteries", "charge", "电", "电 池", "电 量")


class DeviceQuestion(NamedTuple):
    """What a question asks about, whether or not the robot has it."""

    about: str  # as it was worded
    is_on_or_off: bool = False
    quantity: str | None = None  # what it asks by a word such as "hot"


def device_question(text: str) -> DeviceQuestion | None:
    said = _NOW.sub("", _TELL_ME.sub("", bare(text)))
    if about := captured(_ON_OR_OFF.fullmatch(said)):
        return DeviceQuestion(about, True)
    if text.rstrip().endswith(("?", "？")) and (found := _ONLY_WITH_A_MARK.fullmatch(said)):
        return DeviceQuestion(captured(found), True)
    for quantity, pattern in _FEELS.items():
        if found := pattern.fullmatch(said):
            return DeviceQuestion(captured(found), quantity=quantity)
    about = captured(_LEVEL.fullmatch(said))
    if not about and text.rstrip().endswith(("?", "？", "呢")):
        about = captured(_ONE_WORD.fullmatch(said))  # "Temperature?"
    return DeviceQuestion(about) if about else None


def asked_about(question: DeviceQuestion, profile: Profile) -> list[Target] | None:
    """None if the question is about no device at all; empty if about one that the robot lacks."""
    home = home_of(profile)
    usable = [one for one in home.targets if one.role not in ("button", "disabled")]
    whole = " ".join(_FILLERS.sub("", f" {literal(question.about)} ").split())
    called, room = _taken_out(f" {literal(question.about)} ", home.room_of)
    says_all = bool(_ALL.search(called)) or called.rstrip().endswith("s")
    called = " ".join(_ALL.sub("", _FILLERS.sub("", called)).split())
    quantity = question.quantity
    if any(whole in one.names for one in usable):
        called, room = whole, None
    elif not any(called in one.words for one in usable) and not quantity:
        aspects = {word: key for key, words in common("quantities").items() for word in words}
        called, quantity = _taken_out(f" {called} ", aspects)
        called = called.strip()
    if called in _ANYTHING and question.is_on_or_off:
        called = ""
    elif not (called or quantity):
        return None
    found = matching(Mention(called, room, says_all), usable)
    if called in _BATTERY and not found:
        found = [
            one for one in usable if any(re.search("battery|电 [池量]", word) for word in one.words)
        ]
    is_disabled = any(called in one.words for one in home.targets)
    if not found and called and not is_disabled and called not in _home_words():
        return None
    if quantity:
        found = [one for one in found if one.quantity == quantity]
        if called and not (found or question.quantity):
            return None  # "the speed of light"
        if not called and quantity in ("temperature", "humidity"):  # not a thermostat's setting
            found = [one for one in found if one.role == "sensor"]
        if not (called or room) and len(found) > 1:
            found = [one for one in found if "outside" not in one.rooms]
    if question.is_on_or_off and not called:
        return [one for one in found if one.role == "switch"]
    return _of_one_role(found, question.is_on_or_off)


def _of_one_role(found: list[Target], is_on_or_off: bool) -> list[Target]:
    roles = ("switch", "sensor", "dial") if is_on_or_off else ("sensor", "dial", "picker", "switch")
    each = ([one for one in found if one.role == role] for role in roles)
    return next(filter(None, each), [])


def _taken_out(words: str, table: dict[str, str]) -> tuple[str, str | None]:
    """The words without the longest of the table's that they hold, and what that one means."""
    held = max((one for one in table if f" {one} " in words), key=len, default=None)
    return (words.replace(f" {held} ", " ", 1), table[held]) if held else (words, None)


def _home_words() -> set[str]:
    tables = (common(name).values() for name in ("kinds", "near_kinds", "things"))
    words = {word for table in tables for line in table for word in line}
    return {*words, *(f"{word}s" for word in words), "door", "window", "门", "窗 户", *_BATTERY[:1]}
