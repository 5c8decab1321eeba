"""The sounds of a narration."""

from __future__ import annotations

from functools import partial

from flask import Response, request
from pydantic import BaseModel, Field

from providers.threadpool import run_in_thread
from providers.voices.manner import shaped
from services.model.speaking import USUAL_VOLUME, SpeechSpeed, Volume
from services.usecases.record_speech import AUDIO_PATH
from services.web.context import planning
from services.web.routing import Routes

routes = Routes("Speech")


class SoundQuery(BaseModel):
    """A robot's manner of speaking."""

    volume: Volume = Field(USUAL_VOLUME, description=f"{USUAL_VOLUME} is as it was recorded.")
    speed: SpeechSpeed = Field(1.0, description="How many times as fast. The pitch stays.")


@routes.add(
    "GET",
    AUDIO_PATH + "{sound_id}.wav",
    who="anyone",  # A page's <audio> cannot send a key.
    media_type="audio/wav",
    errors=("not_found", "voice_unavailable"),
)
def get_audio(sound_id: str, query: SoundQuery) -> Response:
    """One clause, at the path that a `say` step names. It needs no key: the path is the secret.

    A sound that is not ready, or has left the cache, is made now. 503 says that the voice failed
    or is far behind.
    """
    wav = planning().recorder.fetch(sound_id)
    gain = (query.volume / USUAL_VOLUME) ** 2  # Equal steps of volume then sound about equal.
    if (gain, query.speed) != (1, 1):
        wav = run_in_thread(len(wav), partial(shaped, wav, gain, query.speed))
    reply = Response(wav, mimetype="audio/wav", headers={"Cache-Control": "private, max-age=3600"})
    # Safari plays only what it can ask for in ranges.
    reply.make_conditional(request, accept_ranges=True, complete_length=len(wav))
    return reply
