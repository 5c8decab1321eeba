"""Finds the lasting facts in what a person says. What no rule knows to be one is not kept."""

from __future__ import annotations

import re
from collections.abc import Iterator

from providers.language.numerals import read_number
from services.conversation.memory import chinese, english, english_facts
from services.conversation.memory.wording import bare, group, is_chinese, key, pattern
from services.model.memories import MAX_MEMORY_CHARACTERS, Fact

NOT = "not:"  # before a topic, where the fact denies it
_MOST_SENTENCES = 5  # more is a story
_LONGEST_VALUE = {False: 60, True: 20}  # by whether it is Chinese
_SENTENCE = r"(?:[^.!?;]|(?<=\d)\.(?=\d)|(?<=\bMr)\.|(?<=\bMrs)\.|(?<=\b[MD][sr])\.)+[.!?;]*"
_QUOTED_SPEECH = r"""["“「『'](?:I |my |我)|^\w[\w ]{0,20}: ?(?:I |my |我)"""
_GOES_ON = r"\b(?:tell|make|let|turn|play|give|show|please|why|how|what|they|it)\b|[讲给请帮为]"
_LOOSE_ENDS = (
    r"(?: ?\b(?:and|but|so)\b| ?(?:但是|可是|而且))? ?,(?=[ ,.!]*$)|,[ ,]*(?:because|since|因为).*"
)
# A like is of the thing, however one enjoys it.
_ENJOYING = r"^(?:to )?(?:eat|drink|play|watch)(?:ing)? |^[吃喝玩看听打踢](?=.)"


def either(name: str) -> re.Pattern[str]:
    """A pattern without groups, in both languages."""
    return pattern(f"{getattr(english, name)}|{getattr(chinese, name)}")


def whole(name: str, text: str) -> re.Match[str] | None:
    """Matches all of the text, with the pattern of that name in either language."""
    found = (pattern(getattr(rules, name)).fullmatch(text) for rules in (english, chinese))
    return next(filter(None, found), None)


def is_unreal(text: str) -> bool:
    """Whether it is a guess, a supposition, a joke or somebody else's words."""
    doubts = (either("GUESS"), either("MADE_UP"), pattern(_QUOTED_SPEECH))
    return any(one.search(text) for one in doubts)


def is_question(clause: str) -> bool:
    return clause.endswith("?") or bool(either("QUESTION").search(clause))


def facts_in(text: str) -> list[Fact]:
    return split_facts(text)[0]


def split_facts(text: str) -> tuple[list[Fact], str]:
    """The facts of a text as `plain` spells it, and what else it says."""
    if turned := whole("TURNED_ROUND", text):
        text = turned["me"] + turned["liking"] + turned["thing"]
    sentences = pattern(_SENTENCE).findall(text)
    if len(text) > 2 * MAX_MEMORY_CHARACTERS or len(sentences) > _MOST_SENTENCES or is_unreal(text):
        return [], text
    facts = {}
    for clause, fact in (one for sentence in sentences for one in _of_sentence(bare(sentence))):
        facts[fact.topic] = fact
        text = text.replace(clause, ",", 1)
    return list(facts.values()), bare(pattern(_LOOSE_ENDS).sub("", text))


def _of_sentence(sentence: str) -> Iterator[tuple[str, Fact]]:
    clauses = [one for part in either("BREAK").split(sentence) for one in _at_a_comma(bare(part))]
    # "Today I like tea", "do you know I like tea": what opens a sentence holds for all of it.
    opening = clauses[0] if clauses else ""
    if not _fact(opening) and (either("PASSING").search(opening) or is_question(opening)):
        return
    last = None
    for clause in clauses:
        if is_question(clause) or either("PASSING").search(clause):
            continue
        if fact := _fact(clause) or (last and _carried_on(clause, last)):
            yield clause, (last := fact)


def _at_a_comma(clause: str) -> list[str]:
    """A comma ends "my name is Ann, wave twice", and not "I like cats, dogs and owls"."""
    first, _, others = clause.partition(",")
    is_list = pattern(" and | or |[和跟]").search(others) or not pattern(_GOES_ON).search(others)
    parts = [clause] if is_list and _fact(clause) else [first, bare(others)]
    return list(filter(None, parts))


def _carried_on(clause: str, last: Fact) -> Fact | None:
    """Chinese leaves out a subject that it has just named."""
    if not is_chinese(clause):
        return None
    if last.topic.startswith("has:") and (
        named := pattern("[它他她]?的?(?:名字)?(叫.+)").match(clause)
    ):
        return last.model_copy(update={"text": f"{last.text}，{named[1]}"})
    return None if "/" in last.topic else _fact(f"我{clause}")


def _fact(clause: str) -> Fact | None:
    for topic, found in matches("STATEMENTS", clause):
        value = group(found, "value").strip("\"“”'《》")
        if either("NO_VALUE").search(value) or len(value) > _LONGEST_VALUE[is_chinese(value)]:
            return None
        if topic.endswith("name") and value.islower():
            clause, value = clause.replace(value, value.title()), value.title()
        if topic.endswith(("age", "usual:temperature")):
            value = _number(value)
        if manner := pattern("(pace|loudness):(.+)").search(topic):
            topic, value = manner.groups()
        if group(found, "called"):
            clause = f"我叫{value}" if is_chinese(clause) else f"My name is {value}"
        fits = len(clause) <= MAX_MEMORY_CHARACTERS
        return Fact(text=clause, topic=topic, value=value) if fits else None
    return None


def matches(table: str, clause: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each rule that fits, with its topic in full: "not:sister/likes:cat"."""
    rules = getattr(chinese, table) if is_chinese(clause) else ()
    for topic, source in (*rules, *getattr(english_facts, table)):
        if found := pattern(source).fullmatch(clause):
            yield topic_of(topic, found), found


def topic_of(topic: str, found: re.Match[str]) -> str:
    who, of = group(found, "who"), group(found, "of")
    denial, topic = (NOT, topic.removeprefix(NOT)) if topic.startswith(NOT) else ("", topic)
    whose = f"{key(who)}/" if who else ""
    return denial + whose + topic + (f":{thing(of) if topic == 'likes' else key(of)}" if of else "")


def thing(words: str) -> str:
    return key(pattern(_ENJOYING).sub("", words.strip()))


def _number(words: str) -> str:
    found = read_number(pattern(r"[\d.]+|[a-z]+|\w").findall(words.lower()))
    return f"{found[0]:g}" if found else words


def note(text: str) -> Fact:
    """For what a person has asked to be kept, in any words."""
    facts = facts_in(text)
    if len(facts) == 1:
        return facts[0].model_copy(update={"text": text})
    affirmed = " ".join(either("NEGATION").sub("", text).split())
    if found := whole("NOTE", affirmed):
        # A thing is in one place, at one time and of one size, whatever else is true of it.
        subject, rest = key(group(found, "subject").removeprefix("我")), found["rest"]
        aspects = {"when": either("WHEN"), "where": either("WHERE"), "number": pattern(r"^\d")}
        for aspect, sign in aspects.items():
            if sign.search(rest):
                denial = NOT if len(key(affirmed)) < len(key(text.removesuffix("了"))) else ""
                return Fact(text=text, topic=f"{denial}note:{subject}:{aspect}", value=rest)
    return Fact(text=text, topic=f"note:{key(affirmed)}")
