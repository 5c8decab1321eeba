"""Decides what each segment performs. Pure: the same state and proposal give the same result."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from services.choreography.arranging import Actions, Arrangement, Arranger
from services.choreography.pacing import SLACK, Pacing, Share
from services.choreography.proposals import Proposal
from services.choreography.rulebook import Rulebook, RuleState, seconds_of
from services.choreography.segments import DraftSegment
from services.model import Repair, Rule
from services.profiles import Action


@dataclass(frozen=True)
class DirectorState:
    """The director's state between segments. It is stored in checkpoints."""

    index: int = 0  # of the next segment
    actions: tuple[int, ...] = ()
    position: int = 0
    seconds: float = 0.0
    last_turn: int = 0  # the last segment that was given time
    finale: bool | None = None  # whether the ending proposes one; None until it has been asked


class Director:
    def __init__(self, rulebook: Rulebook, pacing: Pacing, scenes: Sequence[DraftSegment]) -> None:
        self.rulebook = rulebook
        self.scenes = scenes
        self.ending = len(scenes) - 1
        self._pacing = pacing

    def finale_in_doubt(self, progress: DirectorState, proposal: Proposal) -> bool:
        """Whether this segment would lose something to a finale that may never be proposed.

        The first is exempt: the robot should not wait for another call before it moves.
        """
        if progress.finale is not None or not 0 < progress.index < self.ending:
            return False
        if not self._holds_finale(progress):
            return False
        freed = replace(progress, finale=False)
        return self.direct(progress, proposal)[0].actions != self.direct(freed, proposal)[0].actions

    def _holds_finale(self, progress: DirectorState) -> bool:
        return progress.finale is not False and self._pacing.calls_for_finale(self.scenes[-1])

    def share(self, progress: DirectorState) -> Share | None:
        """The next segment's time. None where it can do nothing, so that nobody need be asked."""
        share = self._pacing.share(
            self.scenes,
            progress.index,
            left=self._left(progress.seconds, progress.position),
            last_turn=progress.last_turn,
            finale=self._holds_finale(progress),
        )
        if share and any(a.seconds <= share.for_one + SLACK for a in self.rulebook.actions):
            return share
        return None

    def direct(
        self, progress: DirectorState, proposal: Proposal
    ) -> tuple[Arrangement, DirectorState]:
        share = self.share(progress)
        if share is None:
            return self._passed_over(), replace(progress, index=progress.index + 1)
        arranger = self._arranger(progress, share)
        actions, repairs = arranger.arrange(proposal.actions)
        if not actions:
            rule: Rule = repairs[0].rule if repairs else "legal"
            actions, added = arranger.substitute(self._substitutes(progress), rule)
            repairs += added
        return Arrangement(actions, proposal.repairs + repairs), replace(
            progress,
            index=progress.index + 1,
            actions=progress.actions + tuple(action.id for action in actions),
            position=progress.position + sum(action.moves for action in actions),
            seconds=round(progress.seconds + seconds_of(actions), 6),
            last_turn=progress.index,
        )

    def _passed_over(self) -> Arrangement:
        rule: Rule = "time" if self.rulebook.actions else "legal"
        reason = "the story's time is limited" if rule == "time" else "every action is disabled"
        detail = f"Not performed: {reason}."
        return Arrangement((), (Repair(rule=rule, change="dropped", action=None, detail=detail),))

    def _left(self, spent: float, position: int) -> float:
        return self._pacing.seconds - spent - self.rulebook.seconds_back(position)

    def _arranger(self, progress: DirectorState, share: Share) -> Arranger:
        is_ending = progress.index == self.ending
        start = RuleState(progress.actions[-2:], progress.position, self.ending > 0, is_ending)
        left = self._left(progress.seconds, progress.position)
        guards_ending = not is_ending and self._can_end(start, progress.seconds)

        def refuse(actions: Actions, end: RuleState, proposed: int) -> Rule | None:
            if self.rulebook.way_back(end.position) is None:
                return "stage"
            spent = progress.seconds + seconds_of(actions)
            allowed = share.for_one if proposed == 1 else share.for_several
            if left - self._left(spent, end.position) > allowed + SLACK:
                return "time"
            if guards_ending and not self._can_end(end, spent):
                return "time" if self._can_end(end, -float("inf")) else "continuity"
            return None

        emotion = self.scenes[progress.index].emotion
        bridges = sorted(self.rulebook.bridges, key=lambda bridge: emotion not in bridge.emotions)
        return Arranger(self.rulebook, start, tuple(bridges), refuse)

    def _can_end(self, pose: RuleState, spent: float) -> bool:
        """Whether the last segment could still open with some action."""
        opening = RuleState(pose.recent, pose.position, needs_lead_in=True, finale_allowed=True)
        return any(
            not self.rulebook.broken_by(action, opening)
            and self._left(spent + action.seconds, pose.position + action.moves) >= -SLACK
            for action in self.rulebook.actions
        )

    def _substitutes(self, progress: DirectorState) -> list[Action]:
        """Gestures on the spot first: one that shows the feeling, else the bridge least used."""
        emotion = self.scenes[progress.index].emotion
        uses = Counter(progress.actions)
        return sorted(
            self.rulebook.actions,
            key=lambda action: (
                action.finale or action.action_class == "high_intensity",
                action.moves != 0,
                (action.id,) == progress.actions[-1:],
                emotion not in action.emotions,
                all(action is not bridge for bridge in self.rulebook.bridges),
                uses[action.id],
            ),
        )
