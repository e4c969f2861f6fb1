"""Transcribes a recording with Whisper.

`python -m bot.models.whisper MODEL`: a recording on stdin, its words on stdout, a failure as stderr's last line.
"""

import io
import sys
from typing import Any

from bot.core.language import N_

RATE = 16_000
WINDOW = 30 * RATE  # what Whisper hears at once
LONGEST = 600 * RATE  # a file can claim to be shorter than it is
FRAME = RATE // 50

# The parent process puts these into the chat's language.
TOO_LONG = N_("That recording is longer than it says, and over the limit. Send a shorter one.")
UNPLAYABLE = N_("That recording cannot be played. Record it again, or type your question.")
NO_MODEL = N_("Cannot load {model}. Check COUNCIL_VOICE_MODEL, and that huggingface.co can be reached.")
COMPLAINTS = (TOO_LONG, UNPLAYABLE, NO_MODEL)


def decode(recording: bytes) -> Any:
    import av
    import numpy

    pieces, length = [numpy.zeros(0, "float32")], 0
    try:
        with av.open(io.BytesIO(recording), options={"protocol_whitelist": "none"}) as container:
            resampler = av.AudioResampler("flt", "mono", RATE)
            for frame in container.decode(audio=0):
                for resampled in resampler.resample(frame):
                    pieces.append(resampled.to_ndarray()[0])
                    if (length := length + resampled.samples) > LONGEST:
                        sys.exit(TOO_LONG)
    except (av.FFmpegError, IndexError):
        sys.exit(UNPLAYABLE)
    return numpy.concatenate(pieces)


def has_speech(samples: Any) -> bool:
    """Whether the loudness rises and falls as speech does. Whisper makes up words for silence, hum and hiss."""
    import numpy

    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME)
    if not len(loudness := frames.std(axis=1)):
        return False
    return bool((loudness > max(0.002, 3 * numpy.percentile(loudness, 10))).sum() >= 8)


def transcribe(model_id: str, samples: Any) -> str:
    from transformers import WhisperForConditionalGeneration, WhisperProcessor

    try:
        processor = WhisperProcessor.from_pretrained(model_id)
        model = WhisperForConditionalGeneration.from_pretrained(model_id, dtype="float32")
    except (OSError, ValueError):
        sys.exit(NO_MODEL)
    long = len(samples) > WINDOW
    heard = processor(
        samples,
        sampling_rate=RATE,
        return_tensors="pt",
        return_attention_mask=True,
        truncation=False,
        padding="longest" if long else "max_length",
    )
    task = {"task": "transcribe"} if model.generation_config.is_multilingual else {}
    tokens = model.generate(**heard, **task, return_timestamps=long)
    return str(processor.batch_decode(tokens, skip_special_tokens=True)[0])


if __name__ == "__main__":
    if has_speech(sound := decode(sys.stdin.buffer.read())):
        sys.stdout.buffer.write(transcribe(sys.argv[1], sound).encode())
