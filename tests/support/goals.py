"""A goal, a model's replies to it, and what its timeline shows."""

GOAL = {"text": "make the room comfortable for reading", "mode": "goal"}


def steps(*orders):
    return {"steps": list(orders), "answer": "", "achieved": False}


def answer(text="That is all.", achieved=True):
    return {"steps": [], "answer": text, "achieved": achieved}


def events(command):
    kinds = [event["type"] for event in command["timeline"]]
    return [kind for kind in kinds if kind in ("proposed", "refused", "answered")]


def results(command):
    """How each of the model's steps ended."""
    timeline = command["timeline"]
    numbers = {event["step"] for event in timeline if event["type"] == "proposed"}
    ends = [one for one in timeline if one["type"] == "step" and one["result"] != "started"]
    return [event["result"] for event in ends if event["step"] in numbers]
