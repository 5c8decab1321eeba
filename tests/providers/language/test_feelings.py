import pytest

from providers.language.reading import read


@pytest.mark.parametrize(
    ("text", "emotion"),
    [
        ("今天真開心", "happy"),
        ("养了十年的猫走了[泪]", "sad"),
        ("他一点也不高兴", "sad"),
        ("凭什么扣我工资😡", "angry"),
        ("她吓得浑身发抖", "scared"),
        ("他不安地等着", "nervous"),
        ("他俩竟然是兄弟", "surprised"),
        ("多亏你帮忙", "grateful"),
        ("妈妈的杯子在桌上", "calm"),
        ("蛋糕是给姐姐的结婚礼物，他哭了", "sad"),
        ("soooo happy rn", "happy"),
        ("They went home sadly.", "sad"),
        ("no more cookies :(", "sad"),
        ("I was happy at first but now I am scared.", "scared"),
        ("I can't believe it", "surprised"),
        ("She was not afraid.", "calm"),
        ('"Over here," cried the boy.', "calm"),
    ],
)
def test_the_feeling_is_read(text, emotion):
    assert read(text).feeling.emotion == emotion


@pytest.mark.parametrize(
    "texts",
    [("他有点难过", "他难过", "他悲痛欲绝"), ("a bit sad", "I am sad", "I am so sad!")],
)
def test_intensity_follows_the_wording(texts):
    assert [read(text).feeling.intensity for text in texts] == [1, 2, 3]


def test_one_hint_does_not_colour_a_long_passage():
    assert read("a smile").feeling.emotion == "happy"
    assert read("a smile " + "and a table " * 40).feeling.emotion == "calm"
