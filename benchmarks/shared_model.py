"""The memory of the `semantic` model under two workers, beside the first release's."""

from benchmarks.harness import Rig, family
from services.evaluation.rows import read_rows, shipped_files
from services.profiles import load_catalog
from tests.support.processes import wait_until

stories = [
    row.text
    for file in shipped_files()
    if file.stem.startswith("stories_")
    for row in read_rows(file, load_catalog())[:4]
]


def is_planned_by_the_model(service, story):
    plan = service.post("/v1/plans", {"text": story}).json()
    return plan["provider"] == "semantic" and not plan["degraded"]


with Rig() as rig:
    for label, code in rig.versions.items():
        with rig.service(code, EMOTION_PROVIDER="semantic", PLAN_CACHE_SIZE=0) as service:
            for story in stories:
                wait_until(lambda story=story: is_planned_by_the_model(service, story), seconds=300)
            models = [one for one in family(service) if "providers.semantic.child" in one.cmdline()]
            each = " + ".join(f"{one.memory_info().rss / 1e6:.0f}" for one in models)
            print(f"{label}: {each} MB resident")
