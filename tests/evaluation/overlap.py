"""Finds rows of benchmarks/unseen that repeat, or nearly repeat, a text used for tuning."""

import ast
import json
import re
import unicodedata
from collections import Counter, defaultdict
from difflib import SequenceMatcher

from providers.semantic.phrases import phrases
from services.profiles import load_catalog
from tests.support.processes import ROOT

UNSEEN = sorted((ROOT / "benchmarks/unseen").glob("*.jsonl"))
# difflib's ratio: the share of two texts' words that they have in common, in the same order.
NEARLY_THE_SAME = 0.65


def texts_in(file):
    return [json.loads(line)["text"] for line in file.read_text("utf-8").splitlines()]


def words(text):
    """English words and single Chinese characters, without case or punctuation."""
    return tuple(
        re.findall(r"[a-z0-9]+|[\u4e00-\u9fff]", unicodedata.normalize("NFKC", text).lower())
    )


def tuning_texts():
    """The shipped cases, what `semantic` learns from, and every string in the tests."""
    for file in (ROOT / "services/evaluation/cases").glob("*.jsonl"):
        yield from texts_in(file)
    for name in ("concepts", "emotions"):
        for examples in phrases(name).values():
            yield from examples
    for profile in load_catalog():
        for action in profile.actions:
            yield from action.examples
    for file in (ROOT / "tests").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield node.value


def overlaps(rows, texts):
    """Maps each row that is nearly one of the texts, or one of their sentences, to that text."""
    parts = {
        words(part): part for text in texts for part in (text, *re.split(r"[.!?。！？\n]", text))
    }
    having = defaultdict(list)
    for part in parts:
        for word in set(part):
            having[word].append(part)
    found = {}
    for row in rows:
        own = words(row)
        # Shared words bound the ratio from above, which spares nearly every comparison.
        for part, shared in Counter(part for word in own for part in having[word]).items():
            if (
                2 * shared >= NEARLY_THE_SAME * (len(own) + len(part))
                and SequenceMatcher(None, own, part).ratio() >= NEARLY_THE_SAME
            ):
                found[row] = parts[part]
    return found
