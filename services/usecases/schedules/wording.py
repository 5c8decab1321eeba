"""When a schedule fires, in plain English and Chinese."""

from __future__ import annotations

import re
from datetime import datetime

from services.model.schedules import StoredSchedule
from services.orders.time_words import MONTHS, WEEKDAYS, WEEKDAYS_ZH
from services.usecases.schedules.calendar import local, zone_named

_PLAIN_CRON = r"(\d\d?) (\d\d?) (?:\* \* (\*|[0-6](?:,[0-6])*)|(\d\d?) \* \*)"
_NAMED_DAYS = {
    "*": ("every day", "每天"),
    "1,2,3,4,5": ("every weekday", "每周一至周五"),
}
_NEAR_DAYS = {0: ("today, ", "今天"), 1: ("tomorrow, ", "明天")}


def rule_words(schedule: StoredSchedule) -> tuple[str, str]:
    """They stay true as time passes."""
    if not schedule.cron:
        return _moment_words(local(schedule.due, zone_named(schedule.timezone)))
    if not (plain := re.fullmatch(_PLAIN_CRON, schedule.cron)):
        return f"by the cron rule {schedule.cron}", f"按 cron 规则 {schedule.cron}"
    minute, hour, weekdays, day = plain.groups()
    if day:
        english, chinese = f"on day {day} of every month", f"每月 {day} 日"
    else:
        english, chinese = _NAMED_DAYS.get(weekdays) or _weekday_words(weekdays)
    clock = f"{int(hour):02}:{int(minute):02}"
    return f"{english} at {clock}", f"{chinese} {clock}"


def confirmation(schedule: StoredSchedule, now: int, *, chinese: bool) -> str:
    """For whoever has just made it."""
    zone, what = zone_named(schedule.timezone), schedule.job.text
    first = local(schedule.due, zone)
    near = _NEAR_DAYS.get((first.date() - local(now, zone).date()).days, ("", ""))
    day, day_zh = _moment_words(first)
    rule, rule_zh = rule_words(schedule)
    what = " ".join(what.split())
    what = what if len(what) <= 80 else what[:80] + "…"
    if chinese:
        next_time = f"{near[1]} {day_zh}".strip()
        if schedule.cron:
            return f"已安排“{what}”：{rule_zh}（{zone.key}）。下一次是 {next_time}。"
        return f"已安排“{what}”：{next_time}（{zone.key}）。"
    if schedule.cron:
        return f'Scheduled "{what}" {rule} ({zone.key}). The next time is {near[0]}{day}.'
    return f'Scheduled "{what}" for {near[0]}{day} ({zone.key}).'


def _weekday_words(listed: str) -> tuple[str, str]:
    days = sorted({(int(day) - 1) % 7 for day in listed.split(",")})
    *others, last = (WEEKDAYS[day].title() for day in days)
    english = f"{', '.join(others)} and {last}" if others else last
    return f"every {english}", "每周" + "、".join(WEEKDAYS_ZH[day] for day in days)


def _moment_words(at: datetime) -> tuple[str, str]:
    clock = f"{at:%H:%M:%S}" if at.second else f"{at:%H:%M}"
    day, month = WEEKDAYS[at.weekday()].title(), MONTHS[at.month - 1].title()
    return (
        f"{day} {at.day} {month} {at.year} at {clock}",
        f"{at.year}年{at.month}月{at.day}日（周{WEEKDAYS_ZH[at.weekday()]}）{clock}",
    )
