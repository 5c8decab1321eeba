from __future__ import annotations

import json
from pathlib import Path

import click
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, track

from providers.base import Provider, ProviderError
from providers.mock import MockProvider
from providers.resilience.chain import Chain
from providers.semantic import SemanticProvider
from services.cli._terminal import print_json
from services.evaluation.replies import report as reply_report
from services.evaluation.replies.cases import shipped_cases
from services.evaluation.report import build_report, tables
from services.evaluation.rows import Row, read_rows, shipped_files
from services.evaluation.trials import Trial, run_trial
from services.model import SetupError
from services.profiles import Catalog
from services.settings import Settings, load_settings
from services.wiring import build_catalog, build_provider

_SHIPPED = "shipped cases"


@click.command()
@click.argument("files", nargs=-1, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--provider", help="mock, semantic, dashscope, llama, or a cascade with commas.")
@click.option("--profile", help="The robot model; by default DEFAULT_PROFILE.")
@click.option("--split", type=click.Choice(["tune", "report"]), help="Use only this half.")
@click.option("--replies", is_flag=True, help="Measure each defence of a model's replies instead.")
@click.option("--json", "as_json", is_flag=True, help="Print the figures as JSON.")
def command(
    files: tuple[Path, ...],
    provider: str | None,
    profile: str | None,
    split: str | None,
    replies: bool,
    as_json: bool,
) -> None:
    """Measure a provider on labelled JSON Lines FILES, by default on the shipped cases.

    Exits with 1 if a model failed, since the figures are then partly the fallback's.
    """
    settings = load_settings(emotion_provider=provider)
    if replies:
        if files or profile:
            raise click.UsageError("--replies takes neither FILES nor --profile.")
        _measure_replies(settings, split, as_json)
        return
    catalog = build_catalog(settings)
    robot = catalog.get(profile or settings.default_profile)
    rows = _read(files, catalog, split)
    messages = Console(stderr=True)
    chain = _loaded_chain(settings, messages)

    trials: dict[str, list[Trial]] = {}
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    # Refreshed row by row: under gevent, a refreshing thread would wait for `mock` to finish.
    with Progress(*columns, console=messages, auto_refresh=False) as progress:
        task = progress.add_task("Planning", total=len(rows))
        for file, row in rows:
            own = catalog.get(row.profile) if row.is_routed and row.profile else robot
            trials.setdefault(file, []).append(run_trial(row, chain, own))
            progress.update(task, advance=1, refresh=True)

    report = build_report(trials, robot, settings.providers)
    if as_json:
        click.echo(json.dumps(report, indent=2))
    else:
        Console().print(*tables(report))
    if failures := report["failures"]:
        raise click.ClickException(
            f"{sum(failures.values())} answers came from a fallback, so these figures are not "
            f"the model's alone. The first cause: {next(iter(failures))}"
        )


def _measure_replies(settings: Settings, split: str | None, as_json: bool) -> None:
    providers = (build_provider(name, settings) for name in settings.providers)
    if not (model := next((one for one in providers if one.converses), None)):
        raise SetupError("--replies needs a chat model. Give --provider llama or dashscope.")
    cases = track(shipped_cases(split), "Asking", console=Console(stderr=True), auto_refresh=False)
    try:
        report = reply_report.measure(model, cases, settings.model_timeout_seconds)
    except ProviderError as error:
        raise SetupError(f"{model.name}: {error}") from None
    if as_json:
        print_json(report)
    else:
        Console().print(*reply_report.tables(report))


def _read(files: tuple[Path, ...], catalog: Catalog, split: str | None) -> list[tuple[str, Row]]:
    """Every row is checked before the first call, which may cost money."""
    rows = [
        (str(path) if files else _SHIPPED, row)
        for path in dict.fromkeys(files or shipped_files())
        for row in read_rows(path, catalog)
        if split in (None, row.split)
    ]
    if not rows:
        raise SetupError(f"No row is in the {split} half. Leave out --split.")
    return rows


def _loaded_chain(settings: Settings, messages: Console) -> Provider:
    """Loading is waited for here, so that it counts as neither latency nor a fallback."""
    providers = [build_provider(name, settings) for name in settings.providers]
    try:
        for provider in providers:
            if isinstance(provider, SemanticProvider):
                with messages.status("Loading the semantic model"):
                    provider.wait_until_loaded()
    except ProviderError as error:
        raise SetupError(str(error)) from None
    return Chain(
        providers,
        fallback=MockProvider(),
        call_timeout=settings.model_timeout_seconds,
        concurrency=settings.model_concurrency,
    )
