"""From the end of one real agent's move to the start of another's, in a show of ten."""

import itertools
import statistics

from benchmarks.harness import Rig, cpu_seconds, percentile
from tests.support.player import read_log, recorded_robot
from tests.support.service import agent
from tests.support.troupe import await_online, events, start_show

NAMES = ["Mia", "Tom", "Ann", "Ben", "Eva", "Sam", "Lily", "Jack", "Lucy", "Peter"]
SHOWS = 5
SLOWNESS = 0.03  # A move takes about 0.2 s, so each cue finds the service at rest.
STORY = " ".join(f"{name} {verb}." for verb in ("waved", "bowed") for name in NAMES)
TARGET_MS = 50


def gaps(logs, counts):
    """Milliseconds between one move and the next, where `counts` holds for their two robots."""
    entries = sorted(
        (entry["time"], entry["event"], robot)
        for robot, log in logs.items()
        for entry in read_log(log, "move", "moved")
        if entry["name"] != "stand"
    )
    return [
        (then - now) * 1000
        for (now, ended, one), (then, began, other) in itertools.pairwise(entries)
        if (ended, began) == ("moved", "move") and counts(one, other)
    ]


with Rig() as rig, rig.service() as service:
    logs = {name: rig.folder / f"{name}.log" for name in NAMES}
    for name, log in logs.items():
        options = recorded_robot(log, SLOWNESS)
        rig.enter_context(agent(rig.new_folder(), service.url, name, *options))
    await_online(service, *NAMES)
    passed, cpu = [], cpu_seconds(service) + cpu_seconds(rig.redis)
    for _ in range(SHOWS):
        show_id = start_show(service, {name: name for name in NAMES}, STORY)
        *_, (_, show) = events(service.get(f"/v1/shows/{show_id}/events", stream=True))
        assert show["state"] == "done", show
        passed += gaps(logs, lambda one, other: one != other)
        for log in logs.values():
            log.unlink()
    cpu = cpu_seconds(service) + cpu_seconds(rig.redis) - cpu
    command_id = service.submit("Mia", action_sequence=[1, 3] * 10)
    service.wait_for("Mia", command_id, "done")
    alone = statistics.median(gaps(logs, lambda one, other: one == other))

median = statistics.median(passed)
print(f"baseline, from one move to the next on one robot: median {alone:.1f} ms")
print(
    f"{len(passed)} cues between {len(NAMES)} agents: median {median:.1f} ms (target {TARGET_MS}), "
    f"95th percentile {percentile(passed, 95):.1f} ms; {median / alone:.0f} times the baseline"
)
print(f"CPU of the service and Redis, planning included: {cpu / len(passed) * 1000:.0f} ms a cue")
