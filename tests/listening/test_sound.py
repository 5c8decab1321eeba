import io
import struct
import subprocess
import sys

import pytest

from tests.support.processes import ROOT
from tests.support.room import RATE, from_wav, np


def wav(samples, rate, channels, kind, bits, *, extensible=False):
    if kind == 3:
        data = samples.astype(f"<f{bits // 8}").reshape(-1, 1).view(np.uint8)
    elif bits == 8:
        data = (samples * 127 + 128).astype(np.uint8).reshape(-1, 1)
    else:
        data = (samples * 2**31).astype("<i4").reshape(-1, 1).view(np.uint8)[:, 4 - bits // 8 :]
    frame = channels * bits // 8
    layout = struct.pack("<HHIIHH", 0xFFFE if extensible else kind, channels, rate, 0, frame, bits)
    layout += struct.pack("<HHIH14x", 22, bits, 0, kind) * extensible
    chunks = {b"JUNK": b"odd", b"fmt ": layout, b"data": np.repeat(data, channels, 0).tobytes()}
    chunks[b"LIST"] = b"\x7f" * 4_000
    body = b"".join(
        name + struct.pack("<I", len(one)) + one + bytes(len(one) % 2)
        for name, one in chunks.items()
    )
    return b"RIFF" + struct.pack("<I", len(body) + 4) + b"WAVE" + body


def tone(rate):
    return 0.5 * np.sin(2 * np.pi * 440 * np.arange(rate) / rate)


@pytest.mark.parametrize(
    ("rate", "channels", "kind", "bits", "extensible"),
    [
        (8_000, 1, 1, 8, False),
        (16_000, 1, 1, 16, False),
        (22_050, 2, 1, 16, False),
        (44_100, 2, 1, 24, True),
        (48_000, 6, 1, 32, True),
        (48_000, 2, 3, 32, False),
        (96_000, 1, 3, 64, True),
    ],
)
def test_every_common_wav_file_gives_the_same_sound(rate, channels, kind, bits, extensible):
    sound = from_wav(wav(tone(rate), rate, channels, kind, bits, extensible=extensible))
    assert RATE - 100 < len(sound) <= RATE
    assert np.abs(sound - tone(RATE)[: len(sound)])[100:].max() < 0.02


def test_a_file_of_another_kind_is_refused_with_the_remedy():
    from services.listening.microphone import from_file
    from services.model import SetupError

    with pytest.raises(SetupError, match="ffmpeg"):
        from_file(io.BytesIO(b"OggS" + bytes(100)))


@pytest.mark.parametrize(
    ("model", "remedy"),
    [("small", "download_recognizer"), (".", "lacks model.bin"), ("/no/such", "is no folder")],
)
def test_a_missing_model_is_named_with_the_remedy(model, remedy, tmp_path):
    program = (
        "from services.wiring import Settings, build_recognizer\n"
        f"build_recognizer(Settings(recognizer_provider='whisper', recognizer_model={model!r}))"
    )
    env = {"PYTHONPATH": str(ROOT), "HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    done = subprocess.run([sys.executable, "-c", program], env=env, capture_output=True, text=True)
    assert remedy in done.stderr.splitlines()[-1]
