"""A light stand-in for the model's program. It answers a question with its pid and the question."""

import json
import os
import sys
import time
from pathlib import Path

gate = Path(sys.argv[1])
while not gate.exists():
    time.sleep(0.01)
print(json.dumps({"error": gate.read_text()} if gate.read_text() else {"result": None}), flush=True)
for line in sys.stdin:
    question = json.loads(line)
    if question == "crash":
        sys.exit(1)
    while question == "wait" and gate.exists():
        gate.with_name("waiting").touch()
        time.sleep(0.01)
    print(json.dumps({"result": [os.getpid(), question]}), flush=True)
