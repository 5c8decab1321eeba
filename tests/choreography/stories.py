"""Stories whose proposals a test chooses."""

from providers.base import Gesture, ProposedSegment
from services.choreography.planner import StoryPlanner
from services.model import Limits, Plan
from services.profiles import load_catalog
from services.profiles.request import PlanRequest
from tests.support.rules import broken_rules
from tests.support.scripted import ScriptedProvider

DUOS = load_catalog().get("duos")
CALM, SAD, JOY = ("calm", 1), ("sad", 3), ("happy", 3)


def story(
    proposals, *, moods=None, profile=DUOS, pause=None, reason="named", narrate=False, **limits
):
    """A provider and a request with one segment for each proposal; `moods` is by index.

    Each value of a proposal is a gesture for one word of its sentence.
    """
    sentences = [f"This is part {number}!" for number in range(len(proposals))]
    spans = [ProposedSegment(n + 1, *(moods or {}).get(n, CALM)) for n in range(len(proposals))]
    actions = {
        text: _at_words(values, reason) for text, values in zip(sentences, proposals, strict=True)
    }
    provider = ScriptedProvider(spans=spans, actions=actions, pause=pause)
    return provider, PlanRequest(" ".join(sentences), profile, Limits(**limits), narrate=narrate)


def _at_words(values, reason):
    if isinstance(values, Exception):
        return values
    words = [(0, 4), (5, 7), (8, 12), (13, 14)]
    return [Gesture(value, words[min(n, 3)], reason) for n, value in enumerate(values)]


def checked_plan(provider, request, **options):
    deadline = options.pop("deadline", float("inf"))
    plan = StoryPlanner(provider, **options).plan(request, deadline=deadline)
    assert broken_rules(plan, request.profile, request.limits, request.text) == set()
    return plan


def unchecked_plan(profile, segments):
    """A plan that performs exactly these segments, legal or not."""
    ids = [one for segment in segments for one in segment.actions]
    return Plan(
        profile=profile.name,
        provider="test",
        action_sequence=[*ids, profile.rest.id],
        seconds=sum(segment.seconds for segment in segments) + profile.rest.seconds,
        segments=segments,
    )


def direct(proposals, **options):
    return checked_plan(*story(proposals, **options))


def actions_of(plan):
    return [segment.actions for segment in plan.segments]


def repairs_of(plan):
    return [(r.rule, r.change, r.action) for segment in plan.segments for r in segment.repairs]
