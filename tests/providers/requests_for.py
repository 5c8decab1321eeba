"""Requests as the planner and the router make them."""

from providers.base import ActionRequest, CommandRequest, SegmentRequest, SkillCard, Slot
from services.choreography.clauses import find_clauses
from services.profiles import load_catalog

PROFILES = {profile.name: profile for profile in load_catalog(None)}

SKILLS = (
    SkillCard("wave", "挥手", "greet someone"),
    SkillCard("light", "灯", "switch the light", slots=(Slot("on", "boolean"),)),
    SkillCard("volume", "音量", slots=(Slot("level", "integer", "%", 0, 100),)),
    SkillCard("output", "输出", slots=(Slot("volts", "number", "V", 0, 3.3),)),
    SkillCard("colour", "颜色", slots=(Slot("hue", "choice", choices=("red", "Green")),)),
)


def cards(profile="duos"):
    return tuple(one.card() for one in PROFILES[profile].actions if one.action_class != "rest")


def actions(text="She waved to her friend.", **changes):
    usual = {
        "emotion": "happy",
        "intensity": 2,
        "choices": cards(),
        "earlier_actions": (),
        "several_segments": True,
        "is_last": False,
        "seconds_left": 30,
    }
    return ActionRequest(text=text, **usual | changes)


def segments(clauses=("He came home,", "and sat down.", "A bell rang!"), **changes):
    return SegmentRequest(clauses=tuple(clauses), **{"max_segments": 24} | changes)


def command(phrase="give us a wave", **changes):
    return CommandRequest(phrase=phrase, **{"skills": SKILLS} | changes)


def clause_texts(text):
    return [clause.text for clause in find_clauses(text)]
