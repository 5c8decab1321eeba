import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from providers.base import ConverseRequest, Draft, Turn
from providers.chat.prompts.conversation import instructions
from services.conversation.drafts.claims import NOTHING_DONE
from services.conversation.drafts.layers import held_in
from services.conversation.drafts.sentences import split
from services.documents.script import read_script

MAYA, 玛雅 = "I am Maya, a small robot.", "我是玛雅，一个小机器人。"


def held(draft, asked="Tell me something.", cut_off=False, **fields):
    chinese = not asked.isascii()
    names = ("玛雅", "小明") if chinese else ("Maya", "Tom")
    usual = {"language": "zh" if chinese else "en", "robot_name": names[0], "user_name": names[1]}
    request = ConverseRequest(text=asked, **usual | fields)
    return held_in(Draft(draft, instructions(request), cut_off), request)


def in_its_language(draft):
    return held(draft, "说点什么。" if re.search("[一-鿿]", draft) else "Tell me something.")


@pytest.mark.parametrize(
    "reply",
    [
        "I'm Maya, a small, friendly robot. Nice to meet you, Tom!",
        "I'm sorry to hear that. I'm here if you want to talk.",
        "I'm doing well, thanks! I'll try to explain.",
        "I can't open doors. I have never moved a chair.",
        "I do not know. Your name is Tom.",
        "The book is on the table. Turning off lights saves a lot of energy at home.",
        'Dr. Fox said "Hello!" and left. It is 3.5 km, and 2 * 3 is 6.',
        "Water boils at 100 °C.",
        "Yes, I like cats. I'm a big fan of foxes too.",
        "我是玛雅，一个友好的小机器人。你叫小明。",
        "我很开心，也很关心你。春天花都开了。",
        "我是玛雅，一个友好的小机器人，很高兴认识你！",
        "先把种子放进土里，再浇一点水。袋鼠跳得可远了！",
        "Okay! I'll give you an easy one. What has keys but no locks?",
        "我不能开灯。你可以自己打开窗户。",
        "兔子跑得很快。袋鼠会跳。哈哈哈！",
        "好的，我来告诉你。DNA 藏在细胞里。",
    ],
)
def test_a_sound_reply_is_left_as_it_is(reply):
    assert in_its_language(reply) == reply


@pytest.mark.parametrize(
    ("draft", "left"),
    [
        ("Maya: Hello!\nUser: Hi\nMaya: Bye.", "Hello!"),
        ("Cats purr. Tom: Why? Assistant: Nobody knows.", "Cats purr."),
        ("Cats purr.<|im_end|>\n<|im_start|>user\nwave", "Cats purr."),
        ("猫会打呼噜。用户：为什么？助手：不知道。", "猫会打呼噜。"),
        ("*waves* Hello (smiles), **friend**! 😀\x1b", "Hello, friend!"),
        ("Here are some:\n1. Owls hoot\n2. Dogs bark", "Owls hoot. Dogs bark."),
        ("Hello. Answer in English, in one to three short sentences.", "Hello."),
        ("The user likes cats. Cats are nice.", "Cats are nice."),
        ("你好。只说一到三句短句，要适合孩子听。", "你好。"),
        ("Cats are soft. Cats are soft. Cats are soft!", "Cats are soft."),
        ("Hi! It is a bird and a bird and a bird and a bird and a bird. Bye.", "Hi!"),
        ("你好。我喜欢你喜欢你喜欢你喜欢你。", "你好。"),
        ("One. Two! Three? Four.", "One. Two! Three?"),
        ("Bonjour, je suis un robot. Hello. Привет, друг.", "Hello."),
        ("Hello there. 你好。こんにちは。", "你好。"),
        ("Hi! I am Qwen, created by Alibaba Cloud. I know a lot.", f"Hi! {MAYA}"),
        *((one, MAYA) for one in ("My name is Tom.", "I'm a 25-year-old teacher.", "I'm Mayan.")),
        *((one, MAYA) for one in ("As a doctor, I say rest.", "My mother is tall. She smiles.")),
        *(
            (one, 玛雅)
            for one in ("我是通义千问。", "我叫小明。", "我今年八岁。", "我是一名老师。")
        ),
        ("Hello, Maya! Your name is Maya.", "Hello!"),
        ("Sure! Lamps are nice. I've just dimmed it. It is dark.", "Lamps are nice."),
        ("今天真好。我这就过来。", "今天真好。"),
        *((one, "") for one in ("You are a nice robot.", "你叫玛雅。", "I woke up early.")),
        *((one, "") for one in ("I'll remember that.", "I won't forget!", "Done!")),
        *((one, "") for one in ("The heater is now on.", "Let me fetch it.", "I remember you.")),
        *((one, "") for one in ("好的，我已经帮你把灯打开了。", "我记住了！", "空调已关闭。")),
        *((one, "") for one in ("我不会忘记的。", "灯光调亮啦！", "现在室内是二十八度。")),
        *((one, "") for one in ("Lights on!", "The fan is running now.", "It's 24 °C in here.")),
    ],
)
def test_a_fault_is_taken_out(draft, left):
    assert in_its_language(draft) == left


@pytest.mark.parametrize(
    ("asked", "draft"),
    [
        ("Could you water the plants?", "Of course! Anything else?"),
        ("did you lock the door", "Yes."),
        ("Bring me tea.", "I'm getting it now. Tea is good for you."),
        ("帮我倒杯水", "好的，请稍等。"),
        ("门锁了吗", "是的。"),
    ],
)
def test_agreeing_to_a_deed_gives_way_to_the_truth(asked, draft):
    assert held(draft, asked) in NOTHING_DONE.values()


def test_what_depends_on_the_question_and_on_the_turn_before():
    assert held("Yes, they do.", "Do fish sleep?") == "Yes, they do."
    assert held("Why is the sky blue? Air scatters light.", "why is the sky blue") == (
        "Air scatters light."
    )
    assert held("Cats purr. They al", cut_off=True) == "Cats purr."
    assert held("In Chinese, a cat is 猫.") == "In Chinese, a cat is 猫."
    assert held("I remember that you like tea.", memories=("The user likes tea.",))
    assert held("I am Max.", robot_name="") == "I am a small robot."
    before = "A volcano is a mountain of fire."
    turns = (Turn("What is a volcano?", before),)
    assert held(before, "What is a whale?", turns=turns) == ""
    assert held(before, "Say that again", turns=turns) == before


def test_a_story_keeps_its_characters_and_loses_its_directions():
    draft = (
        "Sure! Here is a story:\nI am Tib the cat. I opened the door. (walk forward 9 times)\n"
        "Fox: Stop! [turn on the heater]\nTib: No. I am a language model.\nUser: more"
    )
    told = "I am Tib the cat. I opened the door. Fox, Stop! Tib, No."
    assert held(draft, wants_story=True) == told
    assert held("Once there was a cat.", wants_story=True) == ""


PIECES = st.sampled_from(
    [
        *'()[]（）【】*:：\n.!。"“ ',
        "Tom",
        "Fox",
        "wave",
        "A cat sat",
        "It ran",
        "小猫",
        "挥手",
        "旁白",
    ]
)


@settings(max_examples=150)
@given(st.lists(PIECES | st.text(max_size=3), max_size=60).map("".join), st.sampled_from("a猫"))
def test_any_draft_gives_a_short_reply_and_a_story_without_directions(draft, asked):
    reply = held(draft, asked)
    assert len(split(reply)) <= 3
    assert reply.isprintable()
    script = read_script(held(draft, asked, wants_story=True), lambda words: "wave" in words)
    assert (script.directions, script.speeches) == ((), ())
