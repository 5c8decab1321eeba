"""Tells from a Chinese verb's neighbours that no character does it there and then."""

from __future__ import annotations

from itertools import takewhile

_TRAVEL = frozenset(("going", "returning", "leaving", "fleeing"))
# These are verbs of their own, and also say which way another verb sends its object.
_DIRECTIONS = frozenset("来去进出回过上下走入返嚟")
_HANDLING = frozenset(
    "拿带送搬抬扛提端捧抱背拖拉推扯拽拔抽掏摸取捡拾摘采抓捉捕抢夺偷借买卖换还递传寄扔丢抛投掷甩撒洒"
    "泼倒灌塞装放摆挂贴插埋藏收叼衔咬吞吐咽吸吹刮喷冒涌流滴淌漏渗射照映伸探露变做造画写说讲唱喊"
    "叫问答念读听看望瞧闻想猜认算数找挖捞钓切割砍剪撕敲打踢拍弄挤压按盖关锁脱穿戴擦洗扫发显现透散溢"
    "漂飘卷攞掟搵揾俾畀"
)
# What follows one of these is done to a thing: 把信从门缝里递了进去.
_TAKES_AN_OBJECT = frozenset("把将被")
_MEASURED = frozenset("一两几这那火扫拖门")  # 一把伞, 火把
_NOT_YET = ("之前", "以前", "前,", "的时间", "的地方", "的方法", "的办法", "的样子", "的声音")
_LIKENESS = ("似的", "似地")
_LONGEST_CLAUSE = 12
_LONGEST_OBJECT = 2


def is_no_event(written: list[str], start: int, end: int, topic: str) -> bool:
    """For the phrase between these tokens, which is about this concept."""
    if written[start].isascii():
        return False
    following = "".join(written[end : end + _LONGEST_OBJECT + 3])
    if any(following.startswith(_NOT_YET + _LIKENESS, at) for at in _object_ends(following)):
        return True
    return topic in _TRAVEL and written[start] in _DIRECTIONS and _moves_a_thing(written, start)


def _object_ends(following: str) -> range:
    """A short object may follow the verb, as in 吃晚饭之前, but not a place: 走到门前."""
    if following[1:3] == "前," or following[2:4] == "前,":
        return range(1)
    return range(len(list(takewhile(str.isalnum, following[:_LONGEST_OBJECT]))) + 1)


def _moves_a_thing(written: list[str], start: int) -> bool:
    """The 出来 of 掏了出来 takes nobody anywhere."""
    earlier = reversed(written[max(start - _LONGEST_CLAUSE, 0) : start])
    clause = list(takewhile(str.isalnum, earlier))  # the nearest first
    verb = clause[1:2] if clause[:1] in (["了"], ["咗"]) else clause[:1]
    return not _HANDLING.isdisjoint(verb) or any(
        word in _TAKES_AN_OBJECT and _MEASURED.isdisjoint(clause[at + 1 : at + 2])
        for at, word in enumerate(clause)
    )
