"""Who acts and speaks. In each text, [Name] marks the words that are that character's."""

import re
from itertools import pairwise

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
    "A crow sat in a tree. She sang. The fox bowed to the crow. She [crow]waved.",
    "There was a thimble. He [thimble]danced.",
    "A lamplighter, who was tired, [lamplighter]sat down.",
    "Zuri woke up. She yawned. Her mother came in. She [Zuri]got up and hugged her mother.",
    'Ann and Bo met Cy. Ann said to Bo, [Ann]"Come."\n[Bo]"Why?"',
    'Ann met Bo. [Bo]"Hello, Ann!"',
    'The fox turned to the crow. [fox]"How well you look!"',
    '[wolf]"Let me in," said the\nwolf to the\npig.\n[wolf]"I am so\ncold."',
    'The old goat met the little goat. [little goat]"I am lost," said the little goat. '
    '[little goat]"Help me." [old goat]"Follow me," said the goat.',
    "In the middle of the dance the goose [goose]bowed.",
    "Ben slept. From that day on the goose [goose]danced.",
    "When Ben opened the gate the goose jumped, and [goose]ran off.",
    "The cat was dozing when a dog came in, and [dog]barked.",
    "The cat hid when a dog came in, and [cat]trembled.",
    "There was a very shy teacup. She [teacup]danced.",
    "The king rode by. He sang. He left. Ann woke up. She waved to a farmer. He [farmer]bowed.",
    "The boys met a goat. The goat bowed. All [boys]clapped.",
    "[owl]'Come,' said the owl, [owl]'and I will [owl]dance.' Then she [owl]flew off.",
    "Pip sat. The owl said, [owl]'Listen.\n\n[owl]'I was young once.'",
    "The flea jumped as high as a child. She [flea]laughed.",
    "The goat ran like a girl, and was braver than a queen. She [goat]bowed.",
    "Ola came in. The bear and the hare looked at him. He [Ola]bowed.",
    "The boys met a smith. He [smith]bowed.",
    "Ann's brother came in. She [Ann]waved.",
    "Ola came home, but the cook stared, and [cook]thought he was a ghost.",
    "Ola saw a girl sitting and [girl]singing.",
    'The king had three sons. [youngest]"I will go," said the youngest.',
    'Ann sat down. [voice]"Who is there?" asked a deep voice.',
    "Ola took his hat. Then the man [man]bowed, and Ola [Ola]waved.",
    "Ann rode to the Harbour, and met a cook. It rained. She [Ann]sang.",
    "The rich boy met the poor boy. The rich boy left. The poor one [poor boy]wept.",
    "Ola saw a dog. It barked. Ola [Ola]sat. It seemed [Ola]late.",
    "The washerwoman [washerwoman]bowed. Ned [Ned]waved.",
    "A cooper was on his way home. He [cooper]sang.",
    "The hen met a fox. The fox grinned. She [hen]ran. The fox licked his paw.",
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
    "水壶问汤勺：[水壶]“冷吗？”\n[汤勺]“冷。”\n汤勺听了，[汤勺]低下头。",
    "小熊在等。小鹿问小熊：[小鹿]“走吗？”[小熊]“走！”小鹿听了，[小鹿]跳起来。",
    "小熊看见了小鹿。[小鹿]“早上好，小熊！”",
    "小兔来了。[小兔]“你去哪儿？”它问蜗牛。[蜗牛]“去河边。”",
    "叔叔坐下了。妈妈走过来。\n[叔叔]“不必了。”\n他说着，[叔叔]站起来。",
    "小熊推开门，屋里传来妈妈的声音：[妈妈]“进来吧！”",
    "风婆婆说：[风婆婆]“我来吹。”雷婆婆说：[雷婆婆]“我来敲。”",
    "第一只小猪[第一只小猪]跑了。第二只小猪[第二只小猪]笑了。第一只小猪[第一只小猪]哭了。",
    "城里的老鼠请乡下的老鼠吃饭。乡下的老鼠[乡下的老鼠]点头。城里的老鼠[城里的老鼠]笑了。",
    "小螺丝问大齿轮：[小螺丝]我有什么用？大齿轮回答：[大齿轮]用处很大。",
    "老师走了。这句话使我惭愧，于是[我]低下了头。",
    "哥哥的同学来了。他向哥哥[同学]鞠躬。",
    "晏婴见景公。公问曰：[景公]“民安乎？”婴对曰：[晏婴]“未也。”公[景公]叹。",
    "郑人有卖药者，[卖药者]坐于市。一叟问曰，[叟]此何药也。对曰，[卖药者]良药也。",
    "阿炳唱完歌。不過嗰個有錢人走咗出嚟，就話：[有錢人]「再唱啦！」",
    "小红醒了。她笑了。她唱歌。奶奶来了。小红跑了。她看到小红在跳舞，就[奶奶]拍手。",
    "司机停了车，带着孩子的妈妈们都[妈妈们]站了起来。",
    "爷爷回来了。村里的人都睡了。他[爷爷]叹了口气。",
    "小红给客人们倒茶，爷爷在门口扫地。晚上，他们[爷爷+小红]坐下了。",
    "一只名叫波波的小象[波波]迷路了。小象[波波]哭了。",
    "小偷一见国王就[小偷]跪下了。国王看着他说：[国王]“起来。”",
    "老师在等。走在最前面的是一头水牛，[水牛]低着头。",
    "小猫在睡觉。[有人]“快跑！”有人喊道。",
    "我在船上认识了一位教员。他[教员]笑了。",
    "姐姐对弟弟说：“快走。”警察叔叔[警察叔叔]挥了挥手。",
    "小熊对小鹿说：[小熊]“走吧。”\n他听了，[小鹿]点点头。",
    "我到了码头。船夫走了。\n提了箱子，[我]挤出人丛。",
    "爸爸要弟弟[弟弟]鞠躬。",
]


