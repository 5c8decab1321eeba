"""Mandarin to Kokoro's phonemes: characters to words, to pinyin, to IPA with arrows for tones."""

from __future__ import annotations

import re
from functools import cache

import rjieba
from cn2an import an2cn
from pypinyin import Style, lazy_pinyin
from pypinyin.contrib.tone_convert import to_finals, to_initials, to_normal
from pypinyin.pinyin_dict import pinyin_dict


def table(pairs: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in pairs.split())


_INITIALS = table("b=p p=pʰ d=t t=tʰ g=k k=kʰ h=x j=ʨ q=ʨʰ x=ɕ zh=ꭧ ch=ꭧʰ sh=ʂ r=ɻ z=ʦ c=ʦʰ")
_FINALS = table(
    "a=a o=wo e=ɤ ê=ɛ er=ɚ ai=ai ei=ei ao=au ou=ou an=an en=ən ang=aŋ eng=əŋ ong=ʊŋ "
    "i=i ia=ja ie=je iao=jau iou=jou ian=jɛn in=in iang=jaŋ ing=iŋ iong=jʊŋ "
    "u=u ua=wa uo=wo uai=wai uei=wei uan=wan uen=wən uang=waŋ ueng=wəŋ v=y ve=ɥe van=ɥɛn vn=yn"
)
_TONES = table("1=→ 2=↗ 3=↓ 4=↘")
_AFTER_A_HISS = ("z", "c", "s", "zh", "ch", "sh", "r")
# Readings that the dictionary lists second, but that a story nearly always means.
_ALONE = table("地=de5 得=de5 长=chang2 哦=o2 嗯=en4 哟=yao1")
_READINGS = (
    (re.compile(r"(?<=[一两三四五六七八九十几这那每百千哪])只"), "zhi1"),
    (
        re.compile(
            r"(?<=[^懂值觉记获取赢难舍晓显免使不只非就还总也都我你他她们])得(?![到意知出罪])"
        ),
        "de5",
    ),
    (re.compile(r"(?<=(.))(?<=\1\1)地(?![上下里面方])"), "de5"),
    (re.compile(r"长(?=[得着出满了大])"), "zhang3"),
    (re.compile(r"(?<=[很太真好又更么最])长|长(?=长)|(?<=长)长"), "chang2"),
)

_DIGITS = "零一二三四五六七八九"
_NUMBER = r"\d+(?:\.\d+)?"
_COUNTED = "个只次天位条本步岁件张辆遍圈下块点头棵朵颗匹把双名种秒分小米斤年周"
_SPELLINGS = tuple(
    (re.compile(pattern, re.ASCII), written)
    for pattern, written in (
        (r"(?<=\d),(?=\d{3}(?!\d))", ""),
        (r"\b(\d{1,2}):00\b", r"\1点"),
        (r"\b(\d{1,2}):(\d\d)\b", r"\1点\2分"),
        (rf"({_NUMBER})%", r"百分之\1"),
        (r"(\d+)/(\d+)", r"\2分之\1"),
        (r"(?<=\d)-(?=\d)", "到"),
        (r"(?<![A-Za-z])-(?=\d)", "负"),
        (r"°C?", "度"),
        (rf"¥({_NUMBER})", r"\1元"),
        (rf"\$({_NUMBER})", r"\1美元"),
        (r"\+", "加"),
        (r"×", "乘"),
        (r"÷", "除以"),
        (r"=", "等于"),
        (rf"(?<![\d.第])2(?!年级)(?=[{_COUNTED}])", "两"),
    )
)
# Years, codes and telephone numbers are read digit by digit.
_DIGIT_BY_DIGIT = re.compile(r"(?<![\d.])(?:(?!\d000)\d{4}(?=年)|0\d+|\d{11,})", re.ASCII)


def spell_numbers(text: str) -> str:
    for pattern, written in _SPELLINGS:
        text = pattern.sub(written, text)
    text = _DIGIT_BY_DIGIT.sub(lambda found: _digits(found[0]), text)
    return re.sub(r"([0-9]{1,10})(?:\.([0-9]+))?", _number, text)


def phonemes(han: str) -> str:
    readings = {at.start(): said for pattern, said in _READINGS for at in pattern.finditer(han)}
    words, at = [], 0
    for word in rjieba.cut(han):
        syllables = [_ALONE[word]] if word in _ALONE else _pinyin(word)
        words.append("".join(_ipa(readings.get(at + i, one)) for i, one in enumerate(syllables)))
        at += len(word)
    return " ".join(words)


def name_phonemes(name: str) -> str:
    """A name in pinyin, such as Xiaoming, on a level tone. Empty if it is not pinyin."""
    syllables = _syllable().findall(name.lower())
    return (
        "".join(_ipa(f"{one}1") for one in syllables) if "".join(syllables) == name.lower() else ""
    )


def _digits(digits: str) -> str:
    return "".join(_DIGITS[int(one)] for one in digits)


def _number(found: re.Match[str]) -> str:
    return str(an2cn(found[1])) + (f"点{_digits(found[2])}" if found[2] else "")


def _pinyin(word: str) -> list[str]:
    """One syllable for each character. One that the dictionary lacks is said as 某, "some"."""
    known = "".join(one if ord(one) in pinyin_dict else "某" for one in word)
    return lazy_pinyin(known, Style.TONE3, neutral_tone_with_five=True)


def _ipa(syllable: str) -> str:
    plain, tone = syllable[:-1], _TONES.get(syllable[-1], "")
    initial, final = to_initials(plain), to_finals(plain)
    sound = "ɨ" if final == "i" and initial in _AFTER_A_HISS else _FINALS.get(final, "ən")
    vowel = sound.rstrip("nŋ")
    return _INITIALS.get(initial, initial) + vowel + tone + sound[len(vowel) :]


@cache
def _syllable() -> re.Pattern[str]:
    readings = {one for some in pinyin_dict.values() for one in some.split(",")}
    known = sorted({to_normal(one) for one in readings}, key=len, reverse=True)
    return re.compile(f"(?:{'|'.join(one for one in known if to_finals(one))})(?![aeiou])")
