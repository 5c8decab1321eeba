"""A narrated plan as one WAV file and its subtitles."""

from __future__ import annotations

import io
import math
import wave
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from services.choreography.narration import Narrator
from services.choreography.retiming import with_words
from services.cli._terminal import say
from services.model import Plan, SetupError
from services.model.steps import Say
from services.profiles.request import PlanRequest
from services.settings import NO_VOICE, Settings
from services.wiring import build_recorder, build_text_planner


def export(
    request: PlanRequest,
    settings: Settings,
    wav: Path | None,
    subtitles: Path | None,
    *,
    source: str | None,
) -> Plan:
    """Plans the story and writes the files. `source` is the file that the story was read from."""
    if wav and settings.voice_provider == NO_VOICE:
        raise SetupError(
            "--wav needs a voice, and none is set. Set VOICE_PROVIDER=kokoro (or espeak, piper, "
            "dashscope or openai) in .env. --srt alone needs none."
        )
    subtitles = subtitles or _beside(wav)
    paths = [path for path in (wav, subtitles) if path]
    _check_paths(paths, source)
    with closing(build_recorder(settings)) as recorder:
        plan = build_text_planner(settings, recorder).plan(request)
        if wav and any(line.estimated and line.audio for line in _lines(plan)):
            # Planning does not wait long for a slow voice, but the file needs the true times.
            narrator = Narrator(recorder, math.inf, "export")
            plan = with_words(plan, plan, request.profile, request.limits, narrator)
        if wav:
            _write_wav(plan, wav, recorder.wav)
    _write_subtitles(_lines(plan), subtitles)
    say(f"Saved {' and '.join(map(str, paths))}.", err=True)
    return plan


def _beside(wav: Path | None) -> Path:
    if not (wav and wav.name):
        raise SetupError("--wav needs the name of a file, such as story.wav.")
    return wav.with_suffix(".srt")


def _check_paths(paths: Sequence[Path], source: str | None) -> None:
    """Before the voice's work, which can take minutes."""
    taken = {Path(source).resolve()} if source else set()
    for path in paths:
        if path.resolve() in taken:
            raise SetupError(f"{path} would be overwritten. Give --wav and --srt other names.")
        if not path.parent.is_dir():
            raise SetupError(f"{path} cannot be written: there is no folder {path.parent}.")
        taken.add(path.resolve())


def _lines(plan: Plan) -> list[Say]:
    steps = plan.performance.steps if plan.performance else []
    lines = [step for step in steps if isinstance(step, Say) and step.seconds]
    if not lines:
        raise SetupError("There are no words to export. To have orders read out, use --mode story.")
    return lines


def _write_wav(plan: Plan, path: Path, sound_of: Callable[[str], bytes]) -> None:
    """Each line at its time, with silence wherever the voice waits for the robot."""
    lines = _lines(plan)
    paths = [line.audio for line in lines if line.audio]
    if len(paths) < len(lines):
        raise SetupError(f"{path} was not written: the voice failed. {plan.degraded_cause or ''}")
    with _replacing(path) as draft, wave.open(str(draft), "wb") as whole:
        whole.setparams((1, 2, 24_000, 0, "NONE", ""))
        for line, audio in zip(lines, paths, strict=True):
            with wave.open(io.BytesIO(sound_of(audio))) as part:
                if line is lines[0]:
                    whole.setframerate(part.getframerate())
                _keep_silent(whole, line.at or 0)
                whole.writeframes(part.readframes(part.getnframes()))
        _keep_silent(whole, plan.seconds)


def _write_subtitles(lines: Sequence[Say], path: Path) -> None:
    cues = (
        f"{number}\n{_clock(line.at or 0)} --> {_clock((line.at or 0) + line.seconds)}\n"
        f"{' '.join(line.text.split())}\n\n"
        for number, line in enumerate(lines, 1)
    )
    with _replacing(path) as draft:
        draft.write_text("".join(cues), "utf-8")


def _clock(seconds: float) -> str:
    whole, thousandths = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02},{thousandths:03}"


def _keep_silent(whole: wave.Wave_write, until: float) -> None:
    rate = whole.getframerate()
    while (missing := round(until * rate) - whole.getnframes()) > 0:
        whole.writeframes(bytes(2 * min(missing, rate * 60)))


@contextmanager
def _replacing(path: Path) -> Iterator[Path]:
    """A failure leaves an earlier file as it was."""
    draft = path.with_name(f".{path.name}.part")
    try:
        draft.touch()
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SetupError(f"{path} cannot be written: {error.strerror}.") from None
