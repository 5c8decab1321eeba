"""Tells a word's part in its sentence from its neighbours: "a tall wave", "the children wave"."""

from __future__ import annotations

from itertools import takewhile

# As nouns these are things. The lexicon lists phrases that keep the gesture, as "take a bow".
_SINGULAR = frozenset(("wave", "bow", "fly"))
_PLURAL = frozenset(("waves", "bows", "flies"))

AMBIGUOUS = _SINGULAR | _PLURAL
_LONGEST_DESCRIPTION = 3
_ASIDE = 7  # the most words between its opening word and its verb


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_DETERMINERS = _words("a an the each every another one his her my your our their its")
_ARTICLES = _DETERMINERS - {"each", "another", "one", "her"}
_PREPOSITIONS = _words("of in by with into through over under against from on like beneath")
_BEFORE_A_VERB = _words(
    "i you he she it we they who that which to and or then not can could will would shall should "
    "may might must do does did please people children men women geese all both"
)
# Their object goes on with a bare verb: "we watched the eagle fly".
_BEFORE_A_DOER = _words(
    "see sees saw seen seeing watch watches watched watching let lets make makes made making help "
    "helps helped have had notice noticed can could will would should does did"
)
_AFTER_A_NOUN = _words("are were have had will would can could kept began came rose broke grew")
_BEFORE_AN_OBJECT = (_PREPOSITIONS - {"of"}) | _words(
    "at off across holding carrying 着 了 过 到 在 向 从 把 起 为 往 进 上"
)
_BEFORE_A_MAIN_ING = _words("am is are was were i he she we they began started kept came went")
_SUBORDINATORS = _words("when as after while who which that where whom had")
_OWNERS = _words("他 她 它 我 你 佢 住 入 出 回")  # 找他的帽子 is a search
_AFTER_A_MANNER = frozenset("说问答叫喊嚷看望走跑去来笑哭坐站")
_OF = frozenset("的嘅")
_WHILE = ("时候", "路上", "途中", "那天")


def is_subject(written: list[str], position: int) -> bool:
    """The flags dance in "the flags danced", but not in "the boys with flags danced"."""
    before = _description(written, position)
    # A preposition further off governs something else: "at last the sun went down".
    article = next((at for at, word in enumerate(before) if word in _ARTICLES), len(before))
    return _BEFORE_AN_OBJECT.isdisjoint(before[: article + 2])


def is_noun(written: list[str], position: int) -> bool:
    """Or an adjective: "the dance", "a flying ogre"."""
    if written[position] not in AMBIGUOUS:
        return position > 0 and written[position - 1] in _ARTICLES
    before = _description(written, position)
    if written[position] in _PLURAL:
        after = "".join(written[position + 1 : position + 2])
        opens = position == 0 or written[position - 1] in ".!?"
        if after in _AFTER_A_NOUN or after.endswith("ed") or (opens and after not in _PREPOSITIONS):
            return opens or bool(before)
        return not _PREPOSITIONS.isdisjoint(before[:2]) and _DETERMINERS.isdisjoint(before[:2])
    if before and before[0].endswith("s") and not before[0].endswith(("ous", "ss", "his", "its")):
        return False
    for distance, word in enumerate(before, 1):
        if word in _DETERMINERS:
            return position == distance or written[position - distance - 1] not in _BEFORE_A_DOER
    return False


def is_background(written: list[str], position: int) -> bool:
    """Whether this English verb only sets the scene: "when he came home", "a man walking by"."""
    before = written[max(position - _LONGEST_DESCRIPTION, 0) : position]
    if written[position].endswith("ing") and before:
        return _BEFORE_A_MAIN_ING.isdisjoint(before[-2:])
    return not _SUBORDINATORS.isdisjoint(before) and all(word.isalpha() for word in before)


def is_aside(written: list[str], position: int) -> bool:
    """Whether this English verb tells of another time or place: "the fox who had fled"."""
    clause = list(takewhile(str.isalpha, reversed(written[max(position - _ASIDE, 0) : position])))
    if "and" in clause:  # the main clause may have gone on
        clause = clause[: clause.index("and")]
    is_earlier = "had" in clause[:2] and not _SUBORDINATORS.isdisjoint(set(clause) - {"had"})
    return is_earlier or "where" in clause or "which" in clause


def describes_a_noun(written: list[str], end: int) -> bool:
    """Whether the Chinese verb that ends here only says which one is meant: 跳舞的女孩."""
    if _OF.isdisjoint(written[end : end + 2]):
        return False
    for position in (end, end + 1):
        before, rest = (
            "".join(written[position - 1 : position]),
            "".join(written[position : position + 3]),
        )
        if not before.isalnum() or before in _BEFORE_AN_OBJECT or before in _OWNERS:
            return False
        if rest.startswith(("的", "嘅")):
            return not (rest.endswith(_WHILE) or _is_a_verb(written[position + 1 : position + 3]))
    return False


def _is_a_verb(following: list[str]) -> bool:
    """Older prose, and much that is typed, writes 的 for 地: 笑嘻嘻的说, 吃惊的看着."""
    word = "".join(following)
    return word[:1] in _AFTER_A_MANNER and (not word[1:].isalnum() or word[1:] in "了着道起过出进")


def _description(written: list[str], position: int) -> list[str]:
    """The words that could describe a noun here, the nearest first."""
    words = []
    for word in reversed(written[max(position - _LONGEST_DESCRIPTION - 1, 0) : position]):
        if not word.isalpha() or word in _BEFORE_A_VERB:
            break
        words.append(word)
    return words
