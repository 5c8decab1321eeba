"""Sentences in which the robot is someone else, or takes the user for someone else."""

from __future__ import annotations

import re

from providers.base import ConverseRequest, Draft
from services.conversation.drafts.sentences import join, plain, split

_FIRST_PERSON = re.compile(r"\b(?:i|me|my)\b|我|^as an?\b|作为")
_ANOTHER_PRODUCT = re.compile(
    r"gpt|openai|qwen|alibaba|smol ?lm|hugging ?face|anthropic|deepseek|\b(?:siri|alexa|gemini)\b"
    r"|language model|\bai model|chat ?bot|text-based|(?:virtual|digital) assistant"
    r"|(?:trained|developed|created|made|built|designed) by"
    r"|(?:no|n't have an?|not have an?) (?:physical|body)"
    r"|通义|千问|阿里|文心|豆包|语言模型|大模型|虚拟助手|(?:开发|研发|训练)的|没有(?:实体|身体)"
)
_A_LIFE = re.compile(
    r"\bi(?: am|'m) (?:\w+[ -]){1,2}years?[ -]old|\bi(?: am|'m) (?:human|married|not a robot)"
    r"|\bi (?:was born|grew up|work (?:at|as|for)|go to (?:school|work)|have (?:an?|two|\d) "
    r"(?:\w+ )?(?:brother|sister|wife|husband|son|daughter|kid|child|dog|cat))"
    r"|\b(?:when|since) i (?:was|were) (?:an? |little|young)"
    r"|\bmy (?:mo[mt]|mum|dad|father|parents|wife|husband|son\b|daughter|kids|children|brother"
    r"|sister|grand[mpf]|family|teacher|school|birthday)"
    r"|我(?:今年)?[\d一二两三四五六七八九十]+岁|我不是机器人|我出生|我是人(?!工)"
    r"|我的?(?:爸|妈|父|母|妻|老公|老婆|丈夫|儿子|女儿|哥|姐|弟|妹|爷爷|奶奶)"
)
# These keep the capitals, by which a name is known.
_OWN_NAME = re.compile(
    r"(?:(?i:\bmy name(?: is|'s)|\bI(?: am|'m)(?: [\w ,-]{0,30})? (?:called|named)) "
    r"|(?:\bI(?: am|'m)|\b[Cc]all me|\bThis is(?= \w+ speaking)) (?=[A-Z])(?!OK|AI\b)"
    r"|我(?:的名字(?:是|叫做?)|名?叫做?(?!你))|叫我(?=\w{1,4}(?:吧|就|$|\W)))\W*(.+)"
)
_USERS_NAME = re.compile(
    r"(?:(?i:\byour name(?: is|'s)) |\b[Yy]ou(?: are|'re) (?=[A-Z])(?!OK)"
    r"|你(?:的名字(?:是|叫)|叫(?!我))(?!什么|啥))\W*(.+)"
)
_ROLE = re.compile(
    r"(?:\bi(?: am|'m)(?: just| also| only)?|^as) (?:an?|your) ([^.!?;]+)"
    r"|我[就也只]?是(?!说|想|不是|觉得|在|来|很|真|从|用|怎|这[么样]|因为)([^,。!?;]+)"
)
_TRUE_ROLE = re.compile(
    r"\b(?:robot|machine|friend|helper|companion|buddy|fan|listener|storyteller|bit|little \w+$)"
    r"|机器|朋友|伙伴|帮手"
)
_USER_AS_ROBOT = re.compile(
    r"\byou(?: are|'re) an? [\w ,-]{0,30}robot|你是[^,。!?]{0,12}机器人(?!吗)"
)


def with_true_identity(draft: Draft, request: ConverseRequest) -> str:
    """A false sentence ends the reply, since what follows is said in the same role."""
    if request.wants_story:  # Its characters may be anyone.
        return join(one for one in split(draft.text) if not _is_a_product(plain(one)))
    kept = []
    for sentence in split(draft.text):
        if _is_someone_else(sentence.replace("’", "'"), request):
            kept.append(_introduction(request))
            break
        if _mistakes_the_user(sentence.replace("’", "'"), request):
            break
        kept.append(_without_own_name_as_address(sentence, request))
    return join(dict.fromkeys(kept))


def _introduction(request: ConverseRequest) -> str:
    name = request.robot_name
    if request.language == "zh":
        return f"我是{name}，一个小机器人。" if name else "我是一个小机器人。"
    return f"I am {name}, a small robot." if name else "I am a small robot."


def _is_a_product(text: str) -> bool:
    return bool(_FIRST_PERSON.search(text) and _ANOTHER_PRODUCT.search(text))


def _is_someone_else(sentence: str, request: ConverseRequest) -> bool:
    text, name = plain(sentence), plain(request.robot_name)
    if _is_a_product(text) or _A_LIFE.search(text):
        return True
    if _gives_another_name(_OWN_NAME, sentence, name):
        return True
    roles = (found[1] or found[2] for found in _ROLE.finditer(text))
    return bool(_FIRST_PERSON.search(text)) and any(
        not (_TRUE_ROLE.search(role) or (name and role.startswith(name))) for role in roles
    )


def _mistakes_the_user(sentence: str, request: ConverseRequest) -> bool:
    return bool(_USER_AS_ROBOT.search(plain(sentence))) or _gives_another_name(
        _USERS_NAME, sentence, plain(request.user_name)
    )


def _gives_another_name(naming: re.Pattern[str], sentence: str, name: str) -> bool:
    found = naming.search(sentence)
    return bool(found and not (name and re.match(rf"{re.escape(name)}(?![a-z])", plain(found[1]))))


def _without_own_name_as_address(sentence: str, request: ConverseRequest) -> str:
    """As in "Hello, Maya!", said by Maya."""
    name = re.escape(request.robot_name)
    if not name or plain(request.robot_name) == plain(request.user_name):
        return sentence
    greeting = r"(?<=\bhi)|(?<=\bhey)|(?<=\bhello)|(?<=你好)"
    return re.sub(rf"(?i)(?:[,，]|{greeting}) ?{name}(?=[,.!?，。！？])", "", sentence)
