"""The report: figures for each file and language, as JSON or as tables."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich import box
from rich.markup import escape
from rich.table import Table
from rich.text import Text

from services.evaluation.scores import Figures, score
from services.evaluation.trials import Trial
from services.profiles import Profile

_TITLES = {
    "emotion_six_labels": "emotion, six labels",
    "emotion_all_labels": "emotion, all labels",
    "named_found": "named action found",
    "implied_found": "implied action found",
    "forbidden_avoided": "forbidden action avoided",
    "every_sentence": "  cutting every sentence",
    "misread_as_stories": "  taken for stories",
    "refused_though_possible": "  of those that it can do",
    "median_ms": "ms a row, median",
    "p95_ms": "ms a row, 95th percentile",
}


def build_report(
    trials: Mapping[str, Sequence[Trial]], profile: Profile, providers: Sequence[str]
) -> dict[str, Any]:
    results = {}
    for file, of_file in trials.items():
        results[file] = {
            language: score([t for t in of_file if t.row.language == language], profile, providers)
            for language in sorted({trial.row.language for trial in of_file})
        }
    answers = [answer for of_file in trials.values() for t in of_file for answer in t.answers]
    return {
        "format_version": 1,
        "provider": ",".join(providers),
        "profile": profile.name,
        "results": results,
        "failures": dict(Counter(answer.failure for answer in answers if answer.failure)),
    }


def tables(report: Mapping[str, Any]) -> Iterator[Text | Table]:
    for file, languages in report["results"].items():
        yield Text(f"{file}: {report['provider']} on {report['profile']}", style="bold")
        table = Table("", *map(escape, languages), box=box.SIMPLE_HEAD)
        for name in dict.fromkeys(name for figures in languages.values() for name in figures):
            cells = (Text(_cell(figures.get(name))) for figures in languages.values())
            table.add_row(_TITLES.get(name, name.replace("_", " ")), *cells)
        yield table


def _cell(figure: Figures | float | None) -> str:
    if figure is None:
        return ""
    if not isinstance(figure, dict):
        return f"{figure:,}"
    if "share" in figure:
        share = f"{figure['share']:.0%} ({figure['count']}/{figure['of']})"
        return f"{figure['name']} {share}" if "name" in figure else share
    if "f1" in figure:
        return "F1 {f1:.2f} (P {precision:.2f}, R {recall:.2f})".format(**figure)
    return "\n".join(f"{name} {count}" for name, count in figure.items())
