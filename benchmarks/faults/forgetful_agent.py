"""The agent with its journal switched off, to show that the audit notices."""

import sys

from robot_agent.cli import main
from robot_agent.journal import Journal


class ForgetfulJournal(Journal):
    """Writes no change. It keeps the agent's id, or the service would not offer a command again."""

    def _write(self, change, *, sync):
        pass


if __name__ == "__main__":
    sys.exit(main(open_journal=ForgetfulJournal))
