"""Reads a provider's values, of any kind, as a robot's gestures at their places in the story."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import get_args

from providers.base import Gesture, GestureReason
from providers.language.normalize import fold
from services.choreography.candidates import Candidate, Proposal, repair
from services.choreography.story import Passage, Story
from services.model import Message, Repair
from services.profiles import Action, Profile

_MOST_GESTURES = 12  # in one segment
_MOST_REPAIRS = 8  # a looping model may send thousands of values
_REASONS = get_args(GestureReason)
_ID = re.compile(r"(\d{1,9})(?:\.0*)?")
_SEPARATORS = re.compile(r"[\s_-]+")


class ProposalReader:
    """Keeps the values that are actions of one robot, and finds the words that call for each."""

    def __init__(self, story: Story, profile: Profile, disabled: Collection[int]) -> None:
        self._story = story
        self._profile = profile
        self._disabled = disabled

    def read(
        self,
        values: Sequence[object],
        start: int,
        end: int,
        known: Callable[[], Sequence[Candidate]] = tuple,
    ) -> Proposal:
        """For the segment between two positions. `known` gives what the lexicon finds there."""
        usable: list[tuple[Action, object]] = []
        repairs: list[Repair] = []
        for value in values:
            given = value.action if isinstance(value, Gesture) else value
            action = self._find(given)
            fault = self._fault(action, len(usable))
            if action and not fault:
                usable.append((action, value))
            elif fault and len(repairs) < _MOST_REPAIRS:
                fault.action = action.id if action else _whole_number(given)
                repairs.append(fault)
        candidates = self._placed(usable, start, end, known) if usable else []
        return Proposal(tuple(sorted(candidates, key=lambda one: one.position)), tuple(repairs))

    def _placed(
        self,
        usable: Sequence[tuple[Action, object]],
        start: int,
        end: int,
        known: Callable[[], Sequence[Candidate]],
    ) -> list[Candidate]:
        """An action that came without its words gets the lexicon's, else a clause's in its turn."""
        story, passage = self._story, self._story.passage(start, end)
        placed: list[Candidate] = []
        for number, (action, value) in enumerate(usable):
            if isinstance(value, Gesture) and (one := self._at_its_words(action, value, passage)):
                placed.append(one)
            elif same := [one for one in known() if one.action is action and one not in placed]:
                placed.append(same[0])
            else:
                latest = max((one.position for one in placed), default=start)
                turn = start + (end - start) * number // len(usable)
                first, last = story.clause_at(max(turn, latest))
                guessed = story.candidate(
                    action, min(max(first, latest), last - 1), last, "implied"
                )
                placed.append(replace(guessed, position=max(guessed.position, latest)))
        return placed

    def _at_its_words(self, action: Action, gesture: Gesture, passage: Passage) -> Candidate | None:
        if not (words := passage.locate(gesture.span)):
            return None
        reason = gesture.reason if gesture.reason in _REASONS else "implied"
        spares = [
            self._at_its_words(other, spare, passage)
            for spare in gesture.spares
            if (other := self._find(spare.action)) and not self._fault(other, 0)
        ]
        start, end = words
        return self._story.candidate(
            action, start, end, reason, gesture.weight, tuple(filter(None, spares))
        )

    def _find(self, value: object) -> Action | None:
        if (number := _whole_number(value)) is not None:
            return self._profile.by_id.get(number)
        if not isinstance(value, str):
            return None
        name = _spelling(value)
        actions = self._profile.actions
        return next((a for a in actions if name in (_spelling(a.name), _spelling(a.name_zh))), None)

    def _fault(self, action: Action | None, taken: int) -> Repair | None:
        """The value itself is never quoted: it may be story text."""
        if action is None:
            detail = Message("repairs.no_action", profile=self._profile.name)
            return Repair(rule="legal", change="dropped", action=None, detail=detail)
        if action.action_class == "rest":
            return repair("rest", "dropped", action)
        if action.id in self._disabled:
            return repair("legal", "dropped", action)
        if taken == _MOST_GESTURES:
            why = Message("repairs.enough_proposed", limit=taken)
            return repair("legal", "dropped", action, why)
        return None


def _whole_number(value: object) -> int | None:
    if isinstance(value, bool):
        return None
    if isinstance(value, (int, float)):
        return int(value) if abs(value) < 1e9 and value == int(value) else None
    match = _ID.fullmatch(value.strip()) if isinstance(value, str) else None
    return int(match[1]) if match else None


def _spelling(name: str) -> str:
    return _SEPARATORS.sub("", fold(name.encode(errors="replace").decode()))
