"""A network's crowd module: one agent's pass in machine code, and a loop of it over the agents."""

from collections.abc import Iterable

from ....nodes.node_types import RESULT
from ....nodes.port_types import INT, QUAT, ListOf, PortType
from ....runtime import network_signals as signals
from ...crowds import CROWDS, AgentKernel, CrowdModule
from ...dataflow import Step
from ...emit.code import Code, quoted
from ...emit.graph_class import POOR_LOCALS
from ...emit.printer import ATOM, Printer, Site
from ...expressions.form import Read
from ...tables.columns import COMPONENTS
from .analysis import Analysis
from .fields import Fields
from .lowering import NoKernel, lowered
from .model import Layer, can_be_read, choices_of
from .passes import pieces

MAX_FROZEN_WEIGHTS = 250_000  # numba caches a kernel only if its constants are under a megabyte
_RUNTIME = "wirework.runtime.network_crowd"


def write_crowd(analysis: Analysis, crowd: CrowdModule) -> None:
    """A network that can't be a kernel runs as single instances, with a warning."""
    writer = _Writer(analysis, crowd)
    try:
        writer.write()
    except NoKernel as reason:
        crowd.warn(writer.node, f"the network's crowd runs agent by agent, as {reason}.")
        crowd.start_again()
        members = Code()
        _add_lengths(members, analysis, crowd)
        crowd.finish(crowd.module.use(_RUNTIME, "SingleNetworks"), members)


def _lengths(analysis: Analysis) -> dict[str, int]:
    """Of the outputs that are a layer's own list."""
    layers = analysis.model.layers
    return {
        name: layers[value.name].size
        for name, value in analysis.results.items()
        if isinstance(value, Read) and value.scope == "node" and value.name in layers
        if isinstance(value.type, ListOf)
    }


def _add_lengths(code: Code, analysis: Analysis, crowd: CrowdModule) -> None:
    fields = crowd.graph.interface.fields
    if pairs := [f"{quoted(fields[name])}: {size}" for name, size in _lengths(analysis).items()]:
        code.add(f"LENGTHS: {crowd.module.use('typing', 'ClassVar')} = {{{', '.join(pairs)}}}")


def _tuple(texts: Iterable[str]) -> str:
    texts = list(texts)
    return f"({', '.join(texts)}{',' * (len(texts) == 1)})"


