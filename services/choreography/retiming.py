"""Times a story with words or pauses again, when it comes back from a client or from the cache."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence

from services.choreography.narration import Narrator
from services.choreography.phrases import Phrase
from services.choreography.timelines import SpokenTimeline
from services.model import (
    MAX_SEQUENCE_ACTIONS,
    MAX_TEXT_CHARACTERS,
    Limits,
    Message,
    Plan,
    Refusal,
    Segment,
)
from services.model.steps import Move, Say, Span, Step, Wait
from services.model.views import plan_of
from services.profiles import Profile
from services.profiles.check import check, final_rest

_LONGEST_PHRASE = 1_000
_FACTS = {"kind", "profile", "provider", "emotion"}


def with_words(
    plan: Plan, sent: Plan, profile: Profile, limits: Limits, narrator: Narrator
) -> Plan:
    """`plan` is `sent` with its moves alone, checked. Every move is kept: the voice waits."""
    steps = sent.performance.steps if sent.performance else []
    says = checked_words(steps)
    assert plan.performance
    moves = [step for step in plan.performance.before_rest if isinstance(step, Move)]
    spans = {Phrase(*say.span, say.text): say.span for say in says if say.span}
    timeline = SpokenTimeline(((one, 0.0) for one in spans), narrator.record, spans.__getitem__)
    for position, row in rows(with_pauses(moves, steps), plan.segments):
        while timeline.has_phrases and timeline.phrase.end <= position:
            timeline.end_phrase()
        place_row(timeline, row, position)
    while timeline.has_phrases:
        timeline.end_phrase()
    cause = plan.degraded_cause or narrator.failure
    rest = final_rest(profile, len(plan.segments))
    return plan_of(
        check(timeline.take_steps(), profile, limits, rest=rest),
        plan.segments,
        degraded=cause is not None,
        degraded_cause=cause,
        **plan.model_dump(include=_FACTS),
    )


def checked_words(steps: Sequence[Step]) -> list[Say]:
    says = [step for step in steps if isinstance(step, Say)]
    pauses = [step for step in steps if isinstance(step, Wait)]
    if not (says or pauses):
        raise _invalid(Message("plans.no_words"))
    if len(pauses) > MAX_SEQUENCE_ACTIONS:
        raise _invalid(Message("plans.too_many_pauses", limit=MAX_SEQUENCE_ACTIONS))
    if sum(len(say.text) for say in says) > MAX_TEXT_CHARACTERS:
        raise Refusal("text_too_long", Message("plans.too_much_to_say", limit=MAX_TEXT_CHARACTERS))
    reached = 0
    for say in says:
        if say.span is None or not reached <= say.span[0] < say.span[1]:
            raise _invalid(Message("plans.words_out_of_order"))
        if len(say.text) > _LONGEST_PHRASE:
            raise _invalid(Message("plans.phrase_too_long", limit=_LONGEST_PHRASE))
        reached = say.span[1]
    return says


def _invalid(cause: Message) -> Refusal:
    return Refusal("invalid_plan", Message("plans.wrong_words", cause=cause))


def rows(
    steps: Sequence[Move | Wait], segments: Sequence[Segment]
) -> Iterator[tuple[float, list[Step]]]:
    """Steps that run back to back, each row with the place in the text where its last belongs.

    A bridge leads into the move after it. A move that a person added has no words: it leads into
    its segment's next gesture, or else starts where its segment does or after the move before it.
    """
    leading: list[Step] = []
    position: float = 0
    last_gesture = {
        step.segment: number
        for number, step in enumerate(steps)
        if isinstance(step, Move) and step.span and step.reason != "direction"
    }
    for number, step in enumerate(steps):
        segment = segments[(step.segment or 1) - 1].span if isinstance(step, Move) else None
        if isinstance(step, Move) and segment:
            precedes_gesture = not step.span and number < last_gesture.get(step.segment, 0)
            if step.reason == "bridge" or precedes_gesture:
                leading.append(step)
                continue
        # The walk back has no words at all, and follows the last of them.
        position = max(position, (step.span or segment or (math.inf,))[0])
        yield position, [*leading, step]
        leading = []
    yield from ((position, [bridge]) for bridge in leading)


def with_pauses(moves: Sequence[Move], sent: Sequence[Step]) -> list[Move | Wait]:
    """The steps of one direction share a span, so a pause is placed by counting its moves."""
    steps: list[Move | Wait] = list(moves)
    before: Counter[Span | None] = Counter()
    for step in sent:
        if isinstance(step, Wait):
            start = (step.span or (0,))[0]
            earlier = [n for n, one in enumerate(steps) if one.span and one.span[0] < start]
            earlier += [n for n, one in enumerate(steps) if one.span == step.span][
                : before[step.span]
            ]
            steps.insert(max(earlier, default=-1) + 1, Wait(seconds=step.seconds, span=step.span))
        if not isinstance(step, Say):
            before[step.span] += 1
    return steps


def place_row(timeline: SpokenTimeline, row: list[Step], position: float) -> None:
    *bridges, step = row
    seconds, lead = step.seconds or 0, sum(bridge.seconds or 0 for bridge in bridges)
    slot = None
    if timeline.has_phrases and timeline.phrase.start <= position:
        if isinstance(step, Move) and step.reason != "direction":
            slot = timeline.slot(int(position), seconds, lead, may_wait=True)
        if slot is None:  # the phrase has begun and the body is busy: the step follows it
            timeline.end_phrase()
    at_words = slot is not None
    slot = slot or timeline.next_slot(seconds, lead, is_pause=isinstance(step, Wait))
    timeline.book(slot, at_words=at_words)
    at = slot.start - lead
    for one in row:
        timeline.add(one, at)
        at += one.seconds or 0
