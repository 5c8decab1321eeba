"""python -m benchmarks.faults [OPTIONS]: exits 1 if a promise was broken."""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.faults.outages import run_outages
from benchmarks.faults.run import FaultRun
from benchmarks.faults.shows import ShowRun

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--commands", type=int, default=1000)
parser.add_argument("--shows", type=int, default=40, help="in a second run, of 8 robots")
parser.add_argument("--robots", type=int, default=20)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--store", choices=["single", "sentinel", "cluster"], default="single")
parser.add_argument("--calm", action="store_true", help="no stops or agent kills: all must be done")
parser.add_argument("--no-journal", action="store_true", help="this should fail")
parser.add_argument("--no-pause", action="store_true", help="this should fail too")
options = parser.parse_args()

folder, began = Path(tempfile.mkdtemp(prefix="storymotion-faults-")), time.monotonic()
settings = {"harsh": not options.calm, "journal": not options.no_journal, "store": options.store}
violations = []
for kind, run in {
    "commands": FaultRun(folder, options.commands, options.robots, options.seed, **settings),
    "shows": ShowRun(folder / "shows", options.shows, 8, options.seed, **settings),
}.items():
    if not run.commands:
        continue
    outcome = run.run()
    violations += outcome.violations
    if options.calm and set(outcome.ends) != {"done"}:
        violations.append(f"not all {kind} are done")
    print(kind)
    for name in ("ends", "kills", "faults"):
        print(f"  {name}: {dict(getattr(outcome, name))}")
    print(f"  steps performed: {outcome.steps}\n  lines said: {outcome.lines}", flush=True)
if options.store == "single" and options.commands:
    violations += run_outages(folder / "outages", pausing=not options.no_pause)
print(f"{time.monotonic() - began:.0f} s; every process's output is in {folder}")
print(f"violations: {len(violations)}")
print(*violations[:10], sep="\n")
sys.exit(bool(violations))
