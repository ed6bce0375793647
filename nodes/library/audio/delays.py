"""What gives sound back later."""

from dataclasses import field
from typing import Annotated, Any

import numpy as np

from ....runtime.audio.mixing.lines import SHORTEST_LOOP, Line
from ....runtime.audio.mixing.reverberation import Reverberation
from ...audio import RATE, Block, Ramped, Signal, audio_node, is_silent
from ...ports import Range, Setting, Unit
from .levels import Share

LONGEST = 10  # seconds


@audio_node("audio.delay")
class Delay:
    """The same sound, later. It can close a loop of wires. Changing its time bends the pitch."""

    line: Line = field(default_factory=lambda: Line(LONGEST * RATE))

    def __call__(
        self,
        audio: Signal,
        seconds: Annotated[Ramped, Range(0, LONGEST), Unit("s")] = 0.25,
        shortest: Annotated[
            float,
            Setting,
            Range(SHORTEST_LOOP / RATE, LONGEST),
            Unit("s"),
            "In a loop, the least that a wired `seconds` counts as. Less takes more work.",
        ] = 0.02,
    ) -> Signal:
        self.line.write(audio)
        return self.line.read(len(audio), seconds * RATE, is_written=True)

    def read(self, block: Block, seconds: Any) -> Signal:
        """In a loop, this comes before the loop's other nodes, and `write` after them."""
        return block.signal(self.line.read(block.frames, seconds * RATE, is_written=False))

    def write(self, audio: Signal) -> None:
        """See `read`."""
        self.line.write(audio)


@audio_node("audio.reverb")
class Reverb:
    """The sound of a room, a hall or a cave."""

    room: Reverberation = field(default_factory=Reverberation)

    def __call__(
        self,
        audio: Signal,
        decay: Annotated[Ramped, Range(0.1, 30), Unit("s"), "The time to fall by 60 dB."] = 1.5,
        damping: Annotated[Share, "How much sooner the treble dies: 0 for tiles."] = 0.5,
        wet: Annotated[Share, "0 is the sound as it came, and 1 the room alone."] = 0.25,
        size: Annotated[float, Setting, Range(0.25, 2), "How far apart the echoes are."] = 1.0,
    ) -> Signal:
        if size != self.room.size:
            self.room = Reverberation(size)
        tail = self.room(audio, decay, decay * (1 - 0.95 * damping) ** 2)
        if is_silent(tail):
            return tail
        return audio * np.sin((1 - wet) * (np.pi / 2)) + tail * np.sin(wet * (np.pi / 2))
