"""Finds the speakers' names in a script, and none in prose."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from services.documents.layout import HAN

# A bracket may hold one more, and may be wrapped, but ends with its paragraph.
_OPENS, _CLOSES = r"(（\[【〔", r")）\]】〕"
BRACKET = (
    rf"[{_OPENS}](?:[^{_OPENS}{_CLOSES}\n]|\n(?!\s*\n)|[(（][^(（)）\n]{{0,80}}[)）]){{1,400}}"
    rf"[{_CLOSES}]"
)

_CAPITALISED = r"[A-ZÀ-ÞＡ-Ｚ][A-Za-zÀ-ɏ'’-]{0,20}"
_NAME = (
    rf"(?:(?:Mrs?|Ms|Dr|MRS?|MS|DR)\. )?"
    rf"{_CAPITALISED}(?:(?: and| &|,)? {_CAPITALISED}){{0,3}}(?: ?\d\d?)?"
    rf"|[{HAN}](?:[{HAN}、·]{{0,9}}|[ \u3000]{{1,2}}[{HAN}])[A-Z\d]?|[a-z]{{1,12}}"
)
_LINE_START = r"(?m:^)[ \t\u3000]*"
# The larger patterns stay text until they are used: each takes milliseconds to compile.
_WITH_COLON = (
    rf"(?:{_LINE_START}|(?<=[.!?。！？…)）\]】])[ \u3000]?)"
    rf"(?P<name>{_NAME})[ \u3000]?(?:{BRACKET} ?)?"
    r"(?P<mark>[:：︰](?!//)(?<!\d.(?=\d))[ \t\u3000]*)"
)
_COLON = re.compile("[:：︰]")
_ON_OWN_LINE = rf"{_LINE_START}(?P<name>{_NAME})(?: ?{BRACKET})?(?P<mark>[ \t]*)(?=\n\s*\S)"
_WITH_FULL_STOP = (
    rf"{_LINE_START}(?P<name>[A-Z]{{2,20}}(?: [A-Z]{{2,20}})?)(?: ?{BRACKET})?(?P<mark>\.\s)"
)
_IN_BRACKETS = rf"{_LINE_START}[\[【](?P<name>{_NAME})(?P<mark>[\]】][:：]? *)(?=\S)"
_ROLE = re.compile(r"[甲乙丙丁合齐齊男女师師生众眾A-DＡ-Ｄ]|旁白|主持人.?|(?i:narrator)")
# Words that head a line in prose, in orders, or in a script's front page.
_HEADING = (
    r"(?i:moral|lesson|note|notes|nb|ps|warning|caution|tip|hint|title|author|by|source|date|time"
    r"|place|setting|scene|act|cast|characters|props|chapter|part|page|step|day|summary|question"
    r"|answer|example|remember|look|listen|first|second|third|next|then|finally|later|now|end"
    r"|repeat|loop|forever|if|else|otherwise|orders?|commands?|task|story|text|illustrations?"
    r"|translation|language|license|subject|to|from|re|update|morning|evening|epilogue|prologue"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day)(?: .{1,5})?|(?i:the (?:end|moral|lesson))"
    r"|.*(?:寓意|道理|[启啟]示|教[训訓]|注意|提示|[备備][注註]|[标標][题題]|[题題]目|作者|[来來]源|日期"
    r"|[时時][间間]|地[点點]|人物|角色|道具|[场場]景|背景|故事|[问問][题題]|答案|例如|比如|如下|[总總][结結]"
    r"|[结結][局果尾]|首先|然[后後]|最[后後]|接[着著]|否[则則]|[记記]住|指令|命令|[动動]作|任[务務]|[简簡]介).?"
    r"|(?:第|步[骤驟]|重[复複]|循[环環]|如果|每|星期).*|[注註]"
)
# Words that make it a clause, as in 他说： and 小熊点点头：
_CLAUSE = (
    r"(?i:\b(?:said|says|asked|cried|replied|he|she|it|they|we)\b)"
    r"|^[他她它佢我你这這那].|[说說道问問答喊叫想唱讲講曰话話写寫的]$|[了着著很是把被又就也都在不没沒]"
    r"|[笑哭叹嘆挥揮摇搖]|[点點抬低回]头|[点點]頭|鞠躬|拍手"
)
_SPOKEN_LINE = re.compile(
    r"\s*(?:[(（\[【]|(?:.+\n){0,8}?.*[.!?。！？…)）\]】][\"”」]? *$)", re.MULTILINE
)
_MID_SENTENCE = rf"[{HAN}，,]\n\Z"  # a short line after this is only wrapped
_NUMERAL = re.compile("[IVX]+")
_IS_BRACKET = re.compile(BRACKET)
_LINE = re.compile(r".+")
_LONGEST_LINE = 500  # of a turn, as far as it is searched for a direction


@dataclass(frozen=True)
class Label:
    """A speaker's name where a turn starts. A direction may stand between it and its mark."""

    speaker: str
    name: tuple[int, int]  # with the indentation before it
    mark: tuple[int, int]  # the colon, with the space after it
    form: Literal["colon", "mid-line", "other"]


