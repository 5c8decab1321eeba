import json
import math
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from providers.mock import MockProvider
from providers.voices.studio import Studio
from services.choreography.casting_request import Member, ShowRequest
from services.delivery.content import content_of
from services.delivery.sounds import MemorySounds
from services.model import Limits, Plan, Refusal
from services.profiles import load_catalog
from services.profiles.check import check, final_rest
from services.profiles.request import PlanRequest
from services.settings import Settings
from services.usecases.plan_show import plan_show
from services.usecases.record_speech import SpeechRecorder
from services.usecases.text_planner import TextPlanner
from services.wiring import build_text_planner
from tests.providers.voices.fakes import Hummer
from tests.support.model_standin import ModelStandin
from tests.support.rules import broken_rules
from tests.support.voices import espeak_settings, kokoro_settings, recorder

CATALOG = load_catalog()
DUOS, BITTLE = CATALOG.get("duos"), CATALOG.get("bittle")
A, B = Member("a", DUOS), Member("b", BITTLE)
FABLE = 'The fox bowed to the crow. The crow waved. "It is late," she said. "It is," said the fox.'


def planner(speech=None):
    return TextPlanner(MockProvider(), speech, parallel=False, timeout=60, routine_max_seconds=60)


def show(cast, text=FABLE, text_planner=None, **options):
    return plan_show(text_planner or planner(), CATALOG, ShowRequest(cast, text, **options))


def previewed(text=FABLE, **options):
    return planner().plan(PlanRequest(text, DUOS, mode="story", **options))


def gestures(made):
    return [(move.role, move.name) for move in made.performance.moves if move.span]


def says(made):
    return [step for step in made.performance.steps if step.kind == "say"]


def test_each_robot_makes_its_characters_gestures_in_its_own_actions():
    made = show({"Fox": B, "Crow": A})
    assert gestures(made) == [("Fox", "play_bow"), ("Crow", "wave")]
    assert made.cast == {"Fox": "b", "Crow": "a"}
    assert [part.plan.profile for part in made.parts] == ["bittle", "duos"]


def test_a_robot_may_play_several_and_a_character_without_one_is_only_narrated():
    assert [role for role, _ in gestures(show({"fox": A, "crow": A}))] == ["Fox", "Crow"]
    made = show({"fox": A, "narrator": B}, narrate=True)
    assert "Crow" not in {move.character for move in made.performance.moves}
    lines = [(say.role, say.character) for say in says(made) if say.voice]
    assert lines == [("narrator", "Crow"), ("Fox", "Fox")]


def test_those_who_do_a_thing_together_start_together():
    fox, crow = show({"fox": A, "crow": B}, "The fox and the crow waved.").performance.moves[:2]
    assert (fox.role, crow.role, fox.at) == ("Fox", "Crow", crow.at)


def test_a_robot_whose_character_does_nothing_still_moves_once():
    made = show({"fox": A, "crow": B}, "The fox bowed to the crow.")
    assert sorted(role for role, _ in gestures(made)) == ["Crow", "Fox"]


@pytest.mark.parametrize(
    ("text", "typed", "role"),
    [
        (FABLE, " THE  FOX ", "Fox"),
        (FABLE, "Ｎarrator", "narrator"),
        ("A girl called Mia waved.", "the girl", "Mia"),
        ("The old monk bowed.", "monk", "Old monk"),
        ("Mr. Wang bowed.", "mr wang", "Mr. Wang"),
        ("乌鸦挥了挥手。", "烏鴉", "乌鸦"),
        ("小兔挥了挥手。", "兔子", "小兔"),
        ("小兔挥了挥手。", "旁白", "narrator"),
    ],
)
def test_a_name_is_found_however_it_is_typed(text, typed, role):
    assert show({typed: A}, text).cast == {role: "a"}


def test_an_unknown_name_is_refused_with_those_that_were_found():
    with pytest.raises(Refusal, match=r"'Wolf'\. Its characters are Fox, Crow") as refused:
        show({"Wolf": A})
    assert refused.value.extra == {"characters": ["Fox", "Crow"]}


def test_one_character_cannot_be_on_two_robots():
    with pytest.raises(Refusal, match="Fox is cast twice"):
        show({"fox": A, "The Fox": B})


def test_words_that_are_too_long_for_a_robot_name_it():
    with pytest.raises(Refusal, match=r"b: .* max_seconds is 2"):
        show({"narrator": Member("b", BITTLE, Limits(max_seconds=2))}, narrate=True)


