"""Times in plain words, as heard on Tuesday 5 January 2027 at 10:00 in Shanghai."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from services.model import Refusal
from services.orders.times import read_time
from services.usecases.schedules.calendar import local, moment_of, rule_for

ZONE = ZoneInfo("Asia/Shanghai")
NOW = moment_of(datetime(2027, 1, 5, 10), ZONE)


def heard(text):
    timed = read_time(text)
    cron, first = rule_for(timed.when, ZONE, NOW)
    return cron or f"{local(first, ZONE):%m-%d %H:%M}", timed.order


@pytest.mark.parametrize(
    ("text", "when", "order"),
    [
        ("in ten minutes turn off the fan", "01-05 10:10", "turn off the fan"),
        ("Please turn off the fan in 10 min.", "01-05 10:10", "Please turn off the fan"),
        ("In half an hour, bow", "01-05 10:30", "bow"),
        ("in an hour and a half bow", "01-05 11:30", "bow"),
        ("in two and a half hours bow", "01-05 12:30", "bow"),
        ("after 1 hour and 20 minutes bow", "01-05 11:20", "bow"),
        ("in a quarter of an hour bow", "01-05 10:15", "bow"),
        ("twenty-five minutes from now bow", "01-05 10:25", "bow"),
        ("in 2 days bow", "01-07 10:00", "bow"),
        ("at 7:30 pm bow", "01-05 19:30", "bow"),
        ("Bow at 7.30 P.M.", "01-05 19:30", "Bow"),
        ("7pm: bow", "01-05 19:00", "bow"),
        ("at 19:05 bow", "01-05 19:05", "bow"),
        ("at 07:30 bow", "01-06 07:30", "bow"),
        ("at nine bow", "01-05 21:00", "bow"),
        ("at eleven forty-five bow", "01-05 11:45", "bow"),
        ("at seven oh five am bow", "01-06 07:05", "bow"),
        ("at half past six in the evening bow", "01-05 18:30", "bow"),
        ("at a quarter to eight tomorrow morning bow", "01-06 07:45", "bow"),
        ("at 12 am bow", "01-06 00:00", "bow"),
        ("at 12 pm bow", "01-05 12:00", "bow"),
        ("bow at noon", "01-05 12:00", "bow"),
        ("tonight at midnight bow", "01-06 00:00", "bow"),
        ("tonight at 8 o'clock bow", "01-05 20:00", "bow"),
        ("tomorrow bow at three", "01-06 15:00", "bow"),
        ("bow and wave tomorrow at nine, please", "01-06 09:00", "bow and wave"),
        ("on Friday at 4 pm bow", "01-08 16:00", "bow"),
        ("next Tuesday at 4 pm bow", "01-12 16:00", "bow"),
        ("on March 3rd at 8 am bow", "03-03 08:00", "bow"),
        ("at 8 pm sit down", "01-05 20:00", "sit down"),
        ("at 8 pm set the fan at 3", "01-05 20:00", "set the fan at 3"),
        ("at 8 pm wave, wait 3 seconds, then bow", "01-05 20:00", "wave, wait 3 seconds, then bow"),
        (
            "every weekday at nine tell The Narrow Bridge",
            "0 9 * * 1,2,3,4,5",
            "tell The Narrow Bridge",
        ),
        ("bow at 7 every morning", "0 7 * * *", "bow"),
        ("every night at ten bow", "0 22 * * *", "bow"),
        ("every Mon, Wed and Fri at 6:15 pm bow", "15 18 * * 1,3,5", "bow"),
        ("on Sundays at 10 am bow", "0 10 * * 0", "bow"),
        ("Monday to Thursday at 8 bow", "0 8 * * 1,2,3,4", "bow"),
        ("every Friday at midnight bow", "0 0 * * 6", "bow"),
        ("on weekends at 9:30 bow", "30 9 * * 0,6", "bow"),
        ("on the 1st of every month at 9 am bow", "0 9 1 * *", "bow"),
        ("半小时后关灯", "01-05 10:30", "关灯"),
        ("请在一个半小时以后关灯", "01-05 11:30", "关灯"),
        ("过十五分钟关灯", "01-05 10:15", "关灯"),
        ("１小时２０分钟后，关灯", "01-05 11:20", "关灯"),
        ("一刻钟后后退", "01-05 10:15", "后退"),
        ("兩個小時後關燈", "01-05 12:00", "關燈"),
        ("明天下午三点开灯", "01-06 15:00", "开灯"),
        ("明早7点半开灯", "01-06 07:30", "开灯"),
        ("今晚十二点关灯", "01-06 00:00", "关灯"),
        ("后天中午一点一刻开灯", "01-07 13:15", "开灯"),
        ("晚上八点零五分的时候点头", "01-05 20:05", "点头"),
        ("十一点点头", "01-05 11:00", "点头"),
        ("19：30开灯", "01-05 19:30", "开灯"),
        ("下周一上午九点二十开灯", "01-11 09:20", "开灯"),
        ("2月14日早上8点开灯", "02-14 08:00", "开灯"),
        ("每天早上七点开灯", "0 7 * * *", "开灯"),
        ("每晚十点半关灯", "30 22 * * *", "关灯"),
        ("每周一三五早上七点开灯", "0 7 * * 1,3,5", "开灯"),
        ("每周一三五七点开灯", "0 7 * * 1,3,5", "开灯"),
        ("每周一三点开灯", "0 15 * * 1", "开灯"),
        ("每周二十点开灯", "0 10 * * 2", "开灯"),
        ("每周一10点开灯", "0 10 * * 1", "开灯"),
        ("周一到周五8:30开灯", "30 8 * * 1,2,3,4,5", "开灯"),
        ("每个星期六和星期天晚上六点开灯", "0 18 * * 0,6", "开灯"),
        ("工作日早上九点讲《独木桥》", "0 9 * * 1,2,3,4,5", "讲《独木桥》"),
        ("每月1号上午十点开灯", "0 10 1 * *", "开灯"),
    ],
)
def test_a_time_is_parted_from_its_order(text, when, order):
    assert heard(text) == (when, order)


@pytest.mark.parametrize(
    "text",
    [
        "wait ten minutes, then bow",
        "walk for ten minutes",
        "every 3 minutes read the voltage",
        "turn on the light, then turn it off in 5 minutes",
        "turn on the light and turn it off at nine pm",
        "set the fan at 3",
        "keep the heater at 21",
        "set the lamp at 40%",
        "set the dial from 5 to 9",
        "等十分钟后挥手",
        "往前走八分钟后坐下",
        "往后退一点",
        "一点一点往前挪",
        "三四点开灯",
        "两分钟后退",
    ],
)
def test_other_numbers_name_no_time(text):
    timed = read_time(text)
    assert timed is None or not timed.when.is_whole


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("at 25:00 bow", "No clock"),
        ("七点七十分开灯", "No clock"),
        ("today at 8 am bow", "has passed"),
        ("on February 30 at 8 am bow", "no such day"),
        ("every morning bow", "at what time"),
        ("in 400 days bow", "366 days"),
    ],
)
def test_a_time_that_cannot_be_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        heard(text)
