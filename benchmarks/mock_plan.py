"""The time and memory of a `mock` plan, for 2,000 characters and for 20,000."""

import random
import statistics
import time
import tracemalloc

from services.evaluation.rows import read_rows, shipped_files
from services.profiles import load_catalog
from services.profiles.request import PlanRequest
from services.settings import Settings
from services.wiring import build_text_planner

RUNS = 15
catalog = load_catalog()
text_planner, duos = build_text_planner(Settings()), catalog.get("duos")


def measure(sentences, length):
    """Each run plans another text."""
    times, chance = [], random.Random(length)
    for _ in range(RUNS):
        request = PlanRequest(" ".join(chance.choices(sentences, k=length))[:length], duos)
        began = time.perf_counter()
        text_planner.plan(request)
        times.append(time.perf_counter() - began)
    tracemalloc.start()
    text_planner.plan(request)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return statistics.median(times) * 1000, peak / 1000


for language in ("zh", "en"):
    [cases] = (file for file in shipped_files() if file.stem == f"actions_{language}")
    sentences = [row.text for row in read_rows(cases, catalog)]
    (short_ms, short_kb), (long_ms, long_kb) = (measure(sentences, n) for n in (2000, 20_000))
    print(
        f"{language}: 2,000 characters {short_ms:.1f} ms, {short_kb:.0f} KB; 20,000 take "
        f"{long_ms / short_ms:.1f} times the time and {long_kb / short_kb:.1f} times the memory"
    )
