import pytest

from tests.providers.language.planning import events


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
        ("母鸡跳起舞来了。", "going"),
        ("她在楼上楼下寻了一遍。", "going"),
        ("我把碗推开了。", "quarrel"),
        ("六月末的一个早晨，天很热。", "greeting"),
        ("青蛙长着一个嘴巴。", "quarrel"),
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
        ("我醒来了。", "waking"),
        ("他倒下了。", "falling"),
        ("鸟儿们纷纷飞向对岸。", "flight"),
        ("我们在长凳上等了很久。", "waiting"),
        ("他们吵起架来。", "quarrel"),
        ("他抬手指了指天。", "pointing"),
        ("狮子派猴子去送信。", "ordering"),
        ("他一把拉住伊。", "blocking"),
        ("老师把我领进教室。", "going"),
        ("“我该怎么感谢你呢？”", "thanks"),
        ("“你写得真好。”", "praise"),
        ("“那怎么成呢？”", "refusal"),
        ("医生笑了，夸他是条好汉。", "praise"),
        ("我一面说，一面往后退。", "retreat"),
        ("妈妈让小明去买盐。", "ordering"),
        ("他催我快走。", "ordering"),
        ("“快丢掉！”", "pointing"),
        ("他们一边唱一边跳。", "dancing"),
        ("她不太相信。", "refusal"),
        ("他坐着不动。", "sitting"),
        ("他在老位子上落了座。", "sitting"),
    ],
)
def test_a_common_wording_is_read(text, concept):
    assert concept in events(text)
