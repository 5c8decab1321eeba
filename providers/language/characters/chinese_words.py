"""Tells where a Chinese word ends, from the other places where its characters stand."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from providers.language.characters.chinese_clauses import SETTINGS, letters, patterns
from providers.language.characters.chinese_spelling import is_spelled_out
from providers.language.characters.lexicon import lexicon

PARTICLES = "的嘅了咗着是系在喺和跟同与说问曰"
NEVER_INSIDE = frozenset(PARTICLES + "把被很就也都又不没我你他她它佢们这那一有对")
LONGEST_NAME = 7
# A longer string is the word if it stands in this share of the places where the shorter does.
NEARLY_ALWAYS = 0.75


def places(word: str, text: str, most: int = 10_000) -> list[int]:
    found: list[int] = []
    at = text.find(word) if word else -1
    while at >= 0 and len(found) < most:
        found.append(at)
        at = text.find(word, at + len(word))
    return found


def whole_word(text: str, start: int, alike: Sequence[int]) -> str:
    """As much as nearly always stands together, or as never stands alone.

    `alike` are the places of its first two characters.
    """
    ends, size = patterns().predicate.match, 2
    while size < LONGEST_NAME:
        letter = text[start + size : start + size + 1]
        if not (letter.isalpha() or letter == "·"):
            break
        longer = [at for at in alike if text.startswith(letter, at + size)]
        if len(longer) < 2:
            break
        is_usual = len(longer) >= len(alike) * NEARLY_ALWAYS
        if letter in NEVER_INSIDE:
            # 屠羊说曰 and 算命的说 have it inside the name.
            verbs = (
                ("曰",) if letter == "说" else (*"说问笑叹",) if letter == "的" and is_usual else ()
            )
            if verbs and any(text.startswith(verbs, at + size + 1) for at in longer):
                return text[start : start + size + 1]
            break
        is_sure = is_usual or (size == 2 and is_spelled_out(text[start : start + 3]))
        if not is_sure and any(ends(text, at + size) for at in alike):
            break
        size, alike = size + 1, longer
    return _without_verb(text, start, size, alike)


def _without_verb(text: str, start: int, size: int, alike: Sequence[int]) -> str:
    """A verb may happen to follow each time: 茶壶看见 twice is still 茶壶."""
    word, edges, act = text[start : start + size], letters("no_edges"), patterns().act
    if word[0] == word[-1] or is_spelled_out(word):
        return word
    followers = len({text[at + size : at + size + 1] for at in alike})
    for shorter in range(2 if word[0] in "小阿老" or word[0] in edges else 1, size):
        verb = act.match(text, start + shorter)
        if verb and (followers < 4 or verb.end() >= start + size):
            return word[:shorter]
    is_edged = word[-1] in edges and followers < 3 and (size > 2 or word[0] not in "小阿老")
    return word[:-1] if is_edged else word


def is_outweighed(whole: str, guess: str, found: Collection[str]) -> bool:
    """What stands together all through the story counts for more than a spelling."""
    count = whole.count
    return any(
        count(one) == count(guess) if guess in one else len(one) > 1 and count(guess) == 1
        for one in found
        if guess in one or guess.startswith(one)
    )


def is_noun(whole: str, name: str) -> bool:
    """The lexicon knows better what 小白兔 and 狐狸先生 are, but not 托马斯 or 风婆婆."""
    beings, lists = lexicon("zh")
    words = [one for one in patterns().word.finditer(name) if one[0] in beings]
    if not words or (is_spelled_out(name) and name not in beings):
        return False
    head, first, tail = name[: words[0].start()], words[0][0], name[words[-1].end() :]
    is_bare, times = letters("marks").issuperset(head), whole.count(name)
    if tail in ("", "们"):
        if is_bare or head in letters("surnames") or head[-1] in SETTINGS:
            return True
        is_title = first in lists["titles"] or first in lists["kin"]
        return not is_title and (times < 2 or (len(first) > 1 and len(head) > 1))
    if is_bare and len(tail) < 3:  # 熊二 is a name, and 小猫钓鱼 is not
        is_own = times >= whole.count(first) * NEARLY_ALWAYS
        return times < 2 or not (is_own or _stands_alone(whole, name))
    return times < 2


def runs_on(whole: str, name: str, names: Collection[str]) -> bool:
    """Whether it is only another name with the word that came next."""
    is_longer = any(name[:size] in names for size in range(1, len(name)))
    return is_longer and not is_spelled_out(name) and not _stands_alone(whole, name)


def _stands_alone(whole: str, name: str) -> bool:
    """Whether several different words follow it, or it speaks."""
    ends = (at + len(name) for at in places(name, whole))
    followers = {whole[end : end + 1] for end in ends}
    return len(followers) > 2 or not followers.isdisjoint("说问曰")
