"""Real Kokoro, Piper and espeak-ng, with a recogniser as the audience."""

import math
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from providers.voices.text import language_of, spoken
from services.model import SetupError
from tests.support.processes import ROOT
from tests.support.voices import (
    espeak_settings,
    kokoro_settings,
    piper_settings,
    recorder,
    transcribe,
    word_times,
)

# PyTorch and transformers warn about their own insides.
pytestmark = pytest.mark.filterwarnings("ignore:::torch", "ignore:::transformers")


def record(speech, text):
    return speech.record(text, deadline=math.inf, story_id="s")


@pytest.fixture(scope="module")
def kokoro():
    with recorder(**kokoro_settings()) as speech:
        yield speech


def check_english(speech, least):
    text = "The little bear opened the door, and saw 12 rabbits."
    made = record(speech, text)
    heard = dict(word_times(speech.wav(made.audio)))
    words = ["little", "bear", "opened", "door", "and", "saw", "rabbits"]
    places = {word: text.index(word) for word in words} | {"twelve": text.index("12")}
    errors = [made.timing.starts[at] - heard[word] for word, at in places.items() if word in heard]
    assert len(errors) >= least, heard
    # Piper says a text differently each time, so one word may be further off.
    assert sorted(map(abs, errors))[-2] <= 0.3


def test_kokoro_is_understood_in_english_and_its_words_come_when_it_says(kokoro):
    check_english(kokoro, least=7)


def test_piper_is_understood_and_its_words_come_when_it_says():
    with recorder(**piper_settings()) as speech:
        check_english(speech, least=5)
        assert "VOICE_ZH" in record(speech, "你好").failure


def test_a_sound_that_two_workers_ask_for_is_made_once():
    """Piper never says a text in the same way twice."""
    with recorder(**piper_settings()) as one, recorder(**piper_settings()) as other:
        first, second = (each.wav(record(each, "It is noon.").audio) for each in (one, other))
    assert first == second


def test_espeak_is_mostly_understood_and_takes_no_text_for_a_flag():
    with recorder(**espeak_settings()) as speech:
        check_english(speech, least=4)
        assert record(speech, "--version 你好\0").audio


def test_kokoro_is_understood_in_chinese(kokoro):
    heard = transcribe(kokoro.wav(record(kokoro, "今天我们有2个新朋友。").audio), "zh")
    assert "今天我们有两个新朋友" in heard


def test_piper_is_started_again_after_it_dies():
    with recorder(**piper_settings()) as speech:
        assert record(speech, "One.").audio
        family = psutil.Process().children(recursive=True)
        [child] = (one for one in family if "piper" in one.cmdline())
        child.kill()
        assert "its program ended" in record(speech, "Two.").failure
        assert record(speech, "Three.").audio


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("Dr. Lee paid $3.50 in 1998.", "Doctor Lee paid three dollars fifty in 19 98."),
        ("2024年，2只猫走了1,200步", "二零二四年，两只猫走了一千二百步"),
        ("10年后的10:30，涨了3.5%", "十年后的十点三十分，涨了百分之三点五"),
        ("第2个电话是13800138000", "第二个电话是一三八零零一三八零零零"),
    ],
)
def test_kokoro_reads_numbers_and_titles_as_a_person_does(written, said):
    assert phonemes(written) == phonemes(said)


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("他说：Hello，我是Tom。", "ʂwo→: həlˈO, wo↓"),
        ("Xiaoming waved", "ɕjau→mi→ŋ wˈAvd"),
        ("高兴地跳", "tɤ"),
        ("长长的路", "ꭧʰa↗ŋꭧʰa↗ŋ"),
        ("长出", "ꭧa↓ŋ"),
    ],
)
def test_kokoro_reads_each_word_by_its_own_language_and_sense(text, holds):
    assert holds in phonemes(text)


def phonemes(text):
    kokoro_settings()
    from providers.voices.kokoro.phonemes import phonemes

    return phonemes(spoken(text), language_of(text))


def test_a_folder_that_is_wrong_or_incomplete_is_named():
    settings = kokoro_settings()
    with pytest.raises(SetupError, match=r"lacks voices/zf_nobody\.bin"):
        recorder(**settings, VOICE_ZH="zf_nobody")
    with pytest.raises(SetupError, match="is no folder"):
        recorder(**settings | {"VOICE_MODEL": "./lost"})


def test_a_damaged_model_fails_with_its_remedy():
    for name in ("model.onnx", "tokenizer.json", "af_heart.bin", "zf_xiaoxiao.bin"):
        Path(name).write_text("half a download")
    with recorder(**kokoro_settings() | {"VOICE_MODEL": "."}) as speech:
        assert "download them again" in record(speech, "Hello.").failure


def test_a_download_that_fails_names_the_ways_round_it(tmp_path):
    nowhere = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    done = subprocess.run(
        [sys.executable, "-m", "services.runtime.download_voice"],
        env=os.environ | piper_settings() | nowhere | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert "HF_ENDPOINT names a mirror, and VOICE_MODEL a folder" in done.stderr
    assert "Traceback" not in done.stderr
