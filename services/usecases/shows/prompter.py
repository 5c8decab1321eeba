"""Decides when each step of a show has its cue. It reads no clock and calls nothing.

Steps start in their planned order. Each waits until those that were planned to end before it are
reported over, so a slow robot delays the others.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from services.delivery.records import Cue
from services.delivery.show_members import Allowance, Report
from services.delivery.show_score import Beat
from services.delivery.shows import Place

# Planned times are rounded, so two that are this close are the same moment.
_SAME_MOMENT = 0.02
# An agent that is restarted during a line never reports its end. The show waits twice the line's
# length and this long.
_LINE_SLACK_SECONDS = 3
_MOMENTS_KEPT = 64


@dataclass
class _Playing:
    beat: Beat
    began: float | None  # None for a line that its robot has not begun
    aloud: bool = False

    def cue(self, index: int, now: float) -> Cue | None:
        if self.began is None:
            return None
        return Cue(index=index, delay=round(self.began - now, 3), aloud=self.aloud)

    @property
    def over_at(self) -> float:
        """When it is over without any report."""
        beat = self.beat
        if self.began is None or beat.kind == "move":
            return math.inf
        seconds = beat.ends - beat.at
        return self.began + (2 * seconds + _LINE_SLACK_SECONDS if beat.robot else seconds)


class Prompter:
    """One show's place in its score. Times are seconds on any steady clock."""

    def __init__(self, score: Sequence[Beat], place: Place, now: float) -> None:
        self.allowances: dict[str, Allowance] = {}  # of the robots that have had a cue
        self.next_at = math.inf  # when time alone gives `advance` something to do
        self._score = score
        self._cued = place.cued
        self._playing = {
            index: _Playing(score[index], now + cue.delay if cue else None, bool(cue and cue.aloud))
            for index, cue in place.cues.items()
        }
        self._ends: deque[tuple[float, float]] = deque(maxlen=_MOMENTS_KEPT)  # planned, and real
        for beat in score[: place.cued]:
            self._allow(beat)

    def place(self, now: float) -> Place:
        return Place(self._cued, {n: one.cue(n, now) for n, one in self._playing.items()})

    def current(self, robot_id: str) -> int | None:
        """The robot's move under way, or else its line."""
        own = [(one.beat.kind, n) for n, one in self._playing.items() if one.beat.robot == robot_id]
        return min(own)[1] if own else None

    def advance(self, reports: Mapping[str, Report], now: float) -> list[Cue]:
        """Takes in every member's report, and returns the steps that have started since."""
        started = self._take_in(reports, now)
        passage: list[_Playing] = []  # a classic robot's moves that go to it together
        self.next_at = math.inf
        while self._cued < len(self._score):
            beat = self._score[self._cued]
            if not (passage and _follows(beat, passage[-1].beat)):
                passage = []
            others = [one for one in self._playing.values() if one not in passage]
            if any(_holds_up(one, beat) for one in others):
                break
            if not passage and (due := self._due(beat)) > now:
                self.next_at = due
                break
            began = now + beat.at - passage[0].beat.at if passage else now
            playing = _Playing(beat, None if beat.kind == "say" and beat.robot else began)
            # Classic firmware may take seconds to ask again.
            if beat.robot and reports[beat.robot].classic:
                passage.append(playing)
            self._playing[self._cued] = playing
            started.append(playing.cue(self._cued, now))
            self._allow(beat)
            self._cued += 1
        self.next_at = min([self.next_at, *(one.over_at for one in self._playing.values())])
        return [cue for cue in started if cue]

    def _take_in(self, reports: Mapping[str, Report], now: float) -> list[Cue | None]:
        started = []
        for index, playing in list(self._playing.items()):
            beat, reported = playing.beat, False
            if beat.robot:
                report = reports[beat.robot]
                if playing.began is None and report.line >= beat.own:
                    playing.began, playing.aloud = now, report.aloud
                    started.append(playing.cue(index, now))
                is_move = beat.kind == "move"
                reported = report.done >= beat.moves if is_move else report.line_over >= beat.own
            if reported or now >= playing.over_at:
                del self._playing[index]
                self._ends.append((beat.ends, now))
        return started

    def _due(self, beat: Beat) -> float:
        """A gesture keeps its place in its line. Any other step keeps its gap to the last."""
        begun = [(one.beat, one.began) for one in self._playing.values() if one.began is not None]
        for other, began in begun:
            if other.kind == "say":
                return began + beat.at - other.at
        ends = [end for end in self._ends if not begun or end[0] <= beat.at + _SAME_MOMENT]
        starts = [(other.at, began) for other, began in begun]
        planned, real = max(ends + starts, default=(beat.at, -math.inf))
        return real if beat.at - planned <= _SAME_MOMENT else real + beat.at - planned

    def _allow(self, beat: Beat) -> None:
        if beat.robot:
            before = self.allowances.get(beat.robot, Allowance(0, 0, 0))
            line = beat.own if beat.kind == "say" else before.last_line
            self.allowances[beat.robot] = Allowance(beat.own, beat.moves, line)


def _follows(beat: Beat, last: Beat) -> bool:
    return beat.robot == last.robot and beat.at <= last.ends + _SAME_MOMENT


def _holds_up(playing: _Playing, beat: Beat) -> bool:
    """A body makes one move at a time, and one line is said at a time."""
    other = playing.beat
    if playing.began is None or (other.at < beat.at and other.ends <= beat.at + _SAME_MOMENT):
        return True
    return other.kind == beat.kind and (beat.kind == "say" or other.robot == beat.robot)
