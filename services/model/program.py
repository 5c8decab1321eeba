"""How this user starts storymotion, for hints that name a command."""

from __future__ import annotations

import os
import shlex

# `./run` sets it, since it keeps `storymotion` in a .venv that is not on PATH.
PROGRAM = shlex.quote(os.environ.get("STORYMOTION_COMMAND") or "storymotion")
