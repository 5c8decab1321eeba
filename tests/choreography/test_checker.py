import pytest

from services.model import Limits, Segment
from tests.choreography.stories import DUOS, unchecked_plan
from tests.support.rules import broken_rules


def plan_of(parts):
    seconds = {action.id: action.seconds for action in DUOS.actions}
    segments = [
        Segment(text="a", actions=ids, seconds=sum(seconds.get(one, 0) for one in ids))
        for ids in parts
    ]
    return unchecked_plan(DUOS, segments)


@pytest.mark.parametrize(
    ("parts", "limits", "broken"),
    [
        ([[9, 1], [2, 6]], {}, None),
        ([[6]], {}, None),
        ([[42]], {}, "legal"),
        ([[1]], {"disabled_actions": (1,)}, "legal"),
        ([[1, 0], [2]], {}, "rest"),
        ([[1, 2, 9]], {}, "move_first"),
        ([[1], [7]], {}, "lead_in"),
        ([[7, 1, 7]], {}, "climax"),
        ([[1, 6], [2]], {}, "climax"),
        ([[9], [], [10]], {}, "continuity"),
        ([[8, 7]], {}, "continuity"),
        ([[1, 1], [1]], {}, "continuity"),
        ([[1, 2]], {"max_seconds": 14.9}, "time"),
        ([[5, 2]] * 7, {}, "time"),
        ([[9, 9, 2], [9, 9, 2], [10]], {}, "stage"),
        ([[9]], {"return_to_start": True}, "stage"),
        ([[]] * 25, {}, "sums"),
    ],
)
def test_the_checker_names_the_rule_that_a_plan_breaks(parts, limits, broken):
    found = broken_rules(plan_of(parts), DUOS, Limits(**limits), "a " * len(parts))
    assert found == {broken} - {None}


def test_the_checker_notices_lost_text_and_a_missing_rest():
    plan = plan_of([[1]])
    assert broken_rules(plan, DUOS, Limits(), "a b") == {"text"}
    assert "rest" in broken_rules(
        plan.model_copy(update={"action_sequence": [1]}), DUOS, Limits(), "a"
    )
