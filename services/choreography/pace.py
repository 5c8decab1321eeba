"""Foresees where a narrated story's words come too fast for the body."""

from __future__ import annotations

from providers.voices.base import estimate
from services.choreography.candidates import Candidate
from services.choreography.story import Story
from services.choreography.timelines import LATE_SECONDS

_FARTHEST_LOOK = 600  # characters: no gesture lasts as long as saying these


class Pace:
    """By the estimate, since later words are not recorded yet."""

    def __init__(self, story: Story) -> None:
        self._story = story
        self._seconds: dict[tuple[int, int], float] = {}

    def blocks(self, one: Candidate, later: Candidate, *, at_leisure: bool) -> bool:
        """Whether one gesture would cost the story the later one, or time that it lacks.

        The voice waits for a named gesture, but not in a phrase that it has begun.
        """
        if later.is_stated and (one.is_stated or (at_leisure and one.sentence != later.sentence)):
            return False
        between = one.position, later.position
        if between not in self._seconds:
            words = self._story.text[slice(*between)][:_FARTHEST_LOOK]
            self._seconds[between] = estimate(words).seconds
        return one.seconds > self._seconds[between] + LATE_SECONDS
