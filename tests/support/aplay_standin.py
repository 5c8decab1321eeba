"""python aplay_standin.py LOG FILE: logs a sound, and takes as long as it lasts. See player.py."""

import os
import sys
import time

# Before the slower imports: aplay starts in a few milliseconds, even on a busy machine.
began = time.monotonic()


def play(log, path):
    import json
    import shutil
    import wave

    def note(**entry):
        with open(log, "a") as file:  # noqa: PTH123
            file.write(json.dumps(entry) + "\n")

    kept = shutil.copy(path, f"{log}.{time.monotonic_ns()}.wav")
    with wave.open(kept) as reader:
        seconds = reader.getnframes() / reader.getframerate()
    note(event="play", time=began, wav=kept, seconds=seconds, pid=os.getpid())
    time.sleep(max(0, began + seconds - time.monotonic()))
    note(event="played", time=time.monotonic())


if __name__ == "__main__":
    play(*sys.argv[1:])
