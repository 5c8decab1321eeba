"""Puts one story's questions to a provider, and to `mock` where its answer is of no use."""

from __future__ import annotations

import uuid
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from providers.base import (
    ActionRequest,
    Answer,
    ProposedSegment,
    Provider,
    ProviderError,
    SegmentRequest,
)
from services.choreography.clauses import Clause, join_clauses
from services.choreography.director import Director, DirectorState
from services.choreography.proposals import Proposal, ProposalReader
from services.choreography.segments import tidy_spans


@dataclass(frozen=True)
class Advice:
    proposal: Proposal
    source: str
    failure: str | None = None


@dataclass(frozen=True)
class StoryProviders:
    """The providers of one story, and what all of its requests carry."""

    provider: Provider
    fallback: Provider
    deadline: float
    story_id: str = field(default_factory=lambda: uuid.uuid4().hex)


def ask_for_spans(
    line: StoryProviders, clauses: Sequence[Clause], max_segments: int
) -> tuple[list[ProposedSegment], str | None]:
    """Tidy spans, at least one, and the cause if they are not the provider's."""
    request = SegmentRequest(
        clauses=tuple(clause.text for clause in clauses),
        max_segments=max_segments,
        deadline=line.deadline,
        story_id=line.story_id,
    )
    try:
        answer = line.provider.segment(request)
    except ProviderError as error:
        answer = Answer((), line.provider.name, failure=f"{line.provider.name}: {error}")
    spans, failure = tidy_spans(answer.value, len(clauses)), answer.failure
    if not spans and answer.source != line.fallback.name:
        failure = failure or f"{answer.source} proposed no usable segments"
    covered = spans[-1].last_clause if spans else 0
    remaining = len(clauses) - covered
    # A remainder longer than the average span is more than a slip in the last number.
    if remaining * len(spans) > covered or not spans:
        fair_count = max(1, max_segments * remaining // len(clauses))
        rest = replace(request, clauses=request.clauses[covered:], max_segments=fair_count)
        found = tidy_spans(line.fallback.segment(rest).value, remaining)
        spans += [replace(span, last_clause=covered + span.last_clause) for span in found]
    return spans or [ProposedSegment(len(clauses), "calm", 1)], failure


class ProviderQuestions:
    """Asks for each segment's actions in turn, with the true last action."""

    def __init__(
        self,
        line: StoryProviders,
        director: Director,
        reader: ProposalReader,
        clauses: Sequence[Clause],
    ) -> None:
        self._line = line
        self._director = director
        self._reader = reader
        self._choices = tuple(action.card() for action in director.rulebook.actions)
        ends = [scene.end for scene in director.scenes]
        grouped: list[list[str]] = [[] for _ in ends]
        for clause in clauses:
            grouped[bisect_left(ends, clause.end)].append(clause.text)
        self._texts = [join_clauses(group) for group in grouped]

    def advise(self, progress: DirectorState) -> Advice:
        return self._ask(progress)

    def preview_ending(self, progress: DirectorState) -> Advice:
        return self._ask(replace(progress, index=self._director.ending))

    def close(self) -> None:
        """Ends any call that is still under way."""

    def _ask(self, progress: DirectorState) -> Advice:
        provider, fallback = self._line.provider, self._line.fallback
        try:
            answer = provider.choose_actions(self._request(progress))
        except ProviderError as error:
            answer = Answer((), provider.name, failure=f"{provider.name}: {error}")
        proposal = self._reader.read(answer.value)
        if proposal.actions or answer.source == fallback.name:
            return Advice(proposal, answer.source, answer.failure)
        guess = self._guess(progress)
        return Advice(
            Proposal(guess.actions, proposal.repairs + guess.repairs),
            fallback.name,
            answer.failure or f"{answer.source} proposed no usable action",
        )

    def _guess(self, progress: DirectorState) -> Proposal:
        return self._reader.read(self._line.fallback.choose_actions(self._request(progress)).value)

    def _request(self, progress: DirectorState) -> ActionRequest:
        director = self._director
        scene, share = director.scenes[progress.index], director.share(progress)
        return ActionRequest(
            text=self._texts[progress.index],
            emotion=scene.emotion,
            intensity=scene.intensity,
            choices=self._choices,
            earlier_actions=progress.actions,
            several_segments=director.ending > 0,
            is_last=progress.index == director.ending,
            seconds_left=round(share.for_one, 6) if share else 0.0,
            deadline=self._line.deadline,
            story_id=self._line.story_id,
        )
