"""The CPU time and memory of a `mock` plan, for 2,000 characters and for 20,000."""

import json
import os
import random
import statistics
import subprocess
import sys
from functools import partial

from benchmarks.harness import Rig
from services.evaluation.rows import read_rows, shipped_files
from services.profiles import load_catalog
from tests.support.processes import ROOT

RUNS = 31


def start(rig, code):
    program = subprocess.Popen(
        [sys.executable, ROOT / "benchmarks/time_plans.py"],
        cwd=rig.folder,
        env=os.environ | {"PYTHONPATH": str(code)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    return partial(ask, rig.enter_context(program))


def ask(program, text, figure="ms"):
    print(json.dumps([text, figure]), file=program.stdin, flush=True)
    return float(program.stdout.readline())


def texts(language, length, count):
    """Each is another, so that no plan repeats."""
    [cases] = (file for file in shipped_files() if file.stem == f"actions_{language}")
    sentences, chance = (
        [row.text for row in read_rows(cases, load_catalog())],
        random.Random(length),
    )
    return [" ".join(chance.choices(sentences, k=length))[:length] for _ in range(count)]


with Rig() as rig:
    theirs, ours = (start(rig, code) for code in rig.versions.values())
    for language in ("zh", "en"):
        short, long = texts(language, 2000, RUNS), texts(language, 20_000, 3)
        pairs = [(theirs(text), ours(text)) for text in short]
        baseline_ms, short_ms = map(statistics.median, zip(*pairs, strict=True))
        ratio = statistics.median(new / old for old, new in pairs)
        long_ms = statistics.median(map(ours, long))
        short_kb, long_kb = ours(short[0], "KB"), ours(long[0], "KB")
        print(
            f"{language}: 2,000 characters {short_ms:.1f} ms, {short_kb:.0f} KB; the first release "
            f"{baseline_ms:.1f} ms, so {ratio:.2f} times. 20,000 take "
            f"{long_ms / short_ms:.1f} times the time and {long_kb / short_kb:.1f} times the memory"
        )
