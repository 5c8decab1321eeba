"""Reads what a message wants of the private memories."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from pydantic import BaseModel

from services.conversation.memory import private_patterns as words
from services.conversation.memory.digits import (
    SECRET_DIGITS,
    in_digits,
    only_digits,
    secret_numbers,
)
from services.conversation.memory.private_words import (
    UNOWNED,
    Mention,
    is_private,
    mentions,
)
from services.conversation.memory.statements import either, is_question, is_unreal
from services.conversation.memory.wording import bare, content, pattern, plain
from services.model.memories import MAX_MEMORY_CHARACTERS, PrivateKind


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
    digits = only_digits(pattern(words.AROUND_A_PASSWORD).sub("", unspelled))
    if len(digits) >= (2 if expects_password else SECRET_DIGITS):
        return PrivateRequest(password=unspelled)
    # The "!" of "pass123!" is part of it.
    said = in_digits(unspelled) + "".join(pattern(r"[a-z]\w*\d(!+)\s*$").findall(text))
    if pattern(words.LOCK).fullmatch(said):
        return PrivateRequest(locks=True)
    setting = pattern(words.SET_PASSWORD).search(said)
    if setting and said[setting.end() :] and not (is_question(said) and not secret_numbers(said)):
        # It ends with its number: "please" or a further order is no part of it.
        new = said[setting.end() :]
        with_number = pattern(r"\D*(?:\d[ ,.-]*)+").match(new)
        new = with_number[0] if with_number and secret_numbers(with_number[0]) else new
        return PrivateRequest(new_password=new, rest=said[: setting.start()])
    request = _about_facts(said, expects_password=expects_password)
    if request.wishes or request.password or is_private(text):
        return request
    return PrivateRequest(is_unfinished=True) if pattern(words.UNFINISHED).fullmatch(said) else None


def _about_facts(said: str, *, expects_password: bool) -> PrivateRequest:
    found, rest = mentions(said), said
    for one in found:
        rest = rest.replace(one.statement, " , ") if one.statement else rest
    # "The password is…" gives the robot's own. "Remember that my password is…" gives another.
    is_to_keep = pattern("remember (?:that )?my pass|记[住一下]+我").search(said)
    own = [
        one
        for one in found
        if one.kind == "password" and one.statement and not is_to_keep
        if not one.label or (expects_password and one.label == "pin")
    ]
    others = content(pattern(r"\d+").sub("", rest))
    others -= content(" ".join([words.AROUND_A_WISH, *(one.name for one in found)]))
    wanted = [one for one in found if one not in own and (one.statement or not others)]
    wishes = [wish for one in wanted if (wish := _wish(one, said, rest))]
    password = own[0].value if own else ""
    if not password and (numbers := secret_numbers(rest)):
        rest = pattern(r"\d[\d ,.-]{4,}").sub(" , ", rest)
        if expects_password and not found:
            password = said
        elif any(one.verb != "keep" for one in wishes) and not pattern(words.CHECKS).search(said):
            password = numbers[0]
    return PrivateRequest(wishes, password, rest=rest)


def _wish(mention: Mention, said: str, rest: str) -> Wish | None:
    kind, label, statement, *_ = mention
    if label == UNOWNED:
        return None
    if pattern(words.FORGET).search(rest) and not (statement and len(content(rest)) > 3):
        return Wish(verb="forget", kind=kind, label=label) if _is_owned(mention, said) else None
    if statement:
        is_kept = _is_plain(statement, said, rest) and len(statement) <= MAX_MEMORY_CHARACTERS
        return Wish(verb="keep", kind=kind, label=label, text=statement) if is_kept else None
    asks = is_question(rest) or pattern(words.WANTS).search(rest)
    if asks and _is_owned(mention, said) and not pattern(words.NOT_THE_VALUE).search(rest):
        return Wish(verb="tell", kind=kind, label=label)
    return None


def _is_plain(statement: str, said: str, rest: str) -> bool:
    """Neither used in an order, nor asked about, guessed or told of in a story."""
    before, _, after = said.partition(statement)
    is_asked = pattern(words.CHECKS).search(said) or after == "?"
    return not (
        pattern(words.USED).search(before)
        or (is_asked and not pattern("remember|记").search(rest))
        or is_unreal(rest.replace(":", ","))
        or either("GUESS").search(statement)
        or pattern("used to be|以前").search(statement)
    )


def _is_owned(mention: Mention, said: str) -> bool:
    if pattern(words.NOBODYS).search(said):
        return False
    if mention.kind == "password" or pattern(words.SOMEBODYS).search(said):
        return True
    return (
        len(mention.label.split()) == 1 and mention.kind != "secret" and "the " not in said.lower()
    )


def password_of(said: str) -> str:
    """The same however it is typed or spoken: no case, spaces or marks, and numbers in digits."""
    text = plain(said)
    return only_digits(text) or "".join(filter(str.isalnum, in_digits(text).lower()))


def readings_of(said: str) -> list[str]:
    """The password in what was said: all of it, or else its number, without "um" and "please"."""
    trimmed = pattern(words.AROUND_A_PASSWORD).sub("", bare(plain(said)))
    readings = [password_of(said), password_of(trimmed), *secret_numbers(plain(said))[:1]]
    return list(dict.fromkeys(readings))


def is_fit_password(said: str) -> bool:
    return bool(secret_numbers(password_of(said)) and secret_numbers(plain(said)))
