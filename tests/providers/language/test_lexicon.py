import pytest

from providers.base import EMOTIONS
from providers.language.lexicon import concepts, entries, lexicon
from providers.language.normalize import fold
from providers.language.words import lexicon_tokens

TOPICS = {"actions": set(concepts()), "speech": set(concepts()), "feelings": set(EMOTIONS)}
ROLES = {
    "actions": {"names", "implies", "feels", "look_alikes", "suggests", "hints"},
    "speech": {"says", "opens"},
    "feelings": {"intense", "names", "implies", "hints"},
}


def test_every_entry_is_found_in_its_own_text():
    def is_found(entry, sense):
        tokens = lexicon_tokens(entry.lstrip("=").replace("~", " "))
        found = lexicon().find(tokens)[sense.layer]
        return any((a, b) == (0, len(tokens.keys)) and sense in senses for a, _, b, senses in found)

    assert [entry for _, entry, sense in entries() if not is_found(entry, sense)] == []


def test_every_list_has_a_known_name():
    for layer, topic, role in {sense for _, _, sense in (*entries(), *entries(("hints",)))}:
        if layer != "grammar" and topic != "plain":
            assert topic in TOPICS[layer]
            assert role in ROLES[layer]


@pytest.mark.parametrize("language", ["zh", "en"])
def test_every_concept_has_words_in_each_language(language):
    covered = {sense.topic for one, _, sense in entries() if one == language}
    assert set(concepts()) <= covered


@pytest.mark.parametrize(
    "forms",
    [
        "dance dances danced dancing",
        "wave waves waved waving",
        "hop hops hopped hopping",
        "fly flies flew flown flying",
        "hurry hurries hurried",
        "happy happily happiness",
    ],
)
def test_inflections_share_a_key(forms):
    assert len(set(lexicon_tokens(forms).keys)) == 1


@pytest.mark.parametrize("pair", ["hoped hopped", "hug huge", "hat hated", "scar scared"])
def test_similar_words_keep_their_own_keys(pair):
    assert len(set(lexicon_tokens(pair).keys)) == 2


def test_folding_gives_one_spelling_and_loses_nothing_after_a_nul():
    assert fold("揮手，ＨＩ\0後退\ud800") == "挥手,hi 后退?"
