"""Plans the story on stdin as the service would, in a process that gevent has patched."""

from gevent import monkey

monkey.patch_all()

import json  # noqa: E402
import sys  # noqa: E402

from services.profiles.request import PlanRequest  # noqa: E402
from services.settings import load_settings  # noqa: E402
from services.wiring import build_catalog, build_text_planner  # noqa: E402

if __name__ == "__main__":
    settings = load_settings()
    profile = next(one for one in build_catalog(settings) if one.name == "duos")
    request = PlanRequest(json.load(sys.stdin), profile, mode="story")
    print(build_text_planner(settings).plan(request).model_dump_json())
