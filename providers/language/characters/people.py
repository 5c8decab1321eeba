"""Keeps track of who has appeared, and tells whom a name, a noun or a pronoun means."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice

from providers.language.characters.lexicon import Gender
from providers.language.characters.mentions import (
    Mention,
    genders_shown,
    keys_beside,
    objects_of_pronouns,
)
from providers.language.characters.person import Group, Person, calls_in, is_short_form

_REMEMBERED = 12  # how many of those mentioned last a pronoun can mean
_MOST_MEANT = 6  # and how many of those who fit it are weighed
_MOST_NAMES_TRIED = 40
_SENTENCE_END = re.compile("[.!?;。！？；]")
_GROUP_LASTS = 2  # subjects, after which "they" may be others


class People:
    """Is told each mention in the order of the text."""

    def __init__(self, text: str, mentions: Sequence[Mention]) -> None:
        self.everyone: list[Person] = []
        self.meant: dict[Mention, Group] = {}
        self._text = text
        self._by_key: dict[str, dict[str, Person]] = defaultdict(dict)  # and then by mark
        self._by_name: dict[str, Person] = {}  # as written, in small letters
        self._by_mark: dict[str, Person] = {}
        self._named: dict[str, Person] = {}
        self._recent: list[Person] = []  # the one mentioned last comes last
        self._subjects: list[Person] = []
        self._group: Group = ()  # whom "they" means
        self._group_age = 0  # how many subjects have come since that was mentioned
        self._last_called: dict[Gender | None, Person] = {}  # "he" or "she"
        self._previous: Mention | None = None
        self.speaker: Person | None = None  # of the latest line
        self.addressee: Person | None = None  # whom its tag says that it is said to
        self.called_to: Group = ()  # whom the line in hand calls by name
        self._subject_end = 0  # where the latest subject's words end
        self._owner: Person | None = None  # of the latest subject
        self._object: Person | None = None  # the latest since a name or a noun was the subject
        self.is_new_turn = False  # the mentions in hand are the tag of a line that answers it
        self._marks: dict[str, set[str]] = defaultdict(set)
        self._times = Counter(one.key for one in mentions if one.part != "predicate")
        self._objects = objects_of_pronouns(text, mentions)
        for mention in mentions:
            if mention.mark or (mention.is_new and self._marks[mention.key]):
                self._marks[mention.key].add(mention.mark)
            if mention.title:
                self._marks[mention.title].add("")
        self._genders = genders_shown(text, mentions)
        self._mentions = mentions

    def add(self, mention: Mention, text: str = "", *, is_distinct: bool = False) -> Person:
        """The one whom a name or a noun means, who may be new. `text` has it, if the story has not.

        A script's speakers are distinct: its "Wolf" is not its "Old Wolf".
        """
        mark = mention.mark
        if mark and not is_distinct and len(self._marks[mention.key]) < 2:
            mark = ""
        if is_distinct:
            self._marks[mention.key].add(mark)
            person = self._by_key.get(mention.key, {}).get(mark)
        else:
            person = self._known(mention, mark)
        if person is None:
            person = Person([], mention.start, is_plural=mention.is_plural)
            person.is_animal, person.is_teller = mention.is_animal, mention.kind == "self"
            self.everyone.append(person)
        if mark not in self._by_key[mention.key]:
            self._by_key[mention.key][mark] = person
            if mark.isascii() and mark:
                self._by_mark[mark] = person
            person.share += self._times[mention.key]
            if len(self._marks[mention.key]) < 2:
                for gender in self._genders.get(mention.key, ()):
                    person.call(gender)
        if mention.kind == "name":
            self._named[mention.key] = person
        if mention.title:
            self._by_key[mention.title].setdefault("", person)
        self._name(person, mention, text or self._text)
        return person

    def _name(self, person: Person, mention: Mention, text: str) -> None:
        written = text[mention.start : mention.end]
        if mention.kind == "noun" and not mention.gender and written in person.names:
            return  # nothing new, as for most
        if not written.isalpha():
            written = " ".join(written.split())
        if mention.kind == "self":
            written = "I" if written.isascii() else "我"
        names = person.names
        if written not in names and written.casefold() not in map(str.casefold, names):
            is_best = not person.is_named and (mention.kind == "name" or written.endswith("们"))
            self._by_name[written.casefold()] = person
            person.names.insert(0 if is_best else len(person.names), written)
        if mention.likely_gender and not person.is_named:
            person.call(mention.likely_gender, 2)
        person.is_named |= mention.kind == "name"
        if mention.gender and not person.gender:
            person.gender = person.likely_gender = mention.gender

    def meet(self, mention: Mention) -> None:
        if mention in self.meant:
            return
        if mention.same_as and mention.same_as not in self.meant:
            self.meet(mention.same_as)
        if mention.part == "predicate":  # "Mia was a clever girl" brings in nobody new
            if (
                self._subjects
                and mention.is_new
                and not (mention.is_plural or self._subjects[-1].gender)
            ):
                self._subjects[-1].call(mention.gender, 2)
            return
        group = self._pronoun(mention) if mention.kind == "pronoun" else (self.add(mention),)
        self.meant[mention], self._previous = group, mention
        for person in group:
            person.mentions += not mention.is_place
            if mention.kind == "pronoun" and not mention.is_plural:
                person.call(mention.gender)
                self._last_called[mention.gender] = person
            if not mention.is_place or person.acts:
                _to_end(self._recent, person)
        for partner in mention.partners:
            self.meet(partner)
            group += tuple(one for one in self.meant.get(partner, ()) if one not in group)
            self.meant[mention] = group
        self._note_part(mention, group)

    def _note_part(self, mention: Mention, group: Group) -> None:
        """Remembers who acts, who is spoken to, and whom "they" would now mean."""
        acts = mention.part in ("subject", "inner")
        if mention.part == "subject":
            self._group_age += 1
            self._subject_end, owner = mention.end, mention.owner
            owners = self.meant.get(owner, ()) if owner else ()
            self._owner = owners[0] if owners else None
        elif mention.is_addressed and group:
            self.addressee = group[0]
        if mention.kind != "pronoun" and mention.part == "subject":
            self._object = None
        elif mention.kind != "pronoun" and mention.part == "object" and not mention.is_place:
            self._object = group[0]
        is_several = group and (group[0].is_plural or len(group) > 1)
        if is_several and (
            acts or (mention.part == "object" and self._group_age > 1) or not self._group
        ):
            self._group, self._group_age = group, 0 if acts else _GROUP_LASTS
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

    def called_in(self, line: str) -> Group:
        """Whom a line calls by name."""
        called = map(self._by_name.get, calls_in(line))
        return tuple(one for one in called if one and not one.is_teller)

    def other_than(self, *persons: Person) -> Person | None:
        """Who is most likely to answer them."""
        present = [one for one in reversed(self._recent) if one not in persons]
        return next((one for one in present[:4] if one.acts), present[0] if present else None)

    def _known(self, mention: Mention, mark: str) -> Person | None:
        if same := self._by_key.get(mention.key):
            if mark or (mention.is_new and len(self._marks[mention.key]) > 1):
                return same.get(mark)
            kind = list(same.values())
            if (
                mention.is_new
                and mention.part == "subject"
                and not mention.same_as
                and kind[0].is_named
            ):
                del self._by_key[mention.key]  # "a man came" is not the man called Ola
                return None
            return kind[0] if len(kind) == 1 else self._which(mention, kind)
        earlier = self.meant.get(mention.same_as, ()) if mention.same_as else ()
        for one in earlier if len(earlier) == 1 else ():
            if not (one.is_teller or one.is_plural or (one.is_named and mention.kind == "name")):
                return one
        if mention.key in self._by_mark:  # "the youngest" after "the youngest son"
            return self._by_mark[mention.key]
        if mention.kind == "name":  # "Moppet" after "Miss Moppet"
            for key, person in islice(reversed(self._named.items()), _MOST_NAMES_TRIED):
                if (key in mention.key or mention.key in key) and is_short_form(key, mention.key):
                    return person
        is_known = mention.is_general and not (mention.is_new or mark)
        return self._alike(mention) if is_known else None

    def _alike(self, mention: Mention) -> Person | None:
        """Whom "the boy" means, if the story has had no such word yet."""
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
        if is_one_of_them or not alike:
            return None
        keys = keys_beside(self._text, self._mentions, mention.key)
        others = {one for key in keys for one in self._by_key.get(key, {}).values()}
        alike = [one for one in alike if one not in others]
        return max(reversed(alike), key=lambda one: one.acts, default=None)

    def _which(self, mention: Mention, kind: list[Person]) -> Person:
        """Which of several frogs "the frog" is: the latest, unless it answers that one."""
        if self.is_new_turn and mention.part == "subject":
            kind = [one for one in kind if one is not self.speaker] or kind
        return next((one for one in reversed(self._recent) if one in kind), kind[0])

    def _pronoun(self, mention: Mention) -> Group:
        if mention.is_plural:
            return self._they()
        candidates = self._candidates(mention)
        if len(candidates) == 1:
            return (candidates[0][1],)
        if best := self._fittest(mention, candidates):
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

    def _candidates(self, mention: Mention) -> list[tuple[int, Person]]:
        """Those whose number and gender fit a pronoun, each with how many were mentioned since."""
        genders = (None, mention.gender) if mention.gender else (None, "male", "female")
        fitting = [
            (age, one)
            for age, one in enumerate(reversed(self._recent))
            if one.gender in genders and not (one.is_plural or one.is_teller)
        ]
        if not mention.is_animal:
            return fitting[:_MOST_MEANT]
        return [
            (age, one)
            for age, one in fitting[:3]
            if (one.is_animal or one.is_named) and not one.likely_gender
        ]

    def _fittest(self, mention: Mention, candidates: list[tuple[int, Person]]) -> Person | None:
        """Pronouns mean whoever acted last, was mentioned lately, and matters to the story."""
        gender, subjects, is_subject = mention.gender, self._subjects, mention.part == "subject"
        last = subjects[-1] if subjects else None
        second = subjects[-2] if len(subjects) > 1 else None
        before = self._previous
        is_repeated = before is not None and before.kind == "pronoun" and before.gender == gender
        is_not_last = mention.is_other or (mention.part == "object" and not mention.is_animal)
        answers = is_subject and (self.is_new_turn or (mention.is_reply and self.speaker is last))
        called = self._last_called.get(gender) if gender else None
        same = self._by_key.get(self._objects.get(mention, ""), {})
        acted_on = next(iter(same.values())) if len(same) == 1 else None
        # In the same sentence, or right after its line, the last subject is likelier still.
        is_near = not _SENTENCE_END.search(self._text, self._subject_end, mention.start)
        is_near = is_near or (last is self.speaker and not answers)
        is_one_of_several = self._group_age == 0 and len(self._group) > 1
        is_last_many = bool(last and last.is_plural)
        is_last_unfit = (last and gender and last.likely_gender not in (None, gender)) or (
            is_last_many and before and before.key and before.part == "object"
        )
        # "The bear and the hare looked at him."
        partners = self._group if is_not_last and is_one_of_several else ()
        ruled_out = (*partners, *(self.called_to if is_subject else ()))
        best, most = None, -100.0
        for rank, (age, one) in enumerate(candidates):
            score = min(one.acts, 6) / 3 - 0.3 * age
            if one is last:
                score += 4 + is_near - 8 * is_not_last - 3 * is_one_of_several
            else:
                score += 1.5 if one is second else one in subjects
            if is_last_unfit:  # "Ann waved to the smith. He smiled."
                score += 5 * (one is self._object) + 2 * (one is self.speaker is second)
            if last and last.is_teller and rank == 0:
                score += 2  # "I met Tom. He smiled."
            if gender and one.likely_gender:
                score += 1 if one.likely_gender == gender else -min(4 + 2 * abs(one.lean), 9)
            if answers:
                score += 2 * (one is self.addressee) - 6 * (one is self.speaker)
            if one is acted_on or (one in ruled_out and (is_subject or one is not last)):
                score -= 6
            if one is self._owner and not mention.is_other:
                # "Tom's mother called him." "Her mother came in. She got up."
                score += 4 if is_not_last or is_last_unfit or is_last_many else 3 * (one is called)
            if last and gender and last.likely_gender != gender and is_repeated:
                score += 2.5 * (age == 0)  # "The teacher waved at her. She smiled."
            elif last and one is called and one is not last:
                passes_by = one.share > 2 * last.share and not is_near
                score += 1 + 2 * passes_by
            if score > most:
                best, most = one, score
        return best


def _to_end(persons: list[Person], person: Person) -> None:
    if persons and persons[-1] is person:
        return
    if person in persons:
        persons.remove(person)
    persons.append(person)
    del persons[:-_REMEMBERED]
