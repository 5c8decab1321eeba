import pytest

from robot_agent import routine
from tests.model.contract import VECTORS, make_schema, saved_schema
from tests.orders.routing import CATALOG, routed

jsonschema = pytest.importorskip("jsonschema", reason="needs requirements-test.txt")
each_vector = pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["name"])
NODES = {
    node["properties"]["op"]["const"]: set(node["properties"]) - {"op"}
    for node in saved_schema()["$defs"]["Node"]["oneOf"]
}


def test_the_saved_schema_is_what_the_types_give():
    assert saved_schema() == make_schema(), "run: python -m tests.model.contract"


def test_the_agent_knows_the_same_kinds_and_fields_as_the_schema():
    assert {op: set(fields) for op, fields in routine.FIELDS.items()} == NODES


def test_every_kind_of_step_has_a_vector():
    used = {node["op"] for vector in VECTORS for _, node in routine.walk(vector["routine"])}
    assert used == set(NODES)


@each_vector
def test_the_service_makes_the_vectors_routine(vector):
    plan = routed(vector["text"], CATALOG.get(vector["profile"]), **vector["limits"])
    assert plan.routine == vector["routine"]
    jsonschema.validate(plan.routine, saved_schema() | {"$ref": "#/$defs/Routine"})
    jsonschema.validate(plan.performance.model_dump(mode="json"), saved_schema())


@pytest.mark.parametrize("node", [{"op": "fly"}, {"op": "wait"}, {"op": "exit", "seconds": 1}])
def test_the_schema_refuses_a_wrong_node(node):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(node, saved_schema() | {"$ref": "#/$defs/Node"})


class World:
    def __init__(self, readings):
        self.time, self.starts, self.readings = 0, [], iter(readings)

    def now(self):
        return self.time

    def halted(self):
        return False

    def sleep(self, seconds):
        self.time += seconds

    def perform(self, node):
        self.time += node["seconds"]

    def read(self, node):
        return next(self.readings)

    def report(self, path, detail):
        self.starts.append([self.time, path])


@each_vector
def test_the_agent_runs_the_vector(vector):
    world = World(vector["readings"])
    routine.validate(vector["routine"])
    assert routine.run(vector["routine"], world).result == vector["result"]
    assert world.starts == vector["starts"]
