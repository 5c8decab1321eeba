"""Puts gestures into a story one by one, in the order of its text, by the rules."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from services.choreography.candidates import Candidate, repair
from services.choreography.checkpoint import DirectorState
from services.choreography.lineup import SLACK
from services.choreography.rulebook import Rulebook, RuleState
from services.choreography.segments import DraftSegment
from services.choreography.story import Story
from services.choreography.timelines import Slot, SpokenTimeline, Timeline
from services.model import MAX_SEQUENCE_ACTIONS, Message, Repair, Rule
from services.model.steps import Move, Wait
from services.profiles import Action

BODY_BUSY = Message("repairs.busy")


class Way(NamedTuple):
    """How a gesture can be made legally."""

    rules: RuleState  # just before it
    cut: int | None = None  # where a new segment must start for it
    bridge: Action | None = None  # what must come before it
    mends: Rule = "continuity"  # the rule that the bridge is for

    @property
    def lead(self) -> float:
        return self.bridge.seconds if self.bridge else 0.0


class Placer:
    """Knows what the robot has done so far, and whether a gesture can come next."""

    def __init__(
        self,
        story: Story,
        rulebook: Rulebook,
        timeline: Timeline,
        limit: float,
        state: DirectorState,
    ) -> None:
        """`limit` is the story's time, without the final rest."""
        self.actions = list(state.actions)
        self.segments = state.segments  # the number of the one in hand
        self._rules = RuleState(state.actions[-2:], state.position, False, False)
        self.ending: Candidate | None = None  # no earlier gesture may cost the story this one
        self.cuts: list[int] = []  # where the segments of the draft in hand start
        self.repairs: list[tuple[int, Repair]] = []  # each with the position that it is about
        self._story = story
        self._rulebook = rulebook
        self._timeline = timeline
        self._limit = limit
        self._is_narrated = isinstance(timeline, SpokenTimeline)
        self._draft = DraftSegment(0, "calm", 1)
        self._latest = -1  # the position of the last gesture
        self._spare_cuts = 0  # how many more segments the draft may be cut into

    def open(self, start: int, draft: DraftSegment, *, later: int, most: int) -> None:
        """Begins a draft segment. `later` more follow it, and the story may have `most` in all."""
        self.segments += 1
        self.cuts, self.repairs = [start], []
        self._draft, self._latest = draft, start - 1
        self._spare_cuts = most - later - self.segments
        alone = self.segments == 1 and not later
        self._rules = self._opening(self._rules._replace(finale_allowed=not later), alone=alone)

    @property
    def place(self) -> int:
        """Where the robot is, in moves from its start."""
        return self._rules.place

    @property
    def spare_seconds(self) -> float:
        return self._spare(self._timeline.finish, self._rules.place)

    def put(self, candidate: Candidate, *, may_wait: bool) -> Repair | None:
        """Returns why it was left out, if it was."""
        action, fault = candidate.action, None
        if action is None or candidate.reason == "direction":
            return self._obey(candidate)
        for way in self._ways(candidate, action, self._rules, self._latest):
            if isinstance(way, str):
                return repair(way, "dropped", action)
            slot = self._timeline.slot(
                candidate.position, action.seconds, way.lead, may_wait=may_wait
            )
            if slot is None:
                fault = repair("time", "dropped", action, BODY_BUSY)
            elif rule := self._overruns(candidate, slot, way.rules.after(action)):
                fault = repair(rule, "dropped", action)
            else:
                self._perform(candidate, action, way, slot)
                return None
        return fault

    def _ways(
        self, candidate: Candidate, action: Action, rules: RuleState, latest: int
    ) -> Iterator[Way | Rule]:
        """Each way to make it, best first. If there is none, the rule that it breaks."""
        rulebook, cut = self._rulebook, None
        broken = rulebook.broken_by(action, rules)
        if broken in ("move_first", "climax") and (rules.finale_allowed or not action.finale):
            matters = candidate.is_stated or candidate is self.ending
            cut = self._cut_before(
                candidate, latest, in_sentence=matters and broken == "move_first"
            )
            if cut is not None:
                rules = self._opening(rules, alone=False)
                broken = rulebook.broken_by(action, rules)
        if broken is None:
            yield Way(rules, cut)
            return
        bridges = [
            bridge
            for bridge in sorted(
                rulebook.bridges, key=lambda one: self._draft.emotion not in one.emotions
            )
            if self._deserves_bridge(candidate, action, rules, broken)
            and not rulebook.broken_by(bridge, rules)
            and not rulebook.broken_by(action, rules.after(bridge))
        ]
        yield from (Way(rules.after(one), cut, one, broken) for one in bridges)
        if not bridges:
            yield broken

    def _deserves_bridge(
        self, candidate: Candidate, action: Action, rules: RuleState, broken: Rule
    ) -> bool:
        """A bridge means nothing to the audience, so only a gesture that means much gets one."""
        body_needs_it = not self._rulebook.may_follow(action, rules.recent)
        if broken not in ("lead_in", "continuity") or (self._is_narrated and not body_needs_it):
            return False
        # Where the author gives directions, those are the story's important gestures.
        if candidate is self.ending and not self._story.script.directions:
            return True
        return candidate.is_stated and (body_needs_it or broken == "lead_in")

    def _opening(self, rules: RuleState, *, alone: bool) -> RuleState:
        """The state at the start of a segment. Words are a lead-in."""
        needs_lead_in = not alone and not self._is_narrated
        return RuleState(rules.recent, rules.place, needs_lead_in, rules.finale_allowed)

    def _cut_before(self, candidate: Candidate, latest: int, *, in_sentence: bool) -> int | None:
        """Between sentences if it can, and else, if it may, between clauses or at an "and"."""
        if self._spare_cuts <= 0 or self._cannot_be_cut():
            return None
        story, latest = self._story, max(latest, self.cuts[-1])
        for ends in (story.sentence_ends, *([story.clause_ends] if in_sentence else [])):
            found = bisect_right(ends, candidate.position)
            if found and ends[found - 1] > latest:
                return ends[found - 1]
        if in_sentence and candidate.position > latest:
            return story.joint(latest, candidate.position)
        return None

    def _cannot_be_cut(self) -> bool:
        """A finale must stay in the last segment. Only a lone segment may open at a peak."""
        by_id = {action.id: action for action in self._rulebook.actions}
        done = [by_id[one] for one in self.actions if one in by_id]
        opened_at_peak = bool(done) and done[0].action_class == "high_intensity"
        is_alone = self.segments == 1 and not self._is_narrated
        return any(action.finale for action in done) or (is_alone and opened_at_peak)

    def _overruns(self, candidate: Candidate, slot: Slot, after: RuleState) -> Rule | None:
        """The limit that the story would pass, or that would cost it its ending."""
        way_back = self._rulebook.way_back(after.place)
        if way_back is None:
            return "stage"
        spare = self._spare(slot.finish, after.place)
        if spare < -SLACK or len(self.actions) + len(way_back) + 2 > MAX_SEQUENCE_ACTIONS:
            return "time"
        ending = self.ending
        if ending is None or ending is candidate or candidate.reason == "direction":
            return None
        lost = self._ending_lost(ending, after, spare, candidate.position)
        if lost and self._ending_lost(ending, self._rules, self.spare_seconds, self._latest):
            return None  # it is lost either way
        return lost

    def _ending_lost(
        self, ending: Candidate, rules: RuleState, spare: float, latest: int
    ) -> Rule | None:
        """The rule that would keep the ending from being performed after this state."""
        assert ending.action
        if ending.position >= self._draft.end:
            rules = self._opening(rules._replace(finale_allowed=True), alone=False)
        ways = list(self._ways(ending, ending.action, rules, latest))
        leads = [way.lead for way in ways if isinstance(way, Way)]
        if not leads:
            is_near = (
                ending.position < self._draft.end
            )  # else other gestures may still come between
            return "stage" if "stage" in ways else "continuity" if is_near else None
        back = self._rulebook.seconds_back
        walk = back(rules.place + ending.moves) - back(rules.place)
        return "time" if min(leads) + ending.seconds + walk > spare + SLACK else None

    def _spare(self, finish: float, place: int) -> float:
        return self._limit - finish - self._rulebook.seconds_back(place)

    def _perform(self, candidate: Candidate, action: Action, way: Way, slot: Slot) -> None:
        if way.cut is not None:
            self.cuts.append(way.cut)
            self.segments += 1
            self._spare_cuts -= 1
        self._timeline.book(slot, at_words=True)
        if way.bridge:
            self._add(Move(action=way.bridge.id, reason="bridge"), slot.start - way.lead)
            self.repairs.append((candidate.position, repair(way.mends, "inserted", way.bridge)))
        self._add(Move(action=action.id, reason=candidate.reason, span=candidate.span), slot.start)
        self._rules, self._latest = way.rules.after(action), candidate.position

    def _obey(self, direction: Candidate) -> Repair | None:
        """A direction is its author's order: only the robot's limits stand above it."""
        action, rulebook = direction.action, self._rulebook
        slot = self._timeline.next_slot(direction.seconds, is_pause=action is None)
        after = self._rules.after(action) if action else self._rules
        if action and action.action_class != "rest" and action not in rulebook.actions:
            return repair("legal", "dropped", action)
        if rulebook.stage is not None and abs(after.place) > rulebook.stage:
            return repair("stage", "dropped", action)
        if rule := self._overruns(direction, slot, after):
            return repair(rule, "dropped", action)
        self._timeline.book(slot, at_words=False)
        if action:
            self._add(Move(action=action.id, reason="direction", span=direction.span), slot.start)
        else:
            self._timeline.add(Wait(seconds=direction.seconds, span=direction.span), slot.start)
        self._rules, self._latest = after, max(self._latest, direction.position - 1)
        return None

    def _add(self, move: Move, at: float) -> None:
        move.segment = self.segments
        self.actions.append(move.action)
        self._timeline.add(move, at)
