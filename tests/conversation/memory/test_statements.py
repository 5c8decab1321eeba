"""What is kept, what never is, and what a newer fact replaces."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.conversation.memory.known import Known
from services.conversation.memory.persons import to_them
from services.conversation.memory.private_requests import read_private
from services.conversation.memory.replacing import after
from services.conversation.memory.requests import Forget, Recall, Remember, read_request
from services.model.memories import Memory


def kept(text):
    request = read_request(text)
    return request.facts if isinstance(request, Remember) else []


def known(*texts):
    memories = []
    for fact in (fact for text in texts for fact in kept(text)):
        new = Memory(id=fact.text, kept_at=0, **fact.model_dump())
        memories = [*filter(None, (after(fact, one) for one in memories)), new]
    return Known(memories)


def lines(table):
    return [line.strip() for line in table.strip().splitlines()]


KEPT = """
My name is Ann. | name=Ann
my name's ann lee | name=Ann Lee
Hi, I'm Tom! | name=Tom
you can call me Sam | name=Sam
my name is tom i am eight years old and i love cats | name=Tom age=8 likes=cats
My name is Ann. What's yours? | name=Ann
I just turned 9 | age=9
My birthday is on the 3rd of May | birthday=on the 3rd of May
I live in Leeds | home=Leeds
I'm from Kenya | origin=Kenya
I'm a maths teacher | job=a maths teacher
I'm in third grade | grade=third grade
I really like dinosaurs a lot | likes=dinosaurs
I'm hungry but I love pizza | likes=pizza
I don’t like broccoli | not:likes=broccoli
I can't stand spiders | not:likes=spiders
My favourite story is The Narrow Bridge | favourite=The Narrow Bridge
Blue is my favorite color | favourite=Blue
I'm allergic to peanuts | allergy=peanuts
I'm scared of the dark | fear=the dark
I have a dog called Max | has=a dog called Max
My sister's name is Lily | sister/name=Lily
My mum is a nurse | mother/job=a nurse
We live in Cardiff now. | home=Cardiff
our dog's called Biscuit | dog/name=Biscuit
I've been a nurse for ten years | job=a nurse for ten years
Ice cream is the food I love most | favourite=Ice cream
I'd rather you always spoke a bit slower | pace=slower
My name is Ann, wave twice | name=Ann
我哥哥今年十五岁 | 哥哥/age=15
我晚上一般九点睡觉 | habit=晚上一般九点
I play the piano | does=
I usually get up at seven | habit=at seven
my usual temperature is twenty two degrees | usual=22
I like the room at 23.5°C | usual=23.5
I prefer 24 degrees | usual=24
I like it when you speak slowly | pace=slower
I prefer a quieter voice | loudness=softer
Remember that the spare key is in the blue drawer | note=in the blue drawer
Don't forget that I like tea, please | likes=tea
The meeting is on Friday, remember that | note=on Friday
我叫小明 | name=小明
我的名字是王小雨。 | name=王小雨
你好,我是乐乐 | name=乐乐
叫我阿杰吧 | name=阿杰
我叫小明今年八歲我喜歡貓 | name=小明 age=8 likes=猫
我叫小红，住在杭州，喜欢画画 | name=小红 home=杭州 likes=画画
我的生日是五月三号 | birthday=五月三号
我上三年级了 | grade=三年级
我妈妈是医生 | mother/job=医生
我特别喜欢吃草莓 | likes=吃草莓
我不喜歡吃香菜 | not:likes=吃香菜
我最喜欢的故事是《独木桥》 | favourite=独木桥
我最喜欢蓝色 | favourite=蓝色
我对花生过敏 | allergy=花生
我养了一只猫，叫咪咪 | has=一只猫
我常用的温度是二十六度 | usual=26
我平时把空调开到24度 | usual=24
我喜欢你说话慢一点 | pace=slower
以后小声点说话 | loudness=softer
记住钥匙在抽屉里 | note=在抽屉里
請記住我每週三要上鋼琴課 | habit=每周三
"""

NEVER = """
I'm hungry
I'm Tired.
I am so happy today
remember that I'm hungry
I have a headache
I have a question
I'd like a story
I like it
I love you
I like that story
I used to like trains
Today I like tea
I'm five minutes late
Do I like cats?
do you know i like cats
I like cats?
wave twice
call me later
call me a taxi
remember to turn off the light
Remember when we went to the zoo?
I think I like jazz
Maybe my name is Bob
remember that I might move to Paris
If I were a cat, I love fish
Pretend my name is Batman
I like spiders, just kidding
The fox said, "I love grapes."
Once upon a time there was a girl. I am Alice, she cried.
my name is tom said the cat
Say I love broccoli
Tom likes apples
Make a note of our plan for tomorrow.
I am the big bad wolf and I love little pigs
我喜欢猫吧
我怕我忘了
你喜欢猫吗
我饿了
记住我现在很累
我今天喜欢吃面
我喜欢你
我喜欢这个
我喜欢什么
我是不是喜欢猫
我叫你停下
我叫了外卖
叫我起床
记得关灯
我可能喜欢足球
我好像对芒果过敏
如果我是一只猫我喜欢吃鱼
假装我叫孙悟空
狐狸说我喜欢葡萄
从前有一只小猫，我叫咪咪
我喜欢吃辣椒才怪
我有一个问题
我怕他不来
"""


@pytest.mark.parametrize("case", lines(KEPT))
def test_a_lasting_statement_is_kept(case):
    text, expected = case.split(" | ")
    kinds = [(re.match("(not:)?[^:]+", one.topic)[0], one.value) for one in kept(text)]
    assert " ".join(f"{kind}={value}" for kind, value in kinds) == expected
    assert read_private(text) is None


@pytest.mark.parametrize("text", lines(NEVER))
def test_states_questions_orders_guesses_and_stories_are_never_kept(text):
    assert kept(text) == []


@pytest.mark.parametrize(
    ("said", "left"),
    [
        (["My name is Ann", "我叫安安"], ["我叫安安"]),
        (["I like cats", "I don't like cats any more"], ["I do not like cats anymore"]),
        (["I hate carrots", "I love eating carrots now"], ["I love eating carrots now"]),
        (["I like cats and dogs", "I hate dogs"], ["I like cats", "I hate dogs"]),
        (["I like cats", "I like dogs"], ["I like cats", "I like dogs"]),
        (["I like cats", "My dad hates cats"], ["I like cats", "My dad hates cats"]),
        (["My favourite food is pizza", "I no longer like pizza"], ["I no longer like pizza"]),
        (["I live in Rome", "I moved to Oslo"], ["I moved to Oslo"]),
        (["I live in Rome", "I don't live in Oslo"], ["I live in Rome", "I do not live in Oslo"]),
        (["My dog is called Max", "I don't have a dog"], ["I do not have a dog"]),
        (["I'm in the chess club", "I'm not in the chess club"], ["I am not in the chess club"]),
        (["My bedtime is eight", "my bedtime is nine now"], ["my bedtime is nine now"]),
        (["I have a cat, her name's Bo"], ["I have a cat, her name is Bo"]),
        (["I like kale", "kale is gross, I hate it"], ["I hate kale"]),
        (["我们班有四十个学生", "我们班有42个人"], ["我们班有42个人"]),
        (["我喜欢吃苹果", "我不再喜欢苹果了"], ["我不再喜欢苹果了"]),
        (["我最喜欢的颜色是红色", "My favorite color is blue"], ["My favorite color is blue"]),
        (["记住钥匙在抽屉里", "记住钥匙放在桌子上"], ["钥匙放在桌子上"]),
        (["记住明天上午看牙", "记住明天下午开会"], ["明天上午看牙", "明天下午开会"]),
        (
            [
                "Remember the key is in the box",
                "Remember the key is red",
                "Note: the key is on a hook",
            ],
            ["the key is red", "the key is on a hook"],
        ),
    ],
)
def test_a_newer_fact_replaces_only_what_it_contradicts(said, left):
    assert [one.text for one in known(*said).memories] == left


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What's my name?", "your name is Ann"),
        ("do you remember what my name is", "your name is Ann"),
        ("我叫什麼名字", "your name is Ann"),
        ("你还记得我几岁吗", "你今年八岁"),
        ("How old am I?", "你今年八岁"),
        ("what's my favorite color", "你最喜欢的颜色是蓝色"),
        ("我最喜欢什么颜色？", "你最喜欢的颜色是蓝色"),
        ("Do I like cats?", "you do not like cats"),
        ("What is my dog's name?", "you have a dog called Max"),
        ("where are the keys", "the key is in your bag"),
    ],
)
def test_a_question_finds_its_memory(question, answer):
    facts = known(
        "my name is Ann, I don't like cats and I have a dog called Max",
        "我今年八岁，我最喜欢的颜色是蓝色",
        "remember that the key is in my bag",
    )
    request = read_request(question)
    found = facts.on_topic(request.topic) if request.topic else facts.mentioning(request.words)
    assert [to_them(one.text) for one in found] == [answer]


@pytest.mark.parametrize(
    ("text", "request_"),
    [
        ("What do you know about me?", Recall()),
        ("你都记得我什么", Recall()),
        ("Make a note of our plan for tomorrow.", Remember(refused="only_named")),
        ("remember my homework", Remember(refused="only_named")),
        ("记一下我们明天的计划", Remember(refused="only_named")),
        ("please delete what I said about dinosaurs", Forget("some", "dinosaurs")),
        ("Forget everything.", Forget("everything")),
        ("yes forget everything", Forget("everything", is_confirmed=True)),
        ("确定，全部忘掉", Forget("everything", is_confirmed=True)),
        ("把所有记忆都删掉", Forget("everything")),
        ("forget what I just said", Forget("last")),
        ("Please forget my name", Forget("some", "my name", "name")),
        ("忘掉我的生日", Forget("some", "我的生日", "birthday")),
        ("forget that I like cats", Forget("some", "I like cats", "likes:cat")),
        ("forget it", None),
        ("I forget my lunch", None),
        ("我忘记带书了", None),
    ],
)
def test_forgetting_and_asking_for_all(text, request_):
    assert read_request(text) == request_


def test_a_prompt_gets_at_most_five_memories_and_only_relevant_ones():
    facts = known(
        *(f"I like {kind} cats" for kind in ["red", "big", "old", "wild", "shy", "fat", "thin"])
    )
    assert facts.relevant("Why do cats purr?")[0] == "The user likes thin cats."
    assert len(facts.relevant("Why do cats purr?")) == 5
    assert facts.relevant("Why is the sky blue?") == []
    assert known("我对花生过敏").relevant("晚饭吃什么好") == ["用户对花生过敏。"]


@pytest.mark.parametrize(
    ("order", "filled"),
    [
        ("set the heater to my usual temperature", "set the heater to 22 degrees"),
        ("把空調調到我常用的溫度", "把空调调到22度"),
        ("tell my favorite story", "tell the story of The Fox"),
        ("set the lamp to my usual brightness", "set the lamp to my usual brightness"),
    ],
)
def test_a_preference_stands_in_an_order(order, filled):
    facts = known("My usual temperature is 22", "My favourite story is The Fox")
    assert facts.filled_in(order) == filled


WORDS = sorted({word for line in lines(KEPT + NEVER) for word in line.split()})
PRIVATE = [
    "password",
    "phone",
    "is",
    "密码",
    "地址是",
    "double",
    "oh",
    "个",
    "十",
    "万",
    "٣",
    "²",
    "\ud800",
]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(WORDS) | st.sampled_from(PRIVATE) | st.text(max_size=3), max_size=8)
)
def test_no_text_breaks_the_rules(words):
    for text in (" ".join(words), "".join(words)):
        read_private(text)
        assert all(one.model_dump_json() and len(one.text) <= 200 for one in kept(text))
