"""The numbers that the Lua scripts work with. Times are in milliseconds."""

from __future__ import annotations

from dataclasses import dataclass

FORMAT_VERSION = 2
MAX_POLL_WAIT_SECONDS = 30
MEMBER_WAIT_SECONDS = 5  # the same for a member of a show, whose polls show that it is there

_DAY = 86_400_000


@dataclass(frozen=True)
class Policy:
    """The delivery settings, written into every script."""

    namespace: str = "storymotion"  # the start of every Redis key
    default_profile: str = "duos"  # for a robot that has none set and announces none
    require_tokens: bool = False  # refuse robots that have no token
    grace: int = 30_000  # how late a report may be before its command is unconfirmed
    queue_size: int = 50  # the most active commands for one robot
    backlog: int = 500  # the most stories that wait to be planned
    history_size: int = 10_000  # the most ended commands, over all robots
    history_bytes: int = 64 * 2**20  # the most that they may take
    history_age: int = 7 * _DAY  # how long ended commands and unconfigured robots are kept
    max_unconfigured_robots: int = 50_000  # beyond it, the longest silent is forgotten
    editions: str = ""  # " <profile>=<its edition> " for each; if empty, none is checked
    # An agent that is asked to poll anew is taken to be gone after this long.
    answer: int = 2_500
    # The same while its command runs, or during a clash: a lost busy poll takes 9 s to time out.
    long_answer: int = 12_000
    # A clash is shown for this long after the refused agent's latest poll.
    clash_window: int = 15_000
    # A dead planner's story is taken over after this long.
    lease: int = 6_000
    # How long a robot that has run out of steps waits for the next segment.
    planning_patience: int = 300_000
    # An agent that polls, and has not reported on a withdrawn command by then, never had it.
    first_report: int = 10_000
    # Classic firmware polls every 2 s, so a gesture is on offer half of that before its words.
    classic_lead: int = 1_000
    # How far ahead a line is cued while its robot stands still.
    cue_lead: int = 10_000
    # Another worker leads a show once its leader has been silent for this long.
    show_lease: int = 3_000
    # A member that no leader has looked at for this long is let go.
    leader_patience: int = 60_000
    # A leader's looks at a member are noted only this often.
    leader_refresh: int = 4_000
    # A member that has not polled or reported for this long is gone. It polls every 5 s, and a lost
    # poll takes 9 s to time out.
    member_silence: int = 20_000
    # A member's polls are noted only this often.
    member_refresh: int = 2_000
    # Every write is synced to disk, so presence is noted only this often.
    presence_refresh: int = 25_000
    # A robot counts as online for this long: the refresh, the longest poll, and some slack.
    presence_window: int = 60_000
    # An agent that has closed its held poll is offline, unless it polls again within this time.
    comeback: int = 5_000
    # The clock may go back this far, as NTP makes it, without expiring what waits.
    clock_tolerance: int = 2_000
    # No real deadline is further off, so one that is shows that the clock went backwards.
    horizon: int = 12 * _DAY
