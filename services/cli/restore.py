from __future__ import annotations

import secrets
import time
from contextlib import closing
from datetime import datetime
from pathlib import Path

import click

from services.cli._data import data_dir_option, data_settings, place_of
from services.cli._terminal import counted, say
from services.delivery.backup_file import read_backup, write_backup
from services.delivery.backups import check_format, is_empty, take_backup
from services.delivery.store import Store
from services.model import Refusal, SetupError
from services.model.program import PROGRAM
from services.runtime.data_access import with_redis
from services.runtime.folder import DataFolder
from services.usecases.restore import restore
from services.wiring import build_store, reveal


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--yes", is_flag=True, help="Replace the present data without asking.")
@data_dir_option
def command(file: Path, yes: bool, data_dir: Path | None) -> None:
    """Replace all of the service's data with the backup in FILE. The service may be running.

    The present data is saved first. Afterwards every robot is stopped until you resume it, and no
    command from the backup is performed.
    """
    settings, backup = data_settings(data_dir), read_backup(file)
    check_format(backup)
    made = f"{datetime.fromisoformat(backup.created_at).astimezone():%Y-%m-%d %H:%M}"
    with with_redis(settings) as reached, closing(build_store(reached)) as store:
        if not is_empty(store):
            question = f"Replace the data in {place_of(settings)} with the backup of {made}?"
            if not yes:
                click.confirm(question, abort=True)
            kept = _keep_present(store, DataFolder(settings.data_dir))
            say(f"The data as it was is saved in {kept}.")
        try:
            robots = restore(store, reveal(reached.redis_url) or "", backup)
        except Refusal as refusal:
            raise SetupError(f"The restore is not complete, so run it again. {refusal}") from None
    say(f"Restored the backup of {made}. Keys and tokens are as they were then.")
    if robots:
        say(f"Stopped {counted(robots, 'robot')}, and cancelled what was queued or running.")
        say(f"Check them, then resume them in the console or with: {PROGRAM} stop --all --resume")


def _keep_present(store: Store, folder: DataFolder) -> Path:
    try:
        folder.copies.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise folder.unusable(error) from None
    name = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}-before-restore.backup"
    write_backup(folder.copies / name, take_backup(store))
    return folder.copies / name
