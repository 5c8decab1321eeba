"""Tells from a Chinese verb's neighbours that no character does it there and then."""

from __future__ import annotations

import re
from itertools import takewhile

_TRAVEL = frozenset(("going", "returning", "leaving", "fleeing"))
# These are goings of their own, and also say how or which way a thing is sent.
_DIRECTIONS = frozenset("来去进出回过上下走入返嚟滑挤划跑到")
# These make a direction abstract (说出来, 想过去), but not a walk or a run that follows them.
_OF_THE_MIND = frozenset("写说讲唱喊叫问答念读听看望瞧闻想猜认算数")
_NO_HANDLING = ("小偷", "偷偷", "总算", "出发", "不说", "想了想")
_HANDLING = _OF_THE_MIND | frozenset(
    "拿带送搬抬扛提端捧抱背拖拉推扯拽拔抽掏摸取捡拾摘采抓捉捕抢夺偷借买卖换还递传寄扔丢抛投掷甩撒洒"
    "泼倒灌塞装放摆挂贴插埋藏收叼衔咬吞吐咽吸吹刮喷冒涌流滴淌漏渗射照映伸探露变做造画"
    "找挖捞钓切割砍剪撕敲打踢拍弄挤压按盖关锁脱穿戴擦洗扫发显现透散溢"
    "漂飘卷涨溅攞掟搵揾俾畀"
)
# What follows one of these is done to a thing: 把信从门缝里递了进去. Not so in 一把伞 or 将军.
_TAKES_AN_OBJECT = re.compile("(?<![一两几这那火扫拖门大武老棉])[把将被](?![军士子窝手])")
# A clause that opens with a thing and its way: 火球已经从喉咙里跳了出来.
_A_THING_MOVES = re.compile(
    r"[^了着完]{0,3}(?<![小阿喝打提挑取生玩踢吃])[球果叶石珠水光味烟雾风雨雪箭]子?"
    r"(?:已经|[就又也都便正还]|\w{2,3}地)*[从顺沿往向朝]"
)
# After one of these and 的, a verb is a noun: 妈妈的拥抱. After other words 的 may stand for 地.
_OWNERS = frozenset("我你他她它伊们妈爸爷奶师友王")
_DEALINGS = frozenset((
    "greeting", "parting", "calling", "telling", "ordering", "blocking", "quarrel", "refusal",
    "agreement", "apology", "respect", "kindness", "affection",
))  # fmt: skip
# A phrase that opens with one of these has its own subject: 她的眼泪流了下来.
_BODY = frozenset("眼泪心脸腿手脚头身鼻嘴翅肚")
# These make a noun of the word before them: 观察员, 示意图, 欢呼声.
_NOUN_ENDINGS = frozenset("者员剂率性室业权期声")
_OPEN_ENDS = _DIRECTIONS | frozenset("了着在向往")  # after which a noun of its own starts
# After a verb, these make it a time that has not come, a kind of thing or a likeness.
_NO_EVENT = re.compile("之前|以前|的时间|的地方|的方法|的办法|的样子|的声音|似的|似地|之[情心意]")
# A verb before one of these is its clause's subject: 哭是没有用的, 走路比坐车慢.
_PREDICATES = ("是", "比", "很重要", "很难", "很容易")
# By itself, 去 is a going after who goes or before where to. Else it says what for: 花钱去修.
_BEFORE_A_GOING = frozenset("他她它伊我们佢哋就便也都又起齐先再常天后前己自")
_DESTINATION = re.compile(
    r"(?!上)\w{0,6}[家里边上外场园校院店城村山林河湖海田地市镇街屋房室馆站宫庙岛井洞度方处儿]"
    r"|\w{0,3}[池塘溪泉岸滩坡谷厂铺集堂厅所国]"
)
_A_WAY_THERE = re.compile(r"\w{1,4}的[路车票船](?![上边])")  # 去市场的路
# Who someone is, and not how they feel just then: 她是一个快乐的女孩.
_INTRODUCES = re.compile(r"(?:[是有]|住着)一?[个只位条头名群对][^\W了着]{0,5}$")
# The 来 that follows one of these only ends it: 跳起舞来了, 飞起来了.
_HAS_BEGUN = re.compile(r"(?<![一早])起\w{0,3}$")
_LONGEST_CLAUSE = 12
_LONGEST_PLACE = 7
_LONGEST_OBJECT = 2  # that may stand before one of those: 吃晚饭之前


