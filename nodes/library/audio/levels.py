"""Sets how loud signals are, and where, and puts them together."""

from typing import Annotated, Literal

import numpy as np

from ....runtime.audio.mixing import Ramp
from ....runtime.audio.mixing.blocks import left_of
from ....runtime.audio.mixing.levels import OFF
from ...audio import Block, Ramped, Signal, amplitude, audio_node, is_silent
from ...ports import Range, Seconds, Setting, Unit

Share = Annotated[Ramped, Range(0, 1)]


@audio_node("audio.gain")
def gain(
    audio: Signal,
    decibels: Annotated[Ramped, Range(OFF, 48), Unit("dB"), "-6 halves it, and -80 is off."] = 0.0,
) -> Signal:
    """Louder or softer."""
    return audio if is_silent(audio) else audio * (amplitude(decibels) * (decibels > OFF))


@audio_node("audio.mix")
def mix(block: Block, audio: list[Signal]) -> Signal:
    """The sum of some signals."""
    heard = [each for each in audio if not is_silent(each)]
    return sum(heard[1:], heard[0]) if heard else block.silence


@audio_node("audio.pan")
def pan(
    audio: Signal, position: Annotated[Ramped, Range(-1, 1), "-1 is left, and 1 is right."] = 0.0
) -> Signal:
    """Moves the sound to one side, at a constant power. Stereo narrows, so neither side is lost."""
    if is_silent(audio):
        return audio
    position, left, right = left_of(position), audio[:, :1], audio[:, 1:]
    angle, middle = (position + 1) * (np.pi / 4), (left + right) * 0.5**0.5
    side = (left - right) * (1 - abs(position)) / 2
    return np.hstack([middle * np.cos(angle) + side, middle * np.sin(angle) - side])


@audio_node("audio.cross_fade")
def cross_fade(
    a: Signal,
    b: Signal,
    amount: Annotated[Share, "0 is all `a`, and 1 is all `b`."] = 0.5,
    curve: Annotated[
        Literal["power", "linear"],
        Setting,
        "`power` keeps the loudness between different sounds, and `linear` between alike ones.",
    ] = "power",
) -> Signal:
    """Fades between two signals."""
    if is_silent(a) and is_silent(b):
        return a
    if curve == "linear":
        return a * (1 - amount) + b * amount
    return a * np.sin((1 - amount) * (np.pi / 2)) + b * np.sin(amount * (np.pi / 2))


@audio_node("audio.glide")
class Glide:
    """Follows a number in a straight line, for a change that should take longer than 30 ms."""

    ramp: Ramp = Ramp()

    def __call__(self, block: Block, value: float, seconds: Seconds = 1.0) -> Signal:
        return block.signal(self.ramp(block, value, seconds))
