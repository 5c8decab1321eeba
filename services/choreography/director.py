"""Decides what each segment performs, and when. A model only proposes."""

from __future__ import annotations

from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from operator import attrgetter

from services.choreography.candidates import Candidate, Proposal, repair
from services.choreography.checkpoint import DirectorState
from services.choreography.lineup import Outset
from services.choreography.pace import Pace
from services.choreography.phrases import phrase
from services.choreography.placing import BODY_BUSY, Placer
from services.choreography.priorities import Priorities, Shares
from services.choreography.rulebook import Rulebook
from services.choreography.segments import DraftSegment
from services.choreography.story import Story
from services.choreography.timelines import SpokenTimeline, Timeline
from services.model import Message, Repair, Segment
from services.model.steps import Move, Step

# Each release stores the whole plan again, so later ones hold more: this share of the time so far.
_RELEASE_GROWTH = 0.1


@dataclass(frozen=True)
class Directed:
    """More of a story. Its steps never change; its segments replace any from `first` on."""

    first: int  # the index of its first segment in the plan
    segments: tuple[Segment, ...]
    steps: tuple[Step, ...]
    state: DirectorState  # from which another director could go on


class Director:
    """Directs one story, a draft segment at a time."""

    def __init__(
        self,
        story: Story,
        drafts: Sequence[DraftSegment],
        rulebook: Rulebook,
        timeline: Timeline,
        state: DirectorState,
        *,
        limit: float,
        most_segments: int,
    ) -> None:
        """`limit` is the story's time, without the final rest."""
        self.state = state
        self._story = story
        self._drafts = drafts
        self._rulebook = rulebook
        self._timeline = timeline
        self._most_segments = most_segments
        self._placer = Placer(story, rulebook, timeline, limit, state)
        self._pace = Pace(story) if isinstance(timeline, SpokenTimeline) else None
        self._priorities = Priorities(drafts, rulebook, limit, self._pace)
        # Of the draft in hand: what can be afforded, what waits to be placed, and what comes after.
        self._shares = Shares((), None, set(), {})
        self._waiting: deque[Candidate] = deque()
        self._later: Sequence[Candidate] = ()

    @property
    def spare_seconds(self) -> float:
        return self._placer.spare_seconds

    def has_time_for(self, own: Sequence[Candidate], later: Sequence[Candidate]) -> bool:
        """Whether any of a segment's expected gestures would get time, so that asking is of use."""
        shares = self._share([*own, *later], known=0)
        return not shares.with_time.isdisjoint(shares.candidates[: len(own)])

    def direct(
        self, proposal: Proposal, later: Sequence[Candidate], *, is_guessed: bool
    ) -> Iterator[Directed]:
        """The draft in hand. `later` is what the rest of the story calls for, or is guessed to."""
        state, placer = self.state, self._placer
        draft, following = self._drafts[state.index], len(self._drafts) - 1 - state.index
        own = proposal.candidates
        if state.start > (self._drafts[state.index - 1].end if state.index else 0):
            # A successor that goes on in mid-segment finds the earlier gestures done.
            own = tuple(one for one in own if one.anchor >= state.start)
        self._shares = self._share([*own, *later], known=len(own) + len(later) * (not is_guessed))
        # A spare may have other words than the gesture whose place it takes.
        self._waiting = deque(
            sorted(self._shares.candidates[: len(own)], key=attrgetter("position"))
        )
        self._later = self._shares.candidates[len(own) :]
        placer.open(state.start, draft, later=following, most=self._most_segments)
        placer.ending = self._shares.ending
        placer.repairs += [(state.start, one) for one in proposal.repairs]
        if isinstance(self._timeline, SpokenTimeline):
            for said in self._narrate(self._timeline, draft):
                yield self._release(said, proposal.source, state.segments, is_whole=False)
        self._place_before(draft.end + 1)
        if not (following or isinstance(self._timeline, SpokenTimeline)) and self._story.clauses:
            self._give_one_action(*self._story.clause_at(draft.end - 1))
        yield self._release(draft.end, proposal.source, state.segments, is_whole=True)

    def walk_back(self) -> Directed | None:
        """The closing segment, if the robot is to return to its start and is away from it."""
        state, timeline = self.state, self._timeline
        way_back = self._rulebook.way_back(state.position)
        if not way_back:
            return None
        for action in way_back:
            slot = timeline.next_slot(action.seconds)
            timeline.book(slot, at_words=False)
            move = Move(action=action.id, reason="bridge", segment=state.segments + 1)
            timeline.add(move, slot.start)
        self.state = replace(state, position=0, segments=state.segments + 1)
        segment = Segment(actions=[], source="director")
        return Directed(state.segments, (segment,), tuple(timeline.take_steps()), self.state)

    def _share(self, candidates: Sequence[Candidate], *, known: int) -> Shares:
        placer = self._placer
        outset = Outset(placer.spare_seconds, placer.place, placer.actions)
        return self._priorities.share(candidates, outset, known=known)

    def _narrate(self, timeline: SpokenTimeline, draft: DraftSegment) -> Iterator[int]:
        """Yields how far the words have come, so that a robot need not wait for them all."""
        released = timeline.voice_free
        while timeline.has_phrases and timeline.phrase.end <= draft.end:
            self._place_before(timeline.phrase.start)
            self._split_between_named(timeline)
            said = timeline.phrase
            self._place_before(said.end, directions=False)
            if said.end == len(self._story.text) and not self._waiting:
                self._give_one_action(said.start, said.end)
            timeline.end_phrase()
            if said.end < draft.end and timeline.voice_free > released * (1 + _RELEASE_GROWTH):
                released = timeline.voice_free
                self._place_before(said.end)
                yield said.end

    def _split_between_named(self, timeline: SpokenTimeline) -> None:
        """The voice can wait only between phrases, so each named gesture needs its own."""
        whole, may_wait = timeline.phrase, self._shares.may_wait
        named = {
            one.position for one in self._waiting if one.position < whole.end and may_wait(one)
        }
        if len(named) > 1:
            joints = (self._story.joint(*pair) for pair in pairwise(sorted(named)))
            bounds = pairwise([whole.start, *joints, whole.end])
            pieces = [phrase(self._story, start, end) for start, end in bounds]
            timeline.split(pieces, timeline.finish + self.spare_seconds)

    def _place_before(self, position: int, *, directions: bool = True) -> None:
        """With `directions`, also those right at `position`, which follow the words up to there."""
        while self._waiting:
            one = self._waiting[0]
            if (one.anchor if directions else one.position) >= position:
                return
            if fault := self._place(self._waiting.popleft()):
                self._placer.repairs.append((one.anchor, fault))
            if one is self._placer.ending:
                self._placer.ending = None

    def _place(self, one: Candidate) -> Repair | None:
        shares = self._shares
        if rule := shares.dropped.get(one):
            # Beside the words, time alone drops nothing ahead of its turn.
            is_busy = rule == "time" and self._pace
            return repair(rule, "dropped", one.action, BODY_BUSY if is_busy else None)
        coming = chain(self._waiting, self._later)
        due = next(
            (other for other in coming if other is shares.ending or shares.may_wait(other)), None
        )
        may_wait, pace = shares.may_wait(one), self._pace
        is_optional = not may_wait and one.reason != "direction"
        if pace and due and is_optional and pace.blocks(one, due, at_leisure=shares.at_leisure):
            return repair("time", "dropped", one.action, BODY_BUSY)
        return self._placer.put(one, may_wait=may_wait)

    def _give_one_action(self, start: int, end: int) -> None:
        """A story that called for nothing still gets one gesture, for its last words' feeling."""
        placer = self._placer
        placer.ending = None
        for action in (
            () if placer.actions else self._rulebook.quietest_first(self._drafts[-1].emotion)
        ):
            one = self._story.candidate(action, *self._story.trimmed(start, end), "emotion")
            if placer.put(one, may_wait=False) is None:
                note = repair("legal", "inserted", action, Message("repairs.at_least_one"))
                placer.repairs.append((one.position, note))
                return

    def _release(self, end: int, source: str, first: int, *, is_whole: bool) -> Directed:
        placer, story, timeline = self._placer, self._story, self._timeline
        draft, segments = self._drafts[self.state.index], []
        for bounds in pairwise([*placer.cuts, end]):
            start, stop = story.trimmed(*bounds)
            segments.append(
                Segment(
                    text=story.text[start:stop],
                    span=story.script.span(start, stop),
                    emotion=draft.emotion,
                    intensity=draft.intensity,
                    actions=[],  # a view of the steps, made with the plan
                    source=source,
                    repairs=[],
                )
            )
        for position, one in placer.repairs:
            segments[max(bisect_right(placer.cuts, position) - 1, 0)].repairs.append(one)
        self.state = DirectorState(
            index=self.state.index + is_whole,
            start=end,
            segments=placer.segments,
            actions=tuple(placer.actions),
            position=placer.place,
            seconds=timeline.body_free,
            voice_seconds=timeline.voice_free,
        )
        return Directed(first, tuple(segments), tuple(timeline.take_steps()), self.state)
