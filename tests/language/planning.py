from providers.mock import MockProvider
from services.choreography.planner import Planner
from services.choreography.request import PlanRequest
from services.profiles import load_catalog

CATALOG = load_catalog()


def plan(text, profile="duos"):
    return Planner(MockProvider()).plan(PlanRequest(text, CATALOG.get(profile)))


def performed(text, profile="duos"):
    actions = CATALOG.get(profile).by_id
    return [actions[one].name for one in plan(text, profile).action_sequence[:-1]]


def cards(profile="duos"):
    actions = CATALOG.get(profile).actions
    return tuple(action.card() for action in actions if action.action_class != "rest")
