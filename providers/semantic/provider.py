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
from providers.language.composing import compose
from providers.language.feelings import combine
from providers.language.grouping import ClauseReading, group, read_clauses
from providers.language.lexicon import lexicon_digest
from providers.language.normalize import fold
from providers.language.reading import read
from providers.process import ModelProcess
from providers.semantic.evidence import ActionFit, in_one_mood, judge_emotion
from providers.semantic.phrases import phrases
from providers.threadpool import run_in_thread

_HUB_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?", re.ASCII)
_SENTENCE = re.compile(r".+?(?:[。!?]+[”’\"]?|\.[”’\"]?(?= )|$)")
# In UTF-8 bytes, which weigh both languages alike: 40 Chinese characters, or some 22 words.
_EVENT_BYTES = 120
_MOOD_BYTES = 330  # about what the model reads before it cuts a text off


class SemanticProvider(Provider):
    """Adds a small embedding model's judgement to the lexicons', offline."""

    name = "semantic"

    def __init__(self, model: str) -> None:
        if find_spec("sentence_transformers") is None:
            raise ProviderError(
                "The provider semantic needs its extra. Install it with: "
                f"{shlex.quote(sys.executable)} -m pip install sentence-transformers",
                permanent=True,
            )
        self._model = _locate(model)
        self._process = ModelProcess(["-m", "providers.semantic.child", self._model])

    @cached_property
    def fingerprint(self) -> str:
        taught = hashlib.sha256(repr((phrases("concepts"), phrases("emotions"))).encode())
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
        is_remark = len(parts) > 1 and len(_passages(request.clauses, _MOOD_BYTES)) == 1
        judged = [*parts, slice(None)] if is_remark else parts
        passages = [_passages(request.clauses[part], _MOOD_BYTES) for part in judged]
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
        cards = request.choices
        passages = _passages(_SENTENCE.findall(fold(request.text)), _EVENT_BYTES)
        if not cards or not passages:
            return Answer((), self.name, sure=False)
        question = ("actions", passages, [_describe(card) for card in cards])
        scores = self._process.ask(question, request.deadline)
        fit = ActionFit(
            request, run_in_thread(len(request.text), lambda: read(request.text, cards)), scores
        )
        proposal = compose(request, fit.reading())
        return Answer(proposal, self.name, sure=fit.is_sure_of(proposal))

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


def _passages(pieces: Iterable[str], most_bytes: int) -> list[str]:
    """Neighbouring pieces joined while they fit, in the one spelling that the model is given."""
    passages: list[str] = []
    for piece in pieces:
        piece = fold(piece).encode(errors="ignore").decode().strip()
        if passages and len(f"{passages[-1]} {piece}".encode()) <= most_bytes:
            passages[-1] += (
                f" {piece}" if passages[-1][-1:].isascii() and piece.isascii() else piece
            )
        else:
            passages.append(piece)
    return passages
