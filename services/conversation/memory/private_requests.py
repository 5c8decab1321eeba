"""Reads what a message wants of the private memories."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from services.conversation.memory.digits import in_digits, only_digits, secret_numbers
from services.conversation.memory.private_words import UNOWNED, Mention, is_private, mentions
from services.conversation.memory.statements import either, is_question, is_unreal
from services.conversation.memory.wording import bare, content, pattern, plain
from services.model.memories import MAX_MEMORY_CHARACTERS, PrivateKind

_SET = (
    r"\b(?:set|change|make|reset|update)(?: up)? (?:the |my |your |a )?(?:new )?password(?: to| as|"
    r" be|:)? |\bnew password(?: is|:)? |(?:设置|设定|设个?|修改|更改|改)(?:一个|"
    r"一下)?新?密码[为成是:]?|(?:^|[把请,])(?:我的|你的)?密码(?:[设改换]置?[为成])|新密码[是为:]?"
)
_LOCK = (
    r"(?:please )?(?:lock|close)(?: up)? (?:my |the |your )?(?:private \w+|secrets?|memor(?:y|ies))"
    r"(?: again| now| please)*|(?:请|把)?(?:锁上|锁定|关闭|锁好)?我?的?(?:隐私|私密|秘密)(?:记忆|"
    r"信息)?(?:(?<=记忆)|(?<=信息)|(?<=隐私)|(?<=秘密))(?:锁上|锁起来|锁好)?吧?"
)
_FORGET = (
    r"(?<!not )(?<!never )\b(?:forget|delete|erase|remove)\b|(?<![别要我])(?:忘掉|忘记|忘了)|删掉|"
    r"删除|删了"
)
_WANTS = r"\b(?:tell|give|remind|read|show|say|need|forgot)\b|告诉|报一下|念|说|查|忘了|来着"
_NOT_ABOUT_IT = (
    r"\b(?:where|why|how(?! can you reach)|story|stories|ring|charg\w+|battery|turn|lost|find)\b|"
    r"哪[里儿]|在哪|为什么|怎么|故事|充电|电量|响|打电话|接电话"
)
_FILLERS = r"^(?:it is|that is|try|密码|就?是)[ ,:]*|(?:,? please|[吧啊呀哦])$"


class Wish(BaseModel):
    """One thing to do with a private fact."""

    verb: Literal["keep", "tell", "forget"]
    kind: PrivateKind
    label: str  # see Mention
    text: str = ""  # what to keep


@dataclass(frozen=True, repr=False)
class PrivateRequest:
    """A message about private things. With none of these, it only holds some."""

    wishes: list[Wish] = field(default_factory=list)
    password: str = ""  # as it was said
    new_password: str = ""
    locks: bool = False
    is_unfinished: bool = False  # "remember my phone number", with no number
    rest: str = ""  # the words around the private ones


def read_private(text: str, *, expects_password: bool = False) -> PrivateRequest | None:
    unspelled = bare(plain(text))
    said = in_digits(unspelled)
    digits = only_digits(pattern(_FILLERS).sub("", unspelled))
    if len(digits) >= (2 if expects_password else 4):
        return PrivateRequest(password=digits)
    if pattern(_LOCK).fullmatch(said) and pattern("lock|close|锁|关").search(said):
        return PrivateRequest(locks=True)
    if (setting := pattern(_SET).search(said)) and said[setting.end() :] and not is_question(said):
        return PrivateRequest(new_password=said[setting.end() :], rest=said[: setting.start()])
    found = mentions(said)
    is_told = bool(pattern(r"remember|记").search(said))
    own = [one for one in found if one[:2] == ("password", "") and one.statement and not is_told]
    rest = said
    for one in found:
        rest = rest.replace(one.statement, " , ") if one.statement else rest
    wishes = [wish for one in found if one not in own and (wish := _wish(one, said, rest))]
    password = own[0].value if own else ""
    if not password and (numbers := secret_numbers(rest)):
        rest = pattern(r"\d[\d ,.-]{4,}").sub(" , ", rest)
        if expects_password and not found:
            password = said
        elif any(one.verb != "keep" for one in wishes) and not pattern("^is|是不是|吗").search(
            said
        ):
            password = numbers[0]
    if wishes or password or is_private(text):
        return PrivateRequest(wishes, password, rest=rest)
    is_named = found and pattern(
        r"^(?:please )?(?:remember|save) my|^请?(?:帮我)?记[住一]下?我"
    ).match(said)
    return PrivateRequest(is_unfinished=True) if is_named and _ends_with_name(said) else None


def _ends_with_name(said: str) -> bool:
    return bool(pattern(r"(?:number|address|password|email|[号码址话箱])$").search(said))


def _wish(mention: Mention, said: str, rest: str) -> Wish | None:
    kind, label, statement, _ = mention
    if label == UNOWNED:
        return None
    if pattern(_FORGET).search(rest) and not (statement and len(content(rest)) > 3):
        return Wish(verb="forget", kind=kind, label=label) if _is_owned(mention, said) else None
    if statement:
        before = said[: said.find(statement)]
        is_used = pattern(
            r"\b(?:call|dial|send|text|to|is|was)\s*$|(?:[打拨发寄][给到]?|不是)$"
        ).search(before)
        is_asked = pattern(r"(?:吗|对不对|\bright)\??$|\?$").search(said) and not pattern(
            "what|remember|记|什么"
        ).search(rest)
        if (
            is_used
            or is_asked
            or is_unreal(pattern(r"\w[\w ]*:").sub("", rest))
            or either("GUESS").search(statement)
        ):
            return None
        fits = len(statement) <= MAX_MEMORY_CHARACTERS
        return Wish(verb="keep", kind=kind, label=label, text=statement) if fits else None
    asks = is_question(rest) or pattern(rf"\bwhat\b|{_WANTS}").search(rest)
    if asks and _is_owned(mention, said) and not pattern(_NOT_ABOUT_IT).search(rest):
        return Wish(verb="tell", kind=kind, label=label)
    return None


def _is_owned(mention: Mention, said: str) -> bool:
    """Both "what is a password?" and "what is your number?" ask for nothing of the owner's."""
    if pattern(
        r"\b(?:an?|your) (?:\w+ )?(?:phone|pass|secret|address|email|account|card|pin|id)|你的|"
        r"什么是|个秘密"
    ).search(said):
        return False
    if pattern(r"\b(?:my|our)\b|'s\b|我(?<!告诉我)").search(said):
        return True
    return mention.kind == "password" or (
        bool(mention.label) and mention.kind != "secret" and "the " not in said.lower()
    )


def password_of(said: str) -> str:
    """The same however it is typed or spoken: no case, spaces or marks, and numbers in digits."""
    text = plain(said)
    return only_digits(text) or "".join(filter(str.isalnum, in_digits(text).lower()))


def readings_of(said: str) -> list[str]:
    """The password in what was said: all of it, or else its number, without "um" and "please"."""
    trimmed = pattern(_FILLERS).sub("", bare(plain(said)))
    readings = [password_of(said), password_of(trimmed), *secret_numbers(plain(said))[:1]]
    return list(dict.fromkeys(readings))


def is_fit_password(said: str) -> bool:
    return bool(secret_numbers(password_of(said)) and secret_numbers(plain(said)))
