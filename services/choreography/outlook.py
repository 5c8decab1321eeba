"""What each segment calls for, and what those after it are expected to.

A segment is released before a model has seen the later ones. The lexicon's guess for those stands
in, so that the start of a story does not use up the time or the stage that its end needs.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from providers.base import MAX_INTENSITY
from services.choreography.candidates import Candidate, PartFilter, Proposal
from services.choreography.director import Director
from services.choreography.questions import ProviderQuestions
from services.choreography.rulebook import Rulebook
from services.choreography.segments import DraftSegment
from services.choreography.story import Story
from services.model import Message, Repair
from services.model.steps import Reason

_NO_TIME = Repair(
    rule="time", change="dropped", action=None, detail=Message("repairs.not_performed")
)


class Outlook:
    """One story's gestures and directions, as far as they are known or can be guessed."""

    def __init__(
        self,
        story: Story,
        questions: ProviderQuestions,
        drafts: Sequence[DraftSegment],
        directions: Sequence[Candidate],
        rulebook: Rulebook,
        limit: float,
        part: PartFilter | None = None,
    ) -> None:
        """In a show, `part` leaves out the other robots' gestures."""
        self._part = part
        self._questions = questions
        self._drafts = drafts
        self._rulebook = rulebook
        self._story = story
        self._limit = limit
        self._last = len(drafts) - 1
        self._directions: list[list[Candidate]] = [[] for _ in drafts]
        # Words that their author gave a gesture to get no other.
        gestures_at = {one.position for one in directions if one.action}
        self._directed = [story.line_at(position) for position in gestures_at]
        ends = [draft.end for draft in drafts]
        for one in self._own(directions):  # one between two segments follows the words before it
            self._directions[min(bisect_left(ends, one.position), self._last)].append(one)

    def propose(self, index: int, director: Director) -> tuple[Proposal, list[Candidate]]:
        """The segment's proposal, with its directions, and what is expected of all later ones."""
        # The first segment is exempt: the robot should not wait for another call before it moves.
        if 0 < index < self._last and self._ending_is_at_risk:
            self._questions.preview(self._last)
        later = [one for after in range(index + 1, self._last + 1) for one in self._expected(after)]
        has_model = self._questions.providers.has_model
        if has_model and later and not director.has_time_for(self._expected(index), later):
            proposal = Proposal(repairs=(_NO_TIME,))
        else:
            proposal = self._questions.ask(index, director.state.actions, director.spare_seconds)
        return replace(
            proposal, candidates=self._with_directions(index, proposal.candidates)
        ), later

    def _own(self, candidates: Sequence[Candidate]) -> Sequence[Candidate]:
        return self._part(candidates) if self._part else candidates

    def _expected(self, index: int) -> tuple[Candidate, ...]:
        known = self._questions.early_answer(index)
        return self._with_directions(index, known.candidates if known else self._guessed[index])

    def _with_directions(self, index: int, gestures: Sequence[Candidate]) -> tuple[Candidate, ...]:
        gestures = self._own(gestures)
        if not self._directed and not self._directions[index]:
            return tuple(gestures)
        free = [one for one in gestures if not any(one.position in own for own in self._directed)]
        return tuple(sorted([*self._directions[index], *free], key=lambda one: one.position))

    @cached_property
    def _guessed(self) -> list[Sequence[Candidate]]:
        """A model may well see a gesture where the lexicon has none, so a typical one is kept."""
        quiet = [
            action
            for action in self._rulebook.actions
            if not (action.moves or action.finale or action.action_class == "high_intensity")
        ]
        quiet.sort(key=lambda action: action.seconds)
        quiet = [action for action in quiet if action.seconds <= self._limit / 2] or quiet[:1]
        typical = quiet[len(quiet) // 2 :][:1]
        guessed = [list(self._questions.guess(index).candidates) for index in range(self._last + 1)]
        for guess, draft in zip(guessed, self._drafts, strict=True):
            if all(one.moves for one in guess):  # walks alone may find no room on the stage
                words = self._story.clause_at(guess[0].position if guess else draft.end - 1)
                reason: Reason = "emotion" if guess else "implied"
                guess[:0] = [self._story.candidate(action, *words, reason) for action in typical]
        return list(guessed)

    @cached_property
    def _ending_is_at_risk(self) -> bool:
        """Whether the model's ending may need more time than the guesses would leave it."""
        if not self._questions.providers.has_model:
            return False
        ending = self._drafts[-1]
        celebrates = ending.emotion == "happy" and ending.intensity == MAX_INTENSITY
        longest = max(
            (
                action.seconds
                for action in self._rulebook.actions
                if action.seconds <= self._limit and (celebrates or not action.finale)
            ),
            default=0,
        )
        lead_in = max((bridge.seconds for bridge in self._rulebook.bridges), default=0)
        before = sum(one.seconds for guess in self._guessed[:-1] for one in guess)
        return before + lead_in + longest > self._limit
