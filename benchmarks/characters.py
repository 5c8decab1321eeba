"""How many gestures and lines the rules give to the right character, by benchmarks/labels/.

python benchmarks/characters.py FOLDER
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from services.choreography.character_names import name_key
from services.choreography.characters import read_characters, speaker_of
from services.choreography.story import read_story
from services.profiles import load_catalog
from services.profiles.request import PlanRequest

LABELS = Path(__file__).with_name("labels")
PROFILE = load_catalog().get("duos")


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
    folder, total = parser.parse_args().folder, Counter()
    for language in ("en", "zh"):
        texts = {row["id"]: row["text"] for row in read_lines(folder / f"stories_{language}.jsonl")}
        counts = Counter()
        for story in read_lines(LABELS / f"characters_{language}.jsonl"):
            counts += judge(story, texts[story["id"]]) + Counter(stories=1)
        report(language, counts)
        total += counts
    report("all", total)


if __name__ == "__main__":
    main()
