"""For `mock_plan`: plans each text that it reads, with whichever code is on PYTHONPATH."""

import json
import sys
import time
import tracemalloc

from services import wiring
from services.profiles import load_catalog
from services.settings import Settings

if hasattr(wiring, "build_composer"):  # The first release's names.
    from services.choreography.request import PlanRequest

    planner = wiring.build_composer(Settings())
else:
    from services.profiles.request import PlanRequest

    planner = wiring.build_text_planner(Settings())

duos = load_catalog().get("duos")
for line in sys.stdin:
    text, figure = json.loads(line)
    if figure == "KB":
        tracemalloc.start()
    began = time.process_time()
    planner.plan(PlanRequest(text, duos))
    figures = {
        "ms": (time.process_time() - began) * 1e3,
        "KB": tracemalloc.get_traced_memory()[1] / 1e3,
    }
    tracemalloc.stop()
    print(figures[figure], flush=True)
