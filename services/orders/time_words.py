"""The words for a time, in both languages: one pattern for each piece, such as a day or an hour.

Patterns match folded text. times.py puts the pieces together by the names of their groups.
"""

from __future__ import annotations

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
WEEKDAYS_ZH = "一二三四五六日"
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
UNIT_SECONDS = {"s": 1, "秒": 1, "m": 60, "分": 60, "刻": 900, "h": 3600, "小": 3600, "钟": 3600}
UNIT_SECONDS |= {"d": 86_400, "天": 86_400}

_DIGIT = "one|two|three|four|five|six|seven|eight|nine"
_TEEN = "ten|eleven|twelve|thirteen|fourteen|fifteen|sixteen|seventeen|eighteen|nineteen"
_TENS = rf"(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)(?:[ -](?:{_DIGIT}))?"
_WORDS = rf"(?:{_TENS}|{_TEEN}|{_DIGIT})\b"
_HOUR = rf"(?P<hour>\d\d?(?!\d)|(?:ten|eleven|twelve|{_DIGIT})\b)"
_MINUTE = rf"(?:[:.]| )(?P<minute>\d\d(?!\d)|(?:{_TENS}|{_TEEN}|oh? (?:{_DIGIT}))\b)"
_HALF_DAY = r" ?(?P<period>[ap]\.?m\b\.?)"
_OCLOCK = r" o['’ ]?clock"
_AT = r"(?:at(?: about| around| exactly)?|@) ?"
_PART = "(?P<period>morning|afternoon|evening|night)"
_DAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?\b"
_DAYS = rf"(?P<days>{_DAY}(?:(?:,? and |,? & |, ?|/| to | through | ?- ?| ){_DAY}){{0,6}})"
_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_NTH = r"(?:the )?(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?:,? (?P<year>\d{4}))?"

_ZH = "[0-9]{1,2}|[零〇一二两三四五六七八九十]{1,3}"
_DAY_ZH = "[一二三四五六日天1-7]"
_WEEK_ZH = "(?:周|星期|礼拜)"
# In 每周一三点, the 三 is the hour.
_DAYS_ZH = (
    rf"{_WEEK_ZH}(?P<days>{_DAY_ZH}"
    rf"(?:[、,和与及到至~-]?每?{_WEEK_ZH}?{_DAY_ZH}(?!(?:(?<=\d)\d)? ?[点时:])){{0,6}})"
)
_PART_ZH = "(?P<period>凌晨|清晨|早上|早晨|上午|中午|下午|傍晚|晚上|夜里|夜间|深夜|半夜|午夜)"

# One amount of time, such as "two and a half hours" or 一个半小时.
AMOUNT = (
    rf"(?:(?P<half>half (?:an? )?|(?:a )?half[ -]|半个?)|(?P<quarter>(?:a )?quarter (?:of an )?)"
    rf"|(?P<count>\d{{1,6}}(?:\.\d{{1,3}})?|{_WORDS}|an?\b|[零一二两三四五六七八九十百]{{1,6}})"
    r" ?个?(?P<and_half>半|and a half )?) ?"
    r"(?P<unit>(?:seconds?|secs?|s|minutes?|mins?|m|hours?|hrs?|h|days?)(?![a-z])"
    r"|秒钟?|分钟?|刻钟|小时|钟头|天)(?P<then_half> and a half|半)?"
)
_ONE_AMOUNT = AMOUNT
for _name in ("half", "quarter", "count", "and_half", "unit", "then_half"):
    _ONE_AMOUNT = _ONE_AMOUNT.replace(f"?P<{_name}>", "?:")
_DELAY = rf"(?P<delay>{_ONE_AMOUNT}(?:(?: and |零| )?{_ONE_AMOUNT}){{0,2}})"

