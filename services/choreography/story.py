"""A submitted story, read once: its words, their clauses and sentences, and its directions."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property

from providers.threadpool import run_in_thread
from services.choreography.candidates import Candidate
from services.choreography.canonical import Canonical, canonical
from services.choreography.clauses import clauses_of
from services.choreography.directions import is_order, obey
from services.documents.script import Script, read_script
from services.model.steps import Reason
from services.profiles import Action, Profile
from services.profiles.request import PlanRequest

_SENTENCE_END = re.compile(r"[.!?。！？…][”’)\]>]*$")
# Where a clause can be cut between two things that are done.
_JOINT = re.compile(
    r"(?<=\s)(?:and|then|but|while|before)\b|然[后後]|接[着著]|[又再并並就便]|一[边邊]",
    re.IGNORECASE,
)


def read_story(request: PlanRequest) -> Story:
    """Long texts are read on a thread, from which the orders' own thread cannot be used.

    So a first reading only collects the brackets and names that might be orders. Few texts have
    any that are, and only those are read again.
    """
    text, doubtful = request.text, set[str]()

    def collect(words: str) -> bool:
        doubtful.add(words)
        return False

    script = run_in_thread(len(text), lambda: read_script(text, collect))
    if orders := {words for words in doubtful if is_order(words, request.profile)}:
        script = run_in_thread(len(text), lambda: read_script(text, orders.__contains__))
    return run_in_thread(len(text), lambda: Story(script))


class Story:
    """A position is an index into `text`, which is the submitted text without its markup."""

    def __init__(self, script: Script) -> None:
        self.script = script
        self.text = self.script.text
        self._form = canonical(self.text)
        self.clauses = clauses_of(self._form, self.text)
        self.clause_ends = [clause.end for clause in self.clauses]

    @cached_property
    def sentence_ends(self) -> list[int]:
        return [clause.end for clause in self.clauses[:-1] if _SENTENCE_END.search(clause.text)]

    def sentence_at(self, position: int) -> int:
        """Counted from 0."""
        return bisect_right(self.sentence_ends, position)

    def clause_at(self, position: int) -> tuple[int, int]:
        ends = self.clause_ends
        number = min(bisect_right(ends, position), len(ends) - 1)
        start, end = self.trimmed(ends[number - 1] if number else 0, ends[number])
        return min(start, ends[number] - 1), end

    def candidate(
        self,
        action: Action,
        start: int,
        end: int,
        reason: Reason,
        weight: float | None = None,
        spares: tuple[Candidate, ...] = (),
    ) -> Candidate:
        """The action as a gesture for the words between two positions."""
        span, sentence = self.script.span(start, end), self.sentence_at(start)
        return Candidate(action, start, span, reason, action.seconds, sentence, weight, spares)

    def directions(self, profile: Profile) -> list[Candidate]:
        return [
            Candidate(action, one.at, one.span, "direction", seconds, self.sentence_at(one.at))
            for one in self.script.directions
            for action, seconds in obey(one.words, profile)
        ]

    def line_at(self, position: int) -> range:
        """The speaker's turn that a direction here is part of, else the sentence up to it."""
        for speech in self.script.speeches:
            if speech.start - 1 <= position <= speech.end:
                return range(speech.start, speech.end)
        before = self.sentence_at(len(self.text[:position].rstrip()) - 1)
        return range(self.sentence_ends[before - 1] if before else 0, position)

    def passage(self, start: int, end: int) -> Passage:
        """The clauses between two positions, as a provider gets them."""
        first, after = (bisect_right(self.clause_ends, position) for position in (start, end))
        indexes = [clause.index for clause in self.clauses[first : after + 1]]
        stop = indexes.pop() if after < len(self.clauses) else len(self._form.text)
        return Passage(self._form, indexes[0] if indexes else stop, stop)

    def trimmed(self, start: int, end: int) -> tuple[int, int]:
        """Without the white space at either end."""
        words = self.text[start:end]
        start += len(words) - len(words.lstrip())
        return start, start + len(words.strip())

    def joint(self, after: int, before: int) -> int:
        """The best place to cut between two positions: at an "and", else at the second one."""
        joint = _JOINT.search(self.text, after + 1, before)
        return joint.start() if joint else before


class Passage:
    """Some clauses in their canonical spelling, which can lead back to the story's text."""

    def __init__(self, form: Canonical, start: int, end: int) -> None:
        self._form, self._start = form, start
        self.text = self._form.text[start:end].rstrip()

    def locate(self, span: object) -> tuple[int, int] | None:
        """The positions of a provider's span. None if it is not a span of these words."""
        match span:
            case (int(start), int(end)) if 0 <= start < end <= len(self.text):
                origin = self._form.origin
                first = origin(self._start + start)
                return first, max(first, origin(self._start + end - 1)) + 1
        return None
