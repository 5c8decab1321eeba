"""Idle classic polls a second, from 1,000 robots. Needs wrk."""

import re
import statistics
import subprocess

from benchmarks.harness import Rig

ROUNDS = 3
EACH_ROBOT_IN_TURN = """
local n = 0
request = function() n = n % 1000 + 1; return wrk.format("GET", "/poll/r" .. n) end
"""


def rate(server, script, seconds):
    command = ["wrk", "-t1", "-c32", f"-d{seconds}s", "-s", script, server.url]
    report = subprocess.check_output(command, text=True)
    assert not re.search("Non-2xx|Socket errors", report), report
    return float(re.search(r"Requests/sec:\s+(\S+)", report)[1])


with Rig() as rig, rig.baseline("one_lua_call") as baseline, rig.service() as service:
    script = rig.folder / "polls.lua"
    script.write_text(EACH_ROBOT_IN_TURN)
    rates = {baseline: [], service: []}
    for server in rates:
        rate(server, script, 2)
    for _ in range(ROUNDS):
        for server, found in rates.items():
            found.append(rate(server, script, 10))
    theirs, ours = (statistics.median(found) for found in rates.values())
    print(f"baseline, a Flask route with one Lua call: {theirs:.0f} a second")
    print(f"storymotion: {ours:.0f} a second, {ours / theirs:.2f} times the baseline")
