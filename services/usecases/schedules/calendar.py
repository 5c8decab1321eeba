"""Turns a time as a person gives it into moments, in a time zone with its summer time."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from services.model import Message, Refusal
from services.model.schedules import MAX_DAYS_AHEAD
from services.orders.times import When

_DAY = 1440


class Rule(NamedTuple):
    """When a schedule fires. Moments are milliseconds since 1970."""

    cron: str | None  # None: once
    first: int


def zone_named(name: str | None) -> ZoneInfo:
    """Without a name, this machine's."""
    try:
        return ZoneInfo(name or _local_zone_name())
    except (KeyError, ValueError, OSError):
        cause = Message("schedules.unknown_zone")
        raise Refusal("invalid_request", cause) from None


def _local_zone_name() -> str:
    from tzlocal import get_localzone_name

    return get_localzone_name() or "UTC"


def local(moment: int, zone: ZoneInfo) -> datetime:
    return datetime.fromtimestamp(moment / 1000, zone)


def moment_of(shown: datetime, zone: ZoneInfo) -> int:
    """A time that the clocks show twice is the first. One that they skip is as much later."""
    return round(shown.replace(tzinfo=shown.tzinfo or zone, fold=0).timestamp() * 1000)


def next_after(cron: str, zone: ZoneInfo, after: int) -> int:
    """croniter is given the wall clock alone, so that no time comes twice or not at all."""
    from croniter import croniter

    # From before any change of the clocks, since a skipped time may still be to come.
    offsets = (local(after - back, zone).utcoffset() or timedelta() for back in (0, 7_200_000))
    start = datetime(1970, 1, 1) + timedelta(milliseconds=after) + min(offsets)
    times = croniter(cron, start)
    while (moment := moment_of(times.get_next(datetime), zone)) <= after:
        pass
    return moment


def cron_rule(cron: str, zone: ZoneInfo, now: int) -> Rule:
    fields = cron.lower().split()
    # A field that is drawn at random would differ between workers.
    if len(fields) != 5 or any(field.startswith(("r", "h")) for field in fields):
        raise _wrong(Message("schedules.cron_fields"))
    try:
        return Rule(" ".join(fields), next_after(" ".join(fields), zone, now))
    except (ValueError, KeyError):
        raise _wrong(Message("schedules.cron_invalid")) from None


def once_rule(moment: int, now: int) -> Rule:
    if moment <= now:
        raise _wrong(Message("schedules.passed"))
    if moment - now > MAX_DAYS_AHEAD * _DAY * 60_000:
        raise Refusal("limit_exceeded", Message("schedules.too_far", limit=MAX_DAYS_AHEAD))
    return Rule(None, moment)


def rule_for(when: When, zone: ZoneInfo, now: int) -> Rule:
    if when.seconds is not None:
        return once_rule(now + round(when.seconds * 1000), now)
    if not when.minutes:
        raise no_hour()
    if when.minutes[0] < 0:
        raise _wrong(Message("schedules.no_such_time"))
    if when.repeats:
        if when.days_ahead is not None or when.next or when.month:
            raise _wrong(Message("schedules.days_and_date"))
        return cron_rule(_cron(when), zone, now)
    today = local(now, zone).date()
    # Unless it may be today, "at nine" is the likelier nine o'clock and not the nearer.
    is_today = not (when.weekdays or when.day or when.days_ahead)
    moments = [
        moment_of(datetime.combine(day, time()) + timedelta(minutes=minutes), zone)
        for day in _days(when, today)
        for minutes in (when.minutes if is_today else when.minutes[:1])
    ]
    if not moments:
        raise _wrong(Message("schedules.no_such_day"))
    return once_rule(min((one for one in moments if one > now), default=now), now)


def _cron(when: When) -> str:
    later, minutes = divmod(when.minutes[0], _DAY)
    if later and when.day:
        raise _wrong(Message("schedules.monthly_hour"))
    days = sorted((day + later + 1) % 7 for day in when.weekdays)  # cron's Sunday is 0
    named = ",".join(map(str, days)) if 0 < len(days) < 7 else "*"
    return f"{minutes % 60} {minutes // 60} {'*' if when.day is None else when.day} * {named}"


def _days(when: When, today: date) -> Iterator[date]:
    """The days that may be meant."""
    if when.day is not None:
        for year in [when.year] if when.year else [today.year, today.year + 1]:
            try:
                yield date(year, when.month or 0, when.day)
            except ValueError:
                continue
    elif when.days_ahead is not None:
        yield today + timedelta(when.days_ahead)
        if when.days_ahead == 0 and when.minutes[0] >= _DAY:  # "tonight at two", said at one
            yield today - timedelta(1)
    else:
        first = {"week": 7 - today.weekday(), "day": 1}.get(when.next, -1)
        days = (today + timedelta(ahead) for ahead in range(first, first + 9))
        yield from (day for day in days if not when.weekdays or day.weekday() in when.weekdays)


def no_hour() -> Refusal:
    return _wrong(Message("schedules.no_hour"))


def _wrong(cause: Message) -> Refusal:
    return Refusal("invalid_request", cause)
