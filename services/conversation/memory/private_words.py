"""Knows a private fact, or what may be the password, by its words alone.

A password holds six digits in a row, so it is known whenever it is said, with no test against the
real one: such a test would let a guesser past the limit on attempts.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from providers.language.normalize import HAN
from services.conversation.memory.digits import in_digits, numbers, only_digits, secret_numbers
from services.conversation.memory.wording import bare, is_chinese, key, pattern, plain
from services.model.memories import PrivateKind

UNOWNED = "?"  # the label of a value that is only used, as in "send it to ann@example.com"

_NUMBER = r"(?:numbers?|no\b\.?|#)"
# In this order, so that an "email address" is no address and a "card number" no phone.
_KINDS: dict[PrivateKind, str] = {
    "password": r"pass(?:word|code|phrase)s?|pin(?: (?:code|number))?|combination|"
    r"(?:(?<=door )|(?<=gate )|(?<=alarm )|(?<=lock )|(?<=safe )|(?<=garage )|(?<=security )|"
    r"(?<=access )|(?<=entry )|(?<=locker )|(?<=secret ))code|code(?= (?:for|to) (?:the|my|our) )|"
    r"(?<=wifi )key|api key|密码|口令|暗号|验证码|门禁码",
    "email": r"email(?: address(?:es)?)?|电子邮箱|电子邮件|邮箱(?:地址|号)?|邮件地址",
    "account": rf"(?:account|card)s?(?: {_NUMBER}| name| details)?|iban|sort code|user ?name|login|"
    rf"(?:wechat|qq|paypal|venmo)(?: id| {_NUMBER})?|cvv|[账帐][号户]|卡号|(?<=银行)卡|(?<=信用)卡|"
    r"用户名|(?:微信|qq|支付宝)号?码?",
    "identity": rf"(?:passport|social security|national insurance|(?:driver'?s |"
    rf"driving )?licen[cs]e(?! plate)|id(?: card)?|identity(?: card)?|insurance)(?: {_NUMBER})?|"
    rf"ssn|"
    r"(?:licen[cs]e|number) plate|(?:身份证|护照|驾照|驾驶证|车牌|社保)(?:号码?)?|学号|工号",
    "phone": rf"(?:(?:tele|cell ?|mobile )?phone|mobile|cell|contact|whatsapp|landline)"
    rf"(?: {_NUMBER})?|"
    r"(?:(?<=my )|(?<='s )|(?<=new )|(?<=work )|(?<=home )|(?<=office ))numbers?|(?<=reach me )"
    r"(?:at|on)|(?:电话|手机|座机)(?:号码?)?|联系方式|号码",
    "address": r"address(?:es)?|post ?code|postal code|zip(?: code)?|[地住]址|门牌号?|邮编|"
    r"邮政编码",
    "secret": r"secrets?|秘密",
}
_EDGE = "(?!(?<=[a-z])[a-z])"  # not within an English word
_CUE = "|".join(rf"(?P<{kind}>{_EDGE}(?:{words}){_EDGE})" for kind, words in _KINDS.items())
# After these, anything is the value. After "phone" or "card", it must look like one.
_ALWAYS_PRIVATE = (
    r"pass(?:word|code|phrase)|code|key|number|name|login|address| id$|^secret|[码号址令密名]"
)
_EMAIL = (
    r"[\w.+-]{1,64} ?(?:@|艾特) ?[\w-]{1,63}(?:\.|点| dot )\w+|"
    r"\b[\w.]{1,64} at [\w-]{1,63}(?:\.| dot )(?:com|org|net|edu|cn|co|io)\b"
)
_COUNT = r"[\d零一二两三四五六七八九十百幺]{1,6}"
_STREET = (
    r"\b\d{1,5}[a-z]?,? (?:(?!(?:the|an?|to|on|in|of|and|down|up|steps?|times)\b)[\w']+ ){1,3}"
    r"(?:street|st|road|rd|avenue|ave|lane|drive|boulevard|blvd|terrace|crescent|court)\b|"
    rf"\b(?:apartment|apt|flat|unit) #?\d|[路街道巷弄村] ?{_COUNT} ?[号弄]|"
    rf"{_COUNT} ?(?:号楼|[栋幢]|单元) ?{_COUNT}|(?:小区|花园|公寓|大厦|[苑园城]) ?{_COUNT} ?(?:号|"
    rf"[栋幢]|单元)"
)
_LIVES = (
    r"\b(?:lives?|living|moved|stay|house is|home is) (?:at|on|in|to)\b|住在?|(?<=家)在|搬家?到"
)
_PLACE = (
    r"^ ?(?:number )?\d+[a-z]?\b(?! ?(?:[ap]m|o'clock|degrees|:))|\b(?:street|road|avenue|lane|"
    r"drive|boulevard|close)\b|.[路街巷](?![上边])|小区|公寓|号楼|单元|\d+[号室]"
)
_WHAT_FOR = r" (?:for|of|to|at) (?P<label>(?:[\w']+ ){0,3}?[\w']+?)(?= is\b|:| \d|[?.,]|$)"
_IS = (
    r"(?: (?:is|are|was|has changed to|will be)(?: now)?\b|[:=]| ?(?:就|现在)?(?:是|为|"
    r"[改换][成为]了?))"
)
_ASKS = r"^[ ,:]*(?:$|\?|what\b|多少|什么|啥|哪|几|怎么|不是|吗|否)"
_REMARK = (
    r"^ ?(?:not|wrong|right|correct|too|very|so|a secret|secret|private|safe|long|short|hard|easy|"
    r"broken|dead|empty|full|missing|lost|important|set|needed)\b|^(?:错|对|个?秘密|很|太|不)"
)
_OWNER_ENDS = (
    r".*(?:[,.;:!?]|\b(?:my|our|the|an?|that|and|but|is|are|what|which|me|you|your|remember|forget|"
    r"delete|erase|remove|know|about|please|it|to|for|with|say|all|any|I)\b|"
    r"[我你您是和把有还说]们?|记住|记得|记下|一下|忘掉|忘记|忘了|删除|删掉|告诉|知道|请问|请|所有|"
    r"全部|什么|哪些|\d)"
)
_NO_LABEL = r"\b(?:new|own|current|personal|full)\b|^家庭?里?|新|现在|自己|详细|^那个|^这个"
_TOLD_PRIVATELY = (
    r"\b(?:(?:remember|keep)(?: this| it| a)? (?:privately|private|secretly|(?:a |in )?secret)|"
    r"(?:this|it) is (?:private|a secret)|do not tell any(?:one|body))(?: that)?|"
    r"(?:悄悄|偷偷|私下)地?(?:记住|告诉你)|[别要]告诉别人|保密"
)
_NEXT_CLAUSE = (
    r"(?:,| and| but| so|[.;!?])(?: and)? (?=I\b|my |please|then |now |can you|what|remember|"
    r"turn )|"
    rf"[.;!?](?= |$|[{HAN}])(?<!\bst\.)(?<!\bno\.)(?<!\bapt\.)|,(?=[我你请帮记别然])|(?<=\d)(?=我)"
)


class Mention(NamedTuple):
    """A kind of private fact that a text names."""

    kind: PrivateKind
    label: str  # whose it is or what it is for, as `wording.key` gives it. Empty for one's own
    statement: str  # the words that give its value; empty if it is only named
    value: str = ""


def spelled(text: str) -> str:
    return in_digits(plain(text))


def is_private(text: str) -> bool:
    """Whether the text must be kept from logs, history and models."""
    said = plain(text)
    if secret_numbers(said) or len(only_digits(bare(said))) >= 4:
        return True
    said = in_digits(said)
    return any(one.statement for one in mentions(said))


def mentions(text: str) -> list[Mention]:
    """Of a text as `spelled` gives it, in order. Each statement holds one fact alone."""
    cues = list(pattern(_CUE).finditer(text))
    starts = [_start_of_owner(text, cue, before) for cue, before in zip(cues, [None, *cues])]  # noqa: B905
    found = [
        _mention(text[:end], start, cue)
        for cue, start, end in zip(cues, starts, [*starts[1:], len(text)], strict=False)
    ]
    # "The password for my email is x" names the email only to say which password.
    for index, cue in enumerate(cues[:-1]):
        between = text[cue.end() : cues[index + 1].start()]
        if pattern(r" (?:for|of|to) (?:my |the |our )?(?:\w+ )?| ?的?").fullmatch(between):
            if between.strip("的 "):
                found[index] = _mention(text, starts[index], cue)
                found[index + 1] = found[index]
            else:
                after = found[index + 1]
                label = key(text[starts[index] : cue.end()].removeprefix("我"))
                whole = text[starts[index] : starts[index + 1]] + after.statement
                found[index] = found[index + 1] = after._replace(
                    label=label, statement=after.statement and whole
                )
    stated = {one.kind for one in found if one.statement}
    unnamed = [one for one in _without_a_name(text) if one.kind not in stated]
    return list(dict.fromkeys([*found, *unnamed]))


def _start_of_owner(text: str, cue: re.Match[str], before: re.Match[str] | None) -> int:
    """Where "my mum's" starts, before "phone number"."""
    earliest = max(cue.start() - (10 if is_chinese(cue[0]) else 30), before.end() if before else 0)
    found = pattern(_OWNER_ENDS).match(text, earliest, cue.start())
    start = found.end() if found else earliest
    mine = pattern(r"(?:\b(?:my|our|the)|我们?)$").search(text[:start])
    return mine.start() if mine else start


def _mention(text: str, start: int, cue: re.Match[str]) -> Mention:
    kind: PrivateKind = cue.lastgroup  # type: ignore[assignment]
    owner, rest = text[start : cue.start()], text[cue.end() :]
    if (what_for := pattern(_WHAT_FOR).match(rest)) and not numbers(what_for["label"]):
        owner, rest = f"{owner} {what_for['label']}", rest[what_for.end() :]
    label = _label(owner, kind, cue[0])
    verb = pattern(_IS).match(rest)
    said = rest[verb.end() if verb else 0 :]
    value = pattern(_NEXT_CLAUSE).split(said)[0] if said.strip(" ,.:") else ""
    if _is_value(kind, cue[0], value, after_verb=bool(verb)):
        if kind == "phone" and (number := pattern(r".*\d").match(value)):
            value = number[0]
        value = pattern(r"(?: and| please|[ ,和])+$").sub("", value)
        end = len(text) - len(said) + len(value)
        return Mention(kind, label, text[start:end].strip(), value.strip(" ,:"))
    reversed_ = pattern(r"(?:^|, ?|that )(?P<value>[^,]{1,60}?)(?: is |就?是)$").search(
        text[:start]
    )
    if reversed_ and not pattern(r"\b(?:wh\w+|here|this|that|it)\b|[这那哪什啥多不]").search(
        reversed_[0]
    ):
        value = reversed_["value"]
        if _is_value(kind, cue[0], value, after_verb=True):
            return Mention(kind, label, text[reversed_.start("value") : cue.end()], value)
    return Mention(kind, label, "")


def _label(owner: str, kind: PrivateKind, cue: str) -> str:
    owner = pattern(_NO_LABEL).sub("", pattern("^我们?的?").sub("", owner.strip()))
    if kind == "address":
        owner = pattern(r"\b(?:home|house|street|postal|mailing)\b|家的?$").sub("", owner)
    # A passport and an ID card are two facts of one kind.
    sort = pattern(
        r"passport|social|ssn|insurance|plate|licen[cs]e|card|iban|sort|user|login|wechat|qq|"
        r"paypal|venmo|cvv|post ?code|zip|护照|驾|车牌|社保|学号|工号|用户名|微信|支付宝|邮[编政]"
    ).search(pattern("^id(?:entity)? card").sub("", cue))
    return key(f"{owner} {sort[0] if sort else ''}")


def _is_value(kind: PrivateKind, cue: str, value: str, *, after_verb: bool) -> bool:
    if pattern(_ASKS).search(value):
        return False
    near = (
        value[:40] if after_verb else pattern(r"[ ,:]*(?:it is )?\S{0,20}(?: \d+)?").match(value)[0]
    )  # type: ignore[index]
    if pattern(_EMAIL).search(value) or len("".join(pattern(r"\d").findall(near))) >= 3:
        return True
    if kind == "password" and pattern(r"^ ?(?:[a-z]+\d|\d+[a-z])").search(value):
        return True
    if kind != "secret" and is_chinese(cue) and pattern(r"^[ ,:]*[a-z]\w{3}").search(value):
        return True
    if not after_verb or pattern(_REMARK).search(value):
        return False
    if kind in ("phone", "email"):
        return bool(pattern(r" at |@|艾特").search(value))
    return bool(
        pattern(_ALWAYS_PRIVATE).search(cue)
        or (kind == "account" and " " not in value.strip()[:30] and pattern(r"\d|_").search(value))
    )


def _without_a_name(text: str) -> list[Mention]:
    """An address, an email address or a secret, where no such word is said."""
    found = []
    if lives := pattern(_LIVES).search(text):
        place = pattern(_NEXT_CLAUSE).split(text[lives.end() :])[0]
        if pattern(_PLACE).search(place) or pattern(_STREET).search(place):
            owner = pattern(r"(?:\b(?:I|we|my \w+|our)|我[^,我]{0,4}?) ?(?:now |现在)?$").search(
                text[: lives.start()]
            )
            start = owner.start() if owner else lives.start()
            label = _label(
                pattern(r"^(?:I|we)\b|now").sub("", text[start : lives.start()]), "address", ""
            )
            statement = text[start : lives.end()] + place
            found.append(Mention("address", label if owner else UNOWNED, statement, place))
    if not found and (street := pattern(_STREET).search(text)):
        found.append(Mention("address", UNOWNED, street[0]))
    if email := pattern(_EMAIL).search(text):
        found.append(Mention("email", UNOWNED, email[0]))
    if pattern(_TOLD_PRIVATELY).search(text):
        secret = bare(pattern(_TOLD_PRIVATELY).sub("", text)).strip(" ,:")
        if len(secret) > (4 if is_chinese(secret) else 10) and not pattern(
            r"^(?:can|will) you|[吗?]$"
        ).search(secret):
            found.append(Mention("secret", "", secret, secret))
    return found
