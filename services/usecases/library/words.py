"""What a list shows of a story, and the words that a search finds it by."""

from __future__ import annotations

import re
import unicodedata

from providers.language.normalize import HAN, fold
from services.documents.cleaning import clean
from services.model.stories import SavedStory, StoryFacts, StorySummary, one_line

_WORD = re.compile(rf"[{HAN}]+|[^\W_{HAN}]+")
_CHINESE = re.compile(f"[{HAN}]")
_ACCENT = re.compile("[\u0300-\u036f]")
_EXCERPT_CHARACTERS = 160
_TITLE_CHARACTERS = 40


def words_of(text: str) -> list[str]:
    """The same whatever their case, width, accents or kind of Chinese characters."""
    return _WORD.findall(_ACCENT.sub("", unicodedata.normalize("NFD", fold(text))))


def searchable(*texts: str) -> str:
    return "".join(f" {word}" for text in texts for word in words_of(text))


def terms_of(search: str) -> list[str]:
    """To be found in a `searchable` text: Chinese anywhere, and other words at a word's start."""
    return [word if _CHINESE.match(word) else f" {word}" for word in words_of(search)]


def title_from(text: str) -> str:
    opening = re.split(r"\n|[。！？]|[.!?]\s", _opening(text).strip(), maxsplit=1)[0]
    return _shortened(one_line(opening or text), _TITLE_CHARACTERS)


def summary_of(story: SavedStory) -> StorySummary:
    chinese = len(_CHINESE.findall(story.text)) > len(re.findall("[A-Za-z]+", story.text))
    length = _EXCERPT_CHARACTERS // 2 if chinese else _EXCERPT_CHARACTERS
    return StorySummary(
        **story.model_dump(include={*StoryFacts.model_fields, "title", "author", "cast"}),
        excerpt=_shortened(one_line(_opening(story.text)), length),
        language="zh" if chinese else "en",
        edited=story.is_edited(),
    )


def _opening(text: str) -> str:
    return clean(text.strip()[: 4 * _EXCERPT_CHARACTERS]).text


def _shortened(line: str, most: int) -> str:
    if len(line) <= most:
        return line
    return re.sub(r" [A-Za-z]*$", "", line[:most]) + "…"
