"""Knows a cry to stop by rules alone, for any robot, in a time that no text can stretch.

The rules read a text's shape, in which each word is a letter; stop_words.py has the key.
A cry is a stop word that nothing next to it turns into a noun, a report or a plan for later.
Anything else may surround it, except orders and the signs of a story.
"""

from __future__ import annotations

import re
import unicodedata

from services.orders.stop_words import shape

# Of a longer text only the two ends are read, which is enough to tell a held key from a story.
_END_CHARACTERS = 100
# What surrounds a cry, in English words. A Chinese character counts as half of one.
_LONGEST_NAME = 2
_LONGEST_DOUBTFUL = 8
_LONGEST_REMARK = 16
_LONGEST_REASON = 30

# A text whose first few stop words are no cries is not one, and each of them costs time.
_MOST_TRIED = 6

_STOP_WORD = re.compile(r"[SCWA]")
_PAUSE = re.compile(r'[,!"]')
_FILLERS = str.maketrans("", "", "fR")
_FORBIDDEN_ORDER = re.compile(r"Nf*O[^,!SCWT]*")
# Neither "don't wave" nor the "dance" of "stop the dance" is an order to carry out.
_WHAT_IS_TO_STOP = re.compile(r"(?<=C)[xz9]{0,2}O[Oxz9]*|(?<=[SW])gO?(?=[,!&TfP]|$)")
# An order, a wait, a condition, a time, or whatever "then stop" follows.
_COMES_FIRST = re.compile(
    r"(?:^|[,!&T])[fR]*(?:Y?O|[AS]P?x?9)|L|9[zx]?[TP,f]*$|(?:O|[xIP]x|zzz)[^SCW]*Tf*$"
)
# After the cry: an order or a wait, "and" or "then", or a condition with something to do.
_ORDER_NEXT = re.compile(r"(?:^|[,!&TSCW])[fR]*(?:O|A[PI]*x?9)|^[fR,!]*[&T](?!.*D)|L.*[9O]")
_ORDER_AT_ONCE = re.compile(r"[fR,!]*[&TO]")
# Right after the word: "stop in 3 seconds", "stop at the door", "stop the fan if".
_PUT_OFF = re.compile(r"f*(?:[L9]|P(?!Y)|[xI]{1,2}9|g?[Ixz]{0,3}(?:L|P[Ix]*9))")
_CRY_AT_END = re.compile(r'[^T&L9"]*(?<![NIHV])S[f,!]*')
# "Walk forward, no, stop" cancels the order.
_TAKEN_BACK = re.compile(r"[RA!][f,!]*$")
# "Stop, cried the fox" and "Stop, the fox cried".
_SPEAKER_AFTER = re.compile(r'[,!"]V|[,!"][^,!Y]*V[,!"]*$|[,!"][^,!Y]*V,|^V')


def is_stop(text: str) -> bool:
    """Whether the text asks the robot to stop at once, and for nothing else."""
    letters, is_whole = _read(text)
    found = _cry(letters)
    if not found:
        return False
    before, cry, after = found
    return not _ORDER_NEXT.search(after) and not _is_story(before, cry, after, is_whole)


def opens_with_stop(text: str) -> bool:
    """Whether the text begins with a cry to stop at once. Orders may follow, but no story."""
    letters, is_whole = _read(text)
    found = _cry(letters)
    if not found:
        return False
    before, cry, after = found
    if not _ORDER_NEXT.search(after):
        return not _is_story(before, cry, after, is_whole)
    if cry == "A":
        return "D" in after
    # However long the errand is: "Stop and bring me the book that was on the shelf".
    is_errand = not _size(before) and _ORDER_AT_ONCE.match(after) and "V" not in after
    if is_errand and '"' not in before and len(re.findall("[HEe]", after)) <= int(is_whole):
        return True
    is_routine = 3 * sum(map(after.count, "O9L")) >= _size(after) and not re.search("[HVE]", after)
    return is_routine or (is_whole and not _is_story(before, cry, after, is_whole))


def ends_with_stop(text: str) -> bool:
    """Whether the last word is a cry that no "then", time or condition puts off."""
    return bool(_CRY_AT_END.fullmatch(_read(text)[0]))


