"""Classic firmware that ignores an id it has seen. It prints its steps as the sim driver does.

python -m benchmarks.faults.classic_firmware URL ROBOT
"""

import contextlib
import sys
import time
from collections import Counter

import requests


def main(url, robot):
    seen, steps = set(), Counter()
    while True:
        time.sleep(0.1)
        with contextlib.suppress(requests.RequestException):
            reply = requests.get(f"{url}/poll/{robot}", timeout=3).json()
            if not (given := reply.get("command_id")):
                continue
            # Only the audit's record knows that a story's passages belong together.
            command = given.partition("-")[0]
            for action in () if given in seen else reply["action_sequence"]:
                steps[command] += 1
                print(f"{command} step={steps[command]} segment=1 action={action}", flush=True)
                time.sleep(0.1)
            seen.add(given)
            requests.post(f"{url}/ack/{robot}", json={"command_id": given}, timeout=3)


if __name__ == "__main__":
    main(*sys.argv[1:])
