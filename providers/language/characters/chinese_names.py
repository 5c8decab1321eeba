"""Finds the names in a Chinese story, which has no capitals and no spaces to show them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

from providers.language.characters.lexicon import Gender, lexicon
from providers.language.characters.mentions import SPOKEN

_MARKS = rf"{SPOKEN},.!?;:。…—()"
CLAUSE = re.compile(rf"[^\s{_MARKS}][^\n{_MARKS}]{{0,80}}(?<!\s)")
_NAMED = re.compile(
    r"(?:名叫|叫做|叫作|名字叫|名字是|[孩人子娘她他它狗猫]叫)([\u4e00-\u9fff]{2,5}?)(?:的|\b)"
)
_LATIN_NAME = re.compile(r"[A-Z][a-z]+")
_AFTER_A_WORD = re.compile("[和跟同与对向给朝问的、人猫狗熊兔哥姐弟妹友学孩]")
_SPEAKS = re.compile(
    rf"(?:^|[\s{SPOKEN}。!?])(\w{{1,6}}?)(?:(?:[对跟向]\w{{1,5}}?)?(?:说道?|问道?|回答说?):|(?:谓\w+?)?曰)"
)
_IS_ALIVE = r"(?<!\w){0}(?:\w{{2,4}}地)?(?:[对跟]\w{{1,4}})?(?:说|问|回答|笑|哭|心?想)|[对跟]{0}说"
_ONLY_HAN = re.compile("[\u4e00-\u9fff]+")
_NEVER_INSIDE = "的嘅了咗着是系在喺和跟同与说问曰把被很就也都又不没我你他她它佢们这那一有对"
_ADVERBS = "就也都又才还却便正很不没在想会能要只"
_LONGEST_NAME = 5
_MOST_NAMES = 200
# A longer string is the name if it stands in this share of the places where the shorter does.
_NEARLY_ALWAYS = 0.75


@cache
def letters(name: str) -> frozenset[str]:
    """The characters of one of the lexicon's lists."""
    return frozenset("".join(lexicon("zh").words[name]))


@cache
def _starts(*names: str) -> re.Pattern[str]:
    """Matches any word of these lists. 爱 is a verb, but it starts many names too."""
    return re.compile("|".join(one for name in names for one in lexicon("zh").words[name] - {"爱"}))


@cache
def _openers() -> re.Pattern[str]:
    longest_first = sorted(lexicon("zh").words["openers"], key=len, reverse=True)
    return re.compile(f"(?:{'|'.join(longest_first)})*")


def past_openers(clause: str) -> int:
    """Where a clause goes on after words such as 于是 and 有一天."""
    found = _openers().match(clause)
    return found.end() if found else 0


def find_names(narration: str, whole: str) -> set[str]:
    """`whole` is the text with its lines, in which a name may stand too."""
    clauses = CLAUSE.findall(narration)
    openings = [clause[past_openers(clause) :] for clause in clauses]
    later = [clause[at.end() :] for clause in clauses for at in _AFTER_A_WORD.finditer(clause)]
    names = {one for one in _NAMED.findall(whole) if _may_be_name(one)}
    names |= set(_LATIN_NAME.findall(narration))
    names |= _recurring(openings, whole)
    firsts = letters("given") | letters("surnames") | letters("sounds") | set("小老")
    for words in dict.fromkeys(one[:8] for one in (*openings, *later) if one[:1] in firsts):
        is_known = any(words[:size] in names for size in range(2, _LONGEST_NAME + 1))
        if not is_known and len(names) < _MOST_NAMES and (name := _by_spelling(words)):
            names.add(name)
    for found in _SPEAKS.finditer(narration):
        speaker = found[1][past_openers(found[1]) :]
        is_new = not any(name in speaker or speaker in name for name in names)
        is_new = is_new and (len(speaker) < 4 or whole.count(speaker) > 1)
        if (
            is_new
            and len(names) < _MOST_NAMES
            and (_may_be_name(speaker) or speaker in ("王", "公", "子"))
        ):
            names.add(speaker)
    lists = lexicon("zh").words
    names = {one for one in names if not _is_a_noun(one)}
    names |= {one for one in lists["male_names"] | lists["female_names"] if one in narration}
    things = (one for one in lists["things"] if one in narration)
    return names | {one for one in things if re.search(_IS_ALIVE.format(one), narration)}


def gender_of(name: str) -> Gender | None:
    """As most who have this name."""
    lists = lexicon("zh").words
    if name in lists["male_names"] or name[-1] in letters("male_letters"):
        return "male"
    return (
        "female" if name in lists["female_names"] or name[-1] in letters("female_letters") else None
    )


