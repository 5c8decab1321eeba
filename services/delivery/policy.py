"""The numbers that the Lua scripts work with. Times are in milliseconds."""

from __future__ import annotations

from dataclasses import dataclass

FORMAT_VERSION = 1
MAX_POLL_WAIT_SECONDS = 30

_DAY = 86_400_000


@dataclass(frozen=True)
class Policy:
    namespace: str = "storymotion"
    default_profile: str = "duos"
    require_tokens: bool = False
    grace: int = 30_000
    queue_size: int = 50
    backlog: int = 500
    history_size: int = 10_000
    history_age: int = 7 * _DAY
    max_strangers: int = 50_000
    # A dead planner's story is taken over after this long.
    lease: int = 6_000
    # How long a robot that has run out of steps waits for the next segment.
    planning_patience: int = 300_000
    # Every write is synced to disk, so presence is noted only this often.
    presence_refresh: int = 25_000
    # The refresh, the longest poll, and some slack.
    presence_window: int = 60_000
    # Time services step a clock by small amounts; that is not a board that lost its time.
    clock_tolerance: int = 2_000
    # Beyond any real deadline: a long plan, a time to live and a grace.
    horizon: int = 12 * _DAY
