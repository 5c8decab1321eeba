"""Faults of form: made-up turns, markup, echoes, loops, another language, and length."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from itertools import groupby

from providers.base import ConverseRequest, Draft
from providers.language.normalize import HAN
from services.conversation.drafts.sentences import is_finished, join, runs, split, words

# The most sentences and characters. A Chinese character takes about three times as long to say.
_REPLY_LENGTH = {"en": (3, 320), "zh": (3, 110)}
_STORY_LENGTH = {"en": (20, 1400), "zh": (20, 500)}

_TEMPLATE_TOKEN = re.compile(r"<[|｜/]|<(?:s|start_of_turn|end_of_turn)>|\[/?INST\]|```|\{\s*\"")
_ROBOT = "assistant|robot|ai|bot|answer|reply|response|a|助手|机器人|回答|回复|答"
_OTHERS = "user|human|you|me|child|kid|person|system|question|q|用户|人类|孩子|小朋友|系统|问题|问"
_ASIDE = re.compile(
    r"(?<!\*)\*[^*\n]{1,80}\*(?!\*)(?<![\d ]\*)|"
    r"[(（\[【〔][^()（）\[\]【】〔〕]{0,200}[)）\]】〕]"
)
_MARKUP = re.compile(
    r"https?://\S+|</?\w+>|^ *(?:#.*|[-•]|\d{1,2}[.)、](?!\d))|(?<![\d ])\*+|\*+(?![\d ])"
    r"|[_`#~\\{}()（）\[\]【】〔〕\ufe0f]",
    re.MULTILINE,
)
_STORY_OPENING = re.compile(
    r"\A(?:(?:sure|ok(?:ay)?|of course|certainly|好的?|当然可以|没问题)[,.!，。！]\s*)?"
    r"(?:(?:here(?:['’]s| is)|这是|下面是|我来?给你[讲编])"
    r"[^.!:。！：\n]*(?:story|tale|故事)[^.!:。！：\n]*[.!:。！：\n]|(?:title|标题)[:：].*\n)?",
    re.IGNORECASE,
)
_OF_THE_PROMPT = re.compile(r"json|\bthe user\b|system prompt|用户|系统提示", re.IGNORECASE)
_INTRODUCTION = re.compile(r"(?i)(?:\bI(?: am|['’]m)|我是|我叫).{0,50}(?:robot|机器人)")
_ASKS_AGAIN = re.compile(r"(?i)again|repeat|pardon|did you say|再[说讲]|重复|没听[清懂]|说什么")
_CHINESE = re.compile("[\u3400-\u9fff]")
_LATIN_WORD = re.compile("[A-Za-zÀ-ɏ]+")
_OTHER_LETTER = re.compile("[^\\W\\d_A-Za-zÀ-ɏ\u3400-\u9fff]")
_ENGLISH = re.compile(r"(?i)\b(?:the|is|are|i|you|it|and|to|of|in|that|means?|say|for|was)\b")
_NOT_ENGLISH = re.compile(
    r"(?i)\b(?:je|suis|est|les?|la|une?|vous|et|el|es|soy|una|los|que|por|estoy|ich|ist|und|der"
    r"|das|bin|nicht|ein|sono|il|che|não|você)\b"
)


def without_further_turns(draft: Draft, request: ConverseRequest) -> str:
    """A small model goes on to write both sides of the conversation."""
    own, others = (
        "|".join(filter(None, (labels, re.escape(name))))
        for labels, name in ((_ROBOT, request.robot_name), (_OTHERS, request.user_name))
    )
    text = re.sub(rf"(?i)\A[\s*#]*(?:{own})[ *]*[:：]", "", _TEMPLATE_TOKEN.split(draft.text)[0])
    label = (
        rf"(?im)(?:^|(?<=[.!?。！？\"”]))[ *#]*(?:{own}|{others})[ *]*[:：]|^(?:user|assistant)$"
    )
    return re.split(label, text)[0].strip()


def without_markup(draft: Draft, request: ConverseRequest) -> str:
    """Asides such as *waves* go too: they are claims, and in a story they would be directions."""
    text = _MARKUP.sub("", _ASIDE.sub("", draft.text))
    if request.wants_story:
        # Without a colon, no name is read as a script's speaker.
        text = _STORY_OPENING.sub("", text.strip()).replace("：", "，")
        text = re.sub(r"(?<!\d):|:(?!\d)", ",", re.sub(r"(?<![.!?。！？\"”\s])\s*\n", " ", text))
    lines = (" ".join("".join(filter(_is_said, line)).split()) for line in text.splitlines())
    return re.sub(r" (?=[,.!?])", "", "\n".join(filter(None, lines)))


def _is_said(character: str) -> bool:
    kind = unicodedata.category(character)
    return character in "°\t\ufffd" or not (kind[0] == "C" or kind == "So")


def without_echoes(draft: Draft, request: ConverseRequest) -> str:
    """Of the prompt, and of the question where the reply opens with it."""
    prompt = set(runs(words(draft.instructions), 4))

    def is_echo(sentence: str) -> bool:
        own = runs(words(sentence), 4)
        copied = 2 * sum(run in prompt for run in own) >= len(own) > 0
        return bool(_OF_THE_PROMPT.search(sentence)) or (
            copied and not _INTRODUCTION.search(sentence)
        )

    sentences, asked = split(draft.text), words(request.text)
    while sentences and tuple(first := words(sentences[0])) in runs(asked, len(first)):
        # A greeting is returned in the same words, and a choice is answered with some of them.
        if len(first) <= 3 and not sentences[0].endswith(("?", "？")):
            break
        del sentences[0]
    return _lines([one for one in sentences if not is_echo(one)])


def without_loops(draft: Draft, request: ConverseRequest) -> str:
    """A loop ends the draft. A sentence that was said before, in it or in the last turn, goes."""
    earlier: set[tuple[str, ...]] = set()
    for turn in request.turns[-1:]:
        if words(turn.said) != words(request.text) and not _ASKS_AGAIN.search(request.text):
            earlier = {tuple(one) for one in map(words, split(turn.reply)) if len(one) > 5}
    kept: list[str] = []
    seen: set[tuple[str, ...]] = set()
    for sentence in split(draft.text):
        own = words(sentence)
        if _loops(own):
            break
        triples = runs(own, 3) or [tuple(own)]
        if tuple(own) not in earlier and 10 * sum(one in seen for one in triples) < 7 * len(
            triples
        ):
            kept.append(sentence)
        seen.update(triples)
    return _lines(kept)


def _loops(own: list[str]) -> bool:
    in_a_row = max(len(list(group)) for _, group in groupby(own)) if own else 0
    stutters = any(len(word) > 24 for word in own)
    return stutters or in_a_row > 3 or max(Counter(runs(own, 3)).values(), default=0) > 2


def in_the_language(draft: Draft, request: ConverseRequest) -> str:
    """A sentence may quote a word of another language."""

    def fits(sentence: str) -> bool:
        chinese, latin, other = (
            len(one.findall(sentence)) for one in (_CHINESE, _LATIN_WORD, _OTHER_LETTER)
        )
        if "\ufffd" in sentence or other > latin + chinese / 2:
            return False
        if request.language == "zh":
            return chinese >= latin
        foreign = len(_NOT_ENGLISH.findall(sentence)) > len(_ENGLISH.findall(sentence))
        return chinese <= latin and not foreign

    return _lines(list(filter(fits, split(draft.text))))


def within_length(draft: Draft, request: ConverseRequest) -> str:
    """Whole sentences only: neither a cut-off one, nor one that leads up to a list."""
    lengths = _STORY_LENGTH if request.wants_story else _REPLY_LENGTH
    most_sentences, most_characters = lengths[request.language]
    sentences = split(draft.text)
    if draft.cut_off and sentences and not is_finished(sentences[-1]):
        del sentences[-1]
    kept = [_ended(one) for one in sentences if not one.endswith((":", "："))][:most_sentences]
    while len(join(kept)) > most_characters:
        del kept[-1]
    return join(kept)


def _ended(sentence: str) -> str:
    if is_finished(sentence):
        return sentence
    return sentence.rstrip(",;，；、") + ("。" if re.search(f"[{HAN}]", sentence) else ".")


def _lines(sentences: list[str]) -> str:
    """A sentence that only a line's end closed stays apart from the next."""
    return "\n".join(sentences)
