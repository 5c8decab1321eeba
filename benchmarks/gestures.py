"""How well gestures fit whole stories, by the labels in benchmarks/labels/.

python benchmarks/gestures.py FOLDER [--provider mock semantic] [--part tune report]
"""

import argparse
import json
import zlib
from bisect import bisect_right
from collections import Counter
from itertools import product
from pathlib import Path

from providers.semantic import SemanticProvider
from services.choreography.planner import StoryPlanner
from services.evaluation.rows import read_rows
from services.evaluation.scores import score
from services.evaluation.trials import run_trial
from services.profiles import load_catalog
from services.profiles.request import PlanRequest
from services.settings import Settings
from services.wiring import build_provider

LABELS = Path(__file__).with_name("labels")
PROFILES = ("duos", "bittle")
# The labels do not tell the two sides of a bow apart.
LABEL_OF = {"thank_left": "thank", "thank_right": "thank"}
CATALOG = load_catalog()
FOLDS = 4


def read_lines(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n") if line]


def labelled_stories(folder, language, part):
    """Each story's labels, with its text and its line in the file of stories."""
    rows = read_lines(folder / f"stories_{language}.jsonl")
    texts = {row["id"]: {"text": row["text"], "line": line} for line, row in enumerate(rows, 1)}
    labels = read_lines(LABELS / f"{language}.jsonl")
    return [story | texts[story["id"]] for story in labels if story["part"] == part]


def written_stories():
    """The stories in labels/written/, in the same form, each with its file's name as `writer`."""
    for file in sorted((LABELS / "written").glob("*.txt")):
        language = file.name[:2]
        for block in file.read_text("utf-8").split("# ")[1:]:
            name, *lines = block.strip().split("\n")
            rows = [[field.strip() for field in line.split("|")] for line in lines]
            text, sentences = "", []
            for sentence, _, _ in rows:
                text += "\n\n" if sentence[0] == "¶" else " " * (language == "en")
                sentences.append((len(text), len(text := text + sentence.lstrip("¶"))))
            labels = {profile: [row[at] for row in rows] for at, profile in enumerate(PROFILES, 1)}
            yield {"id": name, "writer": file.stem, "text": text, "sentences": sentences} | labels


def fold_of(story_id):
    """The part that a story is held out with, when a classifier is cross-validated."""
    return zlib.crc32(story_id.encode()) % FOLDS


def is_fitting(name, labels):
    """Whether a sentence's labels list this gesture."""
    return LABEL_OF.get(name, name) in labels.replace("!", "").split()


def placed_gestures(plan):
    """Each gesture's name and offset. A bridge is placed with the gesture after it."""
    placed, waiting = [], []
    for move in plan.performance.moves:
        if move.reason != "rest":
            waiting.append(move.name)
        if move.span:
            placed += [(name, move.span[0]) for name in waiting]
            waiting = []
    return placed + [(name, None) for name in waiting]


def judge(story, profile, gestures):
    """Counts the gestures, those that fit, the sentences that call for one, and those served."""
    starts = [start for start, _ in story["sentences"]]
    labels = story[profile]
    counts, served = Counter(gestures=len(gestures)), set()
    for name, offset in gestures:
        if offset is not None:
            sentence = max(bisect_right(starts, offset) - 1, 0)
            if is_fitting(name, labels[sentence]):
                counts["fit"] += 1
                served.add(sentence)
    calling = {sentence for sentence, label in enumerate(labels) if "!" in label}
    return counts + Counter(calling=len(calling), served=len(calling & served))


def share(count, total):
    return f"{count / max(total, 1):4.0%} ({count}/{total})"


def report_gestures(heading, stories, provider):
    for profile, narrate in product(PROFILES, (False, True)):
        counts = Counter()
        for story in stories:
            request = PlanRequest(
                story["text"], CATALOG.get(profile), mode="story", narrate=narrate
            )
            plan = StoryPlanner(provider).plan(request)
            if plan.degraded:
                raise SystemExit(f"{provider.name} failed: {plan.degraded_cause}")
            counts += judge(story, profile, placed_gestures(plan))
        print(
            f"{heading} {profile:6} {'narrated' if narrate else 'silent':8}",
            f"fit {share(counts['fit'], counts['gestures']):16}",
            f"served {share(counts['served'], counts['calling'])}",
        )


def report_boundaries(heading, rows, provider):
    """As `storymotion eval` scores them: on the text without its line breaks."""
    for profile in map(CATALOG.get, PROFILES):
        figures = score(
            [run_trial(row, provider, profile) for row in rows], profile, [provider.name]
        )
        print(
            f"{heading} {profile.name:6} boundary F1 {figures['boundaries']['f1']:.3f};",
            f"every sentence {figures['every_sentence']['f1']:.3f}",
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="holds stories_en.jsonl and stories_zh.jsonl")
    parser.add_argument("--provider", nargs="+", default=["mock"])
    parser.add_argument("--part", nargs="+", choices=["tune", "dev", "report"], default=["tune"])
    options = parser.parse_args()
    for name in options.provider:
        provider = build_provider(name, Settings())
        if isinstance(provider, SemanticProvider):
            provider.wait_until_loaded()
        for part, language in product(options.part, ("en", "zh")):
            heading = f"{name} {part} {language}"
            stories = labelled_stories(options.folder, language, part)
            report_gestures(heading, stories, provider)
            lines = {story["line"] for story in stories}
            rows = read_rows(options.folder / f"stories_{language}.jsonl", CATALOG)
            report_boundaries(heading, [row for row in rows if row.line in lines], provider)


if __name__ == "__main__":
    main()
