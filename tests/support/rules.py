"""Checks a story's plan against the eight rules. It shares no code with the director."""

import math
import unicodedata
from itertools import accumulate, pairwise

from services.documents.script import read_script

TOLERANCE = 1e-4


def broken_rules(plan, profile, limits, text):
    """The names of the rules that a plan breaks, with `order`, `text` and `sums` besides."""
    known = {action.id: action for action in profile.actions}
    (rest,) = [action for action in profile.actions if action.action_class == "rest"]
    if any(one not in known or one in limits.disabled_actions for one in plan.action_sequence[:-1]):
        return {"legal"}
    story = list(plan.segments)
    steps = plan.performance.steps if plan.performance else []
    is_narrated = any(step.kind == "say" for step in steps)
    if limits.return_to_start and story and not story[-1].text:
        story.pop()
    parts = [[known[one] for one in segment.actions] for segment in story]
    flat = [action for part in parts for action in part]
    ids = [action.id for action in flat]
    whole = [known[one] for one in plan.action_sequence]
    total = sum(action.seconds for action in whole)
    stage = profile.stage if limits.stage == "profile" else limits.stage
    furthest = max(map(abs, accumulate(action.moves for action in flat)), default=0)
    text = read_script(text).text
    default = math.inf if is_narrated else _default(text)
    starts = [step.span[0] for step in steps if step.kind == "move" and step.span]
    holds = {
        "rest": whole[-1:] == [rest] and rest not in whole[:-1],
        "move_first": not any(_walks_after_interacting(part) for part in parts),
        "lead_in": is_narrated
        or len(parts) < 2
        or not any(part and _intense(part[0]) for part in parts),
        "climax": all(sum(map(_intense, part)) <= 1 for part in parts)
        and not any(action.finale for part in parts[:-1] for action in part),
        "continuity": not set(pairwise(ids)) & set(profile.forbidden_neighbours)
        and not any(ids[n] == ids[n + 1] == ids[n + 2] for n in range(len(ids) - 2)),
        "time": whole == [rest] or plan.seconds <= (limits.max_seconds or default) + TOLERANCE,
        "order": starts == sorted(starts),
        "stage": (stage is None or furthest <= stage)
        and not (limits.return_to_start and sum(action.moves for action in whole)),
        "text": _visible("".join(segment.text for segment in plan.segments)) == _visible(text)
        if story
        else not any(unicodedata.category(character)[0] in "LNPS" for character in text),
        "sums": len(plan.segments) <= 24
        and [one for segment in plan.segments for one in segment.actions]
        == plan.action_sequence[:-1]
        and (is_narrated or abs(plan.seconds - total) < TOLERANCE),
    }
    return {rule for rule, held in holds.items() if not held}


def _intense(action):
    return action.action_class == "high_intensity"


def _walks_after_interacting(part):
    classes = [action.action_class for action in part]
    return "interaction" in classes and "locomotion" in classes[classes.index("interaction") :]


def _default(text):
    spoken = [one for one in unicodedata.normalize("NFKC", text) if one.isalnum()]
    wide = sum(unicodedata.east_asian_width(one) == "W" for one in spoken)
    return max(120, wide / 4 + (len(spoken) - wide) / 11)


def _visible(text):
    return "".join(text.split())
