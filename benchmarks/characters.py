"""How many gestures and lines the rules give to the right character, by benchmarks/labels/.

python benchmarks/characters.py FOLDER [--part tune dev report] [--swap]
"""

import argparse
import json
import re
from bisect import bisect_right
from collections import Counter
from itertools import product
from pathlib import Path

from providers.language.characters.lexicon import lexicon
from providers.language.characters.reading import one_spelling
from services.choreography.character_names import name_key
from services.choreography.characters import read_characters, speaker_of
from services.choreography.story import read_story
from services.profiles import load_catalog
from services.profiles.request import PlanRequest

LABELS = Path(__file__).with_name("labels")
PROFILE = load_catalog().get("duos")
# No word list has these. In English, a name takes a name's place and a noun a noun's.
STAND_INS = {
    "zh": "茶壶 蒲公英 不倒翁 乌力吉 狗尾巴草 表舅公 钉 扎西顿珠 小水滴 开心果 欧阳逸 伞 三弦",
    "name": "Quorl Nkechi Thistledown Bao Oyelaran Wystan Ifu",
    "noun": "teapot dandelion lamplighter quokka thimble viceroy turnip",
}


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def labelled_as(name, characters):
    """The number of the labelled character with that name, or with the most of its end."""
    key = name_key(name or "")
    space = " " if key.isascii() else ""
    fitting = [
        (len(known), number)
        for number, names in enumerate(characters)
        for known in map(name_key, names)
        if key == known or key.endswith(space + known)
    ]
    return max(fitting)[1] if fitting else None


def judge(story, text):
    """Words that are nobody's are counted apart. A line that the rules miss counts as wrong."""
    who, counts = read_characters(read_story(PlanRequest(text, PROFILE))), Counter()
    answers = {
        "gestures": lambda span: next(iter(who.doers(span)), None),
        "lines": lambda span: speaker_of(span, who.lines),
    }
    for kind, answer in answers.items():
        for start, end, right in story[kind]:
            counts[kind if right else "nobody's"] += 1
            counts[f"right {kind}"] += (
                labelled_as(answer((start, end)), story["characters"]) in right
            )
    return counts


def swapped(story, text, language, number):
    """The story with other words for its two busiest characters, unless a word tells a gender."""
    beings, characters = lexicon(language).beings, [list(one) for one in story["characters"]]
    story = story | {"characters": characters}
    busy = Counter(one for *_, right in story["gestures"] + story["lines"] for one in right)
    for rank, (which, _) in enumerate(busy.most_common(2)):
        word = characters[which][0]
        being = beings.get(word.lower().split()[-1])
        if word in ("I", "he", "she", "我", "他", "她") or (
            being and (being.gender or being.is_plural)
        ):
            continue
        kind = "zh" if language == "zh" else "noun" if being else "name"
        words = STAND_INS[kind].split()
        new = words[(2 * number + rank) % len(words)]
        new = new.title() if word[0].isupper() else new
        pattern = re.compile(word if language == "zh" else rf"\b{word}\b")
        for names in characters:
            names += [pattern.sub(new, one) for one in names]
        ends = [one.end() for one in pattern.finditer(one_spelling(text))]
        for end in reversed(ends):
            text = text[: end - len(word)] + new + text[end:]
        for kind in ("gestures", "lines"):
            story[kind] = [
                [*(at + (len(new) - len(word)) * bisect_right(ends, at) for at in span), right]
                for *span, right in story[kind]
            ]
    return story, text


def report(title, counts):
    def share(*kinds):
        right, total = (sum(counts[start + one] for one in kinds) for start in ("right ", ""))
        return f"{right / max(total, 1):.1%} ({right}/{total})"

    left_out = counts["nobody's"]
    print(
        f"{title}: {counts['stories']} stories, gestures {share('gestures')}, lines "
        f"{share('lines')}, both {share('gestures', 'lines')}; {left_out} left out as nobody's"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="holds stories_en.jsonl and stories_zh.jsonl")
    parser.add_argument("--part", nargs="+", choices=("tune", "dev", "report"), default=["report"])
    parser.add_argument("--swap", action="store_true", help="rename the main characters first")
    options, total = parser.parse_args(), Counter()
    for language, part in product(("en", "zh"), options.part):
        rows = read_lines(options.folder / f"stories_{language}.jsonl")
        texts, counts = {row["id"]: row["text"] for row in rows}, Counter()
        labels = read_lines(LABELS / f"characters_{language}.jsonl")
        for number, story in enumerate(one for one in labels if one["part"] == part):
            told = story, texts[story["id"]]
            told = swapped(*told, language, number) if options.swap else told
            counts += judge(*told) + Counter(stories=1)
        report(f"{language} {part}", counts)
        total += counts
    report("all", total)


if __name__ == "__main__":
    main()
