"""Decides what each segment performs, and when. A model only proposes."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from services.choreography.candidates import Candidate, Proposal, repair
from services.choreography.checkpoint import DirectorState
from services.choreography.phrases import phrase
from services.choreography.placing import Placer
from services.choreography.priorities import by_priority, ending_of, within, without_room
from services.choreography.proposals import ProposalReader
from services.choreography.rulebook import Rulebook
from services.choreography.segments import DraftSegment
from services.choreography.story import Story
from services.choreography.timelines import SpokenTimeline, Timeline
from services.model import MAX_SEQUENCE_ACTIONS, Repair, Rule, Segment
from services.model.steps import Move, Step
from services.profiles import Action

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
        reader: ProposalReader,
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
        self._ends = [draft.end for draft in drafts]
        self._rulebook = rulebook
        self._reader = reader
        self._timeline = timeline
        self._limit = limit
        self._most_segments = most_segments
        self._placer = Placer(story, rulebook, timeline, limit, state)
        self._lead_in = min((bridge.seconds for bridge in rulebook.bridges), default=0.0)

    @property
    def spare_seconds(self) -> float:
        return self._placer.spare_seconds

    def has_time_for(self, own: Sequence[Candidate], later: Sequence[Candidate]) -> bool:
        """Whether any of a segment's expected gestures would get time, so that asking is of use."""
        candidates, ending = self._with_possible_ending([*own, *later])
        return not self._share(candidates, ending)[0].isdisjoint(candidates[: len(own)])

    def direct(self, proposal: Proposal, later: Sequence[Candidate]) -> Iterator[Directed]:
        """The draft in hand. `later` is what the rest of the story is expected to call for."""
        state, placer = self.state, self._placer
        draft = self._drafts[state.index]
        following = len(self._drafts) - 1 - state.index
        placer.open(
            state.start, draft.end, draft.emotion, later=following, most=self._most_segments
        )
        placer.repairs += [(state.start, one) for one in proposal.repairs]
        # A successor that goes on in mid-segment finds the earlier gestures done.
        is_resumed = state.start > (self._ends[state.index - 1] if state.index else 0)
        own = [
            one
            for one in proposal.candidates
            if not is_resumed or one.position >= state.start + (one.reason == "direction")
        ]
        candidates, placer.ending = self._with_possible_ending([*own, *later])
        self._has_time, self._dropped = self._share(candidates, placer.ending)
        self._candidates, self._next, self._own = candidates, 0, len(own)
        if isinstance(self._timeline, SpokenTimeline):
            yield from self._narrate(self._timeline, draft, proposal.source, state.segments)
        self._place_up_to(draft.end)
        if not following:
            self._give_one_action(draft.end - 1)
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

    def _narrate(
        self, timeline: SpokenTimeline, draft: DraftSegment, source: str, first: int
    ) -> Iterator[Directed]:
        """Releases words as they are recorded, so that the robot need not wait for them all."""
        released = timeline.voice_free
        while timeline.phrases and timeline.phrases[0][0].end <= draft.end:
            self._place_up_to(timeline.phrases[0][0].start, directions_only=True)
            self._split_between_named(timeline)
            in_hand = timeline.phrases[0][0]
            self._place_up_to(in_hand.end - 1)
            if len(timeline.phrases) == 1 and self._next == self._own:
                self._give_one_action(in_hand.end - 1)
            timeline.end_phrase()
            if in_hand.end < draft.end and timeline.voice_free > released * (1 + _RELEASE_GROWTH):
                released = timeline.voice_free
                self._place_up_to(in_hand.end, directions_only=True)
                yield self._release(in_hand.end, source, first, is_whole=False)

    def _split_between_named(self, timeline: SpokenTimeline) -> None:
        """The voice can wait only between phrases, so each named gesture needs its own."""
        whole = timeline.phrases[0][0]
        named = sorted(
            {
                one.position
                for one in self._candidates[self._next : self._own]
                if one.position < whole.end and self._may_wait(one)
            }
        )
        if len(named) > 1:
            cuts = [whole.start, *(self._story.joint(*pair) for pair in pairwise(named)), whole.end]
            pieces = [phrase(self._story, *bounds) for bounds in pairwise(cuts)]
            timeline.split(pieces, timeline.finish + self.spare_seconds)

    def _place_up_to(self, position: int, *, directions_only: bool = False) -> None:
        while self._next < self._own and self._candidates[self._next].position <= position:
            one = self._candidates[self._next]
            if directions_only and one.reason != "direction":
                return
            self._next += 1
            if rule := self._dropped.get(one):
                fault: Repair | None = repair(rule, "dropped", one.action)
            else:
                wanted = (other for other in self._candidates[self._next :] if self._is_due(other))
                before = next(wanted, None)
                fault = self._placer.place(one, may_wait=self._may_wait(one), before=before)
            if fault:
                self._placer.repairs.append((one.position - (one.reason == "direction"), fault))
            if one is self._placer.ending:
                self._placer.ending = None

    def _may_wait(self, one: Candidate) -> bool:
        return one.is_stated and one in self._has_time and one not in self._dropped

    def _is_due(self, one: Candidate) -> bool:
        """Whether the body should be free for it."""
        return self._may_wait(one) or one is self._placer.ending

    def _share(
        self, candidates: Sequence[Candidate], ending: Candidate | None
    ) -> tuple[set[Candidate], dict[Candidate, Rule]]:
        """Those that may add to the story's length, and those that are left out, with the rule."""
        story, placer, stage = self._story, self._placer, self._rulebook.stage
        is_narrated = isinstance(self._timeline, SpokenTimeline)
        seconds, count = self.spare_seconds, MAX_SEQUENCE_ACTIONS - len(placer.actions)

        def cost(one: Candidate) -> float:
            if is_narrated:  # beside the words, only a gesture that the voice waits for takes time
                return min(one.seconds, seconds) if one is ending else one.seconds * one.is_stated
            return one.seconds + self._lead_in * (one.is_intense and len(self._drafts) > 1)

        ranked = by_priority(
            candidates,
            story,
            ending=ending,
            is_opening=not placer.actions,
            intensity_at=lambda position: self._draft_at(position).intensity,
        )
        # A finale anywhere else will be dropped, and must take no time from the others.
        last_start = self._ends[-2] if len(self._ends) > 1 else 0
        dropped: dict[Candidate, Rule] = {
            one: "climax" for one in ranked if _is_finale(one) and one.position < last_start
        }
        if stage is not None:
            crowded = without_room(ranked, story, placer.rules.place, stage, ending)
            dropped |= dict.fromkeys(crowded, "stage")
        ranked = [one for one in ranked if one not in dropped]
        has_time = within(ranked, cost, seconds, count) | ({ending} if ending else set())
        if not is_narrated:
            dropped |= {one: "time" for one in ranked if one not in has_time}
        return has_time, dropped

    def _with_possible_ending(
        self, candidates: list[Candidate]
    ) -> tuple[list[Candidate], Candidate | None]:
        """An ending that can never be performed gives way to another gesture of its sentence,
        or else to one that shows its feeling."""
        ending = ending_of(candidates, self._story)
        if ending is None or ending.action is None:
            return candidates, None
        needs_lead_in = ending.is_intense and len(self._drafts) > 1
        is_misplaced = (
            _is_finale(ending) and self._draft_at(ending.position) is not self._drafts[-1]
        )
        if ending.seconds + self._lead_in * needs_lead_in <= self._limit and not is_misplaced:
            return candidates, ending
        other = ending_of([one for one in candidates if one is not ending], self._story)
        sentence_at = self._story.sentence_at
        if other and other.action and sentence_at(other.position) == sentence_at(ending.position):
            return candidates, other
        feelings = [*ending.action.emotions[:1], self._draft_at(ending.position).emotion]
        fitting = [one for one in self._on_the_spot(*feelings) if one.seconds <= self._limit]
        if not fitting:
            return candidates, None
        instead = replace(ending, action=fitting[0], reason="emotion", seconds=fitting[0].seconds)
        return [instead if one is ending else one for one in candidates], instead

    def _give_one_action(self, position: int) -> None:
        """A story that called for nothing still gets one gesture, for the feeling of its end."""
        placer = self._placer
        has_words = not isinstance(self._timeline, SpokenTimeline) or self._timeline.phrases
        if placer.actions or not self._story.clauses or not has_words:
            return
        placer.ending = None
        for action in self._on_the_spot(self._drafts[-1].emotion):
            one = self._reader.in_clause(action, position, "emotion")
            if isinstance(self._timeline, SpokenTimeline):
                said = self._timeline.phrases[0][0]
                if one.position < said.start:  # the clause's first words are over
                    start, end = self._story.trimmed(said.start, said.end)
                    one = replace(one, position=start, span=self._story.script.span(start, end))
            if placer.place(one, may_wait=False, before=None) is None:
                note = repair("legal", "inserted", action, "a story gets at least one action")
                placer.repairs.append((one.position, note))
                return

    def _on_the_spot(self, *feelings: str) -> list[Action]:
        """Every action, the least obtrusive first: quiet, on the spot, and showing the feeling."""
        return sorted(
            self._rulebook.actions,
            key=lambda action: (
                action.finale or action.action_class == "high_intensity",
                action.moves != 0,
                [feeling not in action.emotions for feeling in feelings],
                action not in self._rulebook.bridges,
            ),
        )

    def _draft_at(self, position: int) -> DraftSegment:
        return self._drafts[min(bisect_right(self._ends, position), len(self._ends) - 1)]

    def _release(self, end: int, source: str, first: int, *, is_whole: bool) -> Directed:
        placer, story, timeline = self._placer, self._story, self._timeline
        draft, segments = self._drafts[self.state.index], []
        for number, bounds in enumerate(pairwise([*placer.cuts, end])):
            start, stop = story.trimmed(*bounds)
            segments.append(
                Segment(
                    text=story.text[start:stop],
                    span=story.script.span(start, stop),
                    emotion=draft.emotion,
                    intensity=draft.intensity,
                    actions=[],  # a view of the steps, made with the plan
                    source=source,
                    repairs=[
                        one
                        for position, one in placer.repairs
                        if max(bisect_right(placer.cuts, position) - 1, 0) == number
                    ],
                )
            )
        self.state = DirectorState(
            index=self.state.index + is_whole,
            start=end,
            segments=placer.segments,
            actions=tuple(placer.actions),
            position=placer.rules.place,
            seconds=timeline.body_free,
            voice_seconds=timeline.voice_free,
        )
        return Directed(first, tuple(segments), tuple(timeline.take_steps()), self.state)


def _is_finale(one: Candidate) -> bool:
    return one.reason != "direction" and one.action is not None and one.action.finale
