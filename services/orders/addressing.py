"""Tells, by its form alone, whether a text that is not understood was meant as an order."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from services.orders.matcher import Matcher
from services.orders.orders import SUBSTANCE, UNKNOWN, Order
from services.orders.reader import Reader
from services.orders.tokens import PAUSE

_QUOTED_SPEECH = re.compile(r"""^\s*["“‘'「『（(]|[,.!?:，。！？：]\s*["“”‘’'「」『』（(]""")
# A Chinese clause that ends in what has happened, or in who spoke: 爬上山顶太阳出来了.
_TOLD = re.compile(r"(?!.*[把将请帮麻,])(?:.*[^开关]了|.*[^小传]说|.*喊|.*[说喊叫问]道)")
_DONE_BRIEFLY = re.compile(r"(\w)了一?\1")  # 挥了挥手, which no order says
_WAITING = re.compile("wait|pause|等|暂停", re.IGNORECASE)
_SPEAKER = re.compile(r"(?m)^[^\d\s:：][^:：\n]{0,15}(?<!\d)[:：]")
# A sentence that the rules know nothing of is an order only up to this many tokens.
_LONGEST_SENTENCE = 24
_MOST_SENTENCES = 3
_MOST_OPENERS = 8
# A text of which the rules know this share is a routine with a mistake in it.
_MOSTLY = 0.6


def may_address_robot(reader: Reader) -> bool:
    """A quick look for the signs of a story, which spares most stories any further reading."""
    return not _QUOTED_SPEECH.search(reader.text) and not any(
        reader.matcher.find("story_sign", start)
        for start in range(len(reader.words))
        if reader.words[start - 1 : start + 1] != ["其", "他"]  # "other", not "he"
    )


def addresses_robot(reader: Reader, phrases: Sequence[Order]) -> bool:
    """For a text with no sign of a story. `phrases` are all of its phrases, known or not."""
    unknown = [one.span for one in phrases if one.kind == UNKNOWN and one.span]
    labels = (found.start() for found in _SPEAKER.finditer(reader.text))
    if not unknown or {start for start, _ in unknown}.intersection(labels):
        return False
    if _goes_on_from_narration(reader, phrases):
        return False
    known = [one for one in phrases if one.kind in SUBSTANCE and "bare" not in one.captures]
    # "Two hours later" and 三分钟后 open narration as often as orders.
    known = [one for one in known if one.kind != "wait" or _WAITING.match(one.phrase)]
    size = sum(len(one.phrase) for one in phrases)
    if known and sum(end - start for start, end in unknown) <= (1 - _MOSTLY) * size:
        return True
    # 先挥手，然后翻跟头 is a list of orders, whatever its second one means.
    if len(phrases) == 2 and phrases[0] in known and "then" in phrases[1].links:
        return not _TOLD.fullmatch(phrases[1].phrase)
    sentences = list(_sentences(reader))
    if len(sentences) > _MOST_SENTENCES + len(known):
        return False
    orders = [one for one in sentences if _is_order(reader, one, known)]
    return 2 * len(orders) >= len(sentences)


def _goes_on_from_narration(reader: Reader, phrases: Sequence[Order]) -> bool:
    """In 老师走进教室，然后鞠躬 the bow is the teacher's, though alone it would be an order."""
    first, *others = [one for one in phrases if one.kind == UNKNOWN or one.kind in SUBSTANCE]
    if first.kind != UNKNOWN or not others:
        return False
    if not all(one.kind == "move" or "then" in one.links for one in others):
        return False
    return bool(_DONE_BRIEFLY.search(first.phrase)) or any(
        end < len(reader.words) and reader.words[end] != PAUSE
        for end, _ in reader.matcher.find("doer", 0)
        if not reader.matcher.find("no_doer", 0)
    )


def _sentences(reader: Reader) -> Iterator[range]:
    """The indexes of each one's words, without its full stop."""
    count = len(reader.words)
    cuts = {at + 1 for at in range(count) if reader.tokens.ends_sentence(at)}
    for start, end in pairwise(sorted({0, count, *cuts})):
        if words := range(start, end - (reader.words[end - 1] == PAUSE)):
            yield words


def _is_order(reader: Reader, sentence: range, known: Sequence[Order]) -> bool:
    start, end = reader.tokens.span(sentence.start, sentence.stop)
    own = [one for one in known if one.span and start <= one.span[0] < end]
    if len(sentence) > _LONGEST_SENTENCE * (1 + len(own)):
        return False
    if not own and _TOLD.fullmatch("".join(reader.words[sentence.start : sentence.stop])):
        starts = _after_openers(reader, sentence.start)
        return any(reader.matcher.find("question", at) for at in starts)
    # A move alone proves little: "Dance, little bird" may open a story.
    if any(one.kind != "move" or "then" in one.links or one.span == (start, end) for one in own):
        return True
    matcher = reader.matcher
    joined = [end for at in sentence for end, _ in matcher.find("joint", at)] if own else []
    for at in {at for one in (sentence.start, *joined) for at in _after_openers(reader, one)}:
        if matcher.find("idiom", at):
            continue
        if any(matcher.find(rule, at) for rule in ("imperative", "question")):
            return True
    if any(
        _is_garbled_order(matcher, at, sentence) for at in _after_openers(reader, sentence.start)
    ):
        return True
    if any(matcher.find("favour", at) for at in sentence):
        return True
    for at in reader.names.uncalled(sentence.start):  # 小多开电视
        if any(end >= sentence.stop for end, _ in matcher.find("request", at)):
            return True
    clauses = [sentence.start, *(at + 1 for at in sentence if reader.words[at] == PAUSE)]
    return any(matcher.find("request", at) for one in clauses for at in _after_openers(reader, one))


def _is_garbled_order(matcher: Matcher, start: int, sentence: range) -> bool:
    """Such as "wvae twice", "trun on the light", 前进两米 or "if the humidity is above 40 %"."""
    # Also an action that only another robot has.
    for end, _ in matcher.find("any_action", start):
        if end >= sentence.stop or any(matcher.find(rule, end) for rule in ("number", "count")):
            return True
    if matcher.find("if", start):
        return any(
            matcher.find("quantity", end)
            for at in sentence
            for end, _ in matcher.find("compare", at)
        )
    return any(end >= sentence.stop for end, _ in matcher.find("garbled", start))


def _after_openers(reader: Reader, start: int) -> set[int]:
    """Every place where the clause may really begin, after "um", "please" or a name."""
    reached = fresh = {start}
    for _ in range(_MOST_OPENERS):
        fresh = {at for at in fresh if at < len(reader.words)}
        names = {end for at in fresh for end in reader.names.before_orders(at)}
        openers = {end for at in fresh for end, _ in reader.matcher.find("opener", at)}
        fresh = (names | openers) - reached
        reached = reached | fresh
    return reached
