from __future__ import annotations

import hashlib
import re
import shlex
import sys
from collections.abc import Iterable
from functools import cached_property
from importlib.util import find_spec
from itertools import islice, pairwise
from pathlib import Path

from providers.base import (
    ActionCard,
    ActionRequest,
    Answer,
    CommandRequest,
    Match,
    ProposedSegment,
    Provider,
    ProviderError,
    SegmentRequest,
)
from providers.language.feelings import combine
from providers.language.grouping import ClauseReading, group, read_clauses
from providers.language.lexicon import lexicon_digest
from providers.language.normalize import fold
from providers.process import ModelProcess
from providers.semantic.clauses import as_model_input, clauses_by_sentence
from providers.semantic.evidence import in_one_mood, judge_emotion
from providers.semantic.gestures import Fit, JudgedSentence, choose_gestures
from providers.semantic.phrases import phrases
from providers.threadpool import run_in_thread

_PACKAGES = ("huggingface_hub", "numpy", "safetensors", "tokenizers")
_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)
# About what the model reads before it cuts a text off. UTF-8 bytes weigh both languages alike.
_MOOD_BYTES = 330


class SemanticProvider(Provider):
    """Adds a small embedding model's judgement to the lexicons', offline."""

    name = "semantic"

    def __init__(self, model: str) -> None:
        if not all(map(find_spec, _PACKAGES)):
            raise ProviderError(
                "The provider semantic needs its extra. Install it with: "
                f"{shlex.quote(sys.executable)} -m pip install {' '.join(_PACKAGES)}",
                permanent=True,
            )
        self._model = _locate(model)
        self._process = ModelProcess(["-m", "providers.semantic.child", self._model])

    @cached_property
    def fingerprint(self) -> str:
        taught = hashlib.sha256(repr((phrases("concepts"), phrases("emotions"))).encode())
        taught.update(Path(__file__).with_name("events-1.npz").read_bytes())
        return f"{self.name}:{self._model}:{lexicon_digest()}:{taught.hexdigest()[:12]}"

    def wait_until_loaded(self) -> None:
        self._process.ask(None)

    def close(self) -> None:
        """Frees the model's memory early. Its process ends with this one in any case."""
        self._process.close()

    def segment(self, request: SegmentRequest) -> Answer[tuple[ProposedSegment, ...]]:
        if not request.clauses:
            return Answer((), self.name)
        clauses, ends = run_in_thread(sum(map(len, request.clauses)), lambda: _grouped(request))
        parts = [slice(*pair) for pair in pairwise([0, *ends])]
        is_remark = len(parts) > 1 and len(_passages(request.clauses)) == 1
        judged = [*parts, slice(None)] if is_remark else parts
        passages = [_passages(request.clauses[part]) for part in judged]
        question = ("emotions", [passage for some in passages for passage in some])
        scores = iter(self._process.ask(question, request.deadline))
        verdicts = [
            judge_emotion(
                list(islice(scores, len(some))),
                combine(clause.feeling for clause in clauses[part]),
                narrated=len(parts) > 1 and not is_remark,
            )
            for part, some in zip(judged, passages, strict=True)
        ]
        if is_remark:
            verdicts = in_one_mood(verdicts[:-1], verdicts[-1])
        proposed = (
            ProposedSegment(end, v.emotion, v.intensity)
            for end, v in zip(ends, verdicts, strict=True)
        )
        return Answer(tuple(proposed), self.name, sure=all(verdict.sure for verdict in verdicts))

    def choose_actions(self, request: ActionRequest) -> Answer[tuple[object, ...]]:
        text, cards = request.text, request.choices
        sentences = clauses_by_sentence(text)
        if not cards or not sentences:
            return Answer((), self.name, sure=False)
        inputs = run_in_thread(
            len(text),
            lambda: [[as_model_input(text[slice(*span)]) for span in some] for some in sentences],
        )
        question = ("actions", inputs, [_describe(card) for card in cards])
        rows = self._process.ask(question, request.deadline)
        spans = pairwise([0, *(clauses[0][0] for clauses in sentences[1:]), len(text)])
        judged = []
        for span, clauses, row in zip(spans, sentences, rows, strict=True):
            fits = (Fit(chance, likeness, clauses[best]) for chance, likeness, best in row)
            judged.append(JudgedSentence(span, dict(zip(cards, fits, strict=True))))
        gestures, sure = run_in_thread(len(text), lambda: choose_gestures(request, judged))
        return Answer(gestures, self.name, sure=sure)

    def match_command(self, request: CommandRequest) -> Answer[Match | None]:
        """An order that is merely like a skill is not that skill, so nothing is guessed."""
        return Answer(None, self.name, sure=False)


def _locate(model: str) -> str:
    """A folder's absolute path, or a name on the hub."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        return str(folder.absolute())
    if _HUB_NAME.fullmatch(model) and not ("/" in model and folder.parent.is_dir()):
        return model
    raise ProviderError(f"SEMANTIC_MODEL: {folder.absolute()} is not a folder.", permanent=True)


def _grouped(request: SegmentRequest) -> tuple[list[ClauseReading], list[int]]:
    """The lexicon cuts alone: embedding each clause doubled the work, for hardly better cuts."""
    clauses = read_clauses(request.clauses)
    return clauses, [segment.last_clause for segment in group(clauses, request.max_segments)]


def _describe(card: ActionCard) -> tuple[tuple[str, ...], list[str]]:
    own = (card.name.replace("_", " "), card.name_zh, card.meaning, card.meaning_zh, *card.examples)
    return card.concepts, [fold(phrase) for phrase in own if phrase]


def _passages(pieces: Iterable[str]) -> list[str]:
    """Neighbouring pieces joined while they fit, in the one spelling that the model is given."""
    passages: list[str] = []
    for piece in pieces:
        piece = fold(piece).encode(errors="ignore").decode().strip()
        if passages and len(f"{passages[-1]} {piece}".encode()) <= _MOOD_BYTES:
            passages[-1] += (
                f" {piece}" if passages[-1][-1:].isascii() and piece.isascii() else piece
            )
        else:
            passages.append(piece)
    return passages
