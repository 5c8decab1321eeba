"""Who acts and speaks. In each text, [Name] marks the words that are that character's."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from providers.language.characters.reading import CharacterReading

MARK = re.compile(r"\[(.*?)\]")

ENGLISH = [
    "The fox [fox]bowed to the crow.",
    "The king was [fox]bowed to by the fox.",
    "To the queen the knight [knight]bowed low.",
    "Tom [Tom]bowed to Mary. She [Mary]waved back.",
    "tom walked in and [tom]bowed to lily. lily [lily]waved.",
    "Mia met her grandpa at the gate. He [grandpa]hugged her, and she [Mia]laughed.",
    "The robot rolled in and [robot]waved at Lucy. Lucy [Lucy]clapped. It [robot]danced.",
    "Seeing the lion, the mouse [mouse]trembled.",
    "The lion [mouse]frightened the mouse.",
    "Anna and Leo [Anna+Leo]ran home. They [Anna+Leo]danced. Leo told Anna to [Anna]jump.",
    "There was a bear called Bruno. The bear saw a duck [duck]swimming, and [Bruno]waved.",
    "Zuri met a girl in a hat, who [girl]waved.",
    "The old man sat down. The young man [young man]bowed, and the old man [old man]nodded.",
    "Grandma gave Sam a cake. Sam thanked her. His eyes [Sam]lit up.",
    "Presently up [hare]came a hare.",
    '[teapot]"Good morning," said the teapot.',
    'The teacher came in, and Ben bowed. [teacher]"Sit," she said. [Ben]"Thanks," he said.',
    "[owl]‘Who are you?’ asked the owl. [mouse]‘I’m Pip,’ said the mouse. [mouse]‘I live here.’",
    '[Ann]"Come," said Ann.\n[Bo]"Why?" asked Bo.\n[Ann]"To dance."\n[Bo]"No."',
    'The fox turned to the crow. [fox]"How well you look!"',
    '[wolf]"Let me in," said the\nwolf to the\npig.\n[wolf]"I am so\ncold."',
]
CHINESE = [
    "小明走进教室，向老师[小明]鞠了一躬。老师[老师]点点头，让他[小明]坐下。",
    "王芳对李老师说：[王芳]“谢谢您！”李老师笑了，朝她[李老师]挥手。她高兴得[王芳]跳起来。",
    "小猫看见小狗在[小狗]跳舞，就[小猫]跑过去，[小猫]拍起手来。",
    "狐狸被老虎[狐狸]吓了一跳，转身就[狐狸]跑。老虎把小兔子[小兔子]吓哭了。",
    "小熊被妈妈[妈妈]抱了起来。",
    "[小熊]“你好！”小熊说。[小鹿]“你好！”小鹿回答。\n[小熊]“一起玩吧？”\n[小鹿]“好啊！”",
    "烏鴉看見狐狸，[烏鴉]嚇了一跳。狐狸說：[狐狸]「你好。」",
    "太阳对风说：[太阳]“我们比一比。”风[风]笑了。",
    "小红和小刚一起[小红+小刚]跳舞。小刚向小红[小刚]挥手，她也[小红]挥了挥手。",
    "机器人豆豆醒了。它[豆豆]伸了个懒腰。",
    "孙悟空[孙悟空]跳上云头，向唐僧[孙悟空]拜了一拜。猪八戒[猪八戒]大笑。",
    "听到老师的表扬，张伟[张伟]跳了起来。",
    "小猫说：[小猫]你好。小狗说：[小狗]再见。",
    "汤姆的奶奶[奶奶]笑了。汤姆马上[汤姆]跑过去。",
    "有一天，森林里[大象]来了一头大象，[大象]向大家挥手。",
]


@pytest.mark.parametrize("marked", ENGLISH + CHINESE)
def test_words_go_to_whoever_does_or_says_them(marked):
    reading = CharacterReading(MARK.sub("", marked))

    def answered(mark):
        doers = reading.doers(len(MARK.sub("", marked[: mark.start()])))
        return f"[{'+'.join(one.names[0] for one in doers)}]"

    assert MARK.sub(answered, marked) == marked


@pytest.mark.parametrize(
    "text", ['The cat was called "Tiger" by all.', "它的名字是“美好”的意思。", "The boys' dog ran."]
)
def test_words_that_are_only_named_are_no_line(text):
    assert CharacterReading(text).lines == []


def test_a_line_that_is_never_closed_ends_with_its_paragraph():
    text = "The fox said, “Come down.\n\nThe crow flew away."
    [line] = CharacterReading(text).lines
    assert text[line.start : line.end] == "“Come down."


WORDS = "he she they the fox Tom and said who 's by to “ ” \" ‘ ’ , . : \n"
WORDS += " 他 她们 猫 小明 和 的 说 被 人"


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=30), st.sampled_from([" ", ""]))
def test_any_words_give_lines_in_order_and_doers_who_are_in_the_story(words, space):
    text = space.join(words)
    reading = CharacterReading(text)
    bounds = [0, *(at for line in reading.lines for at in line[:2]), len(text)]
    assert bounds == sorted(bounds)
    assert {one for at in range(len(text)) for one in reading.doers(at)} <= {*reading.everyone}