def _read(text: str) -> tuple[str, bool]:
    """The shape, and whether it is that of the whole text."""
    text = text.strip()
    # Cut twice, because one character can unfold into eighteen.
    letters = shape(_ends(unicodedata.normalize("NFKC", _ends(text))))
    is_whole = len(text) <= 2 * _END_CHARACTERS
    return _WHAT_IS_TO_STOP.sub("", _FORBIDDEN_ORDER.sub(",", letters)), is_whole


def _ends(text: str) -> str:
    return text[:_END_CHARACTERS] + text[_END_CHARACTERS:][-_END_CHARACTERS:]


def _cry(letters: str) -> tuple[str, str, str] | None:
    """The first stop word that is a cry, with what is before and after it."""
    words = [one.start() for one in _STOP_WORD.finditer(letters)]
    # An alarm says least, so it counts only where nothing else does.
    for at in sorted(words, key=lambda at: letters[at] == "A")[:_MOST_TRIED]:
        before, cry, after = letters[:at], letters[at], letters[at + 1 :]
        if _is_cried(before, cry, after) and _is_for_now(before, after):
            return before, cry, after
    return None


def _is_cried(before: str, cry: str, after: str) -> bool:
    """Whether the stop word's own clause leaves it a cry."""
    lead = _PAUSE.split(before)[-1]
    left = re.split("[SCWA]", lead)[-1].translate(_FILLERS)
    right = re.split('[,!"SCWA]', after)[0].translate(_FILLERS)
    is_repeated = after[:1] in ("S", "C")
    is_warned = bool(re.search("[DA]", lead)) or is_repeated
    if left.endswith("N") or (lead.endswith(("I", "H", "V")) and not is_repeated):
        return False
    if not left.strip("T&Y"):
        left = ""
    if left and not is_warned:
        is_name = _size(left) <= _LONGEST_NAME and not left.strip("xzgeY")
        # A recogniser writes no comma in "the table is in your way stop".
        is_spoken = re.search("Y|[fR]$|xP", lead) and not re.search("[HVEe]|[T&]$", left)
        if not is_name and not (is_spoken and cry in "SC"):
            return False
    if cry in "SC" or is_repeated:
        return True
    if right[:1] in ("g", "Y", "D", "&", "T") or "D" in right:
        return not left or is_warned or _size(left) <= 1
    name = right if is_warned else left + right
    is_called_twice = cry == "W" and name == left == "zzzz"  # 小多小多停
    return is_called_twice or (_size(name) <= 1 and not name.strip("xzY"))


def _is_for_now(before: str, after: str) -> bool:
    if _PUT_OFF.match(after) and not re.match("f*P[^,!]*D", after):
        return False
    if not _COMES_FIRST.search(before):
        return True
    return bool(_TAKEN_BACK.search(before) or "D" in before) and not re.search("L.*9|9.*L", before)


def _is_story(before: str, cry: str, after: str, is_whole: bool) -> bool:
    rest = before + after
    size = _size(rest)
    is_quoted = before.count('"') % 2 and '"' in after
    outside = before.rpartition('"')[0] + after.partition('"')[2]
    if is_quoted and outside.strip(',!"SCWAR'):
        return True
    if "V" in before or _SPEAKER_AFTER.search(after):
        return True
    if not is_whole:
        return bool(re.search("[HVEe]", rest)) or size > 3 * len(_STOP_WORD.findall(rest)) + 12
    if cry == "A":
        return size > (_LONGEST_REASON if "D" in rest else _LONGEST_NAME)
    is_spoken = bool(re.search("[YDA]", rest))
    signs = len(re.findall("[HEe]", rest))
    if is_spoken:
        return size > (_LONGEST_REASON if "D" in rest else _LONGEST_REMARK) or signs > 3
    has_subject = bool(re.search("[xz]f*$", before))
    if has_subject and re.match("z|P", after) and "N" not in after:
        return True  # 小红停下来喝水
    if re.search("[EH]", before):
        return True
    if signs and (has_subject or size > _LONGEST_DOUBTFUL or _size(before) > _LONGEST_NAME):
        return True
    return size > _LONGEST_REMARK


def _size(letters: str) -> float:
    """How much is said besides cries and fillers, in English words."""
    return len(letters) - sum(map(letters.count, 'SCWARf,!"')) - letters.count("z") / 2
