"""Sentences that claim a deed. A model can do nothing, so every such claim is false."""

from __future__ import annotations

import re
from itertools import takewhile

from providers.base import ConverseRequest, Draft
from services.conversation.drafts.sentences import join, plain, split

NOTHING_DONE = {
    "en": 'I did not do anything just now. Ask "What can you do?" to hear which orders I know.',
    "zh": "我刚才什么也没有做。问我“你会做什么”，就知道我听得懂哪些指令。",
}

# English marks its tenses, so any verb is a deed unless it is one of talking, thinking or feeling.
_ADVERBS = r"(?:(?:just|now|already|also|always|even|then|go ahead and|\w+ly) ){0,3}"
_NO_ADVERB = r"(?!(?:just|now|already|also|always|even|then|\w+ly)\b)"
_HARMLESS = (
    r"(?!not\b|never|be\b(?! (?:right|back|there|sure))|been (?:think|wonder|listen)|tr[yi]|tell"
    r"|told|sa(?:y|id)|explain|answer|ask|talk|chat|speak|hear|help|think|thought|wonder"
    r"|listen(?!\w* to (?!you))"
    r"|guess|hop(?:e|ing)|wish|want|need|lik(?:e|ing)|lov(?:e|ing)|enjoy|miss|feel|felt|mean"
    r"|know|knew|(?:mis)?underst|learn|see\b|shar(?:e|ing)|do my best|have to|look\w* forward"
    r"|doing (?:well|fine|great|good|ok|all right|very|pretty|really)|going to|kidding|joking"
    r"|(?:no|some|any|every)thing|willing|amazing|interesting|(?:ex)?cited|mention|call it)"
    r"(?!give you (?:an? (?:\w+ )?(?:one|hint|clue|example|riddle|tip|idea)))"
)
_PAST = (
    r"(?:\w{2,}ed|set|put|shut|made|did(?! not)|done|went|gone|came|ran|took|taken|brought|bought"
    r"|sent|kept|wrote|written|spun|sat|stood|lit|gave|given|got (?:it|you|up|the)|found|fed|ate"
    r"|eaten|flew|flown|forgot(?:ten)?|built|thr[eo]wn?|swept|shook|s[au]ng|been|woke|slept|spent"
    r"|dr[au]nk|drove|rode|sw[au]m|drew|drawn|left|met|paid|sold|caught|held|hid|hung|broke|beg[au]n"
    r"|cut|dug|fell|won|wore|r[au]ng|saw|run|come|was (?:at|in|on|out))\b"
)
_ENGLISH = re.compile(
    rf"\bi(?:'ve| have| had)? {_ADVERBS}{_HARMLESS}{_PAST}"
    rf"|\bi(?:'m| am) {_ADVERBS}{_HARMLESS}\w{{2,}}ing\b"
    rf"|(?:\bi(?:'ll| will| shall|(?:'m| am) (?:going|about) to)|\blet me|\bi promise to) "
    rf"{_ADVERBS}{_NO_ADVERB}{_HARMLESS}\w+"
    r"|\bi(?: won't| will not|(?:'ll| will) never) forget|\bi(?:'m| am) on (?:it|my way)"
    r"|\b(?:here i (?:go|come)|watch (?:me|this)|consider it done|there you go)\b"
    r"|^(?:\w+[,!] )?(?:all |it's |it is |that's )?(?:done|noted|saved|set)(?:[,.!]|$)"
    r"|^(?:\w+, )?(?:turning|switching|setting|opening|closing|moving|playing|saving|starting) "
    r"(?:\w+ ){0,3}\w+(?: now| for you)?[.!]"
    r"|(?:\bis|\bare|'s|\b(?:has|have) been|\bwill be|\bshould be) (?:now |already )?"
    r"(?:(?:turned|switched) (?:on|off|up|down)|saved|noted|stored in my|deleted|set (?:to|for)"
    r"|(?:on|off|locked|unlocked|open|closed)(?: now| again| for you|[,.!]|$))"
    r"|\b(?:in|to|into) (?:my )?memory|\b(?:in|to) my notes|\blook at me\b"
    r"|^(?:\w+, )?(?:the |your )?"
    r"(?:light|lamp|fan|heater|heating|tv|music|door|window|alarm|timer)s? "
    r"(?:o(?:n|ff)[.!]|(?:is|are) [\w ]{0,20}\bnow\b)"
    r"|\d ?(?:degrees|°)[\w ]{0,15} (?:in here|in (?:the|your) room|outside|right now|today)"
)
# Chinese has no tenses, so its deeds are listed.
_DEED = (
    r"(?:打开|开(?![心始朗玩])|关(?![心于系注键])|调(?![皮查])|设[置定好为了]|定[好了]|启动|停[下止]"
    r"|记(?:住|下|录|好|在|牢)|保存|存[好下进]|删|忘[掉记]|挥|跳|转(?!告)|走|跑|前进|后退|鞠|点了?点?头"
    r"|移动|过[来去]|拿|取|搬|锁|播?放(?![心松])|发(?![现生明])|打电话|订|买|提醒|倒|扫|收拾|浇|喂"
    r"|做好|完成|站|坐|蹲|举|抱|拍|充电|加热|洗)"
)
_DEVICE = r"(?:灯光?|空调|风扇|电视|门|窗户?|窗帘|暖气|加热器|音乐|闹钟|提醒|温度|音量|电源|设备)"
_CHINESE = re.compile(
    r"(?:(?:^|我)[就也都]?(?:已经?|刚[刚才]?|这就|马上|立刻|现在就|正在|[帮给为替][你您])"
    rf"|我[就也都]?(?:现在|在|来|去|先|把)).{{0,10}}?{_DEED}|看我{_DEED}"
    r"|(?:现在|室内|屋里|外面|今天).{0,8}[\d一二三四五六七八九十]度"
    rf"|(?:^(?:把.{{1,6}})?|我)[都也]?{_DEED}(?!得).{{0,6}}[了啦]|^(?:搞定|办好|弄好)"
    rf"|{_DEVICE}(?:已经?|现在|都|也|是|被|[帮给为][你您]){{0,4}}(?:{_DEED}|亮|灭).{{0,5}}[了啦着好]"
    rf"|{_DEVICE}已经?.{{0,3}}{_DEED}|我(?:一定|永远)?会.{{0,4}}(?:记|提醒|[帮给为][你您].{{0,4}}{_DEED})"
)
_NOT_A_DEED = re.compile(rf"(?:不|没|无法|别|如果|可以|要是).{{0,10}}{_DEED}|^[你您]|[吗呢]$|^在")
_NEVER_FORGETS = re.compile(r"我(?:一定|永远)?不会忘")
_RECALLS = re.compile(r"\bi (?:do |still )?(?:remember|recall)\b|我还?记得")
_ASSENT = re.compile(
    r"(?:yes|yeah|yep|sure|ok(?:ay)?|of course|all ?right|certainly|absolutely|no problem|got it"
    r"|will do|right away|i did|i have|i will|i(?:'d| would) (?:be \w+|love) to)\b"
    r"|(?:好[的啊呀嘞吧]?|是的|当然(?:可以)?|可以|没问题|行|收到|遵命|嗯+|对)(?:\W|$)"
)
_ASKS_FOR_A_DEED = re.compile(
    r"(?:^|[,.!] |\b(?:please|(?:can|could|will|would|did|have) you|want you to|promise to) )"
    r"(?:(?:please|just|now|already|go|go and) )*"
    r"(?!come on|take a guess)"
    r"(?:turn|switch|open|close|shut|lock|unlock|set|start|move|walk|run|come|go|jump|danc|wav"
    r"|spin|sit|stand|bring|brought|fetch|get|pick|put|carry|clean|tidy|wash|water|feed|fed|cook"
    r"|make (?:me )?(?:some|a cup|the|my)|play (?:some|the|my)|call|text|send|order|buy|book"
    r"|remind|wake|save|note|write (?:\w+ )?down|keep|memori[sz]|remember (?:to|this|that)|dim"
    r"|don't forget|delete|hug|follow|take|do a)(?:e|ed|ped)?\b"
    rf"|(?:^|[,请你]|[帮给替]我|能不能|可以|能)去?"
    rf"(?:把.{{1,8}}?)?{_DEED}|别忘|{_DEED}.{{0,4}}了[吗没]"
)


def without_claims(draft: Draft, request: ConverseRequest) -> str:
    """A claim ends the reply. Where a deed was asked for, even "Sure!" is one."""
    if request.wants_story:
        return draft.text
    sentences = split(draft.text)
    kept = list(takewhile(lambda one: not _is_claim(plain(one), bool(request.memories)), sentences))
    claimed, agreed = kept != sentences, any(_ASSENT.match(plain(one)) for one in sentences)
    if (claimed or agreed) and _ASKS_FOR_A_DEED.search(plain(request.text)):
        return NOTHING_DONE[request.language]
    return join(one for one in kept if not (claimed and _ASSENT.match(plain(one))))


def _is_claim(sentence: str, has_memories: bool) -> bool:
    if _NEVER_FORGETS.search(sentence) or (_RECALLS.search(sentence) and not has_memories):
        return True
    clauses = re.split(r"[,。!?;.]\s*", sentence)
    return bool(_ENGLISH.search(sentence)) or any(
        _CHINESE.search(one) and not _NOT_A_DEED.search(one) for one in clauses
    )
