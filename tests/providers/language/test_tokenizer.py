import pytest
from hypothesis import given
from hypothesis import strategies as st

from providers.language.tokenizer import Tokenizer
from providers.language.words import lexicon_tokens
from services.orders.tokens import Tokens


def test_a_token_has_its_kind_its_place_and_the_gap_before_it():
    tokens = Tokenizer(time=r"\d+:\d+").tokens("Zoë's 2\n挥手 9:30!")
    assert [(one.kind, one.text, one.start, one.gap) for one in tokens] == [
        ("word", "Zoë's", 0, ""),
        ("number", "2", 6, " "),
        ("han", "挥", 8, "\n"),
        ("han", "手", 9, ""),
        ("time", "9:30", 11, " "),
        ("mark", "!", 15, ""),
    ]


@pytest.mark.parametrize(
    ("text", "token", "typed"),
    [
        ("\ufeffTom’s  dog\r\nＷＡＶＥＤ.", "waved", "ＷＡＶＥＤ"),
        ("Zoe\u0308 can't… so she bowed", "bowed", "bowed"),
        ("He didn’t go", "not", "n’t"),
        ("She'd dance", "dance", "dance"),
        ("the ﬂags da\u200bnced", "danced", "da\u200bnced"),
        ("他說……然後揮手", "挥", "揮"),
        ("好 : - )", "🙂", ": - )"),
    ],
)
def test_a_lexicon_token_leads_back_to_what_was_typed(text, token, typed):
    tokens = lexicon_tokens(text)
    start, end = tokens.spans()[tokens.written.index(token)]
    assert text[start:end] == typed


def test_an_orders_tokens_lead_back_to_what_was_typed():
    text = "\ufeff先 揮手×２, then bow"
    tokens = Tokens(text)
    assert tokens.words[1:5] == ["挥", "手", "x", "2"]
    assert text[slice(*tokens.span(1, 5))] == "揮手×２"


@given(st.text() | st.text("aİﬁ⒈…'’dnt -:()\n\0\u200b\u0308ｶﾞ\u1100\u1161乾後"))
def test_every_token_of_any_text_has_a_span_in_order(text):
    tokens = lexicon_tokens(text)
    spans = tokens.spans()
    assert len(spans) == len(tokens.written)
    assert spans == sorted(spans)
    assert all(0 <= start < end <= len(text) for start, end in spans)