@pytest.mark.parametrize("narrate", [False, True])
def test_an_edited_plan_is_dealt_out_as_a_person_corrected_it(narrate):
    sent = json.loads(previewed().model_dump_json())
    sent["characters"][1]["name"] = "Cora"
    sent["performance"]["steps"][0]["character"] = sent["lines"][1]["character"] = "Cora"
    made = show({"cora": B}, None, plan=Plan.model_validate(sent), narrate=narrate)
    assert gestures(made) == [("Cora", "play_bow"), ("Cora", "hello")]
    own = [say.text for say in says(made) if say.role == "Cora"]
    assert own == ['"It is late,"', '"It is,"'] * narrate


def test_a_scripts_plan_is_narrated_turn_by_turn_without_its_text():
    plan = previewed("Narrator: A wood.\nFox (bows): Sir, it is late.\nCrow: So it is. (pause)")
    silent = plan.model_copy(update={"format_version": 1})
    made = show({"fox": A, "crow": B}, None, plan=silent, narrate=True)
    assert [(say.role, say.text) for say in says(made)] == [
        ("narrator", "A wood."),
        ("Fox", "Sir,"),
        ("Fox", "it is late."),
        ("Crow", "So it is."),
    ]


def test_a_voice_with_one_speaker_changes_its_pitch_for_each_character():
    speech = SpeechRecorder(Studio(Hummer(), 20), MemorySounds(10**7))
    text = 'No. "No." said the fox. "No." said the crow.'
    made = says(show({"fox": A}, text, planner(speech), narrate=True))
    by_voice = {say.voice: say for say in made}
    assert len({say.seconds for say in by_voice.values()}) == 3
    assert all(speech.wav(say.audio) for say in made)


@pytest.mark.parametrize("voice", [espeak_settings, kokoro_settings])
def test_a_real_voice_has_a_speaker_for_each_character(voice):
    with recorder(**voice()) as speech:
        made = [
            speech.record("Good day.", deadline=math.inf, story_id="s", voice=n) for n in range(3)
        ]
        sounds = {speech.wav(one.audio) for one in made}
    assert len(sounds) == 3 and len({wav[24:28] for wav in sounds}) == 1  # at one rate


def test_robots_of_one_model_share_a_models_answers():
    with ModelStandin() as model:
        model.answer = lambda call: {"who": ["3|Fox"]} if call.kind == "who" else None
        asking = build_text_planner(Settings.model_validate(model.env("llama")))
        made = show({"fox": A, "crow": Member("c", DUOS)}, text_planner=asking)
    asked = [(call.kind, call.fields.get("text")) for call in model.calls]
    assert len(asked) == len(set(asked))
    assert [line.character for line in made.lines] == ["Fox", "Fox"]


SENTENCES = [
    *(f"The {who} {does}." for who in ("fox", "crow", "owl") for does in ("bowed", "danced")),
    *(f"The {who} walked on, waved and sat down." for who in ("fox", "crow")),
    "They flew away.",
    "He stepped back in fear.",
    '"Thank you, thank you!" cried the crow.',
    "(pause)\n",
    "\n(The fox and the crow bow twice)\n",
]
LIMITS = st.builds(
    Limits,
    max_seconds=st.sampled_from([None, 30, 90]),
    stage=st.sampled_from(["profile", 0, 1]),
    return_to_start=st.booleans(),
    disabled_actions=st.sampled_from([(), (1, 3)]),
)


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from(SENTENCES), max_size=8),
    st.tuples(LIMITS, LIMITS),
    st.sampled_from(["text", "plan", "spoken plan"]),
    st.booleans(),
)
def test_every_part_passes_the_check_and_fits_the_whole(sentences, limits, source, narrate):
    text = " ".join(["The fox met a crow.", *sentences])
    members = [Member("a", DUOS, limits[0]), Member("b", BITTLE, limits[1])]
    plan = None if source == "text" else previewed(text, narrate=source == "spoken plan")
    made = show(dict(zip(("fox", "crow"), members, strict=True)), text, plan=plan, narrate=narrate)
    steps = made.performance.steps
    assert [step.at for step in steps] == sorted(step.at for step in steps)
    for member, part in zip(members, made.parts, strict=True):
        moves = [steps[number] for number in part.steps if steps[number].kind == "move"]
        assert [move.action for move in moves] == part.plan.action_sequence
        assert all(one.at + one.seconds <= later.at + 1e-5 for one, later in pairwise(moves))
        check(moves[:-1], member.profile, member.limits, rest=final_rest(member.profile))
        content_of(part.plan, member.profile)
        if "(" not in text:  # a direction stands above the rules
            is_silent_text = source == "text" and not narrate
            broken = broken_rules(part.plan, member.profile, member.limits, text)
            assert broken <= (set() if is_silent_text else {"lead_in", "time"})
    if narrate:
        assert "".join(say.text for say in says(made)).count("crow") >= 1
        assert all(one.span[1] <= later.span[0] for one, later in pairwise(says(made)))
