import pytest

from providers.base import EMOTIONS, ProviderError
from providers.language.lexicon import concepts
from providers.semantic import SemanticProvider
from providers.semantic import provider as provider_module
from providers.semantic.phrases import phrases


def test_a_missing_extra_is_refused_with_the_command_that_installs_it(monkeypatch):
    monkeypatch.setattr(provider_module, "find_spec", lambda name: None)
    with pytest.raises(ProviderError, match=r"pip install .*tokenizers") as refusal:
        SemanticProvider("any")
    assert refusal.value.permanent


@pytest.mark.parametrize("folder", ["/no/model", "./mini", "~/no-model", "models/mini", "a/b/c"])
def test_a_missing_folder_is_not_taken_for_a_name_on_the_hub(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(provider_module, "find_spec", lambda name: True)
    (tmp_path / "models").mkdir()
    with pytest.raises(ProviderError, match=r"SEMANTIC_MODEL: .* is not a folder") as refusal:
        SemanticProvider(folder)
    assert refusal.value.permanent


def test_phrases_are_for_every_emotion_and_known_concepts_in_both_languages():
    assert phrases("emotions").keys() == set(EMOTIONS)
    assert phrases("concepts").keys() <= {*concepts(), "nothing"}
    for some in (*phrases("emotions").values(), *phrases("concepts").values()):
        assert {phrase.isascii() for phrase in some} == {True, False}
