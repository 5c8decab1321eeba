"""Knows a cry to stop by rules alone, for any robot, in a time that no text can stretch.

The rules read a text's shape, in which each word is a letter; stop_words.py has the key.
A stop word is a cry, whatever surrounds it, unless something shows otherwise: a negation, a
subject or an article before it, a time or a condition, quotation marks, or a story around it.
"""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass

from services.orders.stop_words import shape

# Of a longer text only the two ends are read. Together they hold some 70 words of either language.
_END_BYTES = 200
# What surrounds a cry, in English words. A Chinese character counts as half of one.
_LONGEST_NAME = 2
_LONGEST_DOUBTFUL = 8
_LONGEST_REMARK = 30

# A text whose first few stop words are no cries is not one, and each of them costs time.
_MOST_TRIED = 6
# How many words before a stop word are searched for its subject.
_LONGEST_LEAD = 20

# Two lines that each begin with a speaker, as in "ANN: Stop!", make a script.
_SPEAKER_LABEL = re.compile(r"^[^\n:：,，!！]{1,30}[:：]", re.MULTILINE)
_STOP_WORD = re.compile(r"[SCWA]")
_PAUSE = re.compile(r'[,!"]')
# Signs that the text speaks to the robot, and signs that it tells of somebody else.
_SPOKEN = re.compile(r"[YDAR]")
_TOLD = re.compile(r"[HEe]")
_FILLERS = str.maketrans("", "", "fR")
_FORBIDDEN_ORDER = re.compile(r"Nf*O[^,!SCWT]*")
# Neither "don't wave" nor the "dance" of "stop the dance" is an order to carry out.
_WHAT_IS_TO_STOP = re.compile(r"(?<=C)[xz9]{0,2}O[Oxz9]*|(?<=[SW])gO?(?=[,!&TfP]|$)")
# These read the words that lead up to the stop word in its clause.
# "Don't stop", "you don't have to stop", 我没叫你停.
_NEGATED = re.compile(r"N(?:f*|[fx]{1,2}Y?M|zY)$")
# "The stop", "they stop", "he wanted to stop", 他急忙停下; but not "I asked you to stop".
_NEVER_A_CRY = re.compile(
    r"(?:[IH]|IT|Hf+|^Pz+|[HEeV][^Y]*[Ms]|H[zPfT]*[zPT]|^[^Y]*[HEeV][^Y]*I[xf])$"
)
# "Birds stop", "the wagon stop", "likes to stop", 汽车在红灯前停下: a subject, or else a name.
_MAY_BE_SUBJECT = re.compile(r"(?:[Msz]|Ef*|Ixx?|[xz][&T])$")
_NAME = re.compile(r"[xsge]{0,2}|z{0,4}")
# An order, a wait, a condition, a time, or whatever "then stop" follows.
_COMES_FIRST = re.compile(
    r"(?:^|[,!&T])[fR]*(?:Y?O|[AS]P?x?9)|L(?![Yf])|L.*9|9[zx]?[TP,f]*$"
    r"|(?:O|[xIP]x|zzz)[^SCW]*Tf*$"
)
# After the cry: an order or a wait, "and" or "then", or a condition with something to do.
_ORDER_NEXT = re.compile(r"(?:^|[,!&TSCW])[fR]*(?:O|A[PI]*x?9)|^[fR,!]*[&T](?!.*D)|L.*[9O]")
_ORDER_AT_ONCE = re.compile(r"[fR,!]*[&TO]")
# Right after the word: "stop in 3 seconds", "stop at the door", "stop the fan if".
_PUT_OFF = re.compile(r"f*(?:P[Iz]|g?[Ixz]{0,3}L)|D?f*(?:[xI]{0,2}9|g?[Ixz]{0,3}P[Ix]*9)")
# No robot can wait for these: "stop if you want to live", "stop at the edge".
_NOT_PUT_OFF = re.compile(r"f*(?:L[Yf]|[LP][^,!]*D|P[^,!]*Y)[^9]*$")
_CRY_AT_END = re.compile(r'[^T&L9"]*(?<![NIMHV])S[f,!]*')
# "Walk forward, no, stop" cancels the order.
_TAKEN_BACK = re.compile(r"[RA!][f,!]*$")
# Somebody other than the user, then a verb of speech.
_SPEAKER_BEFORE = re.compile(r'(?:^|[,!"])(?:[^,!"Y]*|[^,!"H]*H[^,!"]*)V')
# "Stop, cried the fox" and "Stop, the fox cried".
_SPEAKER_AFTER = re.compile(r'[,!"]V|[,!"][^,!Y]*V[,!"]*$|[,!"][^,!Y]*V,|^V')


