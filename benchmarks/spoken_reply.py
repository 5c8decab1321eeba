"""End of speech to the first sound of a rule's answer (target: 2.5 s), and a stop to the halt.

python -m benchmarks.spoken_reply [--voice espeak] [--runs N]

`storymotion listen` hears a simulated room in real time, in which the robot's own speaker is 6 dB
louder than the person. An answer that the voice has made before comes from its cache. Other short
words over a story must not stop it.
"""

import itertools
import statistics
import time

import psutil

from benchmarks.harness import Rig
from benchmarks.narrating import STORIES, parse_options
from tests.support.player import read_log, recorded_robot
from tests.support.processes import wait_until
from tests.support.room import People, Room, whisper_settings
from tests.support.service import agent
from tests.support.voices import espeak_settings, kokoro_settings

TARGET_SECONDS = 2.5
PATIENCE_SECONDS = 8
NAMES = {"en": "Maya", "zh": "小多"}
QUESTIONS = {
    "en": ["Maya, what time is it?", "Maya, wave twice.", "Maya, what day is it today?", "Maya."],
    "zh": ["小多，现在几点了？", "小多，挥手两次。", "小多，今天星期几？", "小多。"],
}
STOPS = {"en": ["Stop!", "Please stop.", "Stop, stop!"], "zh": ["停下！", "停下来！", "别动！"]}
OTHER_WORDS = {
    "en": ["Cool!", "Oh no!", "Yes!", "What?", "So cute.", "Sorry.", "Top!", "Again!"],
    "zh": ["厉害！", "哎呀！", "对！", "什么？", "真可爱。", "听！", "再来！", "行。"],
}


def within_patience(condition):
    try:
        return wait_until(condition, seconds=PATIENCE_SECONDS)
    except AssertionError:
        return None


def settle():
    service.submit("r1", text="stop")
    wait_until(lambda: service.get("/v1/robots/r1").json()["halt"]["state"] != "sent")
    room.pause(2)


def time_an_answer(speech):
    played = len(read_log(log, "play"))
    ended = room.say(speech)
    plays = within_patience(lambda: read_log(log, "play")[played:])
    settle()
    return plays and plays[0]["time"] - ended


def time_a_stop(speech, story):
    """The stop begins just after the story's second line has."""
    body = {"text": story, "mode": "story", "narrate": True}
    for step in service.post("/v1/plans", body).json()["performance"]["steps"]:
        if step.get("audio"):
            service.get(step["audio"])
    played = len(read_log(log, "play"))
    command_id = service.submit("r1", **body)
    if not within_patience(lambda: read_log(log, "play")[played + 1 :]):
        state = service.read("r1", command_id)["state"]
        print(f"A story had no second line, before anybody spoke. It is {state}.", flush=True)
        settle()
        return None
    room.pause(0.2)
    ended = room.say(speech)

    def has_halted():
        halt = service.get("/v1/robots/r1").json()["halt"]
        is_silent = not psutil.pid_exists(read_log(log, "play")[-1]["pid"])
        return halt and halt["state"] != "sent" and is_silent

    halted = within_patience(has_halted) and time.monotonic() - ended
    was_stopped = service.read("r1", command_id)["state"] == "cancelled"
    settle()
    return halted if was_stopped else None


def tell_alone(story):
    command_id = service.submit("r1", text=story, mode="story", narrate=True)
    wait_until(lambda: not service.get("/v1/robots/r1").json()["queued"], seconds=60)
    wait_until(lambda: not service.get("/v1/robots/r1").json()["running"], seconds=300)
    return service.read("r1", command_id)["state"]


def report(what, waits, target=None):
    known = [one for one in waits if one is not None]
    line = f"{what}: {len(known)} of {len(waits)} heard"
    if known:
        line += f"; median {statistics.median(known):.2f} s, worst {max(known):.2f} s"
        line += f"; the worst is {max(known) / target:.2f} of the target" if target else ""
    print(line, flush=True)


options = parse_options(__doc__, runs=12)
with People() as people:
    questions = {
        language: [people.say(text, person) for person, text in enumerate(texts)]
        for language, texts in QUESTIONS.items()
    }
    stops, other_words = (
        {
            language: [people.say(texts[run % len(texts)], run) for run in range(options.runs)]
            for language, texts in cries.items()
        }
        for cries in (STOPS, OTHER_WORDS)
    )

voice = kokoro_settings() if options.voice == "kokoro" else espeak_settings()
with Rig() as rig, rig.service(**voice, **whisper_settings()) as service:
    log = rig.folder / "log"
    robot = rig.enter_context(agent(rig.folder / "robot", service.url, "r1", *recorded_robot(log)))
    for number in range(6):  # Several times, to reach each worker.
        service.post("/v1/plans", {"text": f"第{number}个。", "mode": "story", "narrate": True})
    wait_until(lambda: "connected" in robot.stderr)
    room = rig.enter_context(Room(rig.folder, log))
    rig.enter_context(room.listener(service, "r1"))
    for language, name in NAMES.items():
        service.configure("r1", wake_name=name)
        settle()
        for turn in ("a new answer", "the same again"):
            waits = [time_an_answer(speech) for speech in questions[language]]
            report(f"{language}, {turn}", waits, TARGET_SECONDS)
        story = " ".join(STORIES[language][1:4])
        report(
            f"{language}, a stop over a story", [time_a_stop(one, story) for one in stops[language]]
        )
        tried = zip(itertools.cycle(OTHER_WORDS[language]), other_words[language])
        taken = [text for text, speech in tried if time_a_stop(speech, story)]
        print(f"{language}, other words taken for a stop: {len(taken)} of {options.runs} {taken}")
        state = tell_alone(f" {STOPS[language][0]} ".join(STORIES[language]))
        print(f"{language}, a story that cries stop, with nobody speaking: {state}", flush=True)
