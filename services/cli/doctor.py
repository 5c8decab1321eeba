from __future__ import annotations

import re
import sys
from collections.abc import Callable

import click
from pydantic import SecretStr

from services.cli._terminal import counted, say
from services.model import SetupError
from services.runtime.checks import Findings, Verdict, check_env_file, checks_for
from services.settings import load_settings

_COLOURS = {"ok": None, "warn": "yellow", "FAIL": "red"}


@click.command()
def command() -> None:
    """Check the settings, the profiles, Redis and the port, and call each provider and the voice.

    The exit status is 1 if a check fails. A warning leaves it at 0.
    """
    report = _Report()
    report.run(".env", check_env_file)
    try:
        settings = load_settings()
    except SetupError as error:
        remedy = "Mend it; the other checks need the settings."
        report.show("settings", "FAIL", f"{str(error).rstrip('.')}. {remedy}")
    else:
        report.secrets = [
            value.get_secret_value() for _, value in settings if isinstance(value, SecretStr)
        ]
        report.show("settings", "ok", f"The provider is {','.join(settings.providers)}.")
        for name, check in checks_for(settings):
            report.run(name, check)
    say(f"{counted(report.failures, 'check')} failed." if report.failures else "Ready.", label="\n")
    sys.exit(1 if report.failures else 0)


class _Report:
    def __init__(self) -> None:
        self.failures = 0
        self.secrets: list[str] = []

    def run(self, name: str, check: Callable[[], Findings]) -> None:
        try:
            for verdict, text in check():
                self.show(name, verdict, text)
        except SetupError as error:
            self.show(name, "FAIL", str(error))

    def show(self, name: str, verdict: Verdict, text: str) -> None:
        self.failures += verdict == "FAIL"
        # People paste this report when they ask for help, and a server's error may quote a key.
        for secret in self.secrets:
            text = re.sub(rf"(?<!\w){re.escape(secret)}(?!\w)", "***", text)
        text = re.sub(r"://\S*@", "://***@", text)
        say(text, label=f"{verdict:<5} {name:<10}", fg=_COLOURS[verdict])
