import pytest

from providers.language.reading import IMPLIED, read
from tests.providers.language.planning import cards, performed, plan


@pytest.mark.parametrize(
    "text",
    [
        "小明走进教室，老师表扬了他，他激动地跑去告诉朋友",
        "小明走進教室，老師表揚了他，他激動地跑去告訴朋友",
        "小红来到学校，校长夸奖了她，她高兴地跑回家告诉妈妈。",
        "小刚进了教室。老师称赞他作业写得好。他飞快地跑去把好消息告诉同学。",
        "小丽迈进办公室，受到了经理的表扬，她开心极了，冲出去和同事分享",
        "小明走进教室老师表扬了他他激动地跑去告诉朋友",
        "Ming walked into the classroom, the teacher praised him, and he ran to tell his friends.",
        "Anna entered. Her coach complimented her. Thrilled, she rushed off to share the news.",
        "Tom came into class and the teacher praised him so he dashed off to tell his pals",
    ],
)
def test_arriving_praise_and_telling_are_performed_in_their_order(text):
    assert plan(text).action_sequence == [9, 3, 9, 1, 0]


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("她隔着车窗挥了挥小手", "wave"),
        ("她没说话只是挥了挥手", "wave"),
        ("He gave the driver a small wave.", "wave"),
        ("Not knowing what to say, he waved.", "wave"),
        ("問他去不去，他直搖頭", "shake_head"),
        ("Mum shook her head.", "shake_head"),
        ("小演员深深鞠了一躬", "thank_left"),
        ("An old man was directing the morning traffic.", "direct_traffic"),
        ("奶奶忍不住跳起了舞", "dance"),
        ("他不得不跳了一支舞，然后回家了", "dance"),
        ("They couldn't help dancing.", "dance"),
        ("We danced until dawn, then went to bed.", "dance"),
        ("A girl who had never left home danced on the stage.", "dance"),
        ("一只鸟飞快地飞走了", "fly"),
        ("The owl flies over the barn.", "fly"),
        ("他不小心摔了一跤", "squat"),
        ("她头也不回地向前走去", "forward"),
        ("She took three quick steps back.", "backward"),
        ("乌龟慢慢走到了河边", "forward"),
        ("He wished us luck and bowed.", "thank_left"),
        ("I cannot thank them enough.", "thank_left"),
        ("Nobody could keep her from dancing.", "dance"),
    ],
)
def test_a_named_action_is_performed(text, action):
    assert action in performed(text)


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("全村人敲锣打鼓庆祝丰收", "dance"),
        ("列车缓缓开动，妈妈还站在那里", "wave"),
        ("The balloon rose into the clouds.", "fly"),
        ("A snake slid out of the grass.", "backward"),
        ("小猫躲到了床底下", "squat"),
        ("He turned the job down.", "shake_head"),
        ("我好害怕", "squat backward"),
        ("I am furious.", "direct_traffic"),
    ],
)
def test_a_situation_or_a_feeling_gets_a_fitting_action(text, action):
    assert set(action.split()) & set(performed(text))


@pytest.mark.parametrize(
    ("text", "action"),
    [
        ("他没有跳舞", "dance"),
        ("他们庆祝了胜利，但没有跳舞", "dance"),
        ("他从来没有在这么多人面前跳过舞", "dance"),
        ("He didn't sing, dance or play.", "dance"),
        ("I wish I could dance.", "dance"),
        ("He doesnt like dancing.", "dance"),
        ("The flames danced on the wall.", "dance"),
        ("小鸟再也飞不起来了", "fly"),
        ("他飞快地跑回了家", "fly"),
        ("他多想在天上飞啊", "fly"),
        ("Penguins cannot fly.", "fly"),
        ("Time flies.", "fly"),
        ("A fly landed on the soup.", "fly"),
        ("A wave hit the boat.", "wave"),
        ("She never waved, though she was happy.", "wave"),
        ("他没有挥手。他只说了声再见。他很开心。", "wave"),
        ("他差点摔倒", "squat"),
        ("他就是不下蹲", "squat"),
        ("He refused to kneel, although he was afraid.", "squat"),
        ("他不走了", "forward"),
        ("他一步也没有往前走", "forward"),
        ("爷爷去年退休了", "backward"),
        ("He left without thanking anyone.", "thank_left"),
        ("她没有朝我们招手", "wave"),
        ("弟弟不肯在大家面前跳舞", "dance"),
        ("别向后退", "backward"),
        ("他始终没说“再见”", "wave"),
        ('She never said "thank you".', "thank_left"),
        ("她不敢对着大家鞠躬", "thank_left"),
        ("That was the point.", "dance"),
        ("那你就不用鞠躬了", "thank_left"),
        ("She gave them no instructions.", "direct_traffic"),
    ],
)
def test_a_denied_wished_or_look_alike_action_stays_out_even_as_a_gesture(text, action):
    actions = performed(text)
    assert actions
    assert action not in actions


def test_a_denial_rules_out_every_action_that_holds_the_movement():
    assert not {"wave", "walk_and_wave"} & set(performed("他没有挥手，只说了再见", "duos-15"))


def test_a_reading_tells_named_implied_and_ruled_out_apart():
    reading = read("She refused, and waved, but did not dance.", cards())
    assert (reading.named, reading.ruled_out) == ({1}, {6})
    assert {one for cue in reading.cues if cue.strength >= IMPLIED for one in cue.actions} == {1, 2}


@pytest.mark.parametrize(
    ("text", "action"),
    [("它伸了个懒腰", "stretch"), ("They shook hands.", "handshake"), ("狗在刨土", "dig")],
)
def test_the_same_lexicon_serves_another_robot(text, action):
    assert action in performed(text, "bittle")
