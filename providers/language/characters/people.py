"""Keeps track of who has appeared, and tells whom a name, a noun or a pronoun means."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from providers.language.characters.lexicon import Gender
from providers.language.characters.mentions import Mention

_REMEMBERED = 12  # how many of those mentioned last a pronoun can mean
_MOST_NAMES_TRIED = 40
_GROUP_LASTS = 2  # subjects, after which "they" may be others


@dataclass(eq=False)
class Person:
    """Someone in a story, or several who act as one."""

    names: list[str]  # as written; the first is the best
    first: int  # where it first appears
    gender: Gender | None = None  # as its noun has it
    is_plural: bool = False
    is_animal: bool = False
    is_named: bool = False
    is_teller: bool = False  # the "I" of the story
    mentions: int = 0  # not counting those that might be a place's
    acts: int = 0  # how often it is a subject or a speaker
    called: dict[Gender | None, int] = field(default_factory=lambda: defaultdict(int))

    @property
    def likely_gender(self) -> Gender | None:
        """By its noun, else by the pronouns that have stood for it."""
        lead = self.called["male"] - self.called["female"]
        return self.gender or (None if not lead else "male" if lead > 0 else "female")


Group = tuple[Person, ...]


class People:
    """Is told each mention in the order of the text."""

    def __init__(self, text: str, mentions: Sequence[Mention]) -> None:
        self.everyone: list[Person] = []
        self.meant: dict[Mention, Group] = {}
        self._text = text
        self._by_key: dict[str, dict[str, Person]] = defaultdict(dict)  # and then by mark
        self._recent: list[Person] = []  # the one mentioned last comes last
        self._subjects: list[Person] = []
        self._group: Group = ()  # whom "they" means
        self._group_age = 0  # how many subjects have come since that was mentioned
        self._last_called: dict[Gender | None, Person] = {}  # "he" or "she"
        self._previous: Mention | None = None
        self.speaker: Person | None = None  # of the latest line
        self.is_new_turn = False  # the mentions in hand are the tag of a line that answers it
        self._marks: dict[str, set[str]] = defaultdict(set)
        for mention in mentions:
            if mention.mark or (mention.is_new and self._marks[mention.key]):
                self._marks[mention.key].add(mention.mark)
            if mention.title:
                self._marks[mention.title].add("")

    def add(self, mention: Mention, text: str = "", *, is_distinct: bool = False) -> Person:
        """The one whom a name or a noun means, who may be new. `text` has it, if the story has not.

        A script's speakers are distinct: its "Wolf" is not its "Old Wolf".
        """
        mark = mention.mark if is_distinct or len(self._marks[mention.key]) > 1 else ""
        if is_distinct:
            self._marks[mention.key].add(mark)
            person = self._by_key.get(mention.key, {}).get(mark)
        else:
            person = self._known(mention, mark)
        if person is None:
            person = Person([], mention.start, is_plural=mention.is_plural)
            person.is_animal, person.is_teller = mention.is_animal, mention.kind == "self"
            self.everyone.append(person)
        self._by_key[mention.key].setdefault(mark, person)
        if mention.title:
            self._by_key[mention.title].setdefault("", person)
        self._name(person, mention, text or self._text)
        return person

    def _name(self, person: Person, mention: Mention, text: str) -> None:
        written = " ".join(text[mention.start : mention.end].split())
        if mention.kind == "self":
            written = "I" if written.isascii() else "我"
        if written.casefold() not in map(str.casefold, person.names):
            is_best = mention.kind == "name" and not person.is_named
            person.names.insert(0 if is_best else len(person.names), written)
        if mention.likely_gender and not person.is_named:
            person.called[mention.likely_gender] += 2
        person.is_named |= mention.kind == "name"
        person.gender = person.gender or mention.gender

    def meet(self, mention: Mention) -> None:
        if mention in self.meant:
            return
        if mention.part == "predicate":  # "Mia was a clever girl" brings in nobody new
            if (
                self._subjects
                and mention.is_new
                and not (mention.is_plural or self._subjects[-1].gender)
            ):
                self._subjects[-1].called[mention.gender] += 2
            return
        group = self._pronoun(mention) if mention.kind == "pronoun" else (self.add(mention),)
        self.meant[mention], self._previous = group, mention
        for person in group:
            person.mentions += not mention.is_place
            if mention.kind == "pronoun" and not mention.is_plural:
                person.called[mention.gender] += 1
                self._last_called[mention.gender] = person
            if not mention.is_place or person.acts:
                _to_end(self._recent, person)
        for partner in mention.partners:
            self.meet(partner)
            group += tuple(one for one in self.meant.get(partner, ()) if one not in group)
        self.meant[mention] = group
        acts = mention.part in ("subject", "inner")
        self._group_age += mention.part == "subject"
        is_several = len(group) > 1 or any(one.is_plural for one in group)
        if is_several and (
            acts or (mention.part == "object" and self._group_age > 1) or not self._group
        ):
            self._group, self._group_age = group, 0 if acts else _GROUP_LASTS - 1
        for person in reversed(group) if acts else ():
            person.acts += 1
            if mention.part == "subject":
                _to_end(self._subjects, person)

    def spoke(self, person: Person, *, is_tagged: bool) -> None:
        self.speaker = person
        person.acts += 1
        if not is_tagged:
            _to_end(self._recent, person)
            _to_end(self._subjects, person)

    def other_than(self, *persons: Person) -> Person | None:
        """Who is most likely to answer them."""
        present = [one for one in reversed(self._recent) if one not in persons]
        return next((one for one in present[:4] if one.acts), present[0] if present else None)

    def _known(self, mention: Mention, mark: str) -> Person | None:
        if same := self._by_key.get(mention.key):
            if mark or (mention.is_new and len(self._marks[mention.key]) > 1):
                return same.get(mark)
            kind = list(same.values())
            return next((one for one in reversed(self._recent) if one in kind), kind[0])
        earlier = self.meant.get(mention.same_as, ()) if mention.same_as else ()
        for one in earlier if len(earlier) == 1 else ():
            if not (one.is_teller or one.is_plural or (one.is_named and mention.kind == "name")):
                return one
        if mention.kind == "name":  # "Moppet" after "Miss Moppet"
            words = set(mention.key.split())
            for key in islice(reversed(self._by_key), _MOST_NAMES_TRIED):
                is_part = words < set(key.split()) or set(key.split()) < words
                if is_part and (person := self._by_key[key].get("")) and person.is_named:
                    return person
        if mention.is_general and not (mention.is_new or mark):
            alike = [
                one
                for one in self._subjects[-3:]
                if one.is_animal == mention.is_animal
                and not (one.is_plural or one.is_teller or one.gender)
                and one.likely_gender == mention.gender
            ]
            is_one_of_them = self._group_age < _GROUP_LASTS and any(
                one.is_plural for one in self._group
            )
            if not is_one_of_them:
                return max(reversed(alike), key=lambda one: one.acts, default=None)
        return None

    def _pronoun(self, mention: Mention) -> Group:
        if mention.is_plural:
            return self._they()
        candidates = [one for one in self._recent if not (one.is_plural or one.is_teller)]
        if mention.is_animal:
            candidates = [one for one in candidates[-3:] if one.is_animal or one.is_named]
            candidates = [one for one in candidates if not one.likely_gender]
        best = max(reversed(candidates), key=lambda one: self._fitness(one, mention), default=None)
        if best and not (mention.gender and best.gender and best.gender != mention.gender):
            return (best,)
        if mention.part != "subject" or mention.is_animal or mention.is_other:
            return ()
        stranger = Person([], mention.start)  # a story may know someone only as "she"
        self._name(stranger, mention, self._text)
        self.everyone.append(stranger)
        return (stranger,)

    def _they(self) -> Group:
        """The last group while it is fresh or has those in it who act now; else the last two."""
        pair = tuple(one for one in self._recent[::-1] if one.acts and not one.is_teller)[:2]
        if self._group_age <= _GROUP_LASTS or len(pair) < 2 or set(pair) <= set(self._group):
            return self._group or pair or tuple(self._recent[:-3:-1])
        several = [one for one in pair if one.is_plural]
        return tuple(several[:1]) or pair

    def _fitness(self, person: Person, mention: Mention) -> float:
        """Pronouns mean whoever acted last, was mentioned lately, and matters to the story."""
        subjects = self._subjects
        score = min(person.acts, 6) / 4 - 0.5 * self._recent[::-1].index(person)
        if person in subjects:
            score += max(4.0 - 2.5 * subjects[::-1].index(person), 1.0)
        if subjects and person is subjects[-1]:
            is_object = mention.part == "object" and not mention.is_animal
            score -= 7 * (mention.is_other or is_object)
        if person is self.speaker and mention.part == "subject":
            score -= 6 * (self.is_new_turn or (mention.is_reply and person is subjects[-1]))
        if mention.gender and (gender := person.likely_gender):
            sureness = 10 if person.gender else min(4 + 2 * person.called[gender], 9)
            score += 1 if gender == mention.gender else -sureness
        before = self._previous
        is_repeated = before and before.kind == "pronoun" and before.gender == mention.gender
        if is_repeated and subjects and mention.gender not in (None, subjects[-1].likely_gender):
            score += 2.5 * (person is self._recent[-1])  # "The teacher waved at her. She smiled."
        elif mention.gender and self._last_called.get(mention.gender) is person and subjects:
            last = subjects[-1]
            is_extra = not (last.likely_gender or last.is_named or last.is_animal)
            score += 2.5 * (is_extra and person.acts > 3 * last.acts)  # who only passes by
        return score


def _to_end(persons: list[Person], person: Person) -> None:
    if person in persons:
        persons.remove(person)
    persons.append(person)
    del persons[:-_REMEMBERED]
