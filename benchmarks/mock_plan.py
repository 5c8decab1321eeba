"""The time and memory of a `mock` plan, for 2,000 characters and for 20,000."""

import json
import random
import statistics
import time
import tracemalloc
from importlib import resources

from services.choreography.request import PlanRequest
from services.profiles import load_catalog
from services.settings import Settings
from services.wiring import build_composer

RUNS = 15
composer, duos = build_composer(Settings()), load_catalog().get("duos")


def measure(sentences, length):
    """Each run plans another text."""
    times, chance = [], random.Random(length)
    for _ in range(RUNS):
        request = PlanRequest(" ".join(chance.choices(sentences, k=length))[:length], duos)
        began = time.perf_counter()
        composer.plan(request)
        times.append(time.perf_counter() - began)
    tracemalloc.start()
    composer.plan(request)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return statistics.median(times) * 1000, peak / 1000


for language in ("zh", "en"):
    cases = resources.files("services.evaluation") / "cases" / f"actions_{language}.jsonl"
    sentences = [json.loads(line)["text"] for line in cases.read_text("utf-8").splitlines()]
    (short_ms, short_kb), (long_ms, long_kb) = (measure(sentences, n) for n in (2000, 20_000))
    print(
        f"{language}: 2,000 characters {short_ms:.1f} ms, {short_kb:.0f} KB; 20,000 take "
        f"{long_ms / short_ms:.1f} times the time and {long_kb / short_kb:.1f} times the memory"
    )