def _recurring(openings: Sequence[str], whole: str) -> set[str]:
    """Strings that start clauses, stand together again and again, and do what only people do."""
    starts: dict[str, set[str]] = defaultdict(set)
    for one in openings:
        if one[:1] not in letters("no_edges") or _is_spelled_out(one[:2]):
            starts[one[:2]].add(one[:_LONGEST_NAME])
    count = cache(whole.count)
    frequent = [pair for pair in starts if len(pair) == 2 and count(pair) > 1][:_MOST_NAMES]
    found = {_whole_word(one, count) for pair in frequent for one in starts[pair]}
    return {one for one in found if _may_be_name(one) and _is_someone(one, whole)}


def _whole_word(start: str, count: Callable[[str], int]) -> str:
    """As much of it as nearly always stands together."""
    size, usual = 2, max(2, count(start[:2]) * _NEARLY_ALWAYS)
    while size < len(start):
        letter, times = start[size], count(start[: size + 1])
        is_sound = letter in letters("sounds") and _is_spelled_out(start[:2])
        if times < (2 if is_sound else usual) or letter in _NEVER_INSIDE:
            break
        size += 1
    while size > 2 and start[size - 1] in letters("no_edges") - letters("sounds"):
        size -= 1
    return start[:size]


def _is_someone(name: str, whole: str) -> bool:
    """By its spelling, or because the words around it are a person's more than a thing's."""
    if _is_spelled_out(name) or name[0] == name[1] in letters("given"):
        return True
    beings = lexicon("zh").beings
    person = thing = times = 0
    has_acted = False
    for found in re.finditer(re.escape(name), whole):
        before = whole[max(found.start() - 2, 0) : found.start()]
        after = whole[found.end() : found.end() + 6]
        has_kin = after[:1] in "的嘅" and after[1:3] in beings
        is_spoken_to = before.endswith(("问", "告诉", "对", "跟"))
        acts = bool(_starts("doings").match(after.lstrip(_ADVERBS)))
        person += acts or is_spoken_to or has_kin
        has_acted |= acts
        thing += before.endswith(("把", "将", "在", "到", "进")) or after[:1] in (
            "里",
            "上",
            "中",
            "下",
        )
        times += 1
    is_foreign = 2 * sum(one in letters("sounds") for one in name) > len(name)
    return (has_acted or is_foreign) and person + is_foreign > max(thing, times / 8)


def _by_spelling(words: str) -> str | None:
    """A name that stands only once is known by its characters: 小明, 王芳, 汤姆."""
    given, surnames = letters("given"), letters("surnames")
    if len(words) < 2:
        return None
    if _starts("no_names").match(words):
        return None
    is_familiar = words[0] in "小阿老" and (words[1] in given or words[1] in surnames)
    if is_familiar and not _holds_a_being(words[1:4]):
        return words[:2]
    if words[0] in surnames and words[1] in given and not _holds_a_being(words[:3]):
        return words[:3] if words[2:3] in given else words[:2]
    if words[0] == words[1] in given:
        return words[:2]

    def acts(at: int, prepositions: str) -> bool:
        return words[at : at + 1] in tuple(prepositions) or bool(_starts("doings").match(words, at))

    for size in (2, 3) if words[0] in surnames else (2,) if words[0] in "小阿" else ():
        is_free = letters("no_edges").isdisjoint(words[1:size])
        if is_free and acts(size, "向对朝") and _may_be_name(words[:size]):
            return words[:size]
    size = next((at for at, one in enumerate(words) if one not in letters("sounds")), len(words))
    is_foreign = size > 2 or (size == 2 and acts(size, "向对朝和跟"))
    return words[:size] if is_foreign and _may_be_name(words[:size]) else None


def _is_spelled_out(name: str) -> bool:
    return letters("sounds").issuperset(name)


def _may_be_name(words: str) -> bool:
    if not 2 <= len(words) <= _LONGEST_NAME or not _ONLY_HAN.fullmatch(words):
        return False
    lists, edges = lexicon("zh").words, letters("no_edges")
    if words in lists["look_alikes"] or _starts("no_names", "doings").match(words):
        return False
    if _is_spelled_out(words):
        return words[0] not in edges or len(words) > 2 or words[0] == words[1]
    is_edged = words[0] in edges or words[-1] in edges - letters("sounds")
    return not is_edged and set(words).isdisjoint(_NEVER_INSIDE)


def _is_a_noun(name: str) -> bool:
    """The lexicon knows better what 小白兔 and 狐狸先生 are, but not 托马斯."""
    beings, bare = lexicon("zh").beings, name.lstrip("".join(letters("marks")))
    if _is_spelled_out(name) and name not in beings:
        return False
    has_word = any(name[at : at + n] in beings for at in range(len(name) - 1) for n in (2, 3))
    return has_word or bare[:1] in beings or (len(name) == 2 and name[1] in beings)


def _holds_a_being(words: str) -> bool:
    beings = lexicon("zh").beings
    return any(words[at : at + n] in beings for at in range(len(words)) for n in (1, 2, 3))
