"""The words of one story: their recordings, and the time that they need."""

from __future__ import annotations

import math
from collections.abc import Sequence

from providers.voices.base import Recorder, Recording, estimate
from services.choreography.checkpoint import DirectorState
from services.choreography.phrases import Phrase, phrases_of
from services.choreography.story import Story
from services.choreography.timelines import SpokenTimeline
from services.model import Message, Refusal
from services.model.hearsay import heard
from services.profiles.request import PlanRequest

# A voice may be this much slower than the estimate, so a limit keeps that much for unsaid words.
_SLOWEST = 1.3


class Narrator:
    """Records each phrase of a story once, and remembers the first failure of the voice."""

    def __init__(self, recorder: Recorder | None, deadline: float, story_id: str) -> None:
        """Without a recorder there is no voice, and times are estimates."""
        self.failure: Message | None = None
        self._recorder = recorder
        self._deadline = deadline
        self._story_id = story_id
        self._recordings: dict[tuple[str, int], Recording] = {}

    def record(self, text: str, voice: int = 0) -> Recording:
        if (text, voice) not in self._recordings:
            recording = (
                self._recorder.record(
                    text, deadline=self._deadline, story_id=self._story_id, voice=voice
                )
                if self._recorder
                else Recording(estimate(text), estimated=True)
            )
            self._recordings[text, voice] = recording
            if recording.failure and not self.failure:
                self.failure = heard(recording.failure, "providers")
        return self._recordings[text, voice]

    def timeline(self, story: Story, request: PlanRequest, state: DirectorState) -> SpokenTimeline:
        """For the words that are still to say. Refuses a limit that is too short for them."""
        start, voice_free = state.start, state.voice_seconds
        is_queued = self._recorder is not None and self._deadline == math.inf
        phrases = phrases_of(story, start, quick_start=is_queued and not start)
        kept = [0.0] * len(phrases)
        if limit := request.limits.max_seconds:
            kept = [_SLOWEST * seconds for seconds in _estimates(phrases)]
            # Recording everything first is exact, but would keep a queued story's robot waiting.
            if not is_queued or voice_free + sum(kept) + request.profile.rest.seconds > limit:
                kept = [self.record(phrase.text.strip()).timing.seconds for phrase in phrases]
                _check_time(voice_free + sum(kept), request)
        return SpokenTimeline(
            zip(phrases, kept, strict=True),
            self.record,
            lambda phrase: story.script.span(*story.trimmed(phrase.start, phrase.end)),
            state.seconds,
            voice_free,
        )


def check_time_for_words(story: Story, request: PlanRequest) -> None:
    """By the estimate, which needs no voice and so can answer a submission at once."""
    _check_time(sum(_estimates(phrases_of(story, 0, quick_start=False))), request)


def _estimates(phrases: Sequence[Phrase]) -> list[float]:
    return [estimate(phrase.text.strip()).seconds for phrase in phrases]


def _check_time(words: float, request: PlanRequest) -> None:
    needed, limit = round(words + request.profile.rest.seconds, 6), request.limits.max_seconds
    if words and limit and needed > limit:
        raise Refusal(
            "limit_exceeded",
            Message("plans.telling_too_long", seconds=math.ceil(needed), limit=limit),
        )
