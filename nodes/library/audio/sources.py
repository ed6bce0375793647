"""Where an audio graph's sound comes from."""

from dataclasses import field
from typing import Annotated, Any, Literal

import numpy as np

from ....runtime.assets.media_suffixes import SOUND_SUFFIXES
from ....runtime.audio.mixing.blocks import left_of
from ....runtime.audio.mixing.playheads import Playhead
from ...audio import RATE, Block, Ramped, Signal, audio_node
from ...ports import Asset, Range, Refers, Setting, Unit

File = Annotated[str, Asset(*SOUND_SUFFIXES, form="media")]
Pitch = Annotated[Ramped, Range(0, 8), "Its speed: 2 is an octave up."]
Playing = Annotated[bool, "While it is false, the playhead waits."]
InPause = Annotated[Literal["hold", "play"], Setting, "What it does while the game is paused."]
Amplitude = Annotated[Ramped, "How far it swings each way. 1 is full scale."]


@audio_node("audio.bus")
def bus(block: Block, name: Annotated[str, Setting, Refers("bus")] = "effects") -> Signal:
    """All the sounds that the game sends to a bus, at the volume that the player has set for it."""
    return block.buses.get(name, block.silence)


@audio_node("audio.clip")
class Clip:
    """Plays a file once, unless it loops. One of up to 10 seconds is kept in memory."""

    playhead: Playhead = Playhead()

    def __call__(
        self,
        block: Block,
        file: File,
        loop: bool = False,
        pitch: Pitch = 1.0,
        playing: Playing = True,
        in_pause: InPause = "hold",
    ) -> Signal:
        is_held = block.is_paused and in_pause == "hold"
        return self.playhead(block, file, pitch, loop, playing and not is_held)


@audio_node("audio.stream")
class Stream:
    """Plays a file round and round, as a bed of ambience. A long one is read bit by bit."""

    playhead: Playhead = Playhead()

    def __call__(
        self,
        block: Block,
        file: File,
        loop: bool = True,
        pitch: Pitch = 1.0,
        playing: Playing = True,
        in_pause: InPause = "hold",
    ) -> Signal:
        is_held = block.is_paused and in_pause == "hold"
        return self.playhead(block, file, pitch, loop, playing and not is_held)


def _saw(phase: Any, step: Any) -> Any:
    """Rises from -1 to 1. Its jump is rounded off over two frames, which keeps aliases down."""
    after, before = np.maximum(1 - phase / step, 0), np.maximum(1 - (1 - phase) / step, 0)
    return 2 * phase - 1 + after**2 - before**2


@audio_node("audio.oscillator")
class Oscillator:
    """A tone, or a slow wave to wire to another node's port."""

    phase: float = 0.0

    def __call__(
        self,
        block: Block,
        frequency: Annotated[Ramped, Range(0, 20_000), Unit("Hz")] = 440.0,
        shape: Annotated[Literal["sine", "triangle", "saw", "square"], Setting] = "sine",
        amplitude: Amplitude = 1.0,
    ) -> Signal:
        step = np.broadcast_to(left_of(frequency) / RATE + 1e-15, (block.frames, 1))
        ends = self.phase + np.cumsum(step, 0)
        phase, self.phase = ends - step, float(ends[-1, 0] % 1)
        if not np.any(amplitude):
            return block.silence
        if shape == "sine":
            return np.sin(2 * np.pi * phase) * amplitude
        if shape == "triangle":
            return (1 - 4 * np.abs((phase + 0.25) % 1 - 0.5)) * amplitude
        saw = _saw((phase + 0.5) % 1, step)
        return (saw if shape == "saw" else saw - _saw(phase % 1, step)) * amplitude


@audio_node("audio.noise")
class Noise:
    """White noise, which differs between the sides. Filter it for wind, rain or a rumble."""

    draws: dict[int, Any] = field(default_factory=dict)

    def __call__(
        self,
        block: Block,
        amplitude: Amplitude = 1.0,
        seed: Annotated[int, Setting, Range(0), "Nodes with one seed give the same noise."] = 0,
    ) -> Signal:
        if seed not in self.draws:
            self.draws = {seed: np.random.PCG64(seed)}
        if not np.any(amplitude):
            self.draws[seed].advance(2 * block.frames)
            return block.silence
        return np.random.Generator(self.draws[seed]).uniform(-1, 1, (block.frames, 2)) * amplitude
