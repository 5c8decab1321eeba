from datetime import datetime, timezone
from zoneinfo import ZoneInfo

import pytest

from services.model import Refusal
from services.orders.times import When
from services.usecases.schedules.calendar import (
    cron_rule,
    local,
    moment_of,
    next_after,
    rule_for,
    zone_named,
)

NEW_YORK = ZoneInfo("America/New_York")


def at(text):
    return moment_of(datetime.fromisoformat(text), timezone.utc)


def firings(cron, after, count, zone=NEW_YORK):
    moment = at(after)
    return [
        f"{local(moment := next_after(cron, zone, moment), zone):%d %H:%M %z}" for _ in range(count)
    ]


def test_a_time_of_day_follows_summer_time():
    assert firings("0 7 * * *", "2027-03-13T00:00-05:00", 2) == ["13 07:00 -0500", "14 07:00 -0400"]


@pytest.mark.parametrize("after", ["2027-03-13T12:00-05:00", "2027-03-14T03:05-04:00"])
def test_a_skipped_time_fires_an_hour_later_by_the_clock(after):
    assert firings("30 2 * * *", after, 2) == ["14 03:30 -0400", "15 02:30 -0400"]


def test_a_repeated_time_fires_the_first_time_only():
    assert firings("30 1 * * *", "2027-11-06T12:00-04:00", 2) == [
        "07 01:30 -0400",
        "08 01:30 -0500",
    ]
    assert firings("30 1 * * *", "2027-11-07T01:10-05:00", 1) == ["08 01:30 -0500"]


def test_a_frequent_rule_never_fires_twice_at_one_moment():
    assert firings("*/30 * * * *", "2027-03-14T01:10-05:00", 4) == [
        "14 01:30 -0500",
        "14 03:00 -0400",
        "14 03:30 -0400",
        "14 04:00 -0400",
    ]


def test_summer_time_of_half_an_hour():
    zone = ZoneInfo("Australia/Lord_Howe")
    assert firings("15 2 * * *", "2027-10-02T12:00+10:30", 1, zone) == ["03 02:45 +1100"]


def test_a_timer_counts_real_time_across_a_change():
    now = at("2027-11-07T01:30-04:00")
    assert rule_for(When(seconds=3600), NEW_YORK, now).first == at("2027-11-07T01:30-05:00")


@pytest.mark.parametrize("cron", ["* * * * * *", "@daily", "61 * * * *", "0 0 30 2 *", "R * * * *"])
def test_a_wrong_cron_rule_is_refused(cron):
    with pytest.raises(Refusal, match="cron"):
        cron_rule(cron, NEW_YORK, at("2027-01-01T00:00+00:00"))


@pytest.mark.parametrize("name", ["Mars/Olympus", "Asia", "../UTC", "UTC+8", "北京"])
def test_an_unknown_zone_is_refused(name):
    with pytest.raises(Refusal, match="no such zone"):
        zone_named(name)
