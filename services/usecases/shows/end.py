"""Ending a show for all its members. Anyone may do it, any number of times."""

from __future__ import annotations

from collections.abc import Sequence

from services.delivery.show_members import Report
from services.delivery.show_records import ShowMember, ShowSummary
from services.delivery.shows import Shows
from services.delivery.together import together
from services.model import Message


def cancel_show(shows: Shows, show_id: str) -> ShowSummary:
    """One that has ended keeps its end."""
    _, closed = shows.summary(show_id)
    if not closed:
        shows.end(show_id, "cancelled", Message("ends.cancelled"))
        wind_up(shows, show_id)
    return shows.summary(show_id)[0]


def wind_up(shows: Shows, show_id: str) -> None:
    """After a show's end."""
    show, _ = shows.summary(show_id)
    # Also if it is closed: a frozen worker may have taken a robot for it since.
    shows.close(show_id, dismiss(shows, show.members, Message("shows.ended", more=[show.detail])))


def call_off(
    shows: Shows, show_id: str, leader: str, members: Sequence[ShowMember], cause: Message
) -> None:
    """For a show that was never accepted. Its request may then be sent again."""
    dismiss(shows, members, Message("shows.not_started", more=[cause]))
    if shows.renew(show_id, leader):
        shows.forget(show_id)


def dismiss(shows: Shows, members: Sequence[ShowMember], detail: Message) -> list[ShowMember]:
    """Cancels their commands, each on its own, so that one outage holds up no other."""
    reports = together(lambda member: shows.members.dismiss(member, detail), members)
    return [with_report(*pair, None) for pair in zip(members, reports, strict=True)]


def with_report(member: ShowMember, report: Report, current: int | None) -> ShowMember:
    progress = {"state": report.state, "ready": report.ready, "done": report.done}
    return member.model_copy(update=progress | {"current": current}).saying(detail=report.detail)
