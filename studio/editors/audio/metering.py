"""A mixer at work, with a meter on each of its buses and wires."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor
from typing import Any

import numpy as np

from ....runtime.audio.mixing import AudioGraph, Mixing, Samples
from ....runtime.audio.mixing.filtering import Filtering
from ....runtime.graph import _state_of
from .analysis import FREQUENCIES, History, decibels
from .scales import BUS, INPUT, OUTPUT, WIRE


class MeteredMixing(Mixing):
    """It needs a debug build for the wires."""

    def __init__(self, pool: Executor | None = None) -> None:
        super().__init__(pool=pool)
        self.on_wire = self._note
        self._histories = defaultdict[str, History](History)
        self._values: dict[str, Any] = {}
        self._buses: set[str] = set()  # all that have sounded
        self._heard: set[str] = set()  # since the last reading

    def mix(self, frames: int, buses: Mapping[str, Samples]) -> Samples:
        if not self._heard:
            self._values = {}
        self._buses.update(buses)
        mixed = super().mix(frames, buses)
        for name in dict.fromkeys([*self.prepare().BUSES, *sorted(self._buses)]):
            audio = buses[name] if name in buses else np.zeros_like(mixed)
            self._add(BUS + name, audio * self.volumes.get(name, 1.0))
        self._add(OUTPUT, mixed)
        return mixed

    def reading(self, source: str, chosen: str, seconds: float) -> dict[str, Any]:
        """Of a graph, which may be the mixer or a subgraph of it, and of one thing in it.

        It has `is_used`, `mixer` (its source), `levels` (as `History.catch_up` gives them),
        `values` (of control wires), `reductions` (in dB, by node), and if the chosen thing is
        there its `waveform`, `spectrum`, `strongest`, and maybe a filter's `response`.
        """
        mixer = self.prepare()
        graph = next((e for e in _graphs_in(mixer) if getattr(e, "SOURCE", "") == source), None)
        inside = graph.context._node if graph else ""
        prefix = WIRE + f"{inside}/" * bool(inside)

        def local(name: str) -> str:
            if not name.startswith(WIRE):
                return name if not name.startswith(BUS + INPUT) else ""
            is_here = graph and name.startswith(prefix) and "/" not in name[len(prefix) :]
            return WIRE + name[len(prefix) :] if is_here else ""

        heard, self._heard = self._heard or set(self._histories), set()
        shown: dict[str, History] = {}
        for name, history in list(self._histories.items()):
            if name in heard and local(name):
                shown[local(name)] = history
            else:
                del self._histories[name]
        nodes = _nodes_of(graph) if graph else {}
        told: dict[str, Any] = {
            "is_used": graph is not None,
            "mixer": getattr(mixer, "SOURCE", ""),
            "levels": {n: e.catch_up(seconds * (n == chosen)) for n, e in shown.items()},
            "values": {
                local(n)[len(WIRE) :]: _text(e) for n, e in self._values.items() if local(n)
            },
            "reductions": {
                name: round(float(node.gain_reduction), 2)
                for name, node in sorted(nodes.items())
                if hasattr(node, "gain_reduction") and WIRE + name in shown
            },
        }
        if history := shown.get(chosen):
            told["waveform"] = history.waveform(seconds)
            told["spectrum"], told["strongest"] = history.spectrum()
        filtering = getattr(nodes.get(chosen.removeprefix(WIRE)), "filter", None)
        if isinstance(filtering, Filtering) and (gains := filtering.gains(FREQUENCIES)) is not None:
            told["response"] = decibels(gains).round(2).tolist()
        return told

    def _note(self, wire: str, value: Any) -> None:
        if isinstance(value, np.ndarray) and value.ndim == 2 and value.shape[1] <= 2:
            self._add(WIRE + wire, value if value.shape[1] == 2 else value.repeat(2, 1))
        else:
            self._values[WIRE + wire] = value

    def _add(self, name: str, block: Samples) -> None:
        self._heard.add(name)
        self._histories[name].add(block)


def _nodes_of(graph: AudioGraph) -> dict[str, Any]:
    """Those with a memory."""
    state = _state_of(type(graph)).items()
    return {key[1]: getattr(graph, each[0]) for key, each in state if key[0] == "nodes"}


def _graphs_in(graph: AudioGraph) -> Iterator[AudioGraph]:
    yield graph
    for node in _nodes_of(graph).values():
        if isinstance(node, AudioGraph):
            yield from _graphs_in(node)


def _text(value: Any) -> str:
    if isinstance(value, float | np.floating):
        return f"{value:.0f}" if 1000 <= abs(value) < 1e9 else f"{value:.3g}"
    return str(value).lower() if isinstance(value, bool) else str(value)[:40]
