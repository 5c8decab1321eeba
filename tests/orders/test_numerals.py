import pytest

from providers.language.numerals import read_number
from services.orders.tokens import Tokens


@pytest.mark.parametrize(
    ("text", "value", "rest"),
    [
        ("1,200.5 V", 1200.5, "v"),
        ("-0.5", -0.5, ""),
        ("３万次", 30_000, "次"),
        ("两百零五步", 205, "步"),
        ("负一点五", -1.5, ""),
        ("三点头", 3, "点头"),
        ("twenty-one times", 21, "times"),
        ("a hundred and five", 105, ""),
        ("two hundred and wave", 200, "andwave"),
        ("two thousand three hundred", 2300, ""),
        ("minus zero point two five", -0.25, ""),
        ("one and a half seconds", 1.5, "seconds"),
        ("one two", 1, "two"),
    ],
)
def test_a_number_is_read_to_its_end(text, value, rest):
    words = Tokens(text).words
    number, end = read_number(words)
    assert (number, "".join(words[end:])) == (value, rest)


@pytest.mark.parametrize(
    "text", ["", "minus", "a wave", "hundred", "三四次", "十十", "千万别", "点头"]
)
def test_other_words_are_no_number(text):
    assert read_number(Tokens(text).words) is None
