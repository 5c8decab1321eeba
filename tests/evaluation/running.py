import json
import os
import subprocess
import sys
from pathlib import Path


def run_eval(*arguments, rows=(), env=None):
    if rows:
        Path("[b]rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
        arguments = ("[b]rows.jsonl", *arguments)
    return subprocess.run(
        [sys.executable, "-m", "services.cli", "eval", *arguments],
        env={**os.environ, "PYTHONPATH": str(Path(__file__).parents[2]), **(env or {})},
        capture_output=True,
        text=True,
    )


def results(run):
    """The figures by language, of a run with --json on one file."""
    assert run.returncode == 0, run.stderr
    (languages,) = json.loads(run.stdout)["results"].values()
    return languages
