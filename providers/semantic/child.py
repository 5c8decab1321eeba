"""The program behind `ModelProcess`: `python -m providers.semantic.child MODEL`."""

from __future__ import annotations

import gc
import os
import sys

from providers.child import serve

_REMEDY = "The first start needs the network; else set SEMANTIC_MODEL to a model's folder."
_ENVIRONMENT = {
    # One thread: more would compete with the service, and crawl whenever a core is busy.
    **dict.fromkeys(("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"),
    "TOKENIZERS_PARALLELISM": "false",
    "HF_HUB_DISABLE_TELEMETRY": "1",  # else even a cached model's start goes to the network
}


def _load(name: str) -> object:
    os.environ.update(_ENVIRONMENT)
    gc.disable()  # collecting during these imports costs seconds
    from providers.semantic.encoder import Encoder
    from providers.semantic.model import Model

    model = Model(Encoder(name))
    gc.freeze()
    gc.enable()
    return model


if __name__ == "__main__":
    serve(lambda: _load(sys.argv[1]), sys.argv[1], _REMEDY)
