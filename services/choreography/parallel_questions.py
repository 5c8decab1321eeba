"""Asks for all segments' actions at once, for a caller who waits for the whole plan."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

import gevent

from services.choreography.director import DirectorState
from services.choreography.proposals import Proposal
from services.choreography.questions import Advice, ProviderQuestions


class ParallelQuestions(ProviderQuestions):
    """One round of drafts on predicted last actions, and one more for the seams that broke."""

    @cached_property
    def _drafts(self) -> dict[int, gevent.Greenlet[..., Advice]]:
        return {}

    @cached_property
    def _revisions(self) -> dict[int, gevent.Greenlet[..., Advice]]:
        return {}

    def advise(self, progress: DirectorState) -> Advice:
        if not self._drafts:
            for foreseen in self._rehearse(progress, self._guess):
                self._drafts[foreseen.index] = gevent.spawn(self._ask, foreseen)
        if not self._revisions and self._needs_revision(progress):
            for foreseen in self._rehearse(progress, self._drafted):
                if self._needs_revision(foreseen):
                    self._revisions[foreseen.index] = gevent.spawn(self._ask, foreseen)
        calls = (self._revisions.get(progress.index), self._drafts.get(progress.index))
        answers: list[Advice] = [call.get() for call in calls if call is not None]
        # A model's draft with a bridge is better than a revision that fell back.
        return min(answers, key=lambda one: bool(one.failure)) if answers else self._ask(progress)

    def preview_ending(self, progress: DirectorState) -> Advice:
        draft = self._drafts.get(self._director.ending)
        return super().preview_ending(progress) if draft is None else draft.get()

    def close(self) -> None:
        gevent.killall([*self._drafts.values(), *self._revisions.values()])

    def _rehearse(
        self, progress: DirectorState, propose: Callable[[DirectorState], Proposal]
    ) -> Iterator[DirectorState]:
        """The state before each segment that would get time, if these were the proposals."""
        director = self._director
        while progress.index <= director.ending:
            proposal = propose(progress) if director.share(progress) else Proposal(())
            if director.finale_in_doubt(progress, proposal):
                ending = propose(replace(progress, index=director.ending))
                progress = replace(progress, finale=ending.has_finale)
                continue
            if director.share(progress):
                yield progress
            _, progress = director.direct(progress, proposal)

    def _drafted(self, progress: DirectorState) -> Proposal:
        draft = self._drafts.get(progress.index)
        return self._guess(progress) if draft is None else draft.get().proposal

    def _needs_revision(self, progress: DirectorState) -> bool:
        if progress.index not in self._drafts:
            return True
        breaks = self._director.rulebook.breaks_continuity
        return any(breaks(first, progress.actions) for first in self._drafted(progress).actions[:1])
