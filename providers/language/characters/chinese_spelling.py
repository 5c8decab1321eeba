"""What a Chinese word's own characters tell: that it is a name, or a man's or a woman's."""

from __future__ import annotations

from providers.language.characters.chinese_clauses import letters, patterns
from providers.language.characters.lexicon import Gender, lexicon


def gender_of(name: str) -> Gender | None:
    """As most who have this name."""
    lists = lexicon("zh").words
    if name in lists["male_names"] or name[-1] in letters("male_letters"):
        return "male"
    is_female = name in lists["female_names"] or name[-1] in letters("female_letters")
    return "female" if is_female else None


def is_spelled_out(name: str) -> bool:
    """As foreign names are."""
    return len(name) > 1 and letters("sounds").issuperset(name.replace("·", ""))


def starts_as_grammar(word: str) -> bool:
    """被子, 二婶 and 太阳 do not, though 被, 二 and 太 are no nouns."""
    if word[0] not in letters("no_edges") or word.startswith(("子", "头", "儿"), 1):
        return False
    is_kin = word[0] in "二三" and word[-1] in letters("person_endings")
    return not (is_kin or word[:2] in lexicon("zh").words["odd_nouns"] or is_spelled_out(word))


def name_by_spelling(words: str) -> str | None:
    """The name that these words start with, if it looks like one: 小明, 王芳, 汤姆."""
    given, surnames, edges = letters("given"), letters("surnames"), letters("no_edges")
    if len(words) < 2:
        return None
    first, second = words[0], words[1]
    if first in "小阿老" and (second in given or second in surnames or "A" <= second <= "Z"):
        return None if patterns().word.match(words, 1) else words[:2]
    if first == "老" and second in "大二三四五幺" and not patterns().word.match(words, 1):
        return words[:2]
    if first in surnames and second in given and not patterns().word.search(words, 0, 3):
        return words[:3] if words[2:3] in given else words[:2]
    if first == second in given:
        return words[:2]
    for size in (2, 3) if first in surnames else (2,) if first in "小阿" else ():
        if edges.isdisjoint(words[1:size]) and _acts(words, size, "向对朝"):
            return words[:size]
    sounds, size = letters("sounds"), 0
    while size < len(words) and words[size] in sounds:
        size += 1
    is_foreign = size > 2 or (size == 2 and first not in edges and _acts(words, size, "向对朝和跟"))
    return words[:size] if is_foreign else None


def _acts(words: str, at: int, prepositions: str) -> bool:
    act = patterns().act.match(words, at)
    return bool(act and act[1]) or words.startswith((*prepositions, "走", "跑"), at)
