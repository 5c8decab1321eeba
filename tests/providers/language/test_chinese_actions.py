import pytest

from providers.language.reading import read
from tests.providers.language.planning import cards


def events(text):
    return {cue.concept for robot in ("duos", "bittle") for cue in read(text, cards(robot)).cues}


@pytest.mark.parametrize(
    ("text", "concept"),
    [
        ("他转过身，看着大家。", "death"),
        ("他气昏了头。", "death"),
        ("她磨磨蹭蹭地穿鞋。", "affection"),
        ("夸梅住在隔壁。", "praise"),
        ("他抱着头。", "hugging"),
        ("她把脸埋在围巾里。", "digging"),
        ("烧终于退了。", "retreat"),
        ("小鹿退了回来。", "returning"),
        ("他冻得直发抖。", "fright"),
        ("她气得浑身发抖。", "fright"),
        ("他笑得直跺脚。", "quarrel"),
        ("她不肯松手。", "refusal"),
        ("他低下头喝水。", "disappointment"),
        ("她把水倒在盆里。", "falling"),
        ("他用手指蘸了一点蜜。", "pointing"),
        ("太阳快落山了。", "going"),
        ("细佬打住喊露。", "calling"),
    ],
)
def test_a_look_alike_is_not_the_event(text, concept):
    assert concept not in events(text)


@pytest.mark.parametrize(
    ("text", "concept"),
    [
        ("她连连摆手。", "refusal"),
        ("他哪里肯听。", "refusal"),
        ("店小二哈着腰。", "bowing"),
        ("他跪在国王面前。", "respect"),
        ("她跳起了家乡的舞。", "dancing"),
        ("小猫钻到了柜子底下。", "hiding"),
        ("小狗蜷在门口。", "lying_down"),
        ("他打了一个小小的哈欠。", "stretching"),
        ("她等了整整一天。", "waiting"),
        ("他举起了拳头。", "quarrel"),
        ("她把面包递给弟弟。", "kindness"),
        ("他捡起一块石头。", "reaching_down"),
        ("两个人的手握在了一起。", "handshake"),
        ("佢同我握咗手。", "handshake"),
        ("师颔之。", "nodding"),
    ],
)
def test_a_common_wording_is_read(text, concept):
    assert concept in events(text)
