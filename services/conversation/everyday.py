"""Knows the short things that people say to any robot."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal

from services.conversation.phrases import POLITELY, bare, captured, either
from services.orders.tokens import Tokens

Topic = Literal[
    "time", "date", "name", "abilities", "doing", "timers", "cancel_timer", "cancel_timers",
    "bare_timer", "hello", "thanks", "goodbye", "yes", "no",
]  # fmt: skip

_ASKING = "(?:(?:tell|show) (?:me|us)|do you know|say|check) |告诉我|知道|说一?[下说]"
_TELL_ME = f"(?:{POLITELY}(?:{_ASKING}))?"
_TIMER = r"(?:timer|schedule|alarm|reminder)"
_TIMER_ZH = "(?:定时器?|定时任务|计时器?|闹钟|日程|提醒)"
_ON_SECOND_THOUGHTS = "(?:(?:never ?mind|no|wait|oops|forget it) |算了|不用了|不对|等等|还是)*"
_CANCEL = rf"{_ON_SECOND_THOUGHTS}{POLITELY}(?:cancel|delete|remove|clear|forget|turn off|stop)"
_TOPICS: dict[Topic, re.Pattern[str]] = {
    "time": either(
        rf"{_TELL_ME}(?:what time (?:is it|it is)|(?:whats |what is |what )?(?:the )?"
        r"(?:current )?time(?: is)?"
        r"|(?:do you have|have you got|got) the time|how late is it)(?: (?:right )?now)?",
        rf"{_TELL_ME}(?:现在|这会儿)?的?(?:是|都)?(?:几点(?:钟|几分)?|什么时[间候]"
        r"|时间(?:是多少)?)了?吗?(?:现在)?|报时",
    ),
    "date": either(
        rf"{_TELL_ME}(?:(?:what|which) (?:day|date|month|year)(?: of the week)? (?:is it|it is"
        r"|is today"
        r"|are we in)"
        r"|(?:whats |what is )?(?:the|todays) (?:date|day)(?: is)?|(?:whats|what is) today)"
        r"(?: today| now| tomorrow)?|what day (?:is tomorrow|will it be tomorrow"
        r"|was(?: it)? yesterday)",
        rf"{_TELL_ME}(?:[今明昨后]天|今儿|现在|今年)?的?是?(?:(?:星期几|周几|礼拜几|几月份?"
        r"|几[号日]"
        r"|多少号|日期|什么日子|哪一?年)了?)+吗?",
    ),
    "name": either(
        rf"{_TELL_ME}(?:(?:whats |what is |what )?your name(?: is)?|who (?:are you|you are"
        r"|is this|am i (?:talk|speak)ing (?:to|with))|what are you(?: called)?"
        r"|what (?:do|should|can|shall) (?:i|we|they|people) call you|do you have a name)"
        r"(?: again)?",
        rf"{POLITELY}(?:introduce yourself|tell (?:me|us) about yourself|(?:做个"
        r"|做一下)?自我介绍(?:一下)?|介绍一?下?你?自己)",
        rf"{_TELL_ME}(?:你(?:叫(?:什么|啥)(?:名字?)?|是谁|有名字吗|怎么称呼)"
        r"|你的名字(?:[是叫](?:什么|啥))?|我?该?怎么(?:称呼|叫)你)",
    ),
    "abilities": either(
        rf"{_TELL_ME}(?:what(?: else| things| moves| tricks| actions| devices| commands| orders"
        r"| kinds? of \w+)? "
        r"(?:can you|you can|do you know(?: how to)?|are you able to|do you)(?: (?:do|control"
        r"|understand|have|help (?:me )?with))?"
        r"|what are your (?:abilities|skills|moves|features|commands)|what can i (?:say"
        r"|ask(?: you)?|tell you)(?: to (?:you|do))?"
        r"|what are you (?:good at|capable of)|how (?:can you help(?: me)?|do i use you)|help)",
        rf"{POLITELY}(?:list|show)(?: me| us)? (?:your|all your) (?:abilities|skills|moves"
        r"|commands|actions|devices)",
        rf"{_TELL_ME}你?[都还]?(?:会|能|可以)(?:帮我)?(?:做|干|控制|表演)?[些点]?(?:什么|啥|哪些"
        r"|嘛)(?:事情?|动作|设备|东西)?",
        "你?都?有(?:些?什么|哪些|啥)(?:功能|本领|本事|技能|动作|设备)|帮助|你?都?[会能]干",
    ),
    "doing": either(
        r"what are you (?:doing|up to)(?: (?:right )?now)?|are you (?:busy|done|finished|ready)"
        r"(?: yet)?",
        "你?(?:现在)?正?在(?:做|干|忙)(?:什么|啥|嘛)?|你?(?:忙|做完了|准备好了)[吗没]",
    ),
    "timers": either(
        rf"(?:(?:what|which) {_TIMER}s? (?:do (?:i|you|we) have|(?:are|is) (?:set|there|running))"
        r"(?: set)?"
        rf"|{POLITELY}(?:list|show)(?: me)? (?:my|the|your|all) {_TIMER}s?"
        rf"|(?:do (?:i|you) have|are there|is there) (?:any|a) {_TIMER}s?(?: set| running| on)?"
        r"|(?:whats"
        r"|what is) scheduled)",
        f"[我你]?(?:现在)?[都还]?(?:有|[设定]了)(?:些?什么|哪些|几个|没有)?{_TIMER_ZH}吗?"
        f"|查?看一?下?{_TIMER_ZH}",
    ),
    "cancel_timers": either(
        rf"{_CANCEL} (?:all(?: of)?(?: the| my| your)?|the|my) {_TIMER}s",
        f"{_ON_SECOND_THOUGHTS}{POLITELY}"
        f"(?:(?:取消|删除|删掉|清除)(?:所有|全部)的?{_TIMER_ZH}|把?(?:所有"
        f"|全部)?的?{_TIMER_ZH}(?:都|全部)(?:取消|删除|删)[掉了]*)",
    ),
    "cancel_timer": either(
        rf"{_CANCEL} (?:(?:the|my|that) )?{_TIMER}",
        f"{_ON_SECOND_THOUGHTS}{POLITELY}"
        f"(?:(?:取消|删除|删掉|关掉)(?:那个|这个|刚才的)?{_TIMER_ZH}|把?(?:那个|这个"
        f"|刚才的)?{_TIMER_ZH}(?:取消|删除|删|关)[掉了]*)",
    ),
    "bare_timer": either(
        rf"{POLITELY}(?:(?:set|start) (?:a|an|the) (?:\w+ \w+ )?{_TIMER}(?: (?:for|at) .+)?"
        r"|(?:remind|wake) me .+)",
        f"{POLITELY}(?:[定设]置?一?个?.{{0,10}}{_TIMER_ZH}|(?:定时|计时).{{1,4}}(?:分钟?|秒|小时)"
        "|.{0,12}(?:提醒我|叫醒我|叫我起床).*)",
    ),
    "hello": either(
        r"(?:hello|hi|hey|hiya)(?: there| everyone)?|good (?:morning|afternoon|evening)"
        r"|are you there|can you hear me",
        "[你您]好|嗨|哈喽|(?:早上|上午|中午|下午|晚上)好|早安?|你?在吗|你?能?听得?[到见]我?"
        "(?:说话)?吗",
    ),
    "thanks": either(
        r"(?:thanks|thank you)(?: (?:so|very) much| a lot)?|well done|good (?:job|robot)|great job",
        "(?:谢谢|多谢|感谢)你?|谢了?|辛苦了|你?真棒|太棒了|[做干]得好",
    ),
    "goodbye": either(
        r"(?:good ?)?bye(?: bye)?|good ?night|see you(?: later| tomorrow| soon)?",
        "再见|拜拜|晚安|明天见",
    ),
    "yes": either(
        r"(?:(?:yes|yeah|yep|yup|sure|ok|okay|right|correct|exactly|thats right|do it|i did"
        r"|go ahead) ?)+",
        "(?:是的?|对的?|好的?|嗯|没错|可以|行)+",
    ),
    "no": either(
        r"(?:no|nope|nah)(?: i didnt)?|never ?mind|wrong", "不是?的?|不对|不用了?|不要|算了|错了"
    ),
}
_ORDINALS = ("first|第一个?|前一个", "second|第二个?|后一个", "third|第三个?", "fourth|第四个?")
_CAN_YOU = either(
    r"(?:do you know how to|are you able to|do you(?: ever)?) (.+)",
    "你?(?:会不会(.+)|会?(.+?)[吗么])",
)
# What the robot would do with words alone, which is a model's to try.
_FOR_WORDS = re.compile(
    rf"(?:(?:what|how|who|why|where|when)s?|which|is|are|do you|did)\b|{POLITELY}(?:"
    r"(?:tell|say|sing|explain|describe|teach|count|spell|translate|recite|answer|talk|speak|chat"
    r"|help"
    r"|guess|name|suggest|recommend|remember|make up|invent|write|think|make me (?:laugh|smile"
    r"|a story)"
    r"|(?:give|read|show) (?:me|us) (?:a|an|some|another|how)|play (?:a game|with me)|read a)\b"
    r"|(?:[给跟和陪为](?:我们|我|大家))?再?(?:[讲说唱背编猜算数教聊夸写想出]|告诉|解释|介绍|翻译"
    r"|推荐|玩))"
    r"|.*(?:什么|怎么|多少|哪|谁|几)"
)


def topic_of(text: str) -> Topic | None:
    said = bare(text)
    return next((topic for topic, pattern in _TOPICS.items() if pattern.fullmatch(said)), None)


def bare_temperature(text: str) -> str:
    """The order that "23 degrees" may mean, which is also what "my usual temperature" becomes."""
    found = re.fullmatch(r"(?:set |i want |我要|调到)?([\d.]+)(?: degrees|度)", bare(text))
    if not found:
        return ""
    return (
        f"set the temperature to {found[1]} degrees"
        if text.isascii()
        else f"把温度调到{found[1]}度"
    )


def days_ahead(text: str) -> int:
    """Of a question about the date."""
    days = {"tomorrow|明天": 1, "后天": 2, "yesterday|昨天": -1}
    return next((count for words, count in days.items() if re.search(words, bare(text))), 0)


def ability_asked(text: str) -> str:
    """The "dance" of "do you know how to dance"; empty for any other text."""
    return captured(_CAN_YOU.fullmatch(bare(text)))


def asks_for_words(text: str) -> bool:
    return bool(_FOR_WORDS.match(bare(text)))


def chosen_among(text: str, offers: Sequence[str]) -> str | None:
    """The offer that a "yes", "the second one" or some of its own words pick."""
    said = bare(text)
    if len(offers) == 1:
        return offers[0] if _TOPICS["yes"].fullmatch(said) else None
    words = Tokens(re.sub(r"\b(?:the|one|tell|about)\b|[那这]个|[的讲]", " ", said)).words
    for place, ordinal in enumerate(_ORDINALS[: len(offers)]):
        if re.fullmatch(ordinal, "".join(words)):
            return offers[place]
    named = [one for one in offers if words and set(words) <= set(Tokens(one).words)]
    return named[0] if len(named) == 1 else None