@dataclass(frozen=True)
class _Word:
    """A stop word in its text."""

    before: str  # the shape up to the word
    letter: str
    after: str
    is_whole: bool  # whether the middle of the text was read too
    has_full_stop: bool  # at the end of the text. Who writes one also sets a cry off with a comma


def is_stop(text: str) -> bool:
    """Whether the text asks the robot to stop at once, and for nothing else."""
    cry = _cry(text)
    return cry is not None and not _ORDER_NEXT.search(cry.after) and not _is_story(cry)


def opens_with_stop(text: str) -> bool:
    """Whether the text begins with a cry to stop at once. Orders may follow, but no story."""
    cry = _cry(text)
    if not cry:
        return False
    before, after = cry.before, cry.after
    if not _ORDER_NEXT.search(after):
        return not _is_story(cry)
    if cry.letter == "A":
        return "D" in after and not _is_story(cry)
    # However long the errand is: "Stop and bring me the book that was on the shelf".
    is_errand = not _size(before) and _ORDER_AT_ONCE.match(after) and "V" not in after
    if is_errand and '"' not in before and len(_TOLD.findall(after)) <= int(cry.is_whole):
        return True
    is_routine = 3 * sum(map(after.count, "O9L")) >= _size(after) and not re.search("[HVE]", after)
    return (is_routine and not re.search('[HVE"]', before)) or not _is_story(cry)


def ends_with_stop(text: str) -> bool:
    """Whether the last word is a cry that no "then", time or condition puts off."""
    return bool(_CRY_AT_END.fullmatch(_read(text)[0]))


def _read(text: str) -> tuple[str, bool]:
    """The shape, and whether it is that of the whole text."""
    text = text.strip()
    ends = _ends(text)
    # Cut twice, because one character can unfold into eighteen.
    letters = shape(_ends(unicodedata.normalize("NFKC", ends)))
    return _WHAT_IS_TO_STOP.sub("", _FORBIDDEN_ORDER.sub(",", letters)), len(ends) == len(text)


def _ends(text: str) -> str:
    data = (text[:_END_BYTES] + text[_END_BYTES:][-_END_BYTES:]).encode(errors="replace")
    return (data[:_END_BYTES] + data[_END_BYTES:][-_END_BYTES:]).decode(errors="ignore")


def _cry(text: str) -> _Word | None:
    """The first stop word that is a cry."""
    if len(_SPEAKER_LABEL.findall(text[:_END_BYTES])) > 1:
        return None
    letters, is_whole = _read(text)
    has_full_stop = text.rstrip().endswith((".", "。"))
    places = [one.start() for one in _STOP_WORD.finditer(letters)]
    # An alarm says least, so it counts only where nothing else does.
    for at in sorted(places, key=lambda at: letters[at] == "A")[:_MOST_TRIED]:
        word = _Word(letters[:at], letters[at], letters[at + 1 :], is_whole, has_full_stop)
        if _is_cried(word) and _is_for_now(word):
            return word
    return None


