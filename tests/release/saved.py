"""Opens the samples."""

import json
import re
import sys
import time
from pathlib import Path

from tests.support.processes import Process

SAMPLES = Path(__file__).parent / "samples"
SIM = ("--speed", "1000", "--readings", "voltage=1.2")
_HOUR = 3_600_000


def load(name):
    return json.loads((SAMPLES / name).read_text("utf-8"))


def released_agent(folder, url, robot_id, *options):
    """Isolated (-I -S), as on a board: it can import nothing of today's code."""
    program = [sys.executable, "-I", "-S", SAMPLES / "agent.pyz", "--driver", "sim"]
    identity = ["--url", url, "--id", robot_id, "--journal", folder / "journal"]
    return Process([*program, *identity, *options], folder)


def performed(robot):
    """The ids of the actions that a `sim` driver has printed."""
    return [int(action) for action in re.findall(r" action=(\d+)", robot.stdout)]


def move_times(redis, saved_at):
    """Makes a store look ten seconds old. Its times are Unix milliseconds, near `saved_at`."""
    shift = round(time.time() * 1000) - 10_000 - saved_at

    def moved(number):
        return number + shift if abs(number - saved_at) < 24 * _HOUR else number

    def moved_in(text):
        return re.sub(r"\b\d{13}\b", lambda found: str(moved(int(found[0]))), text)

    with redis.pipeline() as writes:
        for key in redis.scan_iter():
            kind = redis.type(key)
            if kind == "hash":
                fields = {name: moved_in(text) for name, text in redis.hgetall(key).items()}
                writes.hset(key, mapping=fields)
            elif kind == "zset":
                scores = redis.zrange(key, 0, -1, withscores=True)
                writes.zadd(key, {member: moved(score) for member, score in scores})
            elif kind == "list":
                for index, text in enumerate(redis.lrange(key, 0, -1)):
                    writes.lset(key, index, moved_in(text))
        writes.execute()


def narrowed(today, saved):
    """Today's reply without the keys that were added since `saved`, and with its times."""
    if isinstance(today, dict) and isinstance(saved, dict):
        return {key: narrowed(today[key], saved[key]) for key in saved if key in today}
    if isinstance(today, list) and isinstance(saved, list) and len(today) == len(saved):
        return list(map(narrowed, today, saved))
    both_times = all(re.match(r"\d{4}-\d\d-\d\dT", str(one)) for one in (today, saved))
    return saved if both_times else today
