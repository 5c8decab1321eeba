"""A plan's characters: as the rules find them, as a model does, and as a person corrects them."""

import json

import pytest

from providers.mock import MockProvider
from services.model import Limits, Plan, Refusal
from services.profiles import load_catalog
from services.profiles.request import PlanRequest
from services.settings import Settings
from services.usecases.text_planner import TextPlanner
from services.wiring import build_text_planner
from tests.support.model_standin import Failure, ModelStandin

CATALOG = load_catalog()
DUOS = CATALOG.get("duos")
PLANNER = TextPlanner(MockProvider(), parallel=False, timeout=60, routine_max_seconds=60)
FABLE = 'The fox bowed to the crow. The crow waved. "It is a fine day," she said.'


def plan(text=FABLE, planner=PLANNER, **options):
    return planner.plan(PlanRequest(text, DUOS, mode="story", **options))


def doers(plan):
    return [move.character for move in plan.performance.moves if move.span]


def sent_back(edit, **options):
    sent = json.loads(plan(**options).model_dump_json())
    edit(sent)
    return PLANNER.rebuild(Plan.model_validate(sent), DUOS, Limits(), CATALOG)


def first_move(sent):
    return next(step for step in sent["performance"]["steps"] if step["kind"] == "move")


def test_a_plan_for_one_robot_names_characters_and_keeps_its_roles():
    made = plan(narrate=True)
    assert [one.name for one in made.characters] == ["Fox", "Crow"]
    assert doers(made)[:2] == ["Fox", "Crow"]
    [line] = made.lines
    assert (FABLE[slice(*line.span)], line.character) == ('"It is a fine day,"', "Crow")
    assert set(made.performance.roles) == {"narrator", "robot"}
    assert {step.voice for step in made.performance.steps if step.kind == "say"} == {0}


@pytest.mark.parametrize(
    ("script", "moves", "lines"),
    [
        (
            "Narrator: A wood.\nFOX (bows): Sir.\nCROW: (waves)\n(Fox steps back)\nCrow: Hm.",
            ["Fox", "Crow", "Fox"],
            ["Fox", "Crow"],
        ),
        ("Tom: Sir. (bows to Ann)\nAnn: Hm. (She waves)", ["Tom", "Ann"], ["Tom", "Ann"]),
        (
            "旁白：森林里。\n小兔：（向小熊鞠躬）早。\n小熊：嗯。（小兔挥手）",
            ["小兔", "小兔"],
            ["小兔", "小熊"],
        ),
    ],
)
def test_a_direction_is_its_subjects_or_else_its_speakers(script, moves, lines):
    made = plan(script)
    directed = [one.character for one in made.performance.moves if one.reason == "direction"]
    assert (directed, [line.character for line in made.lines]) == (moves, lines)


@pytest.mark.parametrize("narrate", [False, True])
def test_a_plan_that_comes_back_unedited_is_the_same(narrate):
    assert sent_back(lambda sent: None, narrate=narrate) == plan(narrate=narrate)


@pytest.mark.parametrize("narrate", [False, True])
def test_a_gesture_and_a_line_can_go_to_someone_who_is_added(narrate):
    def edit(sent):
        sent["characters"].append({"name": "Owl"})
        first_move(sent)["character"] = sent["lines"][0]["character"] = "the owl"

    edited = sent_back(edit, narrate=narrate)
    assert (doers(edited)[0], edited.lines[0].character) == ("Owl", "Owl")
    assert len({one.voice for one in edited.characters}) == 3
    said = {step.character for step in edited.performance.steps if step.kind == "say"}
    assert said == ({None, "Owl"} if narrate else set())


def test_a_new_name_reaches_every_gesture_and_line():
    edited = sent_back(lambda sent: sent["characters"][1].update(name="Cora"))
    assert (doers(edited)[1], edited.lines[0].character) == ("Cora", "Cora")


def test_two_characters_of_one_name_are_merged():
    edited = sent_back(lambda sent: sent["characters"][1].update(name="fox"))
    assert [(one.name, one.aliases) for one in edited.characters] == [("Fox", ["fox", "crow"])]
    assert {*doers(edited), edited.lines[0].character} == {"Fox"}


def test_a_move_that_is_swapped_in_a_segment_stays_with_a_character():
    def edit(sent):
        sent["segments"][0]["actions"].insert(1, 2)
        sent["action_sequence"].insert(1, 2)

    assert sent_back(edit).performance.moves[1].character == "Fox"


def test_a_client_that_drops_the_list_of_characters_loses_no_gesture():
    assert doers(sent_back(lambda sent: sent.pop("characters"))) == doers(plan())


@pytest.mark.parametrize(
    ("edit", "code"),
    [
        (lambda sent: first_move(sent).update(character="Wolf"), "unknown_character"),
        (lambda sent: sent["characters"][0].update(name=" "), "invalid_plan"),
        (lambda sent: sent["characters"][0].update(name="Narrator"), "invalid_plan"),
        (lambda sent: sent["lines"].append(sent["lines"][0]), "invalid_plan"),
    ],
)
def test_a_wrong_correction_is_refused(edit, code):
    with pytest.raises(Refusal) as refused:
        sent_back(edit)
    assert refused.value.code == code


@pytest.fixture
def model():
    with ModelStandin() as standin:
        yield standin


def with_model(model, who):
    model.answer = lambda call: who if call.kind == "who" else None
    return build_text_planner(Settings.model_validate(model.env("llama")))


def test_a_model_may_correct_the_rules_and_add_whom_the_text_names(model):
    text = 'The fox met a kettle. "Tea," came the answer.'
    made = plan(text, with_model(model, {"who": ["1|the fox", "2|kettle"]}))
    assert [one.name for one in made.characters] == ["Fox", "Kettle"]
    assert (made.lines[0].character, made.characters_source) == ("Kettle", "llama")
    assert model.calls[-1].kind == "who"


@pytest.mark.parametrize(
    "who", [{"who": ["1|Dragon", "2|she", "3|-", "9|Fox", 4]}, "no JSON", Failure(400, "Bad")]
)
def test_the_rules_stand_where_a_model_invents_or_fails(model, who):
    made = plan(FABLE, with_model(model, who))
    assert (made.characters, made.lines) == (plan().characters, plan().lines)
    assert (made.characters_source, made.degraded) == ("rules", False)


def test_a_story_that_is_queued_costs_no_call_for_its_characters(model):
    releases = list(with_model(model, {"who": []}).stories.releases(PlanRequest(FABLE, DUOS)))
    assert "who" not in {call.kind for call in model.calls}
    assert [one.name for one in releases[0].who.characters] == ["Fox", "Crow"]


def test_the_service_answers_an_unknown_name_with_those_that_it_found(start_service):
    service = start_service()
    sent = service.post("/v1/plans", {"text": FABLE}).json()
    sent["lines"][0]["character"] = "Wolf"
    reply = service.post("/v1/plans", {"plan": sent})
    assert (reply.status_code, reply.json()["characters"]) == (422, ["Fox", "Crow"])
