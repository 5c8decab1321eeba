"""The offline provider."""

from __future__ import annotations

from providers.base import (
    ActionRequest,
    Answer,
    CommandRequest,
    Match,
    Provider,
    SegmentRequest,
    Span,
)
from providers.language.normalize import fold


class MockProvider(Provider):
    name = "mock"

    def segment(self, request: SegmentRequest) -> Answer[tuple[Span, ...]]:
        count = len(request.clauses)
        parts = min(count, request.max_segments)
        spans = tuple(Span(count * (n + 1) // parts, "calm", 1) for n in range(parts))
        return Answer(spans, self.name)

    def choose_actions(self, request: ActionRequest) -> Answer[tuple[object, ...]]:
        text = fold(request.text)
        named = [c.id for c in request.choices if c.name in text or c.name_zh in text]
        others = [c.id for c in request.choices if c.id != request.last_action]
        return Answer(tuple(named or others[:1]), self.name)

    def match_command(self, request: CommandRequest) -> Answer[Match | None]:
        return Answer(None, self.name)