def is_no_event(written: list[str], start: int, end: int, topic: str) -> bool:
    """For the phrase between these tokens, which is about this concept."""
    if written[start].isascii():
        return False
    owned = start > 1 and written[start - 1] == "的" and written[start - 2] in _OWNERS
    if owned and written[start] not in _BODY:
        return True
    following = "".join(takewhile(str.isalnum, written[end : end + _LONGEST_OBJECT + 3]))
    is_bare = end - start == 2 and written[end - 1] not in _OWNERS  # 求我 has its object
    if is_bare and _is_a_noun(written[max(start - 3, 0) : start], following, topic):
        return True
    # 夸他是好汉 has its object, and is no subject.
    opens = (not start or not written[start - 1].isalnum()) and written[end - 1] not in _OWNERS
    if opens and following.startswith(_PREDICATES) and written[end - 1] not in _OPEN_ENDS:
        return True
    if following[:1] in _NOUN_ENDINGS and end - start > 1 and written[end - 1] not in _OPEN_ENDS:
        return True
    # What follows a going is where it ends: 来到有水的地方.
    skipped = 0 if topic in _TRAVEL or written[end - 1] in "在到" else _LONGEST_OBJECT
    if (ending := _NO_EVENT.search(following)) and ending.start() <= skipped:
        return True
    if topic not in _TRAVEL and topic not in ("falling", "flight"):
        return False
    earlier = reversed(written[max(start - _LONGEST_CLAUSE, 0) : start])
    clause = "".join(takewhile(str.isalnum, earlier))[::-1]
    if _A_THING_MOVES.match(clause + written[start]):
        return True
    if written[end - 1] in "去回往":
        place = "".join(written[end : end + _LONGEST_PLACE])
        is_alone = written[start:end] == ["去"] and clause[-1:] not in _BEFORE_A_GOING
        if _A_WAY_THERE.match(place) or (is_alone and not _DESTINATION.match(place)):
            return True
    return topic in _TRAVEL and written[start] in _DIRECTIONS and _is_sent(clause, written[start])


def is_a_trait(written: list[str], start: int, end: int) -> bool:
    """Whether the feeling between these tokens only describes someone who is being introduced."""
    return "的" in written[end : end + 4] and bool(
        _INTRODUCES.search("".join(written[max(start - _LONGEST_CLAUSE, 0) : start]))
    )


def _is_a_noun(before: list[str], following: str, topic: str) -> bool:
    """Most words of two characters for dealing with someone are nouns too: 严厉的批评, 这命令."""
    if topic not in _DEALINGS or not before or following.startswith(("了", "着", "道", "说")):
        return False
    if before[-1] == "的":  # unless it stands for 地, as in 大声的呼喊他 or 连连的道谢
        return following[:1] in ("", *"和与是下中后很") and len(set(before)) == len(before)
    return before[-1] in "这那种份项"


def _is_sent(clause: str, direction: str) -> bool:
    """The 出来 of 掏了出来 takes nobody anywhere."""
    if direction == "来" and _HAS_BEGUN.search(clause):
        return True
    verb = clause.rstrip("了咗")
    handles = verb[-1:] in _HANDLING and not verb.endswith(_NO_HANDLING)
    if direction in "走跑" and verb[-1:] in _OF_THE_MIND:
        handles = False
    return handles or bool(_TAKES_AN_OBJECT.search(clause))