# Any word can be a character's, though no list has it.
FABLES = [
    (
        "从前有一个{0}。{0}在路上遇到了{1}，[{0}]挥了挥手：[{0}]“早！”{1}[{1}]点点头，问："
        "[{1}]“去哪儿？”\n[{0}]“去海边。”\n{1}很[{1}]高兴。{0}把{1}[{1}]逗笑了。",
        "茶杯 芦苇 乌云其木格 二姑婆 不倒翁 桥 马铃薯 闹钟 跳跳 司徒朗 货郎 鸡毛掸子",
    ),
    (
        'A {0} met a {1}. [{0}]"Good day," said the {0}. The {1} [{1}]bowed to the {0}.',
        "teacup reed viceroy quokka",
    ),
]
RECAST = [text.format(*pair) for text, words in FABLES for pair in pairwise(words.split())]


@pytest.mark.parametrize("marked", ENGLISH + CHINESE + RECAST)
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


@pytest.mark.parametrize(
    "text",
    [
        "天黑了，小猫大声说：“回家吧。”过了一会儿，他又大声说：“快走！”",
        "小猫看见桌上有一个苹果。苹果很红。小猫拿起苹果，安慰道：“别怕。”",
        "小猫跑过草地，快得像一匹马。据说，森林里很冷。",
        "电话响了。理想很远。数学问题很难。小猫笑了。",
    ],
)
def test_adverbs_things_and_likenesses_are_nobody(text):
    assert [one.names[0] for one in CharacterReading(text).everyone] == ["小猫"]


def test_a_line_that_is_never_closed_ends_with_its_paragraph():
    text = "The fox said, “Come down.\n\nThe crow flew away."
    [line] = CharacterReading(text).lines
    assert text[line.start : line.end] == "“Come down."


WORDS = "he she they the fox Tom and said who 's by to “ ” \" ‘ ’ , . : \n"
WORDS += " 他 她们 猫 小明 和 的 说 被 人 曰 ： 。 ， 有一个 茶壶 者 声音 里 叫 、"


@given(st.lists(st.sampled_from(WORDS.split(" ")), max_size=30), st.sampled_from([" ", ""]))
def test_any_words_give_lines_in_order_and_doers_who_are_in_the_story(words, space):
    text = space.join(words)
    reading = CharacterReading(text)
    bounds = [0, *(at for line in reading.lines for at in line[:2]), len(text)]
    assert bounds == sorted(bounds)
    assert {one for at in range(len(text)) for one in reading.doers(at)} <= {*reading.everyone}
