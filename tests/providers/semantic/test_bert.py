"""The numpy model against the library whose format it reads."""

from importlib.util import find_spec

import pytest

from services.settings import Settings
from tests.providers.semantic.scripts import run_script

pytestmark = pytest.mark.skipif(
    not find_spec("sentence_transformers"), reason="needs: pip install sentence-transformers"
)
QUIET = {"OMP_NUM_THREADS": "1", "HF_HUB_DISABLE_PROGRESS_BARS": "1", "HF_HUB_OFFLINE": "1"}


def test_it_embeds_as_sentence_transformers_does_and_leaves_other_kinds_to_it():
    script = """
        import json, pathlib, sys
        import numpy as np
        from huggingface_hub import try_to_load_from_cache
        from providers.semantic.bert import Bert
        from providers.semantic.encoder import Encoder
        from providers.semantic.phrases import phrases

        texts = [some[at] for some in phrases("emotions").values() for at in (0, -1)]
        texts += ["", " ", "𠀀𠀁 🙂‍ ｆｕｌｌ　ｗｉｄｔｈ", "naïve\\n\\tØ", "小熊说：hi! " * 90]
        ours = Encoder(sys.argv[1])
        assert isinstance(ours._model, Bert) and "torch" not in sys.modules

        snapshot = pathlib.Path(try_to_load_from_cache(sys.argv[1], "config.json")).parent
        other = pathlib.Path("other").absolute()
        other.mkdir()
        for file in snapshot.iterdir():
            if file.name != "config.json":
                (other / file.name).symlink_to(file)
        config = json.loads((snapshot / "config.json").read_text())
        (other / "config.json").write_text(json.dumps(config | {"hidden_act": "gelu_python"}))
        theirs = Encoder(str(other))
        assert not isinstance(theirs._model, Bert) and ours.identity == theirs.identity
        likeness = np.sum(ours.encode(texts) * theirs.encode(texts), axis=1)
        assert likeness.min() > 0.9999, likeness
    """
    run_script(script, Settings().semantic_model, env=QUIET)
