"""What `backup` and `restore` share: which data they mean."""

from __future__ import annotations

from pathlib import Path

import click

from services.runtime.logs import configure_logging
from services.runtime.redis_probe import redis_address
from services.settings import Settings, load_settings
from services.wiring import reveal

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(path_type=Path, readable=False),
    help="Where the private Redis keeps its files.  [default: DATA_DIR]",
)


def data_settings(data_dir: Path | None) -> Settings:
    configure_logging("warning")
    return load_settings(data_dir=data_dir)


def place_of(settings: Settings) -> str:
    if url := reveal(settings.redis_url):
        return f"Redis at {redis_address(url)}, under the prefix {settings.redis_prefix}"
    return str(settings.data_dir)
