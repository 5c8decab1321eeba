"""`storymotion plan`: the plan for a text, with no service and no Redis."""

from __future__ import annotations

import io
import os
import re
import sys
from contextlib import closing
from pathlib import Path
from typing import Any, get_args

import click
from pydantic import ValidationError

from services.cli._input import check_unicode, read_input
from services.model import Limits, Mode, SetupError
from services.model.validation import describe
from services.profiles.request import PlanRequest
from services.settings import load_settings
from services.wiring import build_catalog, build_recorder, build_text_planner

_LONGEST_LIKELY_ORDER = 200
_RAW_CONTROL = re.compile("[\x7f-\x9f]")  # JSON does not ask for these to be escaped


@click.command()
@click.argument("file", required=False)
@click.option("--text", help="The text itself, in place of a file.")
@click.option("--json", "as_json", is_flag=True, help="Print the plan as JSON.")
@click.option("--profile", help="The robot model.  [default: DEFAULT_PROFILE]")
@click.option(
    "--mode",
    type=click.Choice(get_args(Mode)),
    default="auto",
    show_default=True,
    help="Read the text as a story or as orders.",
)
@click.option(
    "--max-seconds",
    type=float,
    metavar="N",
    help="The time limit.  [default: 120, or the time to read a story aloud if longer]",
)
@click.option(
    "--stage",
    metavar="N|none",
    default="profile",
    help="How many moves from its start the robot may go.  [default: the profile's]",
)
@click.option("--return-to-start", is_flag=True, help="Walk back at the end of a story.")
@click.option("--narrate", is_flag=True, help="Add the words, in step with the gestures.")
@click.option(
    "--wav",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Save the narration as one sound, with subtitles beside it. Needs VOICE_PROVIDER.",
)
@click.option(
    "--srt", type=click.Path(dir_okay=False, path_type=Path), help="Save the subtitles here."
)
@click.option("--encoding", help="The file's encoding, such as gbk or big5, if it is misread.")
def command(
    file: str | None,
    text: str | None,
    as_json: bool,
    profile: str | None,
    mode: Mode,
    narrate: bool,
    wav: Path | None,
    srt: Path | None,
    encoding: str | None,
    **limit_options: Any,
) -> None:
    """Print the plan for the text in FILE, on standard input (-), or after --text."""
    limits = _limits(**limit_options)
    if text is None:
        if file is None and sys.stdin.isatty():
            raise click.UsageError("Give a FILE, - for standard input, or --text.")
        if file not in (None, "-") and not os.path.lexists(file):
            raise SetupError(f"There is no file {file!r}. To give the text itself, use --text.")
        text = read_input("-" if file is None else file, encoding)
    elif file is not None:
        raise click.UsageError("Give either FILE or --text, not both.")
    check_unicode(text)
    settings = load_settings()
    robot = build_catalog(settings).get(profile or settings.default_profile)
    request = PlanRequest(text, robot, limits, mode, narrate=narrate or bool(wav or srt))
    if wav or srt:
        from services.cli._export import export

        plan = export(request, settings, wav, srt, source=file)
    elif narrate:
        with closing(build_recorder(settings)) as recorder:
            plan = build_text_planner(settings, recorder).plan(request)
    else:
        plan = build_text_planner(settings).plan(request)
    if as_json:
        document = _RAW_CONTROL.sub(lambda c: f"\\u{ord(c[0]):04x}", plan.model_dump_json(indent=2))
        click.echo(document.encode())  # UTF-8, whatever the console's code page
        return
    from services.cli._plan_table import print_plan  # JSON needs no tables

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    print_plan(plan, robot, text)
    if (mode, plan.kind) == ("auto", "story") and 0 < len(text.strip()) <= _LONGEST_LIKELY_ORDER:
        click.echo("If these are orders, --mode command names what this robot cannot do.")


def _limits(max_seconds: float | None, stage: str, return_to_start: bool) -> Limits:
    try:
        return Limits.model_validate(
            {
                "max_seconds": max_seconds,
                "stage": None if stage.lower() in ("none", "null") else stage,
                "return_to_start": return_to_start,
            }
        )
    except ValidationError as error:
        field, _, cause = describe(error).partition(": ")
        flag = "--" + field.replace("_", "-")
        raise click.BadParameter(cause.split(";")[0], param_hint=flag) from None