class _Writer:
    def __init__(self, analysis: Analysis, crowd: CrowdModule) -> None:
        self._analysis, self._crowd, self._module = analysis, crowd, crowd.module
        self._flow, self._model = analysis.flow, analysis.model
        self._interface, self._lengths = crowd.graph.interface, _lengths(analysis)
        self.node = ""  # that is being written
        names, steps = crowd.module.names, self._flow.needed(analysis.results.values())
        self._inputs = names.claim(self._interface.inputs, POOR_LOCALS)
        titles = {each.key: "_".join(filter(None, each.key)) for each in steps}
        self._locals = {key: names.claim([t], POOR_LOCALS)[t] for key, t in titles.items()}
        self._w, self._features = map(names.fresh, ("w", "features"))
        self._printer = Printer(crowd.module, self._name_of, str, self._doc_of)
        read = self._flow.sources(list(analysis.results.values()))
        used = {each.name for each in read if each.scope == "input"}
        self._used = [name for name in self._interface.inputs if name in used]
        self._fields = Fields(self._model)
        self._order: list[str] = []  # the arrays that have been given a place
        self._end = 0

    def write(self) -> None:
        module, constants, members = self._module, Code(), Code()
        think, call_all = map(module.names.fresh, ("think", "call_all"))
        blocks = [self._think(think), self._call_all(call_all, think)]
        order = module.names.fresh("ORDER")
        constants.comment("The arrays of `w`, end to end. A number after `w` is a place in it.")
        constants.add(f"{order} = [{', '.join(map(quoted, self._order))}]")
        agent = None
        ports = [*self._interface.inputs.values(), *self._interface.outputs.values()]
        if all(can_be_read(port.type) for port in ports) and self._end <= MAX_FROZEN_WEIGHTS:
            agent, trained = AgentKernel(module.names.fresh("one_agent")), module.names.fresh("W")
            graph = module.use(f".{self._crowd.graph.module}", self._crowd.graph.class_name)
            constants.add(f"{trained} = {self._use('packed')}({graph}.WEIGHTS, {order})")
            blocks.append(code := Code())
            with code.block(f"def {agent.name}{self._signature([], self._interface.inputs)}"):
                code.docstring("For the kernel of a graph that has this one as a node.")
                arguments = [trained, *map(self._inputs.__getitem__, self._used)]
                code.add(f"return {think}({', '.join(arguments)})")
        constant, keywords = module.use("typing", "ClassVar"), self._interface.keywords
        members.add(f"KERNEL = {call_all}")
        members.add(f"ORDER = {order}")
        members.add(f"INPUTS: {constant} = [{', '.join(quoted(keywords[n]) for n in self._used)}]")
        _add_lengths(members, self._analysis, self._crowd)
        base = module.use(_RUNTIME, "NetworkCrowd")
        self._crowd.finish(base, members, constants, *blocks, agent=agent)

    def _think(self, title: str) -> Code:
        model, body, code = self._model, Code(), Code()
        preparing = self._flow.needed(each.value for each in model.features.values())
        self._compute(body, preparing)
        numbers = []
        for name, feature in model.features.items():
            value = self._printer.text(lowered(feature.value), Site(name), ATOM)
            choices = range(len(choices_of(feature.value.type)))
            parts = [f"{value}.{axis}" for axis in COMPONENTS.get(feature.value.type, "")]
            numbers += parts or [f"{value} == {place}" for place in choices] or [value]
        self._require_narrow(len(numbers))
        at = self._place(2 * len(numbers), "offset", "scale")
        body.add(f"{self._features} = {self._use('scaled')}({at}, {_tuple(numbers)})")
        for layer in model.layers.values():
            self._add_layer(body, layer)
        done, results = {step.key for step in preparing}, self._analysis.results
        following = self._flow.following(results.values())
        self._compute(body, [step for step in following if step.key not in done])
        self.node = ""
        values = (
            self._printer.text(value if name in self._lengths else lowered(value), Site(name))
            for name, value in results.items()
        )
        body.add(f"return {_tuple(values)}", "outputs")
        weights = f"{self._w}: {self._use('Packed')}"
        with code.block(f"def {title}{self._signature([weights], self._used)}"):
            code.docstring("One agent. A choice is its place among the options.")
            code.extend(body)
        return code

    def _add_layer(self, code: Code, layer: Layer) -> None:
        model, fields, name = self._model, self._fields, layer.name
        self.node, local = name, self._locals[name, None]
        self._require_narrow(max(layer.size, *map(model.width, layer.terms)))
        sums, *others = (
            " + ".join(pieces(model, term, self._features, lambda n: self._locals[n, None]))
            for term in layer.terms
        )
        if layer.has_weights:
            count = (model.width(layer.sources) + 1) * layer.size
            at = self._place(count, fields.bias[name], fields.matrix[name])
            sums = f"{self._use('dense')}({at}, {sums}, {layer.size})"
        for other in others:
            sums = f"{self._use('added')}({sums}, {other})"
        if layer.activation != "linear":
            sums = f"{self._use(layer.activation)}({sums})"
        if name in fields.scale:
            at = self._place(2 * layer.size, fields.offset[name], fields.scale[name])
            sums = f"{self._use('unscaled')}({at}, {sums})"
        code.comment(self._doc_of(name))
        code.add(f"{local} = {sums}", name)

    def _compute(self, code: Code, steps: list[Step]) -> None:
        for step in steps:
            self.node = name = step.key[0]
            if name in self._model.layers:
                value = self._port(code, self._model.layers[name], step)
            else:
                code.comment(self._doc_of(name))
                value = self._printer.text(lowered(step.value), Site(name))
            code.add(f"{self._locals[step.key]} = {value}", name)

    def _port(self, code: Code, layer: Layer, step: Step) -> str:
        local, module = self._locals[layer.name, None], self._module
        numbers = [f"{local}[{index}]" for index in range(layer.size)]
        match layer.role, step.key[1]:
            case "numbers", port:
                return numbers[layer.labels.index(port or RESULT)]
            case "vector", _:
                return f"{module.annotation(step.value.type)}({', '.join(numbers)})"
            case "classes", "value":
                return f"{self._use('likeliest')}({local})"
            case "classes", "confidence":
                best = f"{local}[{self._use('likeliest')}({local})]"
                return f"{module.use('math')}.exp({best} - {self._use('log_total')}({local}))"
            case "classes", _:
                total = module.names.fresh(f"{local}_total")
                code.add(f"{total} = {self._use('log_total')}({local})", layer.name)
                return _tuple(f"{module.use('math')}.exp({each} - {total})" for each in numbers)
            case "yes_no", "value":
                return f"{numbers[0]} > 0"
            case "yes_no", _:
                return f"{self._use('sigmoid')}({local})[0]"
        return local if layer.size > 1 else numbers[0]

    def _call_all(self, title: str, think: str) -> Code:
        module, code, outputs = self._module, Code(), self._interface.outputs
        index, place, results = map(module.names.fresh, ("agent", "place", "results"))
        columns = module.names.claim(outputs, POOR_LOCALS)
        column = module.use(f"{CROWDS}.columns", "Column")
        names = [*map(self._inputs.__getitem__, self._used), *columns.values()]
        parameters = [f"{self._w}: {self._use('Packed')}", *(f"{n}: {column}" for n in names)]
        arguments = [self._w]
        for name in self._used:
            kind, cell = self._interface.inputs[name].type, self._inputs[name]
            axes = (3, 0, 1, 2) if kind == QUAT else range(len(COMPONENTS.get(kind, "")))
            parts = ", ".join(f"{cell}[{index}, {axis}]" for axis in axes)
            arguments.append(f"{module.annotation(kind)}({parts})" if parts else f"{cell}[{index}]")
        count = f"{module.refer(range)}({module.refer(len)}({names[-1]}))"
        code.add(f"@{module.use(CROWDS, 'kernel')}")
        with (
            code.block(f"def {title}({', '.join(parameters)}) -> None"),
            code.block(f"for {index} in {count}"),
        ):
            code.add(f"{results} = {think}({', '.join(arguments)})")
            for number, (name, port) in enumerate(outputs.items()):
                cell, result = columns[name], f"{results}[{number}]"
                if name in self._lengths:
                    with code.block(f"for {place} in {module.refer(range)}({self._lengths[name]})"):
                        code.add(f"{cell}[{index}, {place}] = {result}[{place}]")
                elif port.type not in COMPONENTS:
                    code.add(f"{cell}[{index}] = {result}")
                for axis, letter in enumerate(COMPONENTS.get(port.type, "")):
                    code.add(f"{cell}[{index}, {axis}] = {result}.{letter}")
        return code

    def _signature(self, first: list[str], inputs: Iterable[str]) -> str:
        ports = self._interface.inputs
        given = [f"{self._inputs[name]}: {self._annotation(ports[name].type)}" for name in inputs]
        results = ", ".join(self._annotation(p.type) for p in self._interface.outputs.values())
        return f"({', '.join(first + given)}) -> {self._module.refer(tuple)}[{results}]"

    def _annotation(self, kind: PortType) -> str:
        if isinstance(kind, ListOf):
            return self._use("Signal")
        return self._module.annotation(INT if choices_of(kind) else kind)

    def _place(self, count: int, *arrays: str) -> str:
        """The weights and the place in them of some more arrays, as two arguments."""
        self._order += arrays
        self._end += count
        return f"{self._w}, {self._end - count}"

    def _require_narrow(self, width: int) -> None:
        if width > signals.MAX_WIDTH:
            raise NoKernel(f"it has a signal of over {signals.MAX_WIDTH} numbers")

    def _use(self, name: str) -> str:
        return self._module.use(signals.__name__, name)

    def _name_of(self, read: Read) -> str:
        return (
            self._inputs[read.name] if read.scope == "input" else self._locals[read.name, read.port]
        )

    def _doc_of(self, node: str) -> str:
        return self._flow.job.graph.nodes[node].doc
