import math

import pytest

from services.model import Limits, Refusal
from services.profiles import load_catalog
from services.profiles.request import PlanRequest
from services.usecases.text_planner import TextPlanner
from tests.support.scripted import ScriptedProvider

CATALOG = load_catalog()
DUOS = CATALOG.get("duos")
BOARD = CATALOG.get("demo-board")
CAP = 600
EXAMPLE_ZH = "先关灯，每隔3秒，读取电压，若大于1V，再开灯，否则，关灯，若小于0.5V，退出任务"
EXAMPLE_EN = (
    "First turn off the light. Every 3 seconds, read the voltage. If it is above 1 V, turn on the "
    "light; otherwise turn it off, and if it is below 0.5 V, exit the task."
)


def routed(text, profile=DUOS, *, mode="auto", provider=None, lenient=False, **limits):
    """Unless a provider is given, asking the model fails the test."""
    provider = provider or ScriptedProvider(match=AssertionError("the model was asked"))
    request = PlanRequest(text, profile, Limits(**limits), mode, lenient=lenient)
    planner = TextPlanner(provider, parallel=False, timeout=math.inf, routine_max_seconds=CAP)
    return planner.route(request, math.inf)


def refused(text, profile=DUOS, **options):
    with pytest.raises(Refusal) as caught:
        routed(text, profile, **options)
    return caught.value


def sketch(plan):
    """The outline on one line, with a ">" for each level."""
    return " | ".join(">" * line.depth + line.text for line in plan.outline)
