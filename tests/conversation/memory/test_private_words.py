"""What counts as private, and what such a message asks for."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.conversation.memory.private_requests import (
    is_fit_password,
    password_of,
    read_private,
    readings_of,
)
from services.conversation.memory.private_words import is_private


def wishes(text):
    return [(one.verb, one.kind, one.label, one.text) for one in read_private(text).wishes]


@pytest.mark.parametrize(
    "said",
    [
        "105529",
        "1 0 5 5 2 9.",
        "105-529",
        "105,529",
        "１０５５２９",
        "one oh double five two nine",
        "One, zero, five, five, two, nine.",
        "ten fifty-five twenty-nine",
        "won oh five five to nine",
        "one hundred and five thousand five hundred twenty nine",
        "幺零五五二九",
        "一〇五 五二九。",
        "幺零兩個五二九",
        "要零五五二酒",
        "十万五千五百二十九",
        "10五五29",
        "105529吧",
        "um, it's 105 529 please",
    ],
)
def test_a_password_is_the_same_however_it_is_said(said):
    assert "105529" in readings_of(read_private(said, expects_password=True).password)
    assert is_private(said)


@pytest.mark.parametrize(
    ("text", "kind", "label", "words"),
    [
        ("My phone number is 555-0142-887.", "phone", "", "My phone number is 555-0142-887"),
        ("my number's oh seven double one 23", "phone", "", "my number is 071123"),
        (
            "Remember that my mum's mobile is 0712 345",
            "phone",
            "mother",
            "my mum's mobile is 0712 345",
        ),
        (
            "I live at 12 Elm Road, Leeds and I like cats",
            "address",
            "",
            "I live at 12 Elm Road, Leeds",
        ),
        ("my address is Rose Cottage", "address", "", "my address is Rose Cottage"),
        (
            "My e-mail address is ann@example.com",
            "email",
            "",
            "My email address is ann@example.com",
        ),
        ("the wifi password is hunter two", "password", "wifi", "the wifi password is hunter two"),
        (
            "the password for my email is abc",
            "password",
            "email",
            "the password for my email is abc",
        ),
        (
            "my wifi password is secret garden",
            "password",
            "wifi",
            "my wifi password is secret garden",
        ),
        ("my wifi password is o123x9!", "password", "wifi", "my wifi password is o123x9!"),
        ("My PIN is one two three four", "password", "pin", "My PIN is 1234"),
        ("my secret is that I lost my phone", "secret", "", "my secret is that I lost my phone"),
        ("告诉你一个秘密我喜欢小红", "secret", "", "我喜欢小红"),
        ("我的邮箱是abc@qq.com", "email", "", "我的邮箱是abc@qq.com"),
        ("the door code is 4821", "password", "door", "the door code is 4821"),
        ("4821 is my locker code", "password", "locker", "4821 is my locker code"),
        ("my bank account is 12345678", "account", "bank", "my bank account is 12345678"),
        ("My passport number is E1234", "identity", "passport", "My passport number is E1234"),
        ("remember privately that I broke the vase", "secret", "", "I broke the vase"),
        ("我的電話號碼是幺三八零零幺三八五六七", "phone", "", "我的电话号码是13800138567"),
        ("记住我妈妈的手机号139 1234 5678", "phone", "mother", "我妈妈的手机号139 1234 5678"),
        ("我家住在幸福路八十八号", "address", "", "我家住在幸福路八十八号"),
        ("我家的WiFi密码是abc", "password", "wifi", "我家的WiFi密码是abc"),
        ("我的银行卡密码是482913", "password", "银行卡", "我的银行卡密码是482913"),
        ("我的微信号是xiaoming", "account", "微信", "我的微信号是xiaoming"),
    ],
)
def test_a_private_fact_is_known_with_its_kind(text, kind, label, words):
    assert wishes(text) == [("keep", kind, label, words)]
    assert is_private(text)


@pytest.mark.parametrize(
    "text",
    [
        "my phone is 555 0142 and my address is 3 Elm Road",
        "我的电话是5550142我的地址是幸福路3号",
        "我住在幸福路3号电话5550142",
    ],
)
def test_two_facts_in_one_sentence_are_kept_apart(text):
    phone, address = read_private(text).wishes
    assert (phone.kind, address.kind) == ("phone", "address")
    assert phone.text.endswith("0142")
    assert "555" not in address.text


@pytest.mark.parametrize(
    ("text", "verb", "kind", "label"),
    [
        ("What's my phone number?", "tell", "phone", ""),
        ("tell me my mom's number", "tell", "phone", "mother"),
        ("what is the password for the wifi", "tell", "password", "wifi"),
        ("do you remember my email address", "tell", "email", ""),
        ("我的地址是什麼", "tell", "address", ""),
        ("我妈的电话是多少", "tell", "phone", "mother"),
        ("Forget my phone number", "forget", "phone", ""),
        ("把我的地址删掉", "forget", "address", ""),
    ],
)
def test_a_question_names_one_kind(text, verb, kind, label):
    assert wishes(text) == [(verb, kind, label, "")]


@pytest.mark.parametrize(
    "text",
    [
        "call 555 014 2887 and wave",
        "send it to ann@example.com",
        "walk to 12 Baker Street",
        "why is for eight to nine one three wrong",
        "4821",
        "email tom@school.org about it",
        "my password might be sunshine",
        "我的密码好像是芝麻开门",
        "Is my phone number 5550142887?",
        "maybe my phone number is 5550142887",
        "给13800138567打电话",
        "如果我的电话是13800138567",
    ],
)
def test_what_is_only_used_or_guessed_is_hidden_and_not_kept(text):
    assert is_private(text)
    assert "keep" not in [one[0] for one in wishes(text)]


@pytest.mark.parametrize(
    "text",
    [
        "my phone is broken",
        "where is my phone",
        "is my phone on?",
        "remove my phone from the table",
        "You need two forms of ID to apply",
        "请问这款手机支持双卡吗",
        "What is a password?",
        "what's your phone number",
        "tell me a secret",
        "tell the story of the secret garden",
        "my favourite number is 7",
        "I live in Beijing",
        "wait 3600 seconds",
        "what happened in 1969",
        "count to 1,000,000",
        "do actions 1, 2, 3, 4, 5, 6",
        "on 2030-01-05 at 7:30 wave",
        "walk 3 steps down the road",
        "我的手机没电了",
        "我住在北京",
        "一二三四五，上山打老虎",
        "十分钟后挥手三次",
    ],
)
def test_ordinary_talk_is_not_private(text):
    assert read_private(text) is None


@pytest.mark.parametrize(
    "password", ["open sesame", "4821", "1000000", "2018-05-03", "a1b2c3d4e5f6"]
)
def test_a_password_that_could_go_unnoticed_is_unfit(password):
    assert not is_fit_password(password)


@pytest.mark.parametrize("text", ["Set my password to 105 529 please", "把密碼改成幺零五五二九吧"])
def test_a_password_that_is_set_in_a_sentence_ends_with_its_number(text):
    assert password_of(read_private(text).new_password) == "105529"


NAMES = (
    "0123456789",
    "零幺二三四五六七八九",
    [
        f"{word} "
        for word in ["oh", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
    ],
)
AROUND = [
    "",
    "wave ",
    "what is ",
    "挥手",
    "stop, ",
    "do action ",
    "I like ",
    "颜色",
    "#",
    "one ",
    "十",
]


@settings(max_examples=300)
@given(
    st.text("0123456789", min_size=6, max_size=10).filter(is_fit_password),
    st.sampled_from(NAMES),
    st.sampled_from(["", " ", "-", ", "]),
    st.sampled_from(AROUND[:5] + AROUND[6:7] + AROUND[9:]),
    st.sampled_from(AROUND),
)
def test_a_password_is_noticed_in_any_sentence(password, names, gap, before, after):
    said = gap.join(names[int(digit)] for digit in password)
    assert password_of(said) == password
    assert is_private(f"{before}{said} {after}")
