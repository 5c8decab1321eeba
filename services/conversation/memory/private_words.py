"""Knows a private fact, or what may be the password, by its words alone.

A password holds six digits in a row, so it is known whenever it is said, with no test against the
real one: such a test would let a guesser past the limit on attempts.
"""

from __future__ import annotations

import re
from typing import NamedTuple, cast

from services.conversation.memory import private_patterns as words
from services.conversation.memory.digits import (
    has_misheard_number,
    in_digits,
    only_digits,
    secret_numbers,
)
from services.conversation.memory.wording import bare, is_chinese, key, pattern, plain
from services.model.memories import PrivateKind

UNOWNED = "?"  # the label of a value that is only used, as in "send it to ann@example.com"
_FEWEST_BARE_DIGITS = 4


class Mention(NamedTuple):
    """A kind of private fact that a text names."""

    kind: PrivateKind
    label: str  # whose it is or what it is for, as `wording.key` gives it. Empty for one's own
    statement: str = ""  # the words that give its value; empty if it is only named
    value: str = ""
    name: str = ""  # if it is only named: in which words


class _Name(NamedTuple):
    """Words such as "my mum's phone number" or "the password for the wifi", in a text."""

    cue: re.Match[str]
    start: int
    end: int
    label: str


def spelled(text: str) -> str:
    return in_digits(plain(text))


def is_private(text: str) -> bool:
    """Whether the text must be kept from logs, history and models."""
    said = plain(text)
    if secret_numbers(said) or has_misheard_number(said):
        return True
    if len(only_digits(bare(said))) >= _FEWEST_BARE_DIGITS:
        return True
    return any(one.statement for one in mentions(in_digits(said)))


def mentions(text: str) -> list[Mention]:
    """Of a text as `spelled` gives it. Each statement holds one fact alone."""
    found: list[Mention] = []
    rest = text  # up to the next statement
    for name in reversed(_names(text)):
        found.insert(0, mention := _mention(rest, name))
        rest = text[: name.start] if mention.statement else rest
    stated = [one for one in found if one.statement]
    for one in stated:
        text = text.replace(one.statement, " . ")
    unnamed = _without_a_name(text)
    if stated or any(one.label != UNOWNED for one in unnamed):  # "My secret is my phone".
        found = [one for one in found if one.statement or pattern(words.CUE).search(text)]
    return found + unnamed


def _names(text: str) -> list[_Name]:
    emails = [one.span() for one in pattern(words.EMAIL).finditer(text)]
    cues = [
        cue
        for cue in pattern(words.CUE).finditer(text)
        if not any(start <= cue.start() < end for start, end in emails)
    ]
    names: list[_Name] = []
    for cue, following in zip(cues, [*cues[1:], None], strict=False):
        earliest = names[-1].end if names else 0
        says_which = following and text[cue.end() : following.start()] in ("", " ", "的")
        opens_a_value = names and pattern(f"{words.IS} ?").fullmatch(text, earliest, cue.start())
        if not (says_which or opens_a_value or cue.start() < earliest):
            names.append(_name(text, cue, earliest))
    return names


def _name(text: str, cue: re.Match[str], earliest: int) -> _Name:
    start = max(cue.start() - (10 if is_chinese(cue[0]) else 30), earliest)
    if before := pattern(words.BEFORE_OWNER).match(text, start, cue.start()):
        start = before.end()
    if mine := pattern(words.MINE).search(text, max(start - 4, 0), start):
        start = mine.start()
    owner, end = text[start : cue.start()], cue.end()
    if what_for := pattern(words.WHAT_FOR).match(text, end):
        owner, end = f"{owner} {what_for['label']}", what_for.end()
    sort = pattern(words.SORT).search(cue[0])
    label = _label(f"{owner} {sort[0] if sort else ''}", is_address=cue.lastgroup == "address")
    return _Name(cue, start, end, label)


def _label(owner: str, *, is_address: bool) -> str:
    owner = pattern(words.NO_LABEL).sub("", owner.strip())
    return key(pattern(words.NO_LABEL_OF_ADDRESS).sub("", owner) if is_address else owner)


def _mention(text: str, name: _Name) -> Mention:
    kind = cast(PrivateKind, name.cue.lastgroup)
    verb = pattern(words.IS).match(text, name.end)
    start = verb.end() if verb else name.end
    value = pattern(r"(?: and| please|[ ,和])+$").sub("", _clause(text[start:]))
    if _is_value(name.cue, value, after_verb=bool(verb)):
        if kind == "phone" and (number := pattern(r"\D*\d[\d ()+.,-]*(?<=\d)").match(value)):
            value = number[0]
        statement = text[name.start : start + len(value)].strip()
        is_order = not verb and pattern(words.ALSO_A_VERB).fullmatch(text, name.start, name.end)
        return Mention(kind, UNOWNED if is_order else name.label, statement, value.strip(" ,:"))
    first = pattern(words.VALUE_FIRST).search(text, 0, name.start)
    value = first["value"] if first and not pattern(words.POINTS).search(first["value"]) else ""
    if first and _is_value(name.cue, value, after_verb=True):
        return Mention(kind, name.label, text[first.start("value") : name.end], value)
    return Mention(kind, name.label, name=text[name.start : name.end])


def _clause(text: str) -> str:
    return pattern(words.NEXT_CLAUSE).split(text, 1)[0]


def _is_value(cue: re.Match[str], value: str, *, after_verb: bool) -> bool:
    kind = cue.lastgroup
    if pattern(words.ASKS).match(value):
        return False
    near = value[:40] if after_verb else pattern(words.NEXT_TO_CUE).findall(value)[0]
    if pattern(words.EMAIL).search(value) or sum(map(str.isdecimal, near)) >= 3:
        return True
    if kind in ("password", "account") and pattern(words.CODE).match(value):
        return True
    if kind != "secret" and is_chinese(cue[0]) and pattern(r"[ ,:]*[a-z]\w{3}").match(value):
        return True
    if not after_verb or pattern(words.REMARK).fullmatch(value):
        return False
    if kind in ("phone", "email"):
        return bool(pattern(r" at |@|艾特").search(value))
    return bool(pattern(words.TAKES_ANY_VALUE).search(cue[0]))


def _without_a_name(text: str) -> list[Mention]:
    """An address, an email address, a key or a secret, where no such word is said."""
    found = []
    for lives in pattern(words.LIVES).finditer(text):
        if pattern(words.PLACE).search(place := _clause(text[lives.end() :]).rstrip()):
            label = _label(lives["owner"], is_address=True) if lives["owner"] else UNOWNED
            found.append(Mention("address", label.removesuffix("have"), lives[0] + place, place))
    if not found and (street := pattern(words.STREET).search(text)):
        found.append(Mention("address", UNOWNED, street[0]))
    if email := pattern(words.EMAIL).search(text):
        found.append(Mention("email", UNOWNED, email[0]))
    shape = words.KEY + f"|{words.WORD_WITH_DIGITS}" * bool(pattern(words.GETTING_IN).search(text))
    if not found and (code := pattern(shape).search(text)):
        found.append(Mention("password", UNOWNED, code[0]))
    if not found and pattern(words.TOLD_PRIVATELY).search(text):
        secret = max((bare(one) for one in pattern(words.TOLD_PRIVATELY).split(text)), key=len)
        if len(secret) > (3 if is_chinese(secret) else 10) and not secret.endswith(("吗", "?")):
            found.append(Mention("secret", "", secret, secret))
    return found
