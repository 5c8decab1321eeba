import pytest

from services.conversation.new_story import asks_to_make_up_a_story


@pytest.mark.parametrize(
    "text",
    [
        "make up a story about a cat",
        "Hey, could you please invent a short bedtime story?",
        "ＭＡＫＥ ＵＰ Ａ ＳＴＯＲＹ",
        "tell me a new story",
        "tell us a story that you made up",
        "编一个故事",
        "請你給我編個關於小貓的故事吧",
        "能不能再编一个会跳舞的兔子的童话？",
        "讲个新故事",
    ],
)
def test_a_wish_for_a_new_story(text):
    assert asks_to_make_up_a_story(text)


@pytest.mark.parametrize(
    "text",
    [
        "don't make up a story",
        "did you make up a story?",
        "how do I write a story",
        "tell the story about the fox",
        "别编故事了",
        "编故事难吗",
        "你编的故事真好听",
        "讲个新年的故事",
    ],
)
def test_other_talk_of_stories(text):
    assert not asks_to_make_up_a_story(text)
