import pytest
import tomli

from providers.mock import MockProvider
from services.choreography.planner import StoryPlanner
from services.model import Limits, Plan, Refusal, SetupError
from services.orders.explicit import plan_from_edit
from services.profiles import Profile, load_catalog
from services.profiles.request import PlanRequest
from tests.orders.routing import CATALOG, routed
from tests.support.shed import PROFILE, plan, profiles_in, skill

SHED = Profile.model_validate(tomli.loads(PROFILE))


def rebuilt(*body, profile=SHED):
    sent = Plan.model_validate(plan(*body))
    return plan_from_edit(sent, profile, Limits(), catalog=CATALOG, routine_max_seconds=600)


def test_only_a_routine_that_an_older_agent_would_get_wrong_is_version_2():
    bodies = [skill("lamp", on=True), skill("heater", on=True), skill("brightness", True, level=5)]
    assert [rebuilt(one).routine["version"] for one in bodies] == [1, 2, 2]


def test_a_client_chooses_no_topic_and_no_safe_value():
    forged = skill("heater", on=True) | {"binding": {"topic": "door"}, "safe": None, "send": "x"}
    assert rebuilt(forged).routine == routed("turn on the heater", SHED).routine | {
        "max_seconds": 600
    }


@pytest.mark.parametrize(
    ("node", "cause"),
    [
        (skill("sign", text="one\ntwo"), "one line"),
        (skill("sign", text="x" * 501), "one line"),
        (skill("relay", channel="1/#", on=True), "whole number"),
        (skill("heater", True, on=True), "cannot go up or down"),
        (skill("brightness", True, level=101), "from -100 to 100"),
    ],
)
def test_a_wrong_argument_is_refused(node, cause):
    with pytest.raises(Refusal, match=cause):
        rebuilt(node)


def test_a_disabled_skill_is_unknown_to_orders_and_named_to_a_plan():
    text = PROFILE.replace('name = "heater"', 'name = "heater"\nenabled = false')
    profile = Profile.model_validate(tomli.loads(text))
    with pytest.raises(Refusal, match="heater"):
        routed("turn on the heater", profile)
    with pytest.raises(Refusal, match="disabled"):
        rebuilt(skill("heater", on=True), profile=profile)


def test_a_story_moves_nothing_where_there_is_no_body():
    story = StoryPlanner(MockProvider()).plan(PlanRequest("Tom waved. Then he ran home.", SHED))
    assert story.action_sequence == [SHED.rest.id]


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('"shed/heater/set"', '"shed/+/set"', "skills.0.topic: a topic has no wildcard"),
        ("safe = { on = false }", "safe = { on = 3 }", "safe: on must be true or false"),
        (
            "safe = { on = false }",
            "safe = { off = true }",
            "safe: it gives values to parameters: on",
        ),
        ('"shed/sign"', '"shed/{text}"', "could hold a /"),
        ('state_topic = "shed/lamp"', 'state_topic = "shed/lamp/set"', "state_topic"),
        ('name = "lamp"', 'name = "lamp"\nroom = "attic"', "is named 'attic'"),
        ('name = "lamp"', 'name = "lamp"\npart_of = "tree"', "there is no 'tree'"),
        ('true = "ON"', 'yes = "ON"', "not one of its values"),
        ('topic = "shed/heater/set"', 'tool = "heater"', "schema_digest"),
        ('topic = "shed/heater/set"', f'tool = "h"\nschema_digest = "{"0" * 32}"', "JSON object"),
    ],
)
def test_a_wrong_field_is_named(tmp_path, right, wrong, cause):
    with pytest.raises(SetupError, match=cause):
        load_catalog(profiles_in(tmp_path, PROFILE.replace(right, wrong, 1)))
