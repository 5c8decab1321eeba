"""The offline provider: it reads the text through lexicons, and always answers alike."""

from __future__ import annotations

from providers.base import (
    ActionRequest,
    Answer,
    CommandRequest,
    Match,
    ProposedSegment,
    Provider,
    SegmentRequest,
)
from providers.language.gestures import gestures_for
from providers.language.grouping import group, read_clauses
from providers.language.lexicon import lexicon_digest
from providers.language.reading import FELT, read
from providers.threadpool import run_in_thread


class MockProvider(Provider):
    """Proposes from word lists alone, so it needs no key, model or network."""

    name = "mock"

    @property
    def fingerprint(self) -> str:
        return f"{self.name}:{lexicon_digest()}"

    def segment(self, request: SegmentRequest) -> Answer[tuple[ProposedSegment, ...]]:
        clauses, most = request.clauses, request.max_segments
        proposed = run_in_thread(sum(map(len, clauses)), lambda: group(read_clauses(clauses), most))
        return Answer(proposed, self.name)

    def choose_actions(self, request: ActionRequest) -> Answer[tuple[object, ...]]:
        return run_in_thread(len(request.text), lambda: self._choose_actions(request))

    def _choose_actions(self, request: ActionRequest) -> Answer[tuple[object, ...]]:
        reading = read(request.text, request.choices)
        gestures = gestures_for(request, reading)
        sure = bool(gestures) and any(cue.strength > FELT for cue in reading.cues)
        return Answer(gestures, self.name, sure=sure)

    def match_command(self, request: CommandRequest) -> Answer[Match | None]:
        return Answer(None, self.name)
