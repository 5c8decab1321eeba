import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from providers.mock import MockProvider
from services.choreography.clauses import reading_seconds
from services.profiles.request import PlanRequest
from tests.choreography.stories import DUOS, actions_of, checked_plan
from tests.providers.requests_for import clause_texts
from tests.support.scripted import ScriptedProvider


@pytest.mark.parametrize(
    "clauses",
    [
        "小明走进教室，|老师表扬了他。|他笑了",
        "他说：“快跑！”|大家都跑了……|天黑了。",
        "他跳了3.5米，|得了1,000分。",
        "小明走进教室老师表扬了他|他激动地跑去告诉朋友|然后大家一起跳舞",
        "Mr. Lee met Dr. J. Wu at 10:30. |It cost $3.50.",
        "“Run!” he cried. |She said, “No.” |So did I. |Why?!",
        "The boys' dog didn't bark; |it hid.",
        "‘Go,’ Tom said. |‘Now.’",
        "tom walked into the room |then he waved at his friend |and then they danced",
        "... and so it ends...",
        "😀",
    ],
)
def test_a_text_is_cut_at_the_bars(clauses):
    assert clause_texts(clauses.replace("|", "")) == [one.strip() for one in clauses.split("|")]


@pytest.mark.parametrize("gap", ["\n", "\r\n\r\n", " ", "\u3000"])
def test_chinese_without_punctuation_is_cut_where_its_writer_paused(gap):
    text = gap.join(["天亮了", "小猫爬上屋顶", "看见一只很大很大的鸟"])
    assert clause_texts(text) == ["天亮了，", "小猫爬上屋顶，", "看见一只很大很大的鸟"]


@pytest.mark.parametrize("word", ["山", "word ", "x"])
def test_an_endless_run_is_cut_into_short_clauses(word):
    clauses = clause_texts(word * 2000)
    assert max(map(reading_seconds, clauses)) <= 12
    assert "".join(clauses).replace(" ", "") == word.strip() * 2000


def test_a_quote_that_is_never_closed_leaves_later_quotes_with_their_words():
    text = "“One day. It rained. “Two days.” He left."
    plan = checked_plan(ScriptedProvider(), PlanRequest(text, DUOS))
    assert [one.text for one in plan.segments][2:] == ["“Two days.”", "He left."]


STORIES = [
    "小明走进教室，老师说：“你跑了3.5公里，真棒！”他高兴地挥手、鞠躬……后来，小鸟飞走了——大家都很难过。",
    "小明走进教室老师表扬了他他激动地跑去告诉朋友然后大家一起高兴地跳舞",
    'Mr. Lee, a well-known man, walked in. "Don\'t hide!" he said (twice), and Zoë waved; '
    "they danced until 10:30... Why not?",
    "tom walked into the room then he waved at his friend and then they all danced for joy",
]
TO_HALF_WIDTH = str.maketrans("，。！？：、“”", ',.!?:,""')
TO_FULL_WIDTH = str.maketrans(",!?;()'", "，！？；（）’")
HABITS = [
    lambda text: text,
    lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    lambda text: "\n\n" + text.replace("\n", "  \n\n") + "\n \n",
    lambda text: text.replace("\n", "\r"),
    "\u200b".join,
    lambda text: text.replace("ë", "e\u0308").replace(" ", "\u00a0"),
    lambda text: text.translate(TO_HALF_WIDTH).replace("……", "...").replace("——", "--"),
    lambda text: text.translate(TO_FULL_WIDTH).replace("， ", "，"),
]


@given(st.sampled_from(STORIES), st.integers(12, 130), st.sampled_from(HABITS))
def test_the_way_a_story_was_saved_changes_nothing(text, width, habit):
    saved = habit(textwrap.fill(text, width))
    assert clause_texts(saved) == clause_texts(text)
    clean, other = (checked_plan(MockProvider(), PlanRequest(one, DUOS)) for one in (text, saved))
    assert actions_of(other) == actions_of(clean)


def test_a_long_story_gets_the_time_to_read_it_aloud():
    text = "他们慢慢地走过了那座很长很长的桥。" * 100
    plans = [
        checked_plan(ScriptedProvider(actions=[5, 1, 2]), PlanRequest(one, DUOS))
        for one in (text, "\u200b\r\n".join(text))
    ]
    assert 380 < plans[0].seconds == plans[1].seconds <= 400
