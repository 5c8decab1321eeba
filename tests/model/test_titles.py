import pytest

from services.model import Segment
from services.model.titles import text_of


@pytest.mark.parametrize(
    ("parts", "text"),
    [
        (["The sun rose.", "Mia waved. ", "", "“Hi.”"], "The sun rose. Mia waved. “Hi.”"),
        (["小明走进教室，", "他说：“好。”", "大家鼓掌"], "小明走进教室，他说：“好。”大家鼓掌"),
        ([""], ""),
        ([], ""),
    ],
)
def test_segments_are_joined_as_their_language_is_written(parts, text):
    assert text_of(Segment(text=part, actions=[]) for part in parts) == text
