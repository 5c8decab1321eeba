"""Asks for all segments' gestures at once, for a caller who waits for the whole plan."""

from __future__ import annotations

from functools import cached_property

import gevent

from services.choreography.candidates import Proposal
from services.choreography.questions import ProviderQuestions


class ParallelQuestions(ProviderQuestions):
    """One round of calls with guessed last actions, and one more where those guesses mattered."""

    @cached_property
    def _first_round(self) -> list[gevent.Greenlet[..., Proposal]]:
        return [
            self._spawn(index, self._guessed_before(index)) for index in range(len(self._drafts))
        ]

    @cached_property
    def _second_round(self) -> dict[int, gevent.Greenlet[..., Proposal]]:
        """For each segment whose first gesture cannot follow the answers before it."""
        calls, earlier = {}, list[int]()
        for index, call in enumerate(self._first_round):
            if self._clashes(call.get(), tuple(earlier)):
                calls[index] = self._spawn(index, tuple(earlier))
            earlier += [one.action.id for one in call.get().candidates if one.action]
        return calls

    def ask(self, index: int, earlier: tuple[int, ...], seconds_left: float) -> Proposal:
        answer: Proposal = self._first_round[index].get()
        if not self._clashes(answer, earlier) or index not in self._second_round:
            return answer
        revised: Proposal = self._second_round[index].get()
        # The model's first answer with a bridge is better than a second that fell back.
        return answer if revised.failure else revised

    def preview(self, index: int) -> None:
        self._previews[index] = self._first_round[index].get()

    def close(self) -> None:
        started = vars(self)  # a round that nobody asked for must not start now
        gevent.killall(
            [*started.get("_first_round", ()), *started.get("_second_round", {}).values()]
        )

    def _spawn(self, index: int, earlier: tuple[int, ...]) -> gevent.Greenlet[..., Proposal]:
        return gevent.spawn(super().ask, index, earlier, self._seconds)

    def _clashes(self, answer: Proposal, earlier: tuple[int, ...]) -> bool:
        first = answer.candidates[0].action if answer.candidates else None
        return first is not None and self._rulebook.breaks_continuity(first, earlier)
