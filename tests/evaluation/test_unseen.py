"""The figures in docs/quality.md hold only while nothing is tuned on benchmarks/unseen."""

from tests.evaluation.overlap import UNSEEN, overlaps, texts_in, tuning_texts


def test_no_unseen_row_is_nearly_a_text_used_for_tuning():
    rows = [text for file in UNSEEN for text in texts_in(file)]
    assert len(set(rows)) == len(rows) > 500
    assert overlaps(rows, tuning_texts()) == {}, "Reword the new text, which is on the right."


def test_a_changed_word_case_or_punctuation_does_not_hide_a_repeat():
    tuned = ["It rained. The otter slid down the muddy bank.", "水獭顺着泥坡滑了下去"]
    near = ["the otter slid down the GRASSY bank!", "水獭顺着草坡滑了下去。"]
    assert list(overlaps([*near, "The otter ate a crab.", "水獭在吃螃蟹"], tuned)) == near
