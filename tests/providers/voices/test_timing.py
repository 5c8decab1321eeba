import pytest
from hypothesis import given
from hypothesis import strategies as st

from providers.base import ProviderError
from providers.voices.base import estimate
from providers.voices.sound import join, trim
from providers.voices.text import language_of, pieces, spoken
from tests.providers.voices.fakes import hum
from tests.support.voices import wav_seconds

clauses = st.text(max_size=200) | st.lists(
    st.sampled_from(
        ["小明", "的", "，", "。", "word ", "and ", ", ", "7", "😀", "\ud800", "a" * 30]
    ),
    max_size=100,
).map("".join)


@given(clauses)
def test_any_text_has_a_start_for_each_code_point_in_order(text):
    timing = estimate(text)
    assert len(timing.starts) == len(text)
    assert list(timing.starts) == sorted(timing.starts)
    assert all(0 <= start <= timing.seconds for start in timing.starts)


@given(clauses)
def test_pieces_lose_nothing_and_are_each_short_and_speakable(text):
    assert "".join(pieces(text)) == text
    if estimate(text).seconds:
        for piece in pieces(text):
            assert 0 < estimate(piece).seconds < 8
            assert spoken(piece).encode()


def test_a_long_clause_is_cut_at_its_punctuation():
    half = "小明和他的朋友们一起走进了那间明亮的大教室"
    assert pieces(f"{half}，{half}。") == [f"{half}，", f"{half}。"]


@pytest.mark.parametrize("text", ["", "😀", "——", " ... ", "***"])
def test_what_cannot_be_said_takes_no_time(text):
    assert estimate(text).seconds == 0


@pytest.mark.parametrize(
    ("text", "language", "said"),
    [
        ("She didn’t 😀 [[go]] <b>\nnow!", "en", "She didn't go b now!"),
        ("won\u00adder\u200bful", "en", "wonderful"),
        ("“好。”Ｔｏｍ说：OK，１０：３０", "zh", "好. Tom说: OK, 10:30"),
        ("3、", "zh", "3,"),
    ],
)
def test_a_voice_is_given_plain_words(text, language, said):
    assert (language_of(text), spoken(text)) == (language, said)


def test_silence_is_trimmed_and_words_are_placed_around_a_pause():
    sound = join([trim(hum(1, 1, 2, 1, 1.5), "你好，再见。")])
    assert sound.timing.seconds == pytest.approx(wav_seconds(sound.wav), abs=0.001)
    assert sound.timing.seconds == pytest.approx(2.8, abs=0.05)
    starts = sound.timing.starts
    assert (starts[0], starts[1], starts[4]) == pytest.approx((0.05, 0.55, 2.05), abs=0.05)


@pytest.mark.parametrize(("wav", "cause"), [(hum(1), "silence"), (b"ID3" * 50, "no 16-bit WAV")])
def test_what_is_no_speech_is_refused(wav, cause):
    with pytest.raises(ProviderError, match=cause):
        trim(wav, "Hello")
