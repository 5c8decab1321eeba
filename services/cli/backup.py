from __future__ import annotations

import time
from contextlib import closing
from pathlib import Path

import click

from services.cli._data import data_dir_option, data_settings, place_of
from services.cli._terminal import counted, say
from services.delivery.backup_file import write_backup
from services.delivery.backups import take_backup
from services.model import SetupError
from services.runtime.data_access import with_redis
from services.runtime.folder import DataFolder
from services.wiring import build_store


@click.command()
@click.argument("file", type=click.Path(path_type=Path), default=".")
@click.option("--force", is_flag=True, help="Replace FILE if it exists.")
@data_dir_option
def command(file: Path, force: bool, data_dir: Path | None) -> None:
    """Save all of the service's data in FILE. The service may be running.

    If FILE is a folder, or is left out, the backup is named after the date and the time.
    """
    settings = data_settings(data_dir)
    if file.is_dir():
        file /= time.strftime("storymotion-%Y%m%d-%H%M%S.backup")
    if file.exists() and not (force and file.is_file()):
        raise SetupError(f"{file} exists. Name another file, or replace it with --force.")
    # A mistyped folder or prefix must not put an empty backup in a good one's place.
    nothing = SetupError(f"There is no data in {place_of(settings)}, so nothing was saved.")
    if not settings.redis_url and not DataFolder(settings.data_dir).redis.is_dir():
        raise nothing
    with with_redis(settings) as reached, closing(build_store(reached)) as store:
        backup = take_backup(store)
    if not backup.entries:
        raise nothing
    write_backup(file, backup)
    size = f"{file.stat().st_size / 1024:,.0f} KB"
    say(f"Saved {counted(len(backup.entries), 'key')} in {file} ({size}).")
    say("It holds people's stories, so keep it private. Your .env and profiles are not in it.")
