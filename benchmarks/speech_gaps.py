"""Gaps for want of audio in a five-minute story, with `mock`, Kokoro and a real agent.

A gap is the time by which a line starts later than the plan allows, counting from the real end of
the last line and of the moves that the line waits for.

python -m benchmarks.speech_gaps [--voice espeak] [--seconds N] [--language en]
"""

import itertools
import time

from benchmarks.narrating import STORIES, narrating_robot, parse_options
from providers.voices.base import estimate
from tests.support.player import read_log

NOTICEABLE_SECONDS = 0.3
options = parse_options(__doc__, seconds=300, language="en,zh")


def long_story(language):
    """Every sentence has a number of its own, so none is served from the cache."""
    mark, joint = (". ", " ") if language == "en" else ("。", "")
    sentences = [
        one.rstrip(".").replace(",", "").replace("，", "")
        for story in STORIES[language]
        for one in story.split(mark)
        if one
    ]
    told = []
    for day, sentence in enumerate(itertools.cycle(sentences), 1):
        told.append(f"On day {day} {sentence}." if joint else f"第{day}天{sentence}。")
        if estimate(joint.join(told)).seconds >= options.seconds:
            return joint.join(told)
    return None


def gaps(steps, log):
    lines = [one for one in steps if one["kind"] == "say" and one["audio"]]
    moves = [one for one in steps if one["kind"] == "move"]
    starts = read_log(log, "play")
    assert len(starts) == len(lines), f"{len(lines) - len(starts)} lines had no sound in time"
    ends = [
        (step["at"] + step["seconds"], entry["time"])
        for steps, event in ((lines, "played"), (moves, "moved"))
        for step, entry in zip(steps, read_log(log, event), strict=True)
    ]
    for line, start in list(zip(lines, starts, strict=True))[1:]:
        over = [(end, real) for end, real in ends if end <= line["at"] + 0.02]
        planned, real = max(over)
        yield start["time"] - max(real + line["at"] - planned, *(real for _, real in over))


for language in options.language.split(","):
    with narrating_robot(options.voice) as (service, log):
        command_id = service.submit("r1", text=long_story(language), mode="story", narrate=True)
        while (state := service.get("/v1/robots/r1").json())["running"] or state["queued"]:
            time.sleep(2)
        command = service.read("r1", command_id)
        assert (command["state"], command["degraded"]) == ("done", False), command["detail"]
        late = list(gaps(command["plan"]["performance"]["steps"], log))
        noticed = [one for one in late if one > NOTICEABLE_SECONDS]
        speech = sum(one["seconds"] for one in read_log(log, "play"))
        print(
            f"{language}: {len(late) + 1} lines, {speech:.0f} s of speech; {len(noticed)} gaps "
            f"over {NOTICEABLE_SECONDS} s, {sum(noticed) / speech:.1%} of the speech's time; "
            f"the longest is {max(late):.2f} s"
        )
