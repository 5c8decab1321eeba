"""Leads one show: hears its members' reports, and gives the cues.

A cue is stored with the show before its robot gets it, and giving it again changes nothing. So any
worker can go on from the record, and no step is performed twice.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from time import monotonic

import gevent
from gevent.event import Event

from services.delivery.outage import Outage
from services.delivery.show_members import Report
from services.delivery.show_records import ShowMember
from services.delivery.shows import Shows
from services.delivery.store import Store
from services.delivery.together import attempts
from services.model import ACTIVE_STATES, CommandState, Message
from services.model.show import role_named
from services.usecases.shows.end import dismiss, wind_up, with_report
from services.usecases.shows.prompter import Prompter

_LOOK_SECONDS = 1  # between two renewals of the lease, and two readings of a quiet member
_WORDS = {"expired": Message("shows.no_answer")}
_NO_ROBOTS_FAULT = ("ends.outage", "ends.leaderless")


class Leader:
    """Holds a show's lease until the show ends or another has it."""

    def __init__(self, store: Store, shows: Shows, show_id: str, token: str) -> None:
        self._store, self._shows, self._id, self._token = store, shows, show_id, token
        members, score, place = shows.for_leader(show_id)
        self._members = {one.robot_id: one for one in members}  # as last stored
        self._stored = (place.cued, set(place.cues))
        self._prompter = Prompter(score, place, monotonic())
        self._reports: dict[str, Report] = {}  # of the members that could be read just now
        self._read_at = dict.fromkeys(self._members, monotonic())
        self._news = Event()

    def lead(self) -> None:
        """Raises Refusal if the show's own record is out of reach. The lease then runs out."""
        listeners = [gevent.spawn(self._listen, one) for one in self._members.values()]
        try:
            if self._lead_to_the_end():
                wind_up(self._shows, self._id)
            elif not self._shows.find(self._id):
                dismiss(self._shows, list(self._members.values()), Message("shows.lost"))
        finally:
            gevent.killall(listeners)

    def _lead_to_the_end(self) -> bool:
        """False if another leader took over, or a failover lost the show."""
        renew_at = 0.0
        while True:
            self._news.clear()
            state: CommandState | None = "running"
            if monotonic() >= renew_at:
                renew_at = monotonic() + _LOOK_SECONDS
                if (state := self._shows.renew(self._id, self._token)) in ACTIVE_STATES:
                    self._send_cues(self._reports)  # in case one was lost
            if state in ACTIVE_STATES:
                if self._end_if_over():
                    return True
                state = self._advance()
            if state not in ACTIVE_STATES:
                return state is not None
            heard_all = len(self._reports) == len(self._members)
            wake_at = min(renew_at, self._prompter.next_at) if heard_all else renew_at
            self._news.wait(max(0, wake_at - monotonic()))

    def _listen(self, member: ShowMember) -> None:
        robot_id = member.robot_id
        with self._store.listener.watch(robot_id, ignore=("passage",)) as watch:
            while True:
                before = self._reports.get(robot_id)
                try:
                    self._reports[robot_id] = self._shows.members.read(member)
                    self._read_at[robot_id] = monotonic()
                except Outage:
                    self._reports.pop(robot_id, None)
                if self._reports.get(robot_id) != before:
                    self._news.set()
                watch.wait(_LOOK_SECONDS)

    def _advance(self) -> CommandState | None:
        """Nothing is cued while a member cannot be read, since it may have been stopped."""
        reports, prompter, now = self._reports, self._prompter, monotonic()
        if len(reports) < len(self._members):
            return "running"
        before = dict(prompter.allowances)
        all_ready = all(one.ready for one in reports.values())
        fresh = prompter.advance(reports, now) if all_ready else []
        members = {
            robot_id: with_report(member, reports[robot_id], prompter.current(robot_id))
            for robot_id, member in self._members.items()
        }
        place = prompter.place(now)
        stored = (place.cued, set(place.cues))
        if not fresh and (members, stored) == (self._members, self._stored):
            return "running"
        self._members, self._stored = members, stored
        state = self._shows.advance(self._id, self._token, place, fresh, list(members.values()))
        if state in ACTIVE_STATES and not self._culprit():
            self._send_cues(
                one for one, may in prompter.allowances.items() if may != before.get(one)
            )
        return state

    def _send_cues(self, robot_ids: Iterable[str]) -> None:
        allowances, reports = self._prompter.allowances, self._reports
        behind = [
            one
            for one in robot_ids
            if one in allowances and one in reports and reports[one].shown < allowances[one].shown
        ]
        attempts(lambda one: self._shows.members.cue(self._members[one], allowances[one]), behind)

    def _culprit(self) -> tuple[str, Report] | None:
        """A member whose command has ended early; by choice, one that the show did not end."""
        ended = [
            one for one in self._reports.items() if one[1].state not in (*ACTIVE_STATES, "done")
        ]
        for robot_id, read_at in self._read_at.items():
            unread = monotonic() - read_at
            if robot_id not in self._reports and unread > self._store.policy.leader_patience / 2000:
                ended.append((robot_id, Report(detail=Message("shows.unreadable"))))
        return min(ended, key=lambda one: one[1].dismissed, default=None)

    def _end_if_over(self) -> bool:
        if culprit := self._culprit():
            robot_id, report = culprit
            if report.dismissed and len(self._reports) < len(self._members):
                return False  # The cause may be among those not read yet.
            if report.detail and report.detail.code in _NO_ROBOTS_FAULT:
                self._end(report.state, report.detail, None)
                return True
            roles = [role_named(one) for one in self._members[robot_id].roles]
            words = report.detail if report.ready else _WORDS.get(report.state, report.detail)
            detail = Message("shows.ended_by", robot=robot_id, roles=roles, cause=words or "")
            self._end(report.state, detail, robot_id)
            return True
        if [one.state for one in self._reports.values()] == ["done"] * len(self._members):
            self._end("done", None, None)
            return True
        return False

    def _end(self, state: CommandState, detail: Message | None, ended_by: str | None) -> None:
        """The robots come first: they halt sooner, and are free once the show reads as ended."""
        dismissed: list[ShowMember] = []
        with suppress(Outage):
            dismissed = dismiss(
                self._shows, list(self._members.values()), Message("shows.ended", more=[detail])
            )
        self._shows.end(self._id, state, detail, ended_by, dismissed)
