"""Long numbers as people say them and recognisers write them, such as "double five" or 幺三八."""

from __future__ import annotations

import re

from providers.language.normalize import HAN
from providers.language.numerals import read_number
from services.conversation.memory.wording import pattern

SECRET_DIGITS = 6

_ENGLISH = (
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|"
    "seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|million"
)
# Each line has the words for one digit, from 0 to 9.
_NAMES = """
零 〇 洞 oh o nought naught nil
一 幺 壹
二 两 贰
三 叁
四 肆
五 伍
六 陆
七 柒 拐
八 捌
九 玖
"""
# What a recogniser writes for them. These count only among other digits.
_MISHEARD = """
灵 林 凌 玲
妖 要 腰 么 衣 医 依 won
而 儿 耳 尔 to too
山 伞 散 tree
是 寺 似 死 思 斯 for fore
无 午 武 舞 屋
留 流 刘 溜 sex
期 起 气 其 齐
吧 把 巴 爸 发 ate
就 酒 久 旧
"""
_SINGLE, _SOUND_ALIKES = (
    {word: str(digit) for digit, line in enumerate(table.split("\n")[1:]) for word in line.split()}
    for table in (_NAMES, _MISHEARD)
)
_TIMES = {"double": 2, "triple": 3, "treble": 3}
_CHINESE = "".join(one for one in _SINGLE if not one.isascii()) + "十百千万"
_WORD = rf"(?<![a-z0-9])(?:{_ENGLISH}|oh|o|nought|naught|nil|{'|'.join(_TIMES)})(?![a-z0-9'])"
_PIECE = rf"(?:\d|[{_CHINESE}]|{_WORD}|(?<=[{_CHINESE}])个(?=[\d{_CHINESE}]))"
_GAP = r"(?:[ ,.;!_/()·*-]{0,4}|(?<=dred) and |(?<=sand) and | (?:dash|hyphen|um|uh) |,? ?[杠嗯])"
_RUN = rf"{_PIECE}(?:{_GAP}{_PIECE})*"
_TOKEN = rf"\d+|[a-z]+|[{HAN}]"
# Long numbers that are nobody's secret: a date, a round amount, a list of actions, a colour.
_DATE = r"(?:19|20)\d\d([-/.])[01]?\d\1[0-3]?\d(?: \d\d?)?|[0-3]?\d([-/.])[0-3]?\d\2(?:19|20)\d\d"
_ROUND = r"[1-9]\d{0,2}0{4,}"
_LISTED = r"(?:\b(?:actions?|moves?|rgb|colou?r)(?: to)?|动作|颜色.{0,2}|#)[ :(]*$"


def in_digits(text: str, at_least: int = 3) -> str:
    """Writes each number of that many digits as digits alone. Those typed in digits stay."""

    def write(run: re.Match[str]) -> str:
        digits = _digits(run[0])
        return digits if len(digits) >= at_least and pattern(r"[^\W\d]").search(run[0]) else run[0]

    return pattern(_RUN).sub(write, text)


def numbers(text: str) -> list[str]:
    return [digits for run in pattern(_RUN).finditer(text) if (digits := _digits(run[0]))]


def secret_numbers(text: str) -> list[str]:
    """Those long enough to be a password, a phone number or an account."""
    return [
        digits
        for run in pattern(_RUN).finditer(text)
        if len(digits := _digits(run[0])) >= SECRET_DIGITS
        and not pattern(_DATE).fullmatch(run[0])
        and not pattern(_ROUND).fullmatch(digits)
        and not (
            pattern(_LISTED).search(text[max(run.start() - 16, 0) : run.start()])
            and (not run[0].isdigit() or text[run.start() - 1] == "#")
        )
    ]


def only_digits(text: str) -> str:
    """The number, if the text is nothing else, though a recogniser took some digits for words."""
    tokens = pattern(_TOKEN).findall(text.lower())
    misheard = sum(one in _SOUND_ALIKES for one in tokens)
    mended = " ".join(_SOUND_ALIKES.get(one, one) for one in tokens)
    mended = pattern(f"(?<=[{HAN}]) (?=[{HAN}])").sub("", mended)
    digits = _digits(mended) if pattern(_RUN).fullmatch(mended) else ""
    return digits if misheard * 2 <= len(digits) else ""


def has_misheard_number(text: str) -> bool:
    """Whether six digits are said one by one, of which a recogniser took one or two for words."""

    def letter(token: str) -> str:
        is_digit = (
            token in _SINGLE or token in _ENGLISH.split("|")[:10] or token in list("0123456789")
        )
        return "d" if is_digit else "m" if token in _SOUND_ALIKES else " "

    shape = "".join(map(letter, pattern(_TOKEN).findall(text.lower())))
    windows = (shape[start : start + SECRET_DIGITS] for start in range(len(shape)))
    is_listed = pattern(r"actions?|moves?|动作").search(text)
    return not is_listed and any("".join(sorted(one)) in ("dddddm", "ddddmm") for one in windows)


def _digits(run: str) -> str:
    run = pattern(r"(?<=[十百千万]) (?![一二三四五六七八九][^十]*$)").sub(",", run.lower())
    tokens = pattern(rf"{_TOKEN}|,").findall(run)
    written, times, index = "", 1, 0
    while index < len(tokens):
        token = tokens[index]
        if token in _TIMES:
            times, index = _TIMES[token], index + 1
        elif token == "个" and written:  # 三个八 is 888
            written, times, index = written[:-1], int(written[-1]), index + 1
        else:
            digits, index = _next_number(tokens, index)
            written += digits[:1] * (times - 1) + digits
            times = 1 if digits else times
    return written


def _next_number(tokens: list[str], start: int) -> tuple[str, int]:
    token, ahead = tokens[start], "".join(tokens[start : start + 4])
    if token.isdecimal():
        return "".join(str(int(one)) for one in token), start + 1
    if not pattern(".?.?.?[百千万]").match(ahead):
        if tens := pattern("([二三四五六七八九]?)十([一二三四五六七八九](?!十))?").match(ahead):
            return _SINGLE.get(tens[1], "1") + _SINGLE.get(tens[2], "0"), start + len(tens[0])
        if token in _SINGLE:
            return _SINGLE[token], start + 1
    if found := read_number(tokens, start):
        return str(int(found[0])), found[1]
    return _SINGLE.get(token, ""), start + 1
