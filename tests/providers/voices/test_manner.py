import math
from array import array
from itertools import pairwise

import pytest

from providers.voices.manner import shaped
from providers.voices.sound import read_wav, write_wav

RATE, PITCH, PEAK = 24_000, 130, 12_000
TONE = write_wav(
    RATE,
    array(
        "h", (round(PEAK * math.sin(math.tau * PITCH * n / RATE)) for n in range(RATE))
    ).tobytes(),
)


@pytest.mark.parametrize("speed", [0.5, 0.85, 1.3, 2])
def test_another_speed_keeps_the_pitch_and_makes_no_clicks(speed):
    rate, samples = read_wav(shaped(TONE, 1, speed))
    assert (rate, len(samples)) == (RATE, round(RATE / speed))
    steady = samples[: len(samples) * 4 // 5]
    periods = sum(one < 0 <= other for one, other in pairwise(steady))
    assert periods * RATE / len(steady) == pytest.approx(PITCH, rel=0.03)
    steepest = PEAK * math.tau * PITCH / RATE
    assert max(abs(one - other) for one, other in pairwise(steady)) < 1.2 * steepest


@pytest.mark.parametrize(("gain", "peak"), [(0, 0), (0.25, 3_000), (2, 20_460), (9, 32_677)])
def test_another_volume_never_wraps_around(gain, peak):
    _, samples = read_wav(shaped(TONE, gain, 1))
    assert (min(samples), max(samples)) == pytest.approx((-peak, peak), abs=20)
