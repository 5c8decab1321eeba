import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest

from services.model import ErrorCode

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
]


# Covering every field of a body that can hold a plan takes many minutes, so those are only fuzzed.
WITH_PLANS = r"/(plans|show-plans|shows|stories|stories/import|\{story_id\}|commands|schedules)$"


@pytest.mark.timeout(900)
@pytest.mark.parametrize(
    "phases", [["examples,fuzzing"], ["coverage", "--exclude-path-regex", WITH_PLANS]]
)
def test_schemathesis_finds_no_5xx_and_no_reply_outside_the_document(start_service, phases):
    service = start_service(MAX_HELD_POLLS=0)
    command = [
        Path(sys.executable).with_name("schemathesis"),
        *("run", f"{service.url}/openapi.json", "--checks", ",".join(CHECKS)),
        *("--seed", "1", "--max-examples", "10", "--generation-database", "none"),
        *("--phases", *phases, "--suppress-health-check", "all"),
        # A stream never ends; test_robots.py covers it.
        *("--exclude-operation-id", "stream_events"),
    ]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout[-6000:] + run.stderr[-2000:]
    assert int(re.search(r"(\d+) generated", run.stdout)[1]) > 400
    assert "request failed" not in service.stderr


def test_the_document_explains_every_error_code(service):
    assert set(service.get("/openapi.json").json()["x-errors"]) == set(get_args(ErrorCode))


def unexplained_fields(node, path):
    """Wherever in the document they are."""
    if isinstance(node, list):
        node = dict(enumerate(node))
    if not isinstance(node, dict):
        return
    fields = {one["name"]: one for one in node.get("parameters", ()) if "in" in one}
    for name, field in (fields | node.get("properties", {})).items():
        if not field.get("description", "").strip():
            yield f"{path}/{name}"
    for name, child in node.items():
        if name == "properties":  # Its keys are the names of fields, not keywords.
            child = list(child.values())
        yield from unexplained_fields(child, f"{path}/{name}")


def test_every_route_schema_field_and_parameter_has_its_meaning(service):
    document = service.get("/openapi.json").json()
    routes = [one for methods in document["paths"].values() for one in methods.values()]
    assert [one["operationId"] for one in routes if not one["summary"]] == []
    schemas = document["components"]["schemas"]
    assert [name for name, one in schemas.items() if not one.get("description")] == []
    assert list(unexplained_fields(document, "")) == []

    del schemas["Receipt"]["properties"]["state"]["description"]
    assert list(unexplained_fields(document, "")) == ["/components/schemas/Receipt/state"]
