"""Types a network's nodes among its data nodes, and draws its model out of them."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from ....graphs.diagnostics import Location, suggestion
from ....graphs.model import items_of, split_reference
from ....nodes.node_types import RESULT
from ....nodes.port_types import ANY, FLOAT
from ...dataflow import Dataflow, Step
from ...dataflow.binding import Bound, setting_of
from ...expressions.form import Expr, Op, Read, reads
from ...report import AlreadyReported, Problem, Report
from ...units import Job, Unit
from .. import Kind
from .model import Feature, Floats, Layer, Model, Target, can_be_read
from .preparation import preparation_of

ROLES = ("neuron", "layer", "join", "add", "numbers", "vector", "classes", "yes_no")
OWN_TYPES = tuple(f"network.{role}" for role in ROLES)
MAX_WEIGHTS = 2_000_000
MAX_SOURCES = 1_024
MAX_TERMS = 64
_ENDS = ("numbers", "vector", "classes", "yes_no")
_WIRE_KEYS = ("from", "weight", "doc")


class NetworkFlow(Dataflow):
    """A layer's step, and that of each of its ports, is a stand-in that only names its sources."""

    LOOP_CLOSER = "an input, fed by a time.previous node of the graph that uses this one,"

    def __init__(self, job: Job, kind: Kind) -> None:
        self.features: dict[str, Feature] = {}
        self.layers: dict[str, Layer] = {}
        self.joins: dict[str, tuple[str, ...]] = {}  # bypassed layers too
        super().__init__(job, kind)

    def role_of(self, name: str) -> str | None:
        """The last word of a node's type, if it is one of this kind's own."""
        type_name = self.nodes[name].type.name if name in self.nodes else ""
        return type_name.removeprefix("network.") if type_name in OWN_TYPES else None

    def model(self, results: Mapping[str, Expr]) -> Model:
        """What the outputs depend on. Raises `Problem`."""
        live = dict.fromkeys(step.key[0] for step in self.needed(results.values()))
        layers = {name: self.layers[name] for name in live if name in self.layers}
        if not any(layer.has_weights for layer in layers.values()):
            raise Problem("no output comes from a neuron or a layer. Add one, and wire it.")
        read = {source for layer in layers.values() for source in layer.sources}
        for name in sorted(self.stubs & ((read & layers.keys()) | self.joins.keys())):
            advice = "Stub the node that ends the network, or one that prepares an input."
            message = f"only other layers read it, so it can't be stubbed. {advice}"
            raise Problem(message, ("nodes", name))
        features = {name: self.features[name] for name in sorted(read - layers.keys())}
        for name, feature in features.items():
            self._check_preparation(feature)
            if not name.startswith("inputs."):
                features[name] = Feature(name, feature.value, preparation_of(feature.value, self))
        targets: dict[str, Target] = {}
        for target in self._targets([layers[n] for n in layers if n not in read], results):
            if targets.setdefault(target.name, target) is not target:
                advice = "Rename it, or wire it straight to an output."
                message = f"it learns under the name {target.name!r}, as another does. {advice}"
                raise Problem(message, ("nodes", target.layer.name))
        model = Model(features, layers, targets)
        if sum(each.size * model.width(each.sources) for each in layers.values()) > MAX_WEIGHTS:
            raise Problem(f"it has over {MAX_WEIGHTS:,} weights. Make its layers smaller.")
        return model

    def following(self, results: Iterable[Expr]) -> list[Step]:
        """The steps between the layers and some results."""
        results = list(results)
        keys, pending = set(), list(results)
        while pending:
            for read in reads(pending.pop()):
                key = read.name, read.port
                is_layer = read.name in self.layers and read.port is None
                if read.scope == "node" and key not in keys and not is_layer:
                    keys.add(key)
                    pending += filter(None, (self.steps[key].value, self.steps[key].update))
        return [step for step in self.needed(results) if step.key in keys]

    def _targets(self, ends: list[Layer], results: Mapping[str, Expr]) -> Iterator[Target]:
        outputs = {
            (value.name, value.port): name
            for name, value in sorted(results.items(), reverse=True)
            if isinstance(value, Read) and value.scope == "node"
        }
        for layer in ends:
            ports = layer.labels if layer.role == "numbers" else (RESULT,)
            for index, port in enumerate(ports):
                own = layer.name if port == RESULT else f"{layer.name}.{port}"
                name = outputs.get((layer.name, port), own)
                port_type = self.steps[layer.name, port].value.type
                size, is_output = layer.size // len(ports), (layer.name, port) in outputs
                yield Target(name, layer, port, port_type, index, size, is_output)

    def _check_preparation(self, feature: Feature) -> None:
        for step in self.needed([feature.value]):
            name = step.key[0]
            if name in self.layers:
                between = split_reference(feature.name)[0]
                raise Problem(
                    f"it lies between {name!r} and another layer, and learning can't pass through "
                    "a data node. Use network nodes there, or move it after the last layer.",
                    ("nodes", between),
                )
            if not self._is_pure(name):
                raise Problem(
                    "it prepares an input, so it can't use memory, time, chance or the world: "
                    "an example must stand alone. Move it to the graph that uses this one.",
                    ("nodes", name),
                )

    def _is_pure(self, name: str) -> bool:
        node_type = self.nodes[name].type
        if isinstance(unit := node_type.definition, Unit):
            return not (unit.interface.has_memory or unit.interface.uses_context)
        return not (name in self.initial or node_type.has_state or node_type.needs)

    def _check(self, bound: Bound, report: Report) -> dict[str, Expr | Problem]:
        name, role = bound.name, self.role_of(bound.name)
        if role is None:
            return super()._check(bound, report)
        wires = self._wires(bound, report)
        if bound.node.bypass and role in _ENDS:
            raise Problem("it ends the network, so it can't be bypassed. Remove `bypass`.")
        if role == "join" or bound.node.bypass:
            kept = wires[:1] if role == "add" else wires
            self.joins[name] = tuple(source for _, sources, _ in kept for source in sources)
            what = "is bypassed" if bound.node.bypass else "is a join"
            return {RESULT: Problem(f"{name!r} {what}, so only a network's nodes can read it.")}
        layer = self._sum(bound, wires) if role == "add" else self._layer(bound, role, wires)
        self.layers[name] = layer
        sources = (
            Read(ANY, "node", each) if each in self.layers else self.features[each].value
            for each in layer.sources
        )
        self.steps[name, None] = Step((name, None), Op(ANY, "layer", tuple(sources)))
        ports = dict(bound.type.outputs)
        if role in ("layer", "add") and layer.size == 1:
            ports[RESULT] = dataclasses.replace(ports[RESULT], type=FLOAT)
            self.job.unit.nodes[name] = dataclasses.replace(bound.type, outputs=ports)
        for port, each in ports.items():
            value = Op(each.type, "port", (Read(ANY, "node", name),))
            self.steps[name, port] = Step((name, port), value)
        return {port: Read(each.type, "node", name, port) for port, each in ports.items()}

    def _wires(self, bound: Bound, report: Report) -> list[tuple[Location, tuple[str, ...], Any]]:
        """Where each wire is, the features and layers that it carries, and its `weight`."""
        wires = []
        for location, item in items_of(bound.keys.get("inputs"), bound.at("inputs")):
            if not (isinstance(item, dict) and isinstance(item.get("from"), str)):
                advice = "For a formula, wire a math.expression node."
                message = f"port 'inputs' takes wires, such as {{ from = \"inputs.x\" }}. {advice}"
                raise Problem(message, location)
            for key in sorted(item.keys() - set(_WIRE_KEYS)):
                advice = suggestion(key, _WIRE_KEYS, "It is kept, and ignored.")
                report.warning(location, f"its wire has an unknown key {key!r}.{advice}")
            if "weight" in item and self.role_of(bound.name) in ("join", "add"):
                advice = "Put it on a wire into a neuron or a layer."
                raise Problem(f"its wires have no `weight`. {advice}", location)
            try:
                wires.append((location, self.sources_of(item["from"]), item.get("weight")))
            except Problem as problem:
                raise Problem(f"port 'inputs': {problem}", location) from None
        if not wires:
            raise Problem("port 'inputs' has no wires. Wire an input or a layer to it.")
        if sum(len(sources) for _, sources, _ in wires) > MAX_SOURCES:
            raise Problem(f"it reads more than {MAX_SOURCES:,} inputs and layers.")
        return wires

    def sources_of(self, reference: str) -> tuple[str, ...]:
        """The features and layers that a wire carries. Raises `Problem` or `AlreadyReported`."""
        node, port = split_reference(reference)
        if node in self.joins and port in (None, RESULT):
            return self.joins[node]
        if self.role_of(node) in _ENDS:
            raise Problem(f"{node!r} ends the network. Wire what feeds it, or use a layer there.")
        value = self.values.wire(reference)
        if node in self.layers:
            return (node,)
        if not can_be_read(value.type):
            advice = "Give it `choices`, or make numbers of it in a data node."
            what = "numbers, bools, vectors and enums"
            raise Problem(f"{reference!r} is {value.type}, and a network reads {what}. {advice}")
        ports = self.values.outputs[node]
        if len(ports) < len(self.job.graph.inputs) and node == "inputs":
            raise AlreadyReported
        former = self.nodes[node].type.declaration.former_ports if node in self.nodes else {}
        port = next(iter(ports)) if port is None else port if port in ports else former[port]
        name = node if port == RESULT and node != "inputs" else f"{node}.{port}"
        self.features[name] = Feature(name, value)
        return (name,)

    def _size_of(self, sources: tuple[str, ...]) -> int:
        return sum((self.layers.get(each) or self.features[each]).size for each in sources)

    def _sum(self, bound: Bound, wires: list[tuple[Location, tuple[str, ...], Any]]) -> Layer:
        if len(wires) > MAX_TERMS:
            raise Problem(f"it adds more than {MAX_TERMS} signals. Use a layer, or several sums.")
        sizes = [self._size_of(sources) for _, sources, _ in wires]
        if len(set(sizes)) > 1:
            raise Problem(
                f"it adds signals of different sizes: {', '.join(map(str, sizes))}. "
                "Give them one size, or wire them to a layer, which takes any.",
                bound.at("inputs"),
            )
        terms = tuple(sorted(sources for _, sources, _ in wires))
        return Layer(bound.name, "add", sizes[0], setting_of(bound, "activation"), terms)

    def _layer(
        self, bound: Bound, role: Any, wires: list[tuple[Location, tuple[str, ...], Any]]
    ) -> Layer:
        settings = {name: setting_of(bound, name) for name in bound.type.inputs if name != "inputs"}
        labels = tuple(settings.get("classes") or settings.get("names") or ())
        size = len(labels) or settings.get("size", 1)
        if not abs(bias := settings.get("bias", 0.0)) < 1e30:
            raise Problem("its `bias` must be a finite number.", bound.at("bias"))
        seen: set[str] = set()
        typed: dict[str, Floats] = {}
        for location, sources, weight in wires:
            shape = size, self._size_of(sources)
            matrix = None if weight is None else _matrix(weight, shape, location)
            for source in sources:
                if source in seen:
                    raise Problem(f"{source!r} is wired to it twice. Remove one wire.", location)
                seen.add(source)
                if matrix is not None:
                    typed[source], matrix = np.hsplit(matrix, [self._size_of((source,))])
        activation = settings.get("activation", "linear")
        terms = (tuple(sorted(seen)),)
        return Layer(bound.name, role, size, activation, terms, labels, typed, bias)


def _matrix(weight: Any, shape: tuple[int, int], location: Location) -> Floats:
    """A wire's `weight`: a row for each neuron, and a column for each number that it carries."""
    values = np.array(weight, object)
    if not all(type(each) in (int, float) and abs(each) < 1e30 for each in values.flat):
        raise Problem("its wire's `weight` must be a finite number, or a list of them.", location)
    is_flat = values.ndim <= 1 and values.size == shape[0] * shape[1] and 1 in shape
    if not (is_flat or values.shape == shape):
        rows, columns = shape
        wanted = f"{rows} lists of {columns}" if 1 not in shape else f"a list of {rows * columns}"
        wanted = "one number" if shape == (1, 1) else f"{wanted} numbers"
        raise Problem(f"its wire's `weight` must be {wanted}. Or leave it out.", location)
    return values.astype(np.float32).reshape(shape)
