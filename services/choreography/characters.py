"""Gives each gesture and each line of a story to its character."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import Any

from providers.language.characters.person import Group, Person
from providers.language.characters.reading import CharacterReading, Turn
from providers.threadpool import run_in_thread
from services.choreography.character_names import free_voice, name_key
from services.choreography.story import Story
from services.model.characters import NARRATOR, Character, Line
from services.model.limits import MAX_CHARACTERS, MAX_NAME_CHARACTERS, MAX_VOICE
from services.model.steps import Move, Say, Span, Step

# While a story has fewer than this, someone who is only mentioned once is listed too.
_SMALL_CAST = 5
_MOST_ALIASES = 10


def read_characters(story: Story) -> StoryCharacters:
    return run_in_thread(len(story.text), lambda: StoryCharacters(story))


class StoryCharacters:
    """What the rules find. A model's answers can be laid over it."""

    def __init__(self, story: Story) -> None:
        self.story = story
        self.source = "rules"
        script = story.script
        turns = [Turn(one.speaker, one.start, one.end) for one in script.speeches]
        labels = [one.speaker for one in script.directions if one.speaker]
        self._reading = reading = CharacterReading(story.text, turns, labels)
        self._directed: dict[Span, Group] = {}
        latest: Group = ()
        for one in script.directions:
            latest = (
                reading.subject_of(one.words)
                or (reading.labelled(one.speaker) if one.speaker else ())
                or (latest if turns else reading.doers(max(one.at - 1, 0)))
            )
            self._directed[one.span] = latest
        self.characters: list[Character] = []
        self._voices: set[int] = set()
        self._names: dict[Person, str] = {}
        self._by_key: dict[str, str] = {}
        for person in _listed(reading.everyone):
            self._list(person)
        self.lines: list[Line] = []
        self.line_bounds = [story.trimmed(one.start, one.end) for one in reading.lines]
        for (start, end), said in zip(self.line_bounds, reading.lines, strict=True):
            speaker = next(iter(self._named(said.speakers)), None)
            span = script.span(start, end)
            self.lines.append(Line(span=span, text=story.text[start:end], character=speaker))
        self._overrides: list[tuple[int, int, str]] = []

    def doers(self, span: Span) -> list[str]:
        """Who makes the gesture that these words call for. Several, in "Tom and Ann bowed"."""
        if span in self._directed:
            return self._named(self._directed[span])
        position = self.position(span[0])
        number = bisect_right(self._overrides, position, key=lambda one: one[0]) - 1
        if number >= 0 and position < self._overrides[number][1]:
            return [self._overrides[number][2]]
        return self._named(self._reading.doers(position))

    def position(self, offset: int) -> int:
        """From the text as submitted to the story's."""
        span = self.story.script.span
        return bisect_left(range(len(self.story.text)), offset, key=lambda at: span(at, at + 1)[0])

    def stamp(self, steps: Iterable[Step]) -> None:
        """Writes its character on each step."""
        for step in steps:
            if isinstance(step, Move) and step.span:
                step.character = next(iter(self.doers(step.span)), None)
            elif isinstance(step, Say) and step.span:
                step.character = speaker_of(step.span, self.lines)

    def plan_fields(self) -> dict[str, Any]:
        found = {"characters": self.characters, "lines": self.lines}
        return found | {"characters_source": self.source}

    def first_words(self, name: str) -> Span | None:
        """Where a character first speaks, or else first appears."""
        spoken = (line.span for line in self.lines if line.character == name)
        firsts = (one.first for one, known in self._names.items() if known == name)
        clauses = (self.story.clause_at(first) for first in firsts if self.story.clauses)
        return next(spoken, None) or next((self.story.script.span(*one) for one in clauses), None)

    def add(self, name: str) -> Character | None:
        """None if the list is full."""
        if len(self.characters) == MAX_CHARACTERS:
            return None
        voice = free_voice(one.voice for one in self.characters)
        self.characters.append(Character(name=name, aliases=[name], voice=voice))
        return self.characters[-1]

    def give(self, start: int, end: int, name: str) -> None:
        """Says who acts between two positions. It is told in the order of the text.

        Where the rules found the same one among several, they know better who does what.
        """
        if (start, end) in self.line_bounds:
            self.lines[self.line_bounds.index((start, end))].character = name
        found = {one for at in range(start, end) for one in self._reading.doers(at)}
        if name not in self._named(tuple(found)):
            self._overrides.append((start, end, name))

    def _named(self, group: Group) -> list[str]:
        return list(dict.fromkeys(self._names[one] for one in group if one in self._names))

    def _list(self, person: Person) -> None:
        names = [one[:MAX_NAME_CHARACTERS] for one in person.names[:_MOST_ALIASES]]
        name = names[0].title() if names[0].isupper() else names[0][0].upper() + names[0][1:]
        name = name[:MAX_NAME_CHARACTERS]
        key = name_key(name)
        if key == NARRATOR:
            return
        if key not in self._by_key:
            voice = min(free_voice(self._voices, person.likely_gender), MAX_VOICE)
            self._voices.add(voice)
            self.characters.append(Character(name=name, aliases=names, voice=voice))
        self._names[person] = self._by_key.setdefault(key, name)


def _listed(everyone: Sequence[Person]) -> list[Person]:
    """Those who act, and as many others as help whoever casts the story."""
    mentioned = [one for one in everyone if one.acts or one.mentions]
    mentioned = [one for one in mentioned if one.acts or not one.is_teller]
    if len(mentioned) > _SMALL_CAST:
        mentioned = [one for one in mentioned if one.acts or one.mentions > 1]
    kept = set(sorted(mentioned, key=lambda one: (not one.acts, -one.mentions))[:MAX_CHARACTERS])
    return [one for one in mentioned if one in kept]


def speaker_of(span: Span, lines: Sequence[Line]) -> str | None:
    """Whose line most of these words are. The lines are in order."""
    start, end = span
    first = bisect_right(lines, start, key=lambda line: line.span[1])
    for line in lines[first : first + 3]:
        if 2 * (min(end, line.span[1]) - max(start, line.span[0])) >= end - start:
            return line.character
    return None
