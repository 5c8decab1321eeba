"""Puts one story's questions to a provider, and to `mock` where its answer is of no use."""

from __future__ import annotations

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from providers.base import (
    ActionRequest,
    Answer,
    ProposedSegment,
    Provider,
    ProviderError,
    SegmentRequest,
)
from services.choreography.candidates import Proposal
from services.choreography.clauses import Clause, reading_seconds
from services.choreography.proposals import ProposalReader
from services.choreography.rulebook import Rulebook
from services.choreography.segments import DraftSegment, tidy_segments
from services.choreography.story import Story
from services.model import Message
from services.model.hearsay import heard

_LONG_STORY_SECONDS = 30


@dataclass(frozen=True)
class StoryProviders:
    """The providers of one story, and what all of its requests carry."""

    provider: Provider
    fallback: Provider
    deadline: float  # on time.monotonic()
    story_id: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def has_model(self) -> bool:
        """Whether a question costs a call. Without a model, the fallback's guess is the answer."""
        return self.provider.name != self.fallback.name


def _failure(answer: Answer[Any]) -> Message | None:
    return heard(answer.failure, "providers") if answer.failure else None


def ask_for_segments(
    providers: StoryProviders, clauses: Sequence[Clause], max_segments: int
) -> tuple[list[ProposedSegment], Message | None]:
    """Tidy segments, at least one, and the cause if they are not the provider's."""
    provider, fallback = providers.provider, providers.fallback
    request = SegmentRequest(
        clauses=tuple(clause.text for clause in clauses),
        max_segments=max_segments,
        deadline=providers.deadline,
        story_id=providers.story_id,
    )
    try:
        answer = provider.segment(request)
    except ProviderError as error:
        answer = Answer((), provider.name, failure=f"{provider.name}: {error}")
    found, failure = tidy_segments(answer.value, len(clauses)), _failure(answer)
    if not found and answer.source != fallback.name:
        failure = failure or Message("plans.no_usable_segments", provider=answer.source)
    covered = found[-1].last_clause if found else 0
    remaining = len(clauses) - covered
    # A remainder longer than the average segment is more than a slip in the last number.
    if remaining * len(found) > covered or not found:
        fair_count = max(1, max_segments * remaining // len(clauses))
        rest = replace(request, clauses=request.clauses[covered:], max_segments=fair_count)
        more = tidy_segments(fallback.segment(rest).value, remaining)
        found += [replace(one, last_clause=covered + one.last_clause) for one in more]
    return found or [ProposedSegment(len(clauses), "calm", 1)], failure


class ProviderQuestions:
    """Asks for each segment's gestures in turn, with the actions really planned before it."""

    def __init__(
        self,
        providers: StoryProviders,
        story: Story,
        drafts: Sequence[DraftSegment],
        rulebook: Rulebook,
        reader: ProposalReader,
        seconds: float,
    ) -> None:
        self.providers = providers
        self._story = story
        self._drafts = drafts
        self._rulebook = rulebook
        self._reader = reader
        self._seconds = seconds
        self._choices = tuple(action.card() for action in rulebook.actions)
        self._is_long = reading_seconds(story.text) > _LONG_STORY_SECONDS
        self._guesses: dict[int, Proposal] = {}
        self._previews: dict[int, Proposal] = {}

    def ask(self, index: int, earlier: tuple[int, ...], seconds_left: float) -> Proposal:
        providers = self.providers
        if not self._story.passage(*self._bounds(index)).text:  # a script of directions alone
            return Proposal()
        if not providers.has_model:
            return self.guess(index)
        try:
            answer = providers.provider.choose_actions(self._request(index, earlier, seconds_left))
        except ProviderError as error:
            failure = heard(f"{providers.provider.name}: {error}", "providers")
            return replace(self.guess(index), failure=failure)
        proposal = self._reader.read(
            answer.value, *self._bounds(index), lambda: self.guess(index).candidates
        )
        # An empty answer asks for stillness. One that held only nonsense is a failure.
        if proposal.candidates or not answer.value or answer.source == providers.fallback.name:
            return replace(proposal, source=answer.source, failure=_failure(answer))
        failure = _failure(answer) or Message("plans.no_usable_action", provider=answer.source)
        return replace(self.guess(index), repairs=proposal.repairs, failure=failure)

    def guess(self, index: int) -> Proposal:
        """What the lexicon finds in a segment. It costs no call to a model."""
        if index not in self._guesses:
            providers = self.providers
            lexicon = providers.fallback if providers.has_model else providers.provider
            answer = lexicon.choose_actions(self._request(index, (), self._seconds))
            proposal = self._reader.read(answer.value, *self._bounds(index))
            self._guesses[index] = replace(proposal, source=answer.source)
        return self._guesses[index]

    def regroup(self, drafts: tuple[DraftSegment, ...]) -> tuple[DraftSegment, ...]:
        """Goes on with segments that each join one or more of the old, with their guesses."""
        old = [(draft.end, self.guess(index)) for index, draft in enumerate(self._drafts)]
        self._drafts, self._guesses = drafts, {}
        for index in range(len(drafts)):
            start, end = self._bounds(index)
            parts = [guess for old_end, guess in old if start < old_end <= end]
            candidates = tuple(one for guess in parts for one in guess.candidates)
            self._guesses[index] = replace(parts[-1], candidates=candidates)
        return drafts

    def preview(self, index: int) -> None:
        """Asks about a segment before its turn, so that its time can be kept for it."""
        if index not in self._previews:
            self._previews[index] = self.ask(index, self._guessed_before(index), self._seconds)

    def early_answer(self, index: int) -> Proposal | None:
        """The provider's own answer for a later segment, if it is there already."""
        return self._previews.get(index) if self.providers.has_model else self.guess(index)

    def close(self) -> None:
        """Ends any call that is still under way."""

    def _guessed_before(self, index: int) -> tuple[int, ...]:
        guesses = (self.guess(earlier) for earlier in range(index))
        return tuple(one.action.id for guess in guesses for one in guess.candidates if one.action)

    def _bounds(self, index: int) -> tuple[int, int]:
        return self._drafts[index - 1].end if index else 0, self._drafts[index].end

    def _request(self, index: int, earlier: tuple[int, ...], seconds_left: float) -> ActionRequest:
        draft = self._drafts[index]
        return ActionRequest(
            text=self._story.passage(*self._bounds(index)).text,
            emotion=draft.emotion,
            intensity=draft.intensity,
            choices=self._choices,
            earlier_actions=earlier,
            several_segments=len(self._drafts) > 1 or bool(self._story.script.directions),
            is_last=index == len(self._drafts) - 1,
            seconds_left=round(seconds_left, 6),
            in_long_story=self._is_long,
            deadline=self.providers.deadline,
            story_id=self.providers.story_id,
        )
