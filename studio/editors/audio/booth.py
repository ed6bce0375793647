"""An audio graph that runs alone, on what an audition feeds it."""

from collections.abc import Mapping
from concurrent.futures import Executor
from dataclasses import replace
from pathlib import Path
from typing import Any

from ....compiler.loading import import_build
from ....compiler.stamps import Stamp
from ....runtime.audio.mixing import AudioGraph, Block, Samples
from ..preview_faults import Fault, fault_of
from .feeds import Feed
from .metering import MeteredMixing
from .scales import INPUT


class Booth(MeteredMixing):
    """After a `fault` the stock mixer stands in, as it would in the game."""

    def __init__(self, pool: Executor | None = None) -> None:
        super().__init__(pool)
        self.fault: Fault | None = None
        self.on_fault, self._has_raised = self._note_fault, False
        self._load: Mapping[str, Any] = {}
        self._feeds: dict[str, tuple[Feed, float, float]] = {}

    def take(self, order: Mapping[str, Any]) -> None:
        """Follows its `load`, `values` and `feeds`."""
        if order["values"] != self.inputs and self._has_raised:
            self.fault, self._has_raised = None, False
            self.retry()
        self.inputs = order["values"]
        if (load := order["load"]) != self._load:
            self._load, self.folder, self.fault = load, Path(load["root"]), None
            self._has_raised = False
            try:
                self.mixer = import_build(Path(load["folder"]), Stamp(*load["stamp"]), self.folder)
            except Exception as error:  # noqa: BLE001
                self.fault = fault_of(error)
        former, self._feeds = self._feeds, {}
        for name, (sound, decibels, hertz) in order["feeds"].items():
            is_same = name in former and former[name][0].sound == sound
            self._feeds[name] = former[name][0] if is_same else Feed(sound), decibels, hertz

    def play(self, frames: int) -> Samples:
        """The next block, of at most `LONGEST_BLOCK` frames."""
        block = Block(frames, {}, self.folder, _pool=self.pool)
        return self.mix(frames, {n: feed(block, *rest) for n, (feed, *rest) in self._feeds.items()})

    def call(self, graph: AudioGraph, block: Block) -> Samples:
        """Signal inputs are fed as buses are, and are parted from them here."""
        values, names = self.inputs, [name for name in self._feeds if name.startswith(INPUT)]
        signals = {n.removeprefix(INPUT): block.buses.get(n, block.silence) for n in names}
        buses = {name: each for name, each in block.buses.items() if name not in names}
        self.inputs = {**values, **signals}
        try:
            return super().call(graph, replace(block, buses=buses))
        finally:
            self.inputs = values

    def _note_fault(self, error: Exception) -> None:
        self.fault, self._has_raised = fault_of(error), True
