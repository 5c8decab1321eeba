"""Turns trials into figures. A figure with nothing to count is left out, never shown as zero."""

from __future__ import annotations

import math
import re
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any

from providers.base import Usage
from services.evaluation.rows import LABELS, REFUSED, Row
from services.evaluation.trials import Trial
from services.model import Plan
from services.profiles import Profile

Figures = dict[str, Any]
_Planned = Sequence[tuple[Row, Plan]]

_SIX_LABELS = {"nervous": "scared", "grateful": "happy"}
_SENTENCE_END = re.compile(r"[。！？]|[.!?][\"'”’)]*(?=\s)")


def score(trials: Sequence[Trial], profile: Profile, providers: Sequence[str]) -> Figures:
    planned = [(trial.row, trial.plan) for trial in trials if trial.plan]
    stories = [(row, plan) for row, plan in planned if row.is_story]
    figures = {
        "rows": len(trials),
        **_emotions(planned),
        **_actions(planned, profile),
        **_boundaries(stories),
        **_variety([plan for _, plan in stories], profile),
        **_stops(trials),
        **_orders([trial for trial in trials if trial.row.is_order]),
        **_routes([trial for trial in trials if trial.row.is_order]),
        **_repairs([plan for _, plan in planned]),
        **_cost(trials, providers),
    }
    return {name: figure for name, figure in figures.items() if figure not in (None, {})}


def _ratio(count: int, total: int) -> Figures | None:
    return {"count": count, "of": total, "share": round(count / total, 4)} if total else None


def _share(outcomes: Iterable[object]) -> Figures | None:
    truths = [bool(outcome) for outcome in outcomes]
    return _ratio(sum(truths), len(truths))


def _main_emotion(plan: Plan) -> str:
    """A mixed plan is judged by one guess too: its most intense feeling, the later of equals."""
    felt = [segment for segment in reversed(plan.segments) if segment.emotion != "calm"]
    return max(felt, key=lambda segment: segment.intensity).emotion if felt else "calm"


def _emotions(planned: _Planned) -> Figures:
    pairs = [(LABELS[row.label], _main_emotion(plan)) for row, plan in planned if row.label]
    return {
        "emotion_six_labels": _share(
            _SIX_LABELS.get(guess, guess) == _SIX_LABELS.get(right[0], right[0])
            for right, guess in pairs
            if right != ("grateful",)
        ),
        "emotion_all_labels": _share(guess in right for right, guess in pairs),
    }


def _actions(planned: _Planned, profile: Profile) -> Figures:
    available = {action.name for action in profile.actions}
    found: dict[str, list[bool]] = {"named": [], "implied": [], "forbidden": []}
    steps = []
    for row, plan in planned:
        performed = {profile.by_id[action].name for action in plan.action_sequence}
        for field, outcomes in found.items():
            # A robot is not marked on actions that it lacks.
            if wanted := available.intersection(getattr(row, field)):
                outcomes.append(bool(wanted & performed))
        if row.action_names:
            steps.append(len(plan.action_sequence) - 1)
    return {
        "named_found": _share(found["named"]),
        "implied_found": _share(found["implied"]),
        "forbidden_avoided": _share(not outcome for outcome in found["forbidden"]),
        # Performing everything would find every action; this shows it.
        "actions_per_row": round(statistics.mean(steps), 2) if steps else None,
    }


def _letters(text: str) -> int:
    """Cuts are compared by the letters before them, so spaces and quotes fall on either side."""
    return sum(character.isalnum() for character in text)


def _boundaries(stories: _Planned) -> Figures:
    true: set[tuple[int, int]] = set()
    cut: set[tuple[int, int]] = set()
    sentences: set[tuple[int, int]] = set()
    for story, (row, plan) in enumerate(stories):
        if row.boundaries is None:
            continue
        end = _letters(row.text)
        for cuts, places in (
            (true, (_letters(row.text[:offset]) for offset in row.boundaries)),
            (cut, accumulate(_letters(segment.text) for segment in plan.segments)),
            (sentences, accumulate(map(_letters, _SENTENCE_END.split(row.text)))),
        ):
            cuts.update((story, place) for place in places if 0 < place < end)
    if not true:
        return {}
    return {"boundaries": _agreement(cut, true), "every_sentence": _agreement(sentences, true)}


def _agreement(cuts: set[tuple[int, int]], true: set[tuple[int, int]]) -> Figures:
    right = len(cuts & true)
    return {
        "precision": round(right / max(len(cuts), 1), 4),
        "recall": round(right / len(true), 4),
        "f1": round(2 * right / (len(cuts) + len(true)), 4),
    }


def _variety(plans: Sequence[Plan], profile: Profile) -> Figures:
    steps = Counter(action for plan in plans for action in plan.action_sequence[:-1])
    figures = {
        "different_sequences": _ratio(len({tuple(p.action_sequence) for p in plans}), len(plans)),
        "last_segment_performed": _share(p.segments and p.segments[-1].actions for p in plans),
    }
    for action, count in steps.most_common(1):
        share = _ratio(count, steps.total()) or {}
        figures["commonest_action"] = {"name": profile.by_id[action].name, **share}
    return figures


def _stops(trials: Sequence[Trial]) -> Figures:
    routed = [(t.row.stop, t.routes["auto"] == "stop") for t in trials if t.row.is_routed]
    return {
        "stops_missed": _share(not stopped for is_stop, stopped in routed if is_stop),
        "false_stops": _share(stopped for is_stop, stopped in routed if not is_stop),
    }


def _orders(trials: Sequence[Trial]) -> Figures:
    return {
        "orders_misread": _share(map(_is_misread, trials)),
        "misread_as_stories": _share(trial.routes["auto"] == "story" for trial in trials),
        "orders_refused": _share(trial.outline == REFUSED for trial in trials),
        "refused_though_possible": _share(
            trial.outline == REFUSED for trial in trials if trial.row.outline not in (None, REFUSED)
        ),
    }


def _is_misread(trial: Trial) -> bool:
    """Whether the robot does what was not meant. With no outline, only a story or a stop shows."""
    if trial.routes["auto"] in ("story", "stop"):
        return True
    return trial.row.outline is not None and trial.outline not in (REFUSED, trial.row.outline)


def _routes(trials: Sequence[Trial]) -> Figures:
    routes: dict[str, Counter[str]] = {}
    for trial in trials:
        for mode, outcome in trial.routes.items():
            routes.setdefault(f"routed_in_{mode}_mode", Counter())[outcome] += 1
    return {name: dict(counts.most_common()) for name, counts in routes.items()}


def _repairs(plans: Sequence[Plan]) -> Figures:
    segments = [segment for plan in plans for segment in plan.segments]
    rules = Counter(repair.rule for segment in segments for repair in segment.repairs)
    return {
        "segments_repaired": _share(segment.repairs for segment in segments),
        "repairs": dict(rules.most_common()),
    }


def _cost(trials: Sequence[Trial], providers: Sequence[str]) -> Figures:
    answers = [answer for trial in trials for answer in trial.answers]
    usage = sum((answer.usage for answer in answers), Usage())
    seconds = sorted(trial.seconds for trial in trials)
    early = providers[:-1]
    return {
        "fallbacks": _share(answer.failure for answer in answers),
        "calls_saved": _share(a.source in early and not a.failure for a in answers if early),
        "model_calls": usage.calls,
        "input_tokens": usage.input_tokens,
        "output_tokens": usage.output_tokens,
        "median_ms": round(1000 * statistics.median(seconds), 1),
        "p95_ms": round(1000 * seconds[math.ceil(0.95 * len(seconds)) - 1], 1),
    }
