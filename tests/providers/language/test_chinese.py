import pytest

from providers.base import SegmentRequest
from providers.mock import MockProvider
from tests.providers.language.planning import events, performed, plan
from tests.providers.requests_for import clause_texts


@pytest.mark.parametrize(
    "text",
    [
        "他掏了出来。",
        "小船漂走了。",
        "她把信从门缝里轻轻地滑进去。",
        "苹果从树上掉了下来。",
        "废纸到处乱飞。",
        "花都枯死了。",
    ],
)
def test_what_happens_to_a_thing_is_not_acted(text):
    assert events(text) == set()


@pytest.mark.parametrize(
    "text",
    [
        "妈妈的拥抱很温暖。",
        "吃晚饭之前要洗手。",
        "这是跳舞的地方。",
        "他的工作是挖井。",
        "幸好有栏杆，否则他一脚踩空，摔倒在地。",
        "这是一个快乐的家庭。",
    ],
)
def test_what_is_only_spoken_of_is_not_acted(text):
    assert events(text) == set()


@pytest.mark.parametrize(
    ("text", "concept"),
    [
        ("他拿着一把伞出去了。", "going"),
        ("将军来了。", "going"),
        ("他们来到有水的地方。", "going"),
        ("他慢慢的走了。", "going"),
        ("他躲在安全的地方。", "hiding"),
        ("狐狸落入了猎人的陷阱。", "falling"),
        ("她跟着音乐摆动起来。", "dancing"),
        ("佢喊得好傷心。", "grief"),
        ("愚公長息曰。", "disappointment"),
    ],
)
def test_what_a_character_does_is_read(text, concept):
    assert concept in events(text)


@pytest.mark.parametrize(
    ("text", "concept"),
    [
        ("妈妈背起他就往镇上的诊所赶。", "going"),
        ("她提着水桶到村口的井边。", "going"),
        ("一只狐狸从葡萄架下经过。", "going"),
        ("狮子把森林里的动物叫到一起。", "calling"),
        ("她的眼泪在眼眶里打转。", "grief"),
        ("他怎么也推不开那扇门。", "disappointment"),
        ("他说：“我才不想要呢。”", "refusal"),
        ("他说：“千万别摸那根电线。”", "pointing"),
        ("他说：“你再偷鱼，我就揍你！”", "quarrel"),
        ("猪闻着味儿跑了过来。", "going"),
        ("他提着水进来了。", "going"),
        ("Tom在2024年往山顶上冲。", "going"),
    ],
)
def test_a_construction_is_read_whatever_words_fill_it(text, concept):
    assert concept in events(text)


@pytest.mark.parametrize(
    "text",
    [
        "他想找点吃的。",
        "她想出去玩。",
        "他要到城里去。",
        "他没有往家里赶。",
        "他还没回来。",
        "火球从嘴里跳了出来。",
        "河水涨到了桥上。",
        "他注意到地上有脚印。",
    ],
)
def test_a_construction_is_no_event_if_it_is_wished_denied_or_of_a_thing(text):
    assert events(text) == set()


@pytest.mark.parametrize("who", ["小偷", "医生", "莫莫", "可可", "小雪"])
def test_a_name_that_holds_a_marker_hides_no_event(who):
    assert "going" in events(f"{who}来了。")


@pytest.mark.parametrize(
    "text", ["她是个苦命人。", "这是新产品了。", "他是观察员。", "这命令太古怪。"]
)
def test_a_cue_inside_another_word_or_used_as_a_noun_does_not_fire(text):
    assert events(text) == set()


def test_a_word_of_one_character_counts_only_in_its_own_register():
    assert events("佢又喊喇。") == {"grief"}
    assert events("他又喊。") == {"calling"}
    assert "going" in events("客至，主人喜曰。")
    assert events("他们的冬至很冷。") == set()


def test_a_robot_without_wings_walks_where_a_bird_flies():
    assert performed("燕子飞回了南方。", "duos") == ["fly"]
    assert performed("燕子飞回了南方。", "bittle") == ["forward"]


def test_listening_is_shown_by_sitting_and_not_by_a_squat():
    text = "孩子们认真地听着，然后点了点头，又挥了挥手。"
    assert performed(text, "bittle") == ["sit", "nod", "hello"]
    assert "squat" not in performed(text, "duos")


def openings(text, most):
    clauses = clause_texts(text)
    request = SegmentRequest(clauses=tuple(clauses), max_segments=most)
    return [clauses[one.last_clause] for one in MockProvider().segment(request).value[:-1]]


def test_a_long_story_is_cut_where_a_character_is_named_again():
    passage = "小熊在河边的大树下搭了一间小木屋。于是他每天都在屋子前面的空地上晒蜂蜜。"
    cuts = openings(passage * 8, 24)
    assert cuts == ["小熊在河边的大树下搭了一间小木屋。"] * 7


def test_a_picture_book_is_cut_even_before_a_very_short_page():
    long_page = "小熊在河边的大树下搭了一间又高又大又结实的小木屋。"
    assert len(openings(long_page * 3 + "好。" + long_page * 3, 24)) == 6


def test_a_speech_that_opens_again_with_each_paragraph_does_not_hide_later_seams():
    speech = "“我要讲一件很久很久以前的事情。“那年冬天山里下了很大很大的雪。”"
    passage = "第二天，小熊在河边的大树下搭了一间又高又大的小木屋。"
    assert openings(speech + passage * 8, 24).count("第二天，") == 8


