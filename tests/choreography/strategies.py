"""Any text, profile, limits, proposal and raw reply."""

import json

from hypothesis import strategies as st

from providers.base import EMOTIONS, ProposedSegment, ProviderError, Usage
from providers.chat.provider import Completion
from services.model import Limits
from services.profiles import Profile
from tests.choreography.stories import DUOS

_PIECES = [
    *["小明走进教室", "老师表扬了他", "大家高兴地跳舞", "他害怕地后退", "小鸟飞走了", "然后"],
    *["Mr. Lee ran off", "she waved", "they danced for joy", "it cost 3.50", "don't", " then "],
    *"，。！？….,!?;:“”\"'（）— \n\u200b\ufeff😀⒈",
    "\r\n",
]
texts = st.one_of(
    st.lists(st.sampled_from(_PIECES), max_size=90).map("".join),
    st.integers(1, 40).map(lambda count: "他跑了过去。" * count),
    st.text(max_size=60),
)
_ids = st.integers(1, 10)
_CLASSES = ["interaction", "expression", "high_intensity", "posture", "locomotion"]


@st.composite
def _invented_profiles(draw):
    ids = range(1, draw(st.integers(0, 7)) + 1)
    seconds = st.sampled_from([0, 0.1, 1, 6.5, 9.2, 30, 70])
    rest = {"id": 99, "name": "idle", "name_zh": "歇", "class": "rest"}
    actions = [rest | {"seconds": draw(st.sampled_from([0, 0.7, 5]))}]
    for one in ids:
        kind = draw(st.sampled_from(_CLASSES))
        moves = st.integers(-3, 3) if kind == "locomotion" else st.sampled_from([0, 0, 0, 0, 1])
        actions.append(
            {"id": one, "name": f"act{one}", "name_zh": f"动作{one}", "class": kind}
            | {"seconds": draw(seconds), "moves": draw(moves)}
            | {"finale": draw(st.integers(0, 5)) == 5}
        )
    some = st.sampled_from(ids) if ids else st.nothing()
    return Profile.model_validate(
        {
            "format_version": 1,
            "name": "invented",
            "stage": draw(st.none() | st.integers(0, 4)),
            "forbidden_neighbours": draw(st.lists(st.tuples(some, some), max_size=12 * bool(ids))),
            "bridges": draw(st.lists(some, max_size=3 * bool(ids))),
            "actions": actions,
        }
    )


profiles = st.just(DUOS) | _invented_profiles()
limits = st.builds(
    Limits,
    max_seconds=st.none() | st.floats(0.01, 300) | st.sampled_from([6.5, 13, 75, 86_400]),
    stage=st.sampled_from(["profile", None, 0, 1, 5]),
    return_to_start=st.booleans(),
    disabled_actions=st.lists(_ids, max_size=4).map(tuple),
)
moods = st.tuples(st.sampled_from(EMOTIONS), st.integers(1, 3)) | st.just(("happy", 3))
spans = st.lists(
    st.builds(
        ProposedSegment, st.integers(-2, 45), st.sampled_from([*EMOTIONS, "?"]), st.integers(-1, 5)
    ),
    max_size=40,
)
_values = st.one_of(
    st.integers(),
    st.floats(),
    st.text(max_size=4),
    st.sampled_from([None, True, 0, "3", "dance", "前进", [1], {"id": 1}, "\ud800"]),
)
id_proposals = st.lists(_ids, min_size=1, max_size=4)
proposals = id_proposals | st.lists(_ids | _values, max_size=9)

_segments = st.lists(
    st.tuples(st.integers(-1, 30), st.sampled_from([*EMOTIONS, "joy"]), st.integers(0, 4)),
    max_size=30,
)
_documents = st.one_of(
    proposals,
    proposals.map(lambda values: {"actions": values}),
    _segments.map(lambda rows: {"segments": rows}),
    _segments.map(lambda rows: {"segments": [f"{n} {e}{i}" for n, e, i in rows]}),
    _segments.map(
        lambda rows: {"segments": [{"end": n, "emotion": e, "intensity": i} for n, e, i in rows]}
    ),
).map(json.dumps)
_WRAPPERS = ["{}", "```json\n{}\n```", "Sure [1]! {} Enjoy.", "<think>[6]</think>{}", "<think>{}"]
replies = st.one_of(
    st.builds(str.format, st.sampled_from(_WRAPPERS), _documents),
    st.builds(lambda text, cut: text[:cut], _documents, st.integers(0, 40)),
    _documents.map(lambda text: Completion(text, "length", Usage(1))),
    st.text(max_size=40),
    st.sampled_from(["", "I cannot help.", "[" * 3000, '{"actions": [' + "9, 10, " * 500, None]),
    st.just(ProviderError("HTTP 401", permanent=True)),
)
