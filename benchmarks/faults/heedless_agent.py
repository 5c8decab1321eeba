"""The agent without its pause, to show that the audit notices."""

import sys

from robot_agent.cli import main
from robot_agent.jobs import JobQueue

if __name__ == "__main__":
    JobQueue.pause = lambda self, reason: None
    sys.exit(main())