def _is_cried(word: _Word) -> bool:
    """Whether the stop word's own clause leaves it a cry."""
    clause = _PAUSE.split(word.before)[-1]
    lead = _STOP_WORD.split(clause)[-1][-_LONGEST_LEAD:]
    left = lead.translate(_FILLERS).lstrip("T&")
    right = re.split('[,!"SCWA]', word.after)[0].translate(_FILLERS)
    is_strong = word.letter in "SC"
    if _NEGATED.search(lead):
        return False
    if word.after[:1] in ("S", "C") or (is_strong and re.search("D[^HIM]*$|R$", clause)):
        return True
    if _NEVER_A_CRY.search(lead):
        return False
    is_name = bool(_NAME.fullmatch(left))
    is_spoken = bool(_SPOKEN.search(clause + right) or re.search("[YAR]", word.before + word.after))
    is_written = word.has_full_stop and not is_spoken
    if is_written and _MAY_BE_SUBJECT.search(lead) and not is_name:
        return False
    if is_written and right.startswith("E"):
        return False  # 跑累了，停下来休息。
    if lead.endswith("z") and _TOLD.search(word.after) and not is_spoken and "D" not in word.after:
        return False  # 小红停下来，看了看天
    if is_strong:
        return True
    # The weaker words have other uses, so their clause must hold little else.
    if is_written and (_size(left) > 1 or "H" in word.before):
        return False
    if not is_name and (not _SPOKEN.search(clause) or _TOLD.search(left)):
        return False
    if word.letter == "W" and not left and word.after.startswith("f"):
        return True  # "pause please the phone is ringing"
    if right[:1] in ("g", "Y", "&", "T") or "D" in right:
        return is_name and _size(left) <= 1
    return _size(right) <= 1 and not right.strip("xz") and not (left and right)


def _is_for_now(word: _Word) -> bool:
    before, after = word.before, word.after
    if _PUT_OFF.match(after) and not _NOT_PUT_OFF.match(after) and not re.search("Yf*V$", before):
        return False
    if not _COMES_FIRST.search(before):
        return True
    if re.search("L.*9|9.*L", before):
        return False
    is_remark = "Y" in before and not re.search("O.*L|[T&][f,]*$|9", before)
    return is_remark or "D" in before or bool(_TAKEN_BACK.search(before))


def _is_story(cry: _Word) -> bool:
    """Whether the rest of the text makes the cry part of a story."""
    before, after = cry.before, cry.after
    rest = before + after
    size, spoken, told = _size(rest), len(_SPOKEN.findall(rest)), len(_TOLD.findall(rest))
    is_quoted = before.count('"') % 2 and '"' in after
    outside = before.rpartition('"')[0] + after.partition('"')[2]
    if is_quoted and outside.strip(',!"SCWAR') and not re.fullmatch("[^HEe]*Y[^HEe]*", outside):
        return True
    if _SPEAKER_AFTER.search(after):
        return True
    # Without punctuation, "grandma said stop" is passed on to the robot.
    if _SPEAKER_BEFORE.search(before) and (cry.has_full_stop or re.search('V[,"]', before)):
        return True
    if not cry.is_whole:
        is_held_key = not told and size <= 3 * len(_STOP_WORD.findall(rest)) + 12
        return not is_held_key and ('"' in rest or spoken <= 2 * told + 1)
    if cry.letter == "A":
        return size > (_LONGEST_REMARK if "D" in rest else _LONGEST_NAME) or told > spoken + 1
    if spoken:
        return told > 2 * spoken + 2
    if not _size(after) and not _size(_PAUSE.split(before)[-1]):
        told = 0  # "The glass tipped over and the water spilled, stop."
    return size > _LONGEST_REMARK or (told > 1 and size > _LONGEST_DOUBTFUL and cry.has_full_stop)


def _size(letters: str) -> float:
    """How much is said besides cries and fillers, in English words."""
    return len(letters) - sum(map(letters.count, 'SCWARf,!"')) - letters.count("z") / 2