def find_labels(text: str, is_order: Callable[[str], bool]) -> list[Label]:
    """Empty unless the text is a script."""
    with_colon = list(_with_colon(text))
    opening = [label for label in with_colon if label.form == "colon"]
    if opening and _is_script(text, with_colon):
        turns = Counter(label.speaker.casefold() for label in with_colon)
        one_line = "\n" not in text.strip()
        labels = [
            label
            for label in with_colon
            if _is_role(label.speaker)
            or turns[label.speaker.casefold()] > 1
            or label.form == "colon"
            or (one_line and _is_short(label.speaker))
        ]
        return [label for label in labels if not is_order(label.speaker)]
    for pattern, marks in ((_ON_OWN_LINE, "\n"), (_WITH_FULL_STOP, "."), (_IN_BRACKETS, "]】")):
        may_match = any(mark in text for mark in marks)
        if may_match and (labels := _without_colon(text, pattern, is_order)):
            return labels
    return []


def is_heading(line: str) -> bool:
    """Whether a line of a script, such as "Scene 2: the wood", belongs to no speaker."""
    head = re.split("[:：]", line, maxsplit=1)[0].strip()
    return head != line.strip() and len(head) < 20 and not _is_name(head)


def _with_colon(text: str) -> Iterator[Label]:
    if not _COLON.search(text):
        return
    labelled_line = -1
    for found in re.finditer(_WITH_COLON, text):
        line = text.rfind("\n", 0, found.start("name")) + 1
        opens_line = found.start() == line or bool(
            _IS_BRACKET.fullmatch(text[line : found.start()].strip())
        )
        if _is_name(found["name"]) and (opens_line or line == labelled_line):
            labelled_line = line
            yield _label(found, "colon" if opens_line else "mid-line")


def _is_script(text: str, labels: list[Label]) -> bool:
    turns = Counter(label.speaker.casefold() for label in labels)
    lines = [line for line in _LINE.findall(_IS_BRACKET.sub("", text)) if line.strip()]
    mostly = 3 * len(labels) >= len([line for line in lines if not is_heading(line)])
    # Prose has 小熊转过身：“你好！” and wrapped lines that start with "this: ".
    sure = [
        label
        for label in labels
        if _is_short(label.speaker)
        or (
            text[label.mark[1] : label.mark[1] + 1] not in "“\"「‘'" and not label.speaker.islower()
        )
    ]
    directed = any(
        _IS_BRACKET.search(text, label.name[1], _line_end(text, label)) for label in sure
    )
    if any(_is_role(label.speaker) for label in labels):
        return mostly or directed or len(labels) > 1
    if len(labels) > len(turns) > 1:
        return mostly or not all(label.speaker.islower() for label in labels)
    if len(lines) == 1 and sure and _is_short(sure[0].speaker) and text.rstrip()[-1] in "!?！？":
        return True
    return mostly and (directed or len(sure) > 1)


def _without_colon(text: str, pattern: str, is_order: Callable[[str], bool]) -> list[Label]:
    """A title or a line of verse looks the same, so it takes more to be sure."""
    found = [
        one
        for one in re.finditer(pattern, text)
        if _is_name(one["name"]) and not one["name"].islower()
    ]
    name_lines = {one.start() for one in found}
    found = [
        one
        for one in found
        if _SPOKEN_LINE.match(text, one.end())
        and one.end() + 1 not in name_lines
        and not re.compile(_MID_SENTENCE).search(text, max(0, one.start() - 2), one.start())
    ]
    turns = Counter(one["name"] for one in found)
    # A title has a blank line after it, or starts with "The".
    sure = [
        one
        for one in found
        if _is_role(one["name"])
        and not text.startswith("\n\n", one.end())
        and " " not in one["name"]
    ]
    directed = any(
        _IS_BRACKET.match(text[one.end("name") : one.end() + 402].lstrip()) for one in sure
    )
    if not (len(found) > len(turns) > 1 or len(sure) > 1 or directed):
        return []
    return [_label(one, "other") for one in found if not is_order(one["name"])]


def _label(found: re.Match[str], form: Literal["colon", "mid-line", "other"]) -> Label:
    name = found["name"]
    speaker = name if name[0] < "\u3000" else "".join(name.split())
    return Label(speaker, (found.start(), found.end("name")), found.span("mark"), form)


def _line_end(text: str, label: Label) -> int:
    end = text.find("\n", label.mark[1] + 1)
    return min(len(text) if end < 0 else end, label.mark[1] + _LONGEST_LINE)


def _is_name(name: str) -> bool:
    return not (re.fullmatch(_HEADING, name) or re.search(_CLAUSE, name))


def _is_role(name: str) -> bool:
    return bool(_ROLE.fullmatch(name)) or (
        name.isupper() and name.isascii() and not _NUMERAL.fullmatch(name)
    )


def _is_short(name: str) -> bool:
    return len(name) <= 3 if name[0] >= "\u3000" else name.istitle() and " " not in name
