from providers.language.reading import read
from providers.mock import MockProvider
from services.choreography.planner import StoryPlanner
from services.profiles import load_catalog
from services.profiles.request import PlanRequest

CATALOG = load_catalog()


def plan(text, profile="duos"):
    return StoryPlanner(MockProvider()).plan(PlanRequest(text, CATALOG.get(profile)))


def performed(text, profile="duos"):
    actions = CATALOG.get(profile).by_id
    return [actions[one].name for one in plan(text, profile).action_sequence[:-1]]


def cards(profile="duos"):
    actions = CATALOG.get(profile).actions
    return tuple(action.card() for action in actions if action.action_class != "rest")


def events(text):
    return {cue.concept for robot in ("duos", "bittle") for cue in read(text, cards(robot)).cues}
