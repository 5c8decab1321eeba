"""The wake name, and the robot's own words, in texts as Whisper writes them."""

import pytest

pytest.importorskip("faster_whisper", reason="needs .ci/install-whisper")

from services.listening.own_voice import Heard, Line
from services.listening.wake import find_call


@pytest.mark.parametrize(
    ("name", "text", "rest"),
    [
        ("Maya", "Maya, wave twice.", "wave twice."),
        ("Maya", "maya wave", "wave"),
        ("Maya", "Hey, Maia! Wave.", "Wave."),
        ("Maya", "Mya, wave", "wave"),
        ("Maya", "Meyer, wave", "wave"),
        ("Maya", "Maya, Maya, wave", "wave"),
        ("Maya", "Can you dance, Maya?", "Can you dance?"),
        ("Maya", "瑪雅,揮手", "揮手"),
        ("Maya", "Maya挥手", "挥手"),
        ("Maya", "Go back two steps Maya.", "Go back two steps"),
        ("Maya", "Maya.", ""),
        ("Maya", "Hello Maya!", ""),
        ("Maya", "Maya’s.", ""),
        ("Maya", "Mary's", None),
        ("玛雅", "Maya, wave", "wave"),
        ("玛雅", "马亚开灯", "开灯"),
        ("小多", "曉朵,揮手", "揮手"),
        ("小多", "你好小多小多开灯", "开灯"),
        ("小多", "Xiaoduo, wave", "wave"),
        ("小多", "Shao Duo, wave", "wave"),
        ("小多", "跳个舞吧小多", "跳个舞吧"),
        ("Mr Chips", "Mr. Chips, wave", "wave"),
        ("Zoë", "Zoe, wave", "wave"),
        ("R2", "R2, wave", "wave"),
        ("Maya", "Wave twice.", None),
        ("Maya", "May I have a dance?", None),
        ("Maya", "My ear hurts", None),
        ("Maya", "Mama, turn on the light", None),
        ("Maya", "Maya's light is on", None),
        ("Maya", "I gave it to Maya", None),
        ("Maya", "Tell Maya to wave", None),
        ("玛雅", "妈妈开灯", None),
        ("小多", "小刘,开灯", None),
        ("小多", "好多人在跳舞", None),
        ("小多", "我喜欢小多", None),
        ("!", "wave", None),
        ("Maya", "...", None),
    ],
)
def test_the_name_is_known_by_its_sound(name, text, rest):
    call = find_call(text, [name])
    assert (call and call.rest) == rest


def heard(text, *lines, found=True):
    return Heard(text, [Line(one, 2, cued_at=0, found_at=[0] * found) for one in lines])


@pytest.mark.parametrize("found", [True, False])
@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Stop!", '"Stop!"'),
        ("Stop, stop, stop.", '"Stop!" cried the fox.'),
        ("Stop!", '"Stop!" cried the fox.'),
        ("The bus, stop.", "The bus stopped."),
        ("Wait!", "Weight."),
        ("停下來!", "“停下来！”"),
        ("聽下", "“停下！”"),
        ("Ting!", "“停！”"),
    ],
)
def test_the_robots_own_cry_is_no_stop(text, line, found):
    assert heard(text).has_a_persons_stop
    assert not heard(text, line, found=found).has_a_persons_stop


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Stop!", "The fox ran to the top of the hill."),
        ("The fox ran to the top stop of the hill.", "The fox ran to the top of the hill."),
        ("He was afraid of, please stop.", "He was afraid of the water."),
        ("Stop!", '"Wait for me!"'),
        ("停下来", "小兔子听见雨落下来了。"),
        ("河邊住著一隻停下小狐狸", "河边住着一只小狐狸。"),
    ],
)
def test_a_persons_stop_over_a_line_is_one(text, line):
    assert heard(text, line).has_a_persons_stop


def test_an_order_in_a_story_is_the_robots_own():
    assert heard("Mia, wave twice.", '"Maya, wave twice,"').is_the_robots
    assert heard("小朵,回手", "“小多，挥手！”").is_the_robots
    assert not heard("Maya, turn on the light.", "The fox ran to the river.").is_the_robots


def test_a_line_that_was_found_at_another_time_is_still_expected_at_its_own():
    assert Line("Stop!", 1, cued_at=10, found_at=[4]).overlaps(10.5, 11)
    assert Line("Stop!", 1, cued_at=10, found_at=[4]).overlaps(4.2, 4.6)
    assert not Line("Stop!", 1, cued_at=10, found_at=[4]).overlaps(7, 8)
