"""What the service, the agent and the page agree on: a JSON Schema, and test vectors.

A vector has a text, the routine that the service makes of it, the readings that its sensors give,
and what any interpreter must then do: when each step starts, and the result.

After a change to the kinds of step, `python -m tests.model.contract` writes the schema anew.
"""

import json
from pathlib import Path

from pydantic.json_schema import models_json_schema

from services.model import Performance, RobotStep
from services.model.tree import TREE_VERSIONS, kinds_by_op, node_keys
from tests.support.processes import ROOT

SCHEMA_FILE = ROOT / "docs" / "performance.schema.json"
VECTORS = json.loads(Path(__file__).with_name("vectors.json").read_text("utf-8"))
_NODES = {"type": "array", "items": {"$ref": "#/$defs/Node"}}


def make_schema():
    models = [(Performance, "serialization"), (RobotStep, "serialization")]
    definitions = models_json_schema(models)[1]["$defs"]
    nodes = [_node(op, kind, definitions[kind.__name__]) for op, kind in kinds_by_op().items()]
    version = {"enum": list(TREE_VERSIONS)}
    tree = {"version": version, "max_seconds": {"type": "number"}, "body": _NODES}
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$ref": "#/$defs/Performance",
        "$defs": definitions | {"Routine": _object(tree), "Node": {"oneOf": nodes}},
    }


def _node(op, kind, step):
    fields = step["properties"]
    properties = {key: fields[name] for name, key in node_keys(kind).items()}
    blocks = {name: _NODES for name, field in fields.items() if "oneOf" in field.get("items", ())}
    return _object({"op": {"const": op}, **properties, **blocks}) | {"title": kind.__name__}


def _object(properties):
    required = [name for name, field in properties.items() if "anyOf" not in field]
    return {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }


def saved_schema():
    return json.loads(SCHEMA_FILE.read_text("utf-8"))


if __name__ == "__main__":
    SCHEMA_FILE.write_text(json.dumps(make_schema(), indent=1) + "\n", "utf-8")
