"""The process that runs piper. It answers each `Order` that it reads, until its input ends.

Piper is under the GPL, and no other module imports it.
"""

import functools
import logging
import os
import sys
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from .scripts import NO_EXTRA, Script, SpeechError, hub_path
from .synthesis import Answer, Order
from .takes import Take, take_of
from .visemes import PAUSE

REPOSITORY = "rhasspy/piper-voices"
MAX_PHONEMES = 1500  # digits and symbols can each be many words

_GAP = 0.2  # seconds between sentences
_PEAK = 0.8
# Seconds by which a phoneme is heard before its timing says. With this, three voices were quietest
# in m, b and p against their vowels.
_LEAD = 0.03


def answer(order: Order) -> Answer:
    """It doesn't raise."""
    name = order.script.voice
    try:
        voice = _voice(name, order.model, order.edition)
    except ImportError:
        return Answer(error=NO_EXTRA, is_voices=True)
    except SpeechError as error:
        return Answer(error=str(error), is_voices=True)
    except Exception as error:  # noqa: BLE001  onnx raises many kinds, with no base of its own
        return Answer(error=f"the voice {name!r} can't be loaded: {_brief(error)}", is_voices=True)
    try:
        return Answer(_spoken(voice, order.script))
    except Exception as error:  # noqa: BLE001
        return Answer(error=f"the voice {name!r} can't speak a line: {_brief(error)}")


@functools.lru_cache(maxsize=4)
def _voice(name: str, model: str, edition: str) -> Any:
    import onnx  # noqa: F401  Without it, piper gives no timings
    from piper import PiperVoice

    return PiperVoice.load(model or _fetched(name), include_alignments=True)


def _fetched(name: str) -> Path:
    import huggingface_hub
    from huggingface_hub.errors import LocalEntryNotFoundError

    fetch = functools.partial(huggingface_hub.hf_hub_download, REPOSITORY)
    try:
        settings = Path(fetch(f"{hub_path(name)}.json"))
        # A snapshot's folder is named by its commit, and the two files must be of the same one.
        return Path(fetch(str(hub_path(name)), revision=settings.parents[4].name))
    except LocalEntryNotFoundError:
        cause = "the network can't be reached, or has refused it"
    except Exception as error:  # noqa: BLE001
        status = getattr(getattr(error, "response", None), "status_code", None)
        cause = "it has none of that name" if status == 404 else _brief(error)
    raise SpeechError(f"the voice {name!r} can't be fetched from {REPOSITORY}: {cause}")


def _spoken(voice: Any, script: Script) -> Take:
    from piper import SynthesisConfig

    if sum(map(len, voice.phonemize(script.words))) > MAX_PHONEMES:
        raise SpeechError(f"it has over {MAX_PHONEMES} phonemes. Split it")
    rate, slowness = voice.config.sample_rate, voice.config.length_scale / script.speed
    speaker = _speaker_of(voice.config, script.speaker)
    options = SynthesisConfig(speaker_id=speaker, length_scale=slowness, volume=_PEAK)
    gap = np.zeros(round(_GAP / script.speed * rate), np.float32)
    parts, phonemes = [gap[:0]], list[tuple[str, int]]()
    for sentence in voice.synthesize(script.words, options, include_alignments=True):
        if not sentence.phoneme_alignments:
            raise SpeechError("its model gives no timings of phonemes")
        if phonemes:
            parts.append(gap)
            phonemes.append((PAUSE, len(gap)))
        parts.append(sentence.audio_float_array)
        phonemes += _timed(sentence, round(_LEAD * rate))
    return take_of(np.concatenate(parts), rate, phonemes)


def _timed(sentence: Any, lead: int) -> list[tuple[str, int]]:
    """Piper counts the pad after a phoneme as its own, but a pad sounds as the next one does."""
    lengths = [int(each.num_samples) for each in sentence.phoneme_alignments]
    pads = np.cumsum([len(each.phoneme_ids) for each in sentence.phoneme_alignments[:-1]]) - 1
    ends = np.maximum(np.cumsum(lengths[:-1]) - sentence.phoneme_id_samples[pads] - lead, 0)
    spans = np.diff(ends, prepend=0, append=len(sentence.audio_float_array)).tolist()
    return [(e.phoneme, span) for e, span in zip(sentence.phoneme_alignments, spans, strict=True)]


def _speaker_of(config: Any, speaker: str) -> int | None:
    if not speaker:
        return None
    numbers = {str(each): each for each in range(config.num_speakers)} | config.speaker_id_map
    if speaker not in numbers:
        known = ", ".join(map(repr, list(config.speaker_id_map or numbers)[:8]))
        raise SpeechError(f"it has no speaker {speaker[:40]!r}. Its speakers include {known}")
    return numbers[speaker]


def _brief(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".")[:200] or type(error).__name__


def main() -> None:
    """Orders and answers are lines of JSON."""
    logging.disable(logging.WARNING)  # the game tells of a fault, once
    if hasattr(os, "nice"):
        os.nice(5)  # frames and the mixer come first
    answers = os.dup(1)
    os.dup2(2, 1)  # whatever a library prints
    try:
        with os.fdopen(answers, "wb") as out:
            for line in sys.stdin.buffer:
                out.write(
                    msgspec.json.encode(answer(msgspec.json.decode(line, type=Order))) + b"\n"
                )
                out.flush()
    except (OSError, KeyboardInterrupt):  # the game has ended
        pass


if __name__ == "__main__":
    main()
