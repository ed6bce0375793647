"""A game's mixer at work: the player's volumes, the inputs that logic sets, edits and faults."""

import logging
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, Future
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ...context import Context
from ...node_faults import node_fault
from .blocks import RATE, Block, OnWire, Samples, cleaned, is_silent
from .graph import MASTER, STOCK_BUSES, AudioGraph
from .levels import Limiting
from .ramps import COUNTS, Ramp

if TYPE_CHECKING:
    from ..soundscape import Soundscape

SWAP_FRAMES = RATE // 20  # the fade from one mixer to the next
_LOG = logging.getLogger("wirework")


class PlainMixer(AudioGraph):
    """What the stock graph does, for a game that names no mixer, or whose own has failed."""

    BUSES = STOCK_BUSES

    def __init__(self, context: Context | None = None) -> None:
        super().__init__(context)
        self._limiter = Limiting()

    def __call__(self, block: Block) -> tuple[Samples]:
        heard = [each for each in block.buses.values() if not is_silent(each)]
        mixed = sum(heard[1:], heard[0]) if heard else block.silence
        limited = self._limiter(mixed, -0.3, 0.2)
        for wire, value in (*block.buses.items(), ("limiter", limited)):
            block.trace(self, wire, value)
        return (limited,)


class Mixing:
    """Turns blocks of buses into blocks of the mix. It never raises for a graph's fault.

    Its attributes may be assigned between blocks. A new `mixer` is faded to, and keeps the memory
    of the nodes that it shares with the old. `on_wire` hears each wire of a debug build, and
    `on_fault` each error. With a `pool`, that decodes, and makes each new graph while the old one
    plays on.
    """

    def __init__(
        self,
        mixer: type[AudioGraph] | None = None,
        folder: Path = Path(),
        pool: Executor | None = None,
    ) -> None:
        self.mixer, self.folder, self.pool = mixer, folder, pool
        self.is_paused = self.is_muted = False
        self.inputs: Mapping[str, Any] = {}  # by the author's names
        self.volumes: Mapping[str, float] = {}  # factors, for `master` and for buses
        self.on_wire: OnWire | None = None
        self.on_fault: Callable[[Exception], None] | None = None
        self._made_from: type[AudioGraph] | None = None
        self._making: tuple[type[AudioGraph], Future[AudioGraph]] | None = None
        self._graph: AudioGraph | None = None
        self._fading: AudioGraph | None = None
        self._faded = 0  # frames
        self._faders: dict[str, Ramp] = {}
        self._master = Ramp(0.0)
        self._failed_on: dict[str, Any] | None = None  # the inputs, while the stock one stands in
        self._since_fault = 0  # frames
        self._said: set[str] = set()

    def follow(self, soundscape: "Soundscape") -> None:
        """Takes the mixer, its inputs and the player's volumes from a game."""
        self.mixer, self.folder = soundscape.mixer, soundscape.folder
        self.inputs, self.volumes = soundscape.mixer_inputs, soundscape.volumes
        self.is_paused = soundscape.paused

    def retry(self) -> None:
        """Tries a failed mixer again as soon as its inputs differ, without the usual wait."""
        self._since_fault = RATE

    def prepare(self) -> AudioGraph:
        """Makes the graph now, and not at the next block. The first reverb or filter is slow."""
        may_be_cured = self._failed_on not in (None, self.inputs) and self._since_fault > RATE // 2
        is_stale = self.mixer is not self._made_from or may_be_cured
        if self._graph is None or (is_stale and not self._fading):
            make = kind = self.mixer or PlainMixer
            if self._graph and self.pool:
                if not self._making or self._making[0] is not kind:
                    self._making = kind, self.pool.submit(kind)
                if not self._making[1].done():
                    return self._graph
                make, self._making = self._making[1].result, None
            self._made_from, old, self._failed_on = self.mixer, self._graph, None
            try:
                graph = make()
                if old:
                    graph._take_over(old)
            except Exception as error:  # noqa: BLE001
                graph = self._after_fault(error)
            self._graph, self._fading, self._faded = graph, old, 0
            return graph
        return self._graph

    def mix(self, frames: int, buses: Mapping[str, Samples]) -> Samples:
        """The next block, of any length, within ±1. A silent bus may be left out."""
        result, start = np.empty((frames, 2), np.float32), 0
        with np.errstate(all="ignore"):
            while start < frames:
                graph = self.prepare()
                longest = min(graph.LONGEST_BLOCK, (self._fading or graph).LONGEST_BLOCK)
                part = slice(start, start := min(start + longest, frames))
                block = Block(part.stop - part.start, {}, self.folder, self.on_wire)
                block.is_paused, block._pool = self.is_paused, self.pool
                block.buses = self._at_volume(block, buses, part)
                mixed = self._run(graph, block)
                self._since_fault += block.frames
                master = self._master(
                    block, 0.0 if self.is_muted else self.volumes.get(MASTER, 1.0)
                )
                if is_silent(mixed):
                    result[part] = 0
                else:
                    np.clip(mixed * master, -1, 1, result[part], casting="same_kind")
        return result

    def _at_volume(
        self, block: Block, buses: Mapping[str, Samples], part: slice
    ) -> dict[str, Samples]:
        heard = {}
        for name in buses.keys() - self._faders.keys():
            self._faders = dict(sorted({**self._faders, name: Ramp(0.0)}.items()))
        for name, fader in self._faders.items():
            volume = fader(block, self.volumes.get(name, 1.0))
            if name in buses:
                is_full = isinstance(volume, float) and volume == 1
                audio = buses[name][part]
                heard[name] = cleaned(audio if is_full else audio * volume)[0]
        return heard

    def _run(self, graph: AudioGraph, block: Block) -> Samples:
        try:
            mixed = self.call(graph, block)
        except Exception as error:  # noqa: BLE001
            self._graph, self._fading = self._after_fault(error), None
            return self.call(self._graph, block)
        if not (old := self._fading):
            return mixed
        share = np.minimum((COUNTS[: block.frames] + self._faded) / SWAP_FRAMES, 1)
        self._faded += block.frames
        self._fading = old if self._faded < SWAP_FRAMES else None
        try:
            before = self.call(old, replace(block, on_wire=None))
        except Exception:  # noqa: BLE001 (the edit that replaced it may be the cure)
            before, self._fading = mixed, None
        return block.signal(before + (mixed - before) * share)

    def call(self, graph: AudioGraph, block: Block) -> Samples:
        """Runs a graph on one block. A subclass may give it other buses or inputs."""
        if not isinstance(graph, PlainMixer):
            block = self._routed(graph, block)
        known = graph.INPUTS
        inputs = {known[name]: each for name, each in self.inputs.items() if name in known}
        return block.signal(graph(block, **inputs)[0])

    def _routed(self, graph: AudioGraph, block: Block) -> Block:
        """A bus that the mixer lacks joins one that it has, so that the sound isn't lost."""
        strays = [name for name in block.buses if name not in graph.BUSES]
        if not (strays and graph.BUSES):
            return block
        buses, home = dict(block.buses), "effects" if "effects" in graph.BUSES else graph.BUSES[0]
        for name in strays:
            buses[home] = buses.get(home, block.silence) + buses.pop(name)
            self._say(f"{graph.SOURCE} has no bus {name!r}, so its sounds go to {home!r}")
        return replace(block, buses=buses)

    def _after_fault(self, error: Exception) -> AudioGraph:
        cause = f"{getattr(self.mixer, 'SOURCE', '')}: {type(error).__name__}: {error}"
        if fault := node_fault(error):
            cause = f"{fault[0].source}: node {fault[0].node!r}: {fault[1]}"
        self._say(f"{cause}. The stock mixer stands in until the graph or an input changes")
        self._failed_on, self._since_fault = dict(self.inputs), 0
        if self.on_fault:
            self.on_fault(error)
        return PlainMixer()

    def _say(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            _LOG.warning("%s", message)