@pytest.mark.parametrize(
    "text",
    [
        "她很喜欢唱歌。",
        "他用这些钱去上大学。",
        "去市场的路很长。",
        "哭是没有用的。",
        "她是一个快乐的小女孩。",
        "那是一个令人害怕的地方。",
        "村里的老人乃至孩子都知道这件事。",
        "她的头发垂到了地上。",
        "他心里满是惜别之情。",
    ],
)
def test_purposes_traits_nouns_and_parts_of_words_are_not_acted(text):
    assert events(text) == set()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("他朝他们大声喊。", {"calling"}),
        ("佢坐喺度不停喊。", {"sitting", "grief"}),
        ("兔子去河边。", {"going"}),
        ("他笑嘻嘻的说。", {"cheering"}),
        ("大家都吃惊的看着。", {"fright"}),
        ("他恳切的求我。", {"respect"}),
        ("这个消息让全村人兴奋不已。", {"cheering"}),
        ("他们用石头砸它。", {"quarrel"}),
        ("他还是够不着。", {"disappointment"}),
        ("他一条鱼也没有钓到。", {"disappointment"}),
        ("他连看也不看。", {"refusal"}),
        ("他看了看门后面。", {"searching"}),
        ("“孩子，把门关上！”", {"pointing"}),
        ("“你们两个去砍柴。”", {"pointing"}),
        ("“不要跟陌生人说话。”", {"pointing"}),
        ("“我累了，把门关上了。”", {"resting"}),
    ],
)
def test_everyday_wordings_and_orders_are_read_for_what_they_mean(text, expected):
    assert events(text) == expected


def test_a_small_stage_goes_to_the_plots_walks_before_habits_and_settings():
    setting = "小鹿挥挥手。它每天走到河边。它走到桥上的时候，天很蓝。"
    text = setting + "狐狸走过来。小鹿摇摇头。小鹿跑进树林。狐狸追了上去。"
    walks = [move.span[0] for move in plan(text).performance.moves if move.name == "forward"]
    assert walks == [text.rindex(verb) for verb in "走跑追"]


@pytest.mark.parametrize(
    "between",
    ["天很蓝。云很白。风很轻。", "它走到门口。它走到树下。它走到河边。它走到桥上。"],
)
def test_a_flight_takes_its_lead_in_from_the_story(between):
    moves = plan(f"小鸟摇了摇头。{between}小鸟飞了起来。").performance.moves
    assert "fly" in [move.name for move in moves]
    assert "bridge" not in [move.reason for move in moves]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("她想起妈妈就哭了。", {"grief"}),
        ("她知道妈妈回来了非常高兴。", {"cheering"}),
        ("他为能帮上忙而高兴。", {"cheering"}),
        ("没有人跟他玩他很难过。", {"disappointment"}),
        ("他没抓稳掉了下去。", {"falling"}),
        ("他怎么找也找不到。", {"searching"}),
        ("她没有很开心。", set()),
        ("如果下雨他就跑。", set()),
        ("他以为妈妈很生气。", set()),
    ],
)
def test_a_thought_or_denial_ends_where_its_outcome_starts(text, expected):
    assert events(text) == expected


@pytest.mark.parametrize(
    ("speech", "expected"),
    [
        ("你们都坐到树下去。", {"pointing"}),
        ("快把窗户关上！", {"pointing"}),
        ("药一次也不许漏。", {"pointing"}),
        ("不许欺负他！", {"blocking"}),
        ("你还玩！", {"quarrel"}),
        ("请把梯子借给我。", {"respect"}),
        ("你能教教我吗？", {"respect"}),
        ("我来帮你。", {"kindness"}),
        ("我记住了。", {"agreement"}),
        ("我才不上当呢。", {"refusal"}),
        ("你是班上最勇敢的孩子。", {"praise"}),
        ("钥匙呢？", {"searching"}),
        ("这是谁的伞？", {"doubt"}),
        ("后来呢？", set()),
        ("我念完了。", set()),
        ("去年雨水很多。", set()),
        ("你出去以后会冷的。", set()),
    ],
)
def test_a_speech_is_read_for_what_it_does(speech, expected):
    assert events(f"“{speech}”") == expected


@pytest.mark.parametrize(
    ("text", "concept"),
    [
        ("她把钥匙交到他手里。", "kindness"),
        ("佢送咗一本書畀我。", "kindness"),
        ("他跳了一段很怪的舞。", "dancing"),
        ("他敬了一个军礼。", "bowing"),
        ("他钻到了桌子底下。", "hiding"),
        ("他一步一步地往后挪。", "retreat"),
        ("他看看天，又看看地。", "looking_around"),
        ("他们等了三个小时。", "waiting"),
        ("他踢了狗一脚。", "quarrel"),
        ("他有气无力地躺下。", "lying_down"),
    ],
)
def test_a_verb_is_read_with_the_words_that_part_it(text, concept):
    assert concept in events(text)


@pytest.mark.parametrize("text", ["他怕别人笑话。", "他想，到时候天天躺着。", "佢個女就嚟出嫁。"])
def test_a_reason_or_a_prospect_is_not_acted(text):
    assert events(text) == set()
