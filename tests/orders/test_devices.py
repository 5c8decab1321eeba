import pytest
from pydantic import ValidationError

from services.profiles.devices import Skill

SPEED = {"name": "speed", "type": "number", "minimum": -1e9, "maximum": 1e9}
MOTOR = {"name": "motor", "name_zh": "电机", "parameters": [SPEED], "send": '{"m": {speed}}'}


@pytest.mark.parametrize(("speed", "written"), [(100.0, "100"), (1e-7, "0.0000001"), (-0.0, "0")])
def test_numbers_are_sent_plainly_and_other_braces_stay(speed, written):
    assert Skill(**MOTOR).line({"speed": speed}) == f'{{"m": {written}}}'


@pytest.mark.parametrize(
    ("parameter", "value"),
    [
        (SPEED, float("nan")),
        (SPEED, "1"),
        (SPEED | {"type": "integer"}, 1.5),
        ({"name": "speed", "type": "boolean"}, 1),
        ({"name": "speed", "type": "choice", "choices": {"slow": []}}, ["slow"]),
    ],
)
def test_a_value_of_another_type_is_never_sent(parameter, value):
    with pytest.raises(ValueError, match="speed must be"):
        Skill(**MOTOR | {"parameters": [parameter]}).line({"speed": value})


@pytest.mark.parametrize(
    ("changes", "field"),
    [
        ({"send": "M {sped}"}, "send"),
        ({"send": "M {speed}\nRESET"}, "send"),
        ({"orders": ["go fast"]}, "orders"),
        ({"parameters": [SPEED, SPEED]}, "same name"),
        ({"parameters": [SPEED | {"maximum": None}]}, "maximum"),
        ({"parameters": [SPEED | {"type": "boolean"}]}, "only a number"),
        ({"parameters": [{"name": "speed", "type": "choice"}]}, "choices"),
    ],
)
def test_a_wrong_skill_is_refused_with_its_field(changes, field):
    with pytest.raises(ValidationError, match=field):
        Skill(**MOTOR | changes)
