"""Checks one robot's promises against its driver's own record."""

import re
from collections import defaultdict

_STEP = re.compile(r"(cmd_\w+) step=(\d+) segment=\d+ action=(\d+)")
_WORDS = re.compile(r"(cmd_\w+) say=(\d+) ")


def violations(record, commands):
    """`record` is the agent's two streams as one; `commands` are its accepted ones, in order."""
    order = {command["command_id"]: place for place, command in enumerate(commands)}
    performed = defaultdict(list)
    said = {}  # each story's latest line
    latest, stopped, halted = (-1, 0), False, set()
    for line in record.splitlines():
        if line.startswith("agent: stop seen"):
            stopped, halted = True, {*performed, *said}
        elif line.startswith(("agent: resumed", "agent: robot ")):  # the second is a restart
            stopped = False
        elif found := _WORDS.match(line):
            yield from _wrong_words(line, found, said, stopped or found[1] in halted)
        elif found := _STEP.match(line):
            command_id, step = found[1], int(found[2])
            if command_id not in order:
                yield f"never accepted: {line}"
                continue
            if stopped or command_id in halted:
                yield f"after a stop: {line}"
            if step <= len(performed[command_id]):
                yield f"twice: {line}"
                continue
            if (order[command_id], step) < latest or step != len(performed[command_id]) + 1:
                yield f"out of order: {line}"
            latest = (order[command_id], step)
            performed[command_id].append(int(found[3]))
    for command in commands:
        if command["state"] != "lost":  # in a failover
            yield from _untruths(command, performed[command["command_id"]])


def unheeded_stop(record):
    """`record` begins where a stop had to hold, though Redis could not store it."""
    for line in record.splitlines():
        if _STEP.match(line) or _WORDS.match(line):
            yield f"after a stop that was not stored: {line}"


def _wrong_words(line, found, said, halted):
    if halted:
        yield f"after a stop: {line}"
    if int(found[2]) <= said.get(found[1], -1):
        yield f"twice: {line}"
    said[found[1]] = int(found[2])


def _untruths(command, performed):
    name, planned = command["command_id"], command["action_sequence"]
    cues = [event["index"] for event in command.get("timeline", ()) if event["type"] == "cue"]
    if len(cues) > len(set(cues)):
        yield f"cued twice: {name} had the cues {cues}"
    if command["state"] in ("queued", "running"):
        yield f"never ended: {name}"
    if command.get("plan_lost"):
        performed = performed[: len(planned)]
    if command["state"] == "done" and performed != planned:
        yield f"done but not performed: {name} did {performed} of {planned}"
    elif performed != planned[: len(performed)]:
        yield f"not its plan: {name} did {performed} of {planned}"
