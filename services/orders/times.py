"""Parts an order from the words that say when: "at 7:30 pm", "in ten minutes", 每天早上七点."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cache

from providers.language.normalize import fold, plain_character
from providers.language.numerals import read_number
from services.orders import time_words as words

_LONGEST_TEXT = 500
_LONGEST_PIECE = 70
_MOST_PIECES = 4
_AHEAD = {"tomorrow": 1, "明": 1, "后": 2, "大后": 3}
_MINUTES = {"半": 30, "half": 30, "一刻": 15, "quarter": 15, "a quarter": 15, "三刻": 45}
_MORNING = ("am", "morning", "凌晨", "清晨", "早上", "早晨", "上午", "早")
_NIGHT = ("night", "晚上", "晚", "夜里", "夜间", "深夜", "半夜", "午夜")
# In "turn it on and turn it off at nine", the time belongs to the last order alone.
_SEVERAL_CLAUSES = (
    r"[,;!?。，；！？\n]|\.\s|\b(?:then|until|till|but|if|when)\b|然后|接着"
    r"|\band (?:turn|switch|set|stop|shut|put|off|wait)\b"
)
_SETS_A_VALUE = r"\b(?:set|keep|hold|put|run|leave|point|aim|spin|drive)\b"

Pieces = dict[str, str]


@dataclass(frozen=True)
class When:
    """A time as a person gives it, without the day or the zone that they speak in."""

    seconds: float | None = None  # from now
    # Minutes after midnight, the likelier first: "at nine" may be either. From 1440, a day later.
    minutes: tuple[int, ...] = ()
    weekdays: tuple[int, ...] = ()  # Monday is 0
    repeats: bool = False
    days_ahead: int | None = None
    next: str = ""  # "day" for next Monday, which is not today; "week" for 下周一
    year: int | None = None
    month: int | None = None
    day: int | None = None  # of the month

    @property
    def is_whole(self) -> bool:
        """False for "every morning", which names no hour."""
        return self.seconds is not None or bool(self.minutes)


@dataclass(frozen=True)
class Timed:
    """A text in its two parts."""

    when: When
    order: str  # the rest, as it was typed


def read_time(text: str) -> Timed | None:
    """The time that the text opens or ends with. Whether the rest is an order is not judged."""
    if len(text) > _LONGEST_TEXT:
        return None
    typed = "\n".join(" ".join(line.split()) for line in text.strip().splitlines())
    folded = "".join(map(_folded, typed))
    if not re.search(words.HINT, folded):
        return None
    pieces: Pieces = {}
    start = _read_opening(folded, pieces)
    end = _read_ending(folded, start, pieces)
    order = typed[start:end].strip(" ,，")
    if not pieces or not (when := _when(pieces)):
        return None
    return Timed(when, order)


def is_one_clause(text: str) -> bool:
    return not re.search(_SEVERAL_CLAUSES, text.lower().strip(" ,.!?。！"))


def _folded(character: str) -> str:
    """One character for one, so that places in the folded text hold for the typed one."""
    plain = character.lower() if character.isascii() else fold(plain_character(character))
    return plain if len(plain) == 1 else character


@cache
def _patterns(chinese: bool) -> list[re.Pattern[str]]:
    if chinese:
        return [re.compile(one) for one in words.CHINESE]
    return [re.compile(rf"(?<![a-z0-9:])(?:{one})(?![a-z0-9])") for one in words.ENGLISH]


def _groups(match: re.Match[str]) -> Pieces:
    return {name: text for name, text in match.groupdict().items() if text}


def _add(pieces: Pieces, matches: list[re.Match[str]]) -> re.Match[str] | None:
    """Takes the longest, unless it says again what is known: a second time is the order's."""
    for match in sorted(matches, key=lambda one: -len(one[0]))[:1]:
        found = _groups(match)
        again = found.keys() & pieces.keys()
        if again - {"period"} or "delay" in pieces or ("delay" in found and pieces):
            return None
        # In "tonight at 12 am" the first tells which day, and in "9 pm tonight" either would do.
        if again and pieces["period"] in _NIGHT:
            del found["period"]
        pieces.update(found)
        return match
    return None


def _skip(pattern: str, text: str, at: int) -> int:
    match = re.compile(pattern).match(text, at)
    return match.end() if match else at


def _read_opening(text: str, pieces: Pieces) -> int:
    patterns = [*_patterns(False), *(() if text.isascii() else _patterns(True))]
    start, at = 0, _skip(words.JOINT, text, _skip(words.OPENING, text, 0))
    for _ in range(_MOST_PIECES):
        if not (match := _add(pieces, [m for one in patterns if (m := one.match(text, at))])):
            break
        start = at = _skip(words.JOINT, text, match.end())
    return start


