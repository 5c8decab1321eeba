"""Takes out the pinyin and zhuyin that children's books put beside Chinese characters."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from services.documents.layout import HAN
from services.documents.traced import Edit, Traced

_INITIAL = "(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])"
_FINAL = "(?:[iu]?ang|i?ong|[ei]ng|[iuv]?an|[eiuv]n|i?ao|u?ai|ei|ou|er|i[aeu]|u[aoie]|ve|[aoeiuv])"
_WORD = re.compile(f"{_INITIAL}?{_FINAL}(?:{_INITIAL}{_FINAL})*r?|ng?|m")
_JYUTPING = re.compile("(?:ng|[gk]w|[bpmfdtnlgkhzcsjw])?(?:aa|eo|oe|yu|[aeiou])(?:ng|[iumnptk])?")
_NEUTRAL = frozenset(["de", "le", "ma", "ne", "ba", "zi", "zhe", "men", "ge", "ya", "la", "a"])
_TONE_MARK = re.compile("[\u0300\u0301\u0304\u0306\u030c]")
_NUMBERED = re.compile(r"(?<=[a-z])[0-6](?!\d)")
_ZHUYIN = re.compile(r"[ˊˇˋ˙\s]*[ㄅ-ㄩ][ㄅ-ㄩˉˊˇˋ˙\s]*")
_PLAIN_LETTERS = str.maketrans({"ɑ": "a", "ɡ": "g", "\u0308": None})
_SEPARATORS = re.compile(r"[\W_]+")

_LETTER = "A-Za-zÀ-ɏɑɡ\u0300-\u030c"
_SOUND = rf"[{_LETTER}ㄅ-ㄩ˙][{_LETTER}ㄅ-ㄩˉˊˇˋ˙0-6 \u3000'’·,，.。!！?？:/-]{{0,300}}"
_HAS_SOUND = re.compile(f"[{_LETTER}ㄅ-ㄩ]")
# These stay text until they are used: each takes milliseconds to compile, and few texts need it.
_HAS_HAN = f"[{HAN}]"
_BRACKETED = (
    rf" ?[(（\[【〔{{《<] ?(?:(?:拼音|[读讀]作?音?|音|念)[:：]?)?"
    rf"(?P<sound>{_SOUND})[)）\]】〕}}》>](?: (?=[{HAN}]))?"
)
# Ruby as Markdown editors write it: {熊|xióng}, [熊]{xióng}, [熊]^(xióng) and ｜熊《xióng》.
_RUBY = (
    rf"[{{\[｜](?P<base>[{HAN}]+)(?:\||\]\^?[({{]|《|\}}\()"
    rf"(?P<sound>{_SOUND}(?:\|{_SOUND})*)[}})》]"
)
_BARE = (
    rf"(?<=[{HAN}])(?P<space> ?)"
    rf"(?P<sound>[{_LETTER}]+[1-5]?(?:[ '’]?(?<![{_LETTER}])[{_LETTER}]+[1-5]?)*"
    rf"|[ㄅ-ㄩˊˇˋ˙]+)(?: (?=[{HAN}]))?"
)
_LINE = re.compile(r".*\S.*\n?")
_SPACE_IN_CHINESE = rf"(?<=[{HAN}，。！？])[ \t\u3000]+(?=[{HAN}，。！？])"


def without_pinyin(traced: Traced) -> Traced:
    if not (_HAS_SOUND.search(traced.text) and re.search(_HAS_HAN, traced.text)):
        return traced
    edits: list[Edit] = []
    for ruby in re.finditer(_RUBY, traced.text):
        if _is_toned(ruby["sound"]) or _is_toneless(ruby["sound"]):
            edits += Edit(ruby.start(), ruby.start("base")), Edit(ruby.end("base"), ruby.end())
    traced = traced.edited(edits)
    for find in (_whole_lines, _in_brackets, _bare):
        traced = traced.edited(find(traced.text))
    return traced


def _whole_lines(text: str) -> Iterator[Edit]:
    """A line of pinyin above or below its characters, which are spaced out to match."""
    lines = list(_LINE.finditer(text))
    for index, line in enumerate(lines):
        beside = [
            near
            for near in lines[max(0, index - 1) : index + 2]
            if re.compile(_HAS_HAN).search(near[0])
        ]
        if beside and line not in beside and _is_toned(line[0]):
            yield Edit(*line.span())
            for near in beside:
                yield from (
                    Edit(*gap.span())
                    for gap in re.compile(_SPACE_IN_CHINESE).finditer(text, *near.span())
                )


def _in_brackets(text: str) -> Iterator[Edit]:
    brackets = [
        found
        for found in re.finditer(_BRACKETED, text)
        if re.compile(_HAS_HAN).search(text, max(0, found.start() - 3), found.end() + 1)
    ]
    toned = [found for found in brackets if _is_toned(found["sound"])]
    # Without a tone, (run) or (long) may be English: it takes several, or a toned one near by.
    toneless = [
        found
        for found in brackets
        if _is_toneless(found["sound"])
        and re.compile(_HAS_HAN).match(text, max(0, found.start() - 1))
    ]
    if not toned and len(toneless) < 2:
        toneless = [one for one in toneless if one["sound"] in _NEUTRAL or " " in one["sound"]]
    return (Edit(*found.span()) for found in toned + toneless)


def _bare(text: str) -> Iterator[Edit]:
    """As in 小xiǎo熊xióng, which is what copying from a page with ruby gives."""
    runs = [found for found in re.finditer(_BARE, text) if not found["sound"][0].isupper()]
    toned = [found for found in runs if _is_toned(found["sound"])]
    if len(toned) < 2:
        return (Edit(*found.span()) for found in toned if not found["space"])
    return (Edit(*found.span()) for found in toned + [r for r in runs if _is_toneless(r["sound"])])


@lru_cache(maxsize=1024)
def _is_toned(sound: str) -> bool:
    if _ZHUYIN.fullmatch(sound):
        return True
    spelling = unicodedata.normalize("NFD", sound.lower().replace("u:", "v")).translate(
        _PLAIN_LETTERS
    )
    plain, marks = _TONE_MARK.subn("", spelling)
    plain, numbers = _NUMBERED.subn(" ", plain)
    words = _SEPARATORS.sub(" ", plain).split()
    if not (marks or numbers) or (numbers and len(sound) == 2 and sound.isupper()):  # as in A4
        return False
    return all(_WORD.fullmatch(word) or (numbers and _JYUTPING.fullmatch(word)) for word in words)


def _is_toneless(sound: str) -> bool:
    syllable = re.compile(f"{_INITIAL}?{_FINAL}")
    return all(syllable.fullmatch(word) for word in sound.replace("ü", "v").split())
