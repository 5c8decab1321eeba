import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from services.documents.script import read_script


def is_order(words):
    return words.lower() in ("wave", "bow", "挥手三次", "停顿三秒")


def performed(source):
    """What is said, each speaker's words, and each direction with the words before it."""
    script = read_script(source, is_order)
    assert all(source[slice(*one.span)] == one.words for one in script.directions)
    return (
        script.text,
        [(one.speaker, script.text[one.start : one.end]) for one in script.speeches],
        [(script.text[: one.at].strip(), one.words) for one in script.directions],
    )


@pytest.mark.parametrize(
    "source",
    [
        "TOM: Hello! (waves)\nANN: Bye.",
        "Tom: Hello! [waves]\r\n\r\nAnn: Bye.",
        "**Tom:** Hello! *(waves)*\n\n**Ann**: Bye.",
        "TOM\nHello!\n(waves)\n\nANN\nBye.",
        "Tom:\n  Hello! (waves)\nAnn:\n  Bye.",
        "TOM. Hello! (waves)\n\nANN. Bye.",
        "[TOM] Hello! (waves)\n[ANN] Bye.",
        "Tom: Hello! (waves) Ann: Bye.",
        "<p><b>Tom</b>: Hello! <i>(waves)</i></p><p>Ann: Bye.</p>",
    ],
)
def test_names_and_directions_are_not_spoken(source):
    text, speeches, directions = performed(source)
    assert text.split() == ["Hello!", "Bye."]
    assert [(name.title(), said) for name, said in speeches] == [("Tom", "Hello!"), ("Ann", "Bye.")]
    assert directions == [("Hello!", "waves")]


def test_a_chinese_script():
    assert performed("甲：你好！（挥手三次）\n（停顿三秒）\n乙（笑）：再见\n小 熊：好。") == (
        "你好！\n再见。\n好。",
        [("甲", "你好！"), ("乙", "再见。"), ("小熊", "好。")],
        [("你好！", "挥手三次"), ("你好！", "停顿三秒"), ("你好！", "笑")],
    )


@pytest.mark.parametrize(
    ("source", "speaker", "said"),
    [
        ("甲：你好！（挥手三次）", "甲", "你好！"),
        ("小明：你好！", "小明", "你好！"),
        ("Tom (smiling): Hello.", "Tom", "Hello."),
        ("Mr. Fox: (bows) Good (nods) day (sighs).", "Mr. Fox", "Good day."),
        ("TOM\n(waves)\nHello.", "TOM", "Hello."),
    ],
)
def test_one_turn_can_be_a_script(source, speaker, said):
    assert performed(source)[:2] == (said, [(speaker, said)])


def test_narration_in_a_script_belongs_to_no_speaker():
    text, speeches, _ = performed("Tom: One,\ntwo.\n\nIt rained.\nAnn: Hi.\nMoral: be kind.")
    assert text == "One,\ntwo.\n\nIt rained.\nHi.\nMoral: be kind."
    assert speeches == [("Tom", "One,\ntwo."), ("Ann", "Hi.")]


@pytest.mark.parametrize(
    "source",
    [
        "他说：“你好”（很小声）\n她问：“你是谁？”\n他说：“小熊。”",
        "小熊点点头：“你好！”\n小兔转过身：“再见！”\n老虎跳起来：“站住！”",
        "The fox left (hungry).\nMoral: Be kind.\nNote: it is old.",
        "曰：「可乎？」\n曰：「不可。」",
        "10:30 came.\n11:30 came (late).",
        "Tom said: hello (twice).\nAnn said: bye.",
        "THE FOX\n\nHe ran.\n\nTHE CROW\n\nShe flew.",
        "I\nHe ran.\nII\nShe flew.",
        "Wave\nBow\nWave\nBow\nThen sit.",
        "Wave: 3 times\nBow: 2 times",
        "Step 1: wave\nStep 2: bow",
        "重复三次：挥手\n否则：鞠躬",
        "(1) wave\n(2) bow",
    ],
)
def test_prose_and_orders_are_no_script(source):
    assert performed(source) == (source, [], [])


def test_in_prose_a_direction_is_an_order_or_stands_alone():
    assert performed("Tom (a boy) came (wave).\n(The sun sets)\nHe left.") == (
        "Tom (a boy) came.\nHe left.",
        [],
        [("Tom (a boy) came", "wave"), ("Tom (a boy) came.", "The sun sets")],
    )
    assert performed("（停顿三秒）") == ("", [], [("", "停顿三秒")])


def test_a_span_holds_its_words_and_no_markup_around_them():
    source = "# Tom\n\nHe didn&#39;t **dance**. 摇（yáo）头"
    script = read_script(source)

    def typed(words):
        start = script.text.index(words)
        return source[slice(*script.span(start, start + len(words)))]

    assert list(map(typed, ["Tom.", "didn't", "dance", "摇头"])) == [
        "Tom",
        "didn&#39;t",
        "dance",
        "摇（yáo）头",
    ]


PIECES = [
    *"*_`#>-|[]()（）<&:：\\ \n\n\r.。!",
    *[
        "**",
        "~~",
        "```",
        "\n\n",
        "---",
        "1. ",
        "2. ",
        "- ",
        "# ",
        "](a.png)",
        "![",
        "|-|-|",
        "<p>",
        "</p>",
    ],
    *[
        "<b>",
        "</b>",
        "<li>",
        "<rt>",
        "<!--",
        "-->",
        "&amp;",
        "&#39;",
        "â€™",
        "didn 't",
        "(bù)",
        "\u2029",
    ],
    *[
        "\n00:00:01,000 --> 00:00:02,000\n",
        "\nTOM: ",
        "\n甲：",
        "\nANN\n",
        "(wave)",
        "熊",
        "Z",
        "Z",
        "😀",
    ],
]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=30).map("".join))
def test_every_range_of_the_text_maps_into_the_source_in_order(source):
    script = read_script(source, is_order)
    spans = [script.span(index, index + 1) for index in range(len(script.text))]
    assert all(0 <= start <= end <= len(source) for start, end in spans)
    for edge in zip(*spans, strict=True):
        assert list(edge) == sorted(edge)
    for character, span in zip(script.text, spans, strict=True):
        if character in "熊Z😀":
            assert source[slice(*span)] == character
    places = [direction.at for direction in script.directions]
    turns = [edge for speech in script.speeches for edge in (speech.start, speech.end)]
    for offsets in (places, turns):
        assert [0, *offsets, len(script.text)] == sorted([0, *offsets, len(script.text)])
    for direction in script.directions:
        assert not any(direction.span[0] < start < direction.span[1] for start, _ in spans)
