"""Keeps track of who has appeared, and tells whom a name, a noun or a pronoun means."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from providers.language.characters.lexicon import Gender
from providers.language.characters.mentions import Mention

_REMEMBERED = 12  # how many of those mentioned last a pronoun can mean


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
    acts: bool = False  # it is a subject or a speaker somewhere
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
        self._marks: dict[str, set[str]] = defaultdict(set)
        for mention in mentions:
            if mention.mark:
                self._marks[mention.key].add(mention.mark)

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
        person.is_named |= mention.kind == "name"
        person.gender = person.gender or mention.gender

    def meet(self, mention: Mention) -> None:
        if mention in self.meant:
            return
        group = self._pronoun(mention) if mention.kind == "pronoun" else (self.add(mention),)
        self.meant[mention] = group
        for person in group:
            person.mentions += not mention.is_place
            if mention.kind == "pronoun" and not mention.is_plural:
                person.called[mention.gender] += 1
            if not mention.is_place or person.acts:
                _to_end(self._recent, person)
        for partner in mention.partners:
            self.meet(partner)
            group += tuple(one for one in self.meant[partner] if one not in group)
        self.meant[mention] = group
        is_several = len(group) > 1 or any(one.is_plural for one in group)
        if is_several and (mention.part != "object" or not self._group or mention.kind == "noun"):
            self._group = group
        for person in reversed(group) if mention.part in ("subject", "inner") else ():
            person.acts = True
            if mention.part == "subject":
                _to_end(self._subjects, person)

    def spoke(self, person: Person) -> None:
        person.acts = True
        _to_end(self._recent, person)
        _to_end(self._subjects, person)

    def other_than(self, *persons: Person) -> Person | None:
        """Who is most likely to answer them."""
        present = [one for one in reversed(self._recent) if one not in persons]
        return next((one for one in present[:4] if one.acts), present[0] if present else None)

    def _known(self, mention: Mention, mark: str) -> Person | None:
        if same := self._by_key.get(mention.key):
            if mark:
                return same.get(mark)
            kind = list(same.values())
            return next((one for one in reversed(self._recent) if one in kind), kind[0])
        if mention.same_as and len(earlier := self.meant.get(mention.same_as, ())) == 1:
            if not (earlier[0].is_teller or (earlier[0].is_named and mention.kind == "name")):
                return earlier[0]
        if mention.kind == "name":  # "Moppet" after "Miss Moppet"
            words = set(mention.key.split())
            for key, same in self._by_key.items():
                is_part = words < set(key.split()) or set(key.split()) < words
                if is_part and (person := next(iter(same.values()))).is_named:
                    return person
        if mention.is_general and not (mention.is_new or mark):
            for one in reversed(self._subjects[-3:]):
                is_like = one.is_animal == mention.is_animal and not (
                    one.is_plural or one.is_teller
                )
                if is_like and one.gender is None and one.likely_gender == mention.gender:
                    return one
        return None

    def _pronoun(self, mention: Mention) -> Group:
        subjects = self._subjects
        if mention.is_plural:
            acting = [one for one in reversed(self._recent) if one.acts or one.is_plural]
            is_current = any(one in self._recent[-4:] for one in self._group)
            return self._group if is_current else tuple(acting[:2]) or self._group
        candidates = [one for one in self._recent if not (one.is_plural or one.is_teller)]
        if mention.is_animal:
            candidates = [one for one in candidates[-3:] if one.is_animal or one.is_named]
            candidates = [one for one in candidates if not one.likely_gender]

        def fitness(person: Person) -> float:
            score = -0.5 * self._recent[::-1].index(person)
            if person in subjects:
                score += max(3.0 - 1.5 * subjects[::-1].index(person), 1.0)
            if subjects and person is subjects[-1]:
                is_object = mention.part == "object" and not mention.is_animal
                score -= 5 * (mention.is_other or is_object)
            if mention.gender and (gender := person.likely_gender):
                sureness = 10 if person.gender else min(2 + 2 * person.called[gender], 8)
                score += 1 if gender == mention.gender else -sureness
            return score + min(person.mentions, 10) / 10

        best = max(reversed(candidates), key=fitness, default=None)
        if best and not (mention.gender and best.gender and best.gender != mention.gender):
            return (best,)
        if mention.part != "subject" or mention.is_animal or mention.is_other:
            return ()
        stranger = Person([], mention.start)  # a story may know someone only as "she"
        self._name(stranger, mention, self._text)
        self.everyone.append(stranger)
        return (stranger,)


def _to_end(persons: list[Person], person: Person) -> None:
    if person in persons:
        persons.remove(person)
    persons.append(person)
    del persons[:-_REMEMBERED]
