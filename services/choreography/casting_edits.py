"""Deals an edited plan's moves out to the robots, each in its own model's actions."""

from __future__ import annotations

from collections.abc import Sequence

from services.choreography.candidates import repair
from services.choreography.casting_request import Member
from services.choreography.casting_roles import Roles
from services.choreography.characters import StoryCharacters
from services.choreography.rulebook import Rulebook, RuleState
from services.model import (
    MAX_PLAN_SECONDS,
    MAX_SEQUENCE_ACTIONS,
    Message,
    Plan,
    Rule,
    Segment,
)
from services.model.steps import Move
from services.profiles import Action, Profile

_ORDERED = ("operator", "direction")  # a person asked for these: only the body's limits bar them


def dealt_part(
    plan: Plan, source: Profile, member: Member, roles: Roles, who: StoryCharacters | None
) -> tuple[list[Move], list[Segment]]:
    """A robot's moves, and the segments with what had to be changed for it.

    `source` is the plan's own profile. The text, if it came too, tells of joint gestures.
    """
    assert plan.performance
    dealer = _Dealer(member, plan.segments)
    for move in plan.performance.moves:
        doers = [move.character] if move.character else []
        if who and move.span and (together := who.doers(move.span))[:1] == doers:
            doers = together
        role = roles.role(member, doers)
        if role and move.reason not in ("bridge", "rest"):
            own = {"role": role, "character": role if role in doers else move.character}
            dealer.put(move.model_copy(update=own), source.by_id[move.action], source)
    dealer.walk_back()
    return dealer.moves, dealer.segments


def nearest(wanted: Action, choices: Sequence[Action]) -> Action | None:
    """Another model's action for the same meaning: by name, by concept, or else by feeling."""

    def distance(action: Action) -> float:
        if action.name == wanted.name:
            return -1
        if (action.moves > 0, action.moves < 0) != (wanted.moves > 0, wanted.moves < 0):
            return float("inf")
        shared = [
            wanted.concepts.index(one) + action.concepts.index(one) / 2
            for one in action.concepts
            if one in wanted.concepts
        ]
        is_alike = action.moves or not set(wanted.emotions[:1]).isdisjoint(action.emotions)
        return min(shared, default=100 if is_alike else float("inf"))

    return min((one for one in choices if distance(one) < float("inf")), key=distance, default=None)


class _Dealer:
    def __init__(self, member: Member, segments: Sequence[Segment]) -> None:
        self.moves: list[Move] = []
        self.segments = [one.model_copy(update={"repairs": []}) for one in segments]
        if len(segments) > 1 and segments[-1].source == "director" and not segments[-1].span:
            self.segments.pop()  # the walk back, which each robot has of its own
        self._last = len(self.segments)
        self._profile = member.profile
        self._rulebook = Rulebook(member.profile, member.limits)
        self._seconds = (
            member.limits.max_seconds or MAX_PLAN_SECONDS
        ) - member.profile.rest.seconds
        self._state = RuleState((), 0, False, False)
        self._segment = 0

    def put(self, move: Move, wanted: Action, source: Profile) -> None:
        rulebook, move.segment = self._rulebook, min(move.segment or 1, self._last)
        if move.segment != self._segment:
            self._segment = move.segment
            self._state = RuleState(*self._state[:2], False, move.segment == self._last)
        repairs = self.segments[move.segment - 1].repairs
        if wanted.action_class == "rest":
            action: Action | None = self._profile.rest
        elif source.name == self._profile.name:
            action = wanted if wanted in rulebook.actions else None
        else:
            action = nearest(wanted, rulebook.actions)
        if action is None:
            dropped = repair("legal", "dropped", wanted, Message("repairs.not_its_action"))
            repairs.append(dropped.model_copy(update={"action": None}))
            return
        broken = self._broken(move, action, self._state)
        bridges = [
            one
            for one in (rulebook.bridges if broken == "continuity" else ())
            if not rulebook.broken_by(one, self._state)
            and not self._broken(move, action, self._state.after(one))
        ]
        row = [*bridges[:1], action]
        if broken := (None if bridges else broken) or self._overrun(row):
            repairs.append(repair(broken, "dropped", action))
            return
        if bridges:
            repairs.append(repair("continuity", "inserted", bridges[0]))
            self._add(Move(action=0, reason="bridge", segment=move.segment), bridges[0])
        self._add(move, action)

    def walk_back(self) -> None:
        if way := self._rulebook.way_back(self._state.place):
            self.segments.append(Segment(actions=[], source="director"))
            for action in way:
                self._add(Move(action=0, reason="bridge", segment=len(self.segments)), action)

    def _broken(self, move: Move, action: Action, state: RuleState) -> Rule | None:
        rulebook = self._rulebook
        if rulebook.stage is not None and abs(state.place + action.moves) > rulebook.stage:
            return "stage"
        if move.reason in _ORDERED:
            return None if rulebook.may_follow(action, state.recent) else "continuity"
        return rulebook.broken_by(action, state)

    def _overrun(self, row: Sequence[Action]) -> Rule | None:
        way = self._rulebook.way_back(self._state.place + sum(one.moves for one in row))
        if way is None:
            return "stage"
        is_long = len(self.moves) + len(row) + len(way) > MAX_SEQUENCE_ACTIONS
        return (
            "time" if is_long or sum(one.seconds for one in (*row, *way)) > self._seconds else None
        )

    def _add(self, move: Move, action: Action) -> None:
        self.moves.append(move.model_copy(update={"action": action.id}))
        self._state = self._state.after(action)
        self._seconds -= action.seconds
