"""Chooses among the ways in which a recogniser may have heard one sentence."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from providers.language.normalize import fold
from providers.threadpool import run_short_work
from services.conversation.hearing import guesses, simplified
from services.conversation.memory.private_words import is_private
from services.conversation.wake_name import COMMON_NAMES, without_name
from services.delivery.records import Robot
from services.orders.stops import opens_with_stop
from services.usecases.talk.misheard import meaning_of
from services.usecases.talk.parts import Parts
from services.usecases.target import Target

_LONGEST_ORDER = 80  # characters
_MOST_LETTERS_APART = 3  # Chinese counts in pinyin
_PLAIN_STOP = re.compile(r"(?:(?:please|stop|停下来?|停止|别动)\W*)*(?:stop|停下来?|停止|别动)\W*")
_NEGATION = re.compile(r"\b(?:no|not|never)\b|n['’]t\b|[不别没勿]")


def likeliest(parts: Parts, robot: Robot, texts: Sequence[str]) -> str:
    """The first, unless it calls the robot and means nothing, while the others mean one thing.

    So a runner-up never wakes the robot, and never replaces an order or a stop. One that
    is a plain stop also counts while the robot is busy, whose own noise blurs the word.
    """
    best, *others = texts
    names = [robot.wake_name or "", *robot.misheard_as, *COMMON_NAMES]
    said = [without_name(simplified(text), filter(None, names), heard=True) for text in texts]
    if robot.is_busy and said[0] is None and not opens_with_stop(best):
        cries = (text for text in others if _PLAIN_STOP.fullmatch(fold(text)))
        return next(
            (one for one in cries if _letters_apart(best, one) <= _MOST_LETTERS_APART), best
        )
    if not (others and said[0]) or len(best) > _LONGEST_ORDER or _must_stand(best):
        return best
    target = parts.target(robot)
    if _meanings(parts, said[0], target):
        return best
    found: dict[object, tuple[str, str]] = {}
    for text, words in zip(others, said[1:], strict=True):
        if words and not _must_stand(text):
            found = dict.fromkeys(_meanings(parts, words, target), (text, words)) | found
    if len(found) != 1:
        return best
    [(text, words)] = found.values()
    # A runner-up that sounds different has copied a word from the recogniser's hints.
    return text if _letters_apart(said[0], words) <= _MOST_LETTERS_APART else best


def _letters_apart(text: str, other: str) -> int:
    from pypinyin import lazy_pinyin  # Its tables are large, and only speech needs them.

    one, two = ("".join(filter(str.isalnum, "".join(lazy_pinyin(fold(x))))) for x in (text, other))
    same = sum(block.size for block in SequenceMatcher(None, one, two).get_matching_blocks())
    return max(len(one), len(two)) - same


def _must_stand(text: str) -> bool:
    return is_private(text) or opens_with_stop(text) or bool(_NEGATION.search(fold(text)))


def _meanings(parts: Parts, text: str, target: Target) -> set[object]:
    """What the robot would take it for without asking."""
    if meaning := meaning_of(parts, text, target):
        return {meaning}
    sure = [one for one in run_short_work(lambda: guesses(text, target.profile)) if one.is_sure]
    return {meaning for one in sure if (meaning := meaning_of(parts, one.text, target))}
