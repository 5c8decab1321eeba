import pytest

from providers.base import Answer, Usage
from services.evaluation.rows import Row
from services.evaluation.scores import score
from services.evaluation.trials import Trial
from services.model import Plan, Repair, Segment
from services.profiles import load_catalog

DUOS = load_catalog().get("duos")
WAVE, DANCE, FORWARD = 1, 6, 9


def trial(*segments, answers=(), seconds=0.0, **labels):
    row = Row(line=1, split="tune", **{"text": "".join(s.text for s in segments) or "x", **labels})
    sequence = [*(action for segment in segments for action in segment.actions), 0]
    plan = Plan(
        profile="duos", provider="x", action_sequence=sequence, seconds=0, segments=segments
    )
    return Trial(row, plan, {}, answers, seconds)


def doing(*actions, **fields):
    return Segment(actions=list(actions), **fields)


def figures(*trials, providers=("mock",)):
    return score(trials, DUOS, providers)


def counted(figure):
    return figure["count"], figure["of"]


@pytest.mark.parametrize(
    ("label", "emotion", "of_six", "of_all"),
    [
        ("fear", "nervous", 1, 1),
        ("scared", "nervous", 1, 0),
        ("happy", "grateful", 1, 0),
        ("neutral", "calm", 1, 1),
        ("surprise", "surprised", 1, 1),
        ("sad", "angry", 0, 0),
    ],
)
def test_six_labels_merge_what_the_full_set_tells_apart(label, emotion, of_six, of_all):
    result = figures(trial(doing(emotion=emotion), label=label))
    assert counted(result["emotion_six_labels"]) == (of_six, 1)
    assert counted(result["emotion_all_labels"]) == (of_all, 1)


def test_gratitude_is_not_one_of_the_six_labels():
    result = figures(trial(doing(emotion="grateful"), label="gratitude"))
    assert "emotion_six_labels" not in result
    assert counted(result["emotion_all_labels"]) == (1, 1)


def test_a_mixed_plan_gets_one_guess():
    mixed = doing(emotion="sad", intensity=3), doing(emotion="happy"), doing()
    result = figures(*(trial(*mixed, label=label) for label in ("sad", "sad", "happy", "neutral")))
    assert counted(result["emotion_all_labels"]) == (2, 4)


def test_any_expected_action_counts_and_so_does_any_forbidden_one():
    result = figures(
        trial(doing(WAVE), named=["wave", "dance"]),
        trial(doing(WAVE), named=["dance"]),
        trial(doing(FORWARD, DANCE), implied=["dance"], forbidden=["fly", "forward"]),
        trial(doing(WAVE, FORWARD), forbidden=["dance"]),
    )
    assert counted(result["named_found"]) == (1, 2)
    assert counted(result["implied_found"]) == (1, 1)
    assert counted(result["forbidden_avoided"]) == (1, 2)
    assert result["actions_per_row"] == 1.5


def test_a_robot_is_not_marked_on_actions_that_it_lacks():
    result = figures(trial(doing(WAVE), named=["dig"], forbidden=["dig"]))
    assert not {"named_found", "forbidden_avoided"} & result.keys()


def test_boundaries_are_compared_with_cutting_every_sentence():
    texts = ['He said "Go." ', "She went. It rained. ", "好冷。", "天黑了。"]
    true = [len(texts[0]) - 2, len("".join(texts[:2]))]
    result = figures(trial(*(doing(text=text) for text in texts), boundaries=true))
    assert result["boundaries"] == {"precision": 0.6667, "recall": 1.0, "f1": 0.8}
    assert result["every_sentence"] == {"precision": 0.5, "recall": 1.0, "f1": 0.6667}


def test_variety_is_over_stories_alone_and_leaves_out_the_rest_action():
    result = figures(
        trial(doing(WAVE)),
        trial(doing(WAVE)),
        trial(doing(FORWARD, WAVE), doing()),
        trial(doing(DANCE), label="happy"),
    )
    assert counted(result["different_sequences"]) == (2, 3)
    assert result["commonest_action"] == {"name": "wave", "count": 3, "of": 4, "share": 0.75}
    assert counted(result["last_segment_performed"]) == (2, 3)


def test_repairs_are_counted_by_rule():
    repair = Repair(rule="time", change="dropped", action=DANCE, detail="")
    result = figures(trial(doing(repairs=[repair, repair]), doing()))
    assert (counted(result["segments_repaired"]), result["repairs"]) == ((1, 2), {"time": 2})


def test_a_failure_saves_no_call():
    answers = (
        Answer(None, "semantic"),
        Answer(None, "semantic", sure=False, failure="llama: down"),
        Answer(None, "llama", usage=Usage(2, 30, 4)),
    )
    result = figures(trial(doing(), answers=answers), providers=("semantic", "llama"))
    assert (counted(result["calls_saved"]), counted(result["fallbacks"])) == ((1, 3), (1, 3))
    assert (result["model_calls"], result["input_tokens"], result["output_tokens"]) == (2, 30, 4)
    assert "calls_saved" not in figures(trial(doing(), answers=answers))


def test_latency_is_given_as_median_and_95th_percentile():
    result = figures(*(trial(doing(), seconds=n / 1000) for n in range(1, 101)))
    assert (result["median_ms"], result["p95_ms"]) == (50.5, 95)