def _read_ending(text: str, start: int, pieces: Pieces) -> int:
    """Only English puts a time last."""
    end, found = len(text), dict(pieces)
    for _ in range(_MOST_PIECES):
        last = len(re.sub(r"(?:[ ,.!?]|\b(?:please|sharp|thanks))+$", "", text[:end]))
        first = max(start, last - _LONGEST_PIECE)
        matches = [
            match
            for pattern in _patterns(False)
            for match in pattern.finditer(text, first, last)
            if match.end() == last
        ]
        if not (match := _add(found, matches)):
            break
        end = match.start()
    # "Set the fan at 3" gives a value, unless something else makes the 3 an hour.
    is_bare = "bare" in found and found.keys() <= {"bare", "hour", "minute"}
    if not is_one_clause(text[start:end]) or (is_bare and re.search(_SETS_A_VALUE, text)):
        return len(text)
    pieces.update(found)
    return end


def _number(text: str) -> float:
    text = re.sub(r"^(?:oh? |[零〇](?=.))", "", text)
    if text in ("a", "an"):
        return 1
    found = read_number(re.findall(r"[0-9.]+|[a-z]+|[^ -]", text.replace("〇", "零")))
    if not found:
        raise ValueError(text)
    return found[0]


def _when(pieces: Pieces) -> When | None:
    try:
        if "delay" in pieces:
            return When(seconds=sum(map(_seconds, re.finditer(words.AMOUNT, pieces["delay"]))))
        weekdays, ahead = _weekdays(pieces), pieces.get("ahead")
        is_habit = len(weekdays) > 1 or "days" in pieces.get("days", "")
        month = pieces.get("month", "")[:3]
        if pieces == {"hour": "一"}:  # 一点 is also "a little".
            return None
        return When(
            minutes=_minutes(pieces),
            weekdays=weekdays,
            repeats=is_habit or bool(pieces.keys() & {"daily", "every", "monthly"}),
            days_ahead=None if not ahead else 2 if "after" in ahead else _AHEAD.get(ahead, 0),
            next="week" if "next_week" in pieces else "day" if "next" in pieces else "",
            year=int(pieces["year"]) if "year" in pieces else None,
            month=_month(month) if month else None,
            day=int(_number(pieces["day"])) if "day" in pieces else None,
        )
    except ValueError:  # such as 三四点, "three or four o'clock"
        return None


def _month(name: str) -> int:
    return words.MONTHS.index(name) + 1 if name in words.MONTHS else int(_number(name))


def _seconds(amount: re.Match[str]) -> float:
    count = 0.5 if amount["half"] else 0.25 if amount["quarter"] else _number(amount["count"])
    if amount["and_half"] or amount["then_half"]:
        count += 0.5
    return count * words.UNIT_SECONDS[amount["unit"][0]]


def _weekdays(pieces: Pieces) -> tuple[int, ...]:
    if "weekdays" in pieces or "weekend" in pieces:
        return (5, 6) if "weekend" in pieces else (0, 1, 2, 3, 4)
    names = {name[:3]: n for n, name in enumerate(words.WEEKDAYS)} | {"天": 6}
    names |= {name: n % 7 for n, name in enumerate(words.WEEKDAYS_ZH + "1234567")}
    days: list[int] = []
    is_range = False
    for word in re.findall(r"[a-z]+|.", pieces.get("days", "")):
        if word in ("to", "through", "-", "~", "到", "至"):
            is_range = True
        elif (day := names.get(word[:3])) is not None:
            while is_range and days[-1] != day:
                days.append((days[-1] + 1) % 7)
            days.append(day)
            is_range = False
    return tuple(sorted(set(days)))


def _minutes(pieces: Pieces) -> tuple[int, ...]:
    """An hour or a minute that no clock shows gives -1, for the calendar to refuse."""
    if "named" in pieces:
        return (1440,) if pieces["named"] == "midnight" else (720,)
    if "hour" not in pieces:
        return (720,) if pieces.get("period") == "中午" else ()
    written = pieces.get("minute") or pieces.get("offset") or "0"
    hour, minute = int(_number(pieces["hour"])), _MINUTES.get(written) or int(_number(written))
    if hour > 24 or minute > 59:
        return (-1,)
    hours = _hours(hour, pieces.get("period", "").replace(".", ""), pieces["hour"][0] == "0")
    if pieces.get("side") == "to":
        return tuple((one * 60 - minute) % 1440 for one in hours)
    return tuple(one * 60 + minute for one in hours)


def _hours(hour: int, period: str, has_zero: bool) -> tuple[int, ...]:
    if period in _NIGHT:  # The night goes on into the next day.
        return (24 + hour % 12,) if hour <= 4 or hour == 12 else (hour + 12 * (hour < 12),)
    if hour > 12 or hour == 0:
        return (hour,)
    if period in _MORNING:
        return (hour if period == "上午" else hour % 12,)
    if period:
        return (hour if period == "中午" and hour > 9 else hour % 12 + 12,)
    if has_zero:
        return (hour,)
    return (hour + 12, hour) if hour <= 5 else (hour, hour + 12)
