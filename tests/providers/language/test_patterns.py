import pytest

from providers.language.patterns import Pattern
from providers.language.phrases import Sense

SENSE = Sense("actions", "going", "names")


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("([往向]着?.{1,3}去)", "往东去"),
        ("(快{0,2}跑啊*)", "跑"),
        ("(到(?<!看到)(?!处))", "到"),
        ("(难道|哪有)", "哪有"),
        ("((?:大声|高声)叫)", "高声叫"),
        ("(叫(了一声)?)", "叫"),
        ("(叫(?:(了)一声|着))", "叫着"),
        ("([^不没]喊)", "他喊"),
        ("([一-龥]喊)", "他喊"),
    ],
)
def test_a_pattern_is_tried_on_a_text_that_it_matches(source, text):
    pattern = Pattern(source, SENSE)
    assert pattern.compiled.search(text)
    assert pattern.may_match(set(text))


@pytest.mark.parametrize("text", ["往东走", "过去", "难过"])
def test_a_pattern_is_not_tried_without_its_characters(text):
    assert not Pattern("([往向]着?.{1,3}去|难道)", SENSE).may_match(set(text))