ENGLISH = (
    rf"(?:in|after) (?:about |another )?{_DELAY}(?:['’]?s? time| from now)?",
    rf"{_DELAY} (?:from now|later)",
    rf"{_AT}(?P<offset>half|(?:a )?quarter|\d\d?|{_WORDS})(?: minutes)? "
    rf"(?P<side>past|to) {_HOUR}(?:{_HALF_DAY})?",
    rf"(?:{_AT})?{_HOUR}(?:{_MINUTE})?(?:{_OCLOCK})?{_HALF_DAY}",
    rf"(?:{_AT})?{_HOUR}(?:{_OCLOCK}|:(?P<minute>\d\d)(?!\d))",
    rf"(?:{_AT})(?:12 |twelve )?(?P<named>noon|midday|midnight)",
    rf"(?P<bare>{_AT}){_HOUR}(?:{_MINUTE})?(?![.:]\d| ?[%°])",
    r"(?P<daily>every ?day|each day|daily)",
    rf"(?P<daily>every|each) {_PART}",
    rf"(?:every|each|on) (?:(?P<weekdays>week ?days?|work(?:ing)? ?days?|school days?)"
    rf"|(?P<weekend>weekends?))(?: {_PART}s?)?",
    r"(?P<weekdays>weekdays)|(?:at )?(?P<weekend>weekends)",
    rf"(?:(?P<every>every|each) |(?:on )?(?P<next>next) |on |this |from )?{_DAYS}(?: {_PART}s?)?",
    rf"(?P<ahead>today|(?:the )?day after tomorrow|tomorrow)(?: {_PART})?",
    rf"(?P<ahead>this) {_PART}",
    r"(?P<ahead>to)(?P<period>night)",
    rf"(?:in the|at) {_PART}",
    rf"on {_NTH} of (?P<monthly>every|each) month",
    rf"(?P<monthly>every|each) month on {_NTH}",
    rf"(?:on )?{_MONTH} {_NTH}{_YEAR}",
    rf"(?:on )?{_NTH} (?:of )?{_MONTH}{_YEAR}",
    r"(?:on )?(?P<year>\d{4})-(?P<month>\d\d)-(?P<day>\d\d)",
)
CHINESE = (
    rf"(?:再?过)? ?{_DELAY} ?[之以]?后(?!退)",
    rf"再?过 ?{_DELAY}",
    r"(?P<daily>每一?天|每日|天天)",
    r"(?P<daily>每)(?P<period>晚|早)上?",
    r"(?:每个?|每逢)?(?P<weekdays>工作日)",
    r"(?:每个?|每逢)(?P<weekend>周末)",
    rf"(?:(?P<every>每个?|每逢)|(?P<next_week>下个?)|这个?|本)?{_DAYS_ZH}",
    r"(?P<ahead>今|明|大后|后)[天日]",
    r"(?P<ahead>今|明)(?P<period>晚|早)上?",
    rf"(?P<monthly>每个?月) ?(?P<day>{_ZH}) ?[号日]",
    rf"(?:(?P<year>\d{{4}}) ?年 ?)?(?P<month>{_ZH}) ?月 ?(?P<day>{_ZH}) ?[号日]",
    _PART_ZH,
    # 点头 is a nod, and in 七点三次 the 三 counts something else.
    rf"(?P<hour>{_ZH}) ?(?:点(?!头)|时(?!后)|:(?=\d)) ?(?P<sharp>钟|整)?"
    rf"(?:(?P<minute>半|[一三]刻|(?:{_ZH})(?= ?分)|\d\d|[零〇][一二三四五六七八九]"
    r"|[二三四五]?十[一二三四五六七八九]?)(?: ?分)?)?",
)
# Before a time, and no part of the order.
OPENING = (
    r"(?:(?:please|(?:can|could) you|robot|hey|ok(?:ay)?)\b|请你?|麻烦你?|帮我|机器人|记得|[\s,])*"
)
# Between two pieces, or between the time and the order.
JOINT = r"(?:[\s,:;.。、]|的时候|的|在|于|准时|定时|左右|sharp\b)*"
# Most texts have none of these, and so need no other pattern.
HINT = (
    r"\b(?:at|in|after|later|now|every|each|daily|past|to|tomorrow|tonight|today|on)\b|clock"
    r"|\d ?[ap]\.?m|\d:\d|[@点时后过每]"
)
