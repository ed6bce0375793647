"""The class that a network becomes: a call, and back-propagation, on numpy."""

from collections.abc import Iterator

from ....nodes.node_types import RESULT
from ....nodes.port_types import Plain
from ....runtime import network as runtime
from ...dataflow import Step
from ...dataflow.stubs import stand_in_for
from ...emit.callable_graph import outputs_class, trace_inputs, write_method
from ...emit.code import Code, quoted
from ...emit.graph_class import GraphClass
from ...emit.printer import ATOM, Site
from ...expressions.form import Expr, Read
from ...tables.columns import COMPONENTS
from .analysis import Analysis
from .fields import Fields
from .model import Feature, Layer
from .passes import Passes
from .weights import Weights

_LEARN = """Takes one step of gradient descent, and returns the loss before it.

`wanted` has what some or all of the outputs should be for the `inputs`."""


class NetworkClass(GraphClass):
    """Layers are written by `Passes`, and their ports as steps among the data nodes."""

    def __init__(self, analysis: Analysis) -> None:
        super().__init__(analysis.flow, runtime.Network)
        self._analysis, self._model = analysis, analysis.model
        for key, local in self._locals.items():
            if local in ("inputs", "wanted", "rate"):  # the parameters of `learn`
                self._locals[key] = self.module.names.fresh(f"{local}_")
        self._fields = Fields(self._model)
        self._passes = Passes(self, self._model, self._fields)
        self._preparing = self.flow.needed(each.value for each in self._model.features.values())
        self._given_away: set[Expr] = set()

    def write(self, weights: Weights) -> None:
        """Gives the unit its code, and the file that holds these weights."""
        module, attachment = self.module, self._fields.attachment(weights)
        self.job.unit.attachments[runtime.WEIGHTS_SUFFIX] = attachment
        outputs_name, outputs = outputs_class(self)
        weights_name, weights_class = self._weights_class(weights)
        checksum = quoted(runtime.checksum_of(attachment))
        read = f"{module.refer(runtime.read_weights)}(__file__, {checksum})"
        self.constants.add(f"WEIGHTS = {weights_name}(*{read})")
        self.table("WIRING", f"{{{', '.join(self._wiring())}}}")
        names = (f"{quoted(a)}: {quoted(b)}" for a, b in self._fields.saved_names().items())
        self.table("SAVED_AS", f"{{{', '.join(names)}}}")
        sizes = (f"{quoted(name)}: {each.size}" for name, each in self._model.features.items())
        self.table("FEATURE_SIZES", f"{{{', '.join(sizes)}}}")
        self._write_call(outputs_name)
        self._write_learn()
        self._write_features()
        self._write_fold(weights_name)
        self.finish(outputs, weights_class)

    def owned(self, expr: Expr, node: str, port: str = "") -> str:
        """What a layer's port gives is new at each call, so its first reader needs no copy."""
        is_port = (
            isinstance(expr, Read) and expr.scope == "node" and expr.name in self._model.layers
        )
        if is_port and expr not in self._given_away and not self.job.unit.interface.has_memory:
            self._given_away.add(expr)
            return self.text(expr, node, port)
        return super().owned(expr, node, port)

    def _weights_class(self, weights: Weights) -> tuple[str, Code]:
        module, code = self.module, Code()
        name, array = module.names.fresh("Weights"), module.use(runtime.__name__, "Array")
        with code.block(f"class {name}({module.use('typing', 'NamedTuple')})"):
            code.docstring("A matrix has a row for each neuron, and a column for each number read.")
            code.blank()
            for field, values in self._fields.arrays(weights).items():
                code.add(f"{field}: {array}  # {' x '.join(map(str, values.shape))}")
        return name, code

    def _wiring(self) -> Iterator[str]:
        model = self._model
        rows = {name: each.labels for name, each in model.features.items()}
        for name, layer in model.layers.items():
            rows[name] = layer.sources
            if layer.activation != "linear":
                rows[f"{name}/activation"] = (layer.activation,)
            if layer.labels:
                rows[f"{name}/{layer.role}"] = layer.labels
        for name, texts in rows.items():
            if texts:
                yield f"{quoted(name)}: [{', '.join(map(quoted, texts))}]"

    def _write_call(self, outputs_name: str) -> None:
        results, passes = self._analysis.results, self._passes
        body, computing = Code(), Code()
        self.compute(computing, self._preparing)
        computing.add(f"{passes.w} = self._folded")
        computing.add(f"{passes.features} = {self._row(with_one=passes.folds_features)}")
        if not passes.folds_features:
            computing.add(f"{passes.features} = {self._scaled(passes.features)}")
        passes.forward(computing, is_learning=False)
        self._write_stubs(computing)
        done = {step.key for step in self._preparing}
        following = self._analysis.flow.following(results.values())
        self.compute(computing, [step for step in following if step.key not in done])
        trace_inputs(self, body)
        body.extend(computing)
        # By position, since keywords would add a tenth to a small network's time.
        values = ", ".join(self.owned(value, "outputs", name) for name, value in results.items())
        if self.job.unit.interface.uses_context:
            body.add("self._end_step()")
        body.add(f"return {outputs_name}({values})", "outputs")
        write_method(self, self.parameters(), outputs_name, body)

    def _write_stubs(self, code: Code) -> None:
        """A test's answers replace some layers' results, once all have been worked out."""
        for name in sorted(self.flow.stubs & self._model.layers.keys()):
            ports = {p: e.value.type for (n, p), e in self.flow.steps.items() if n == name and p}
            call = self.text(stand_in_for(self.flow, name, ports), name)
            code.add(f"{self.local(name)} = {call}", name)

    def _write_learn(self) -> None:
        module, passes, code = self.module, self._passes, self.methods
        number, keys = module.refer(float), self.job.unit.interface.fields
        row = f"{module.use('collections.abc', 'Mapping')}[{module.refer(str)}, "
        row += f"{module.use('typing', 'Any')}]"
        parameters = f"self, inputs: {row}, wanted: {row}, rate: {number} = {runtime.LEARNING_RATE}"
        lesson, learned = map(module.names.fresh, ("lesson", "learned"))
        targets = ", ".join(quoted(keys.get(name, name)) for name in self._model.targets)
        code.blank()
        code.add(f'@{module.use("numpy", "errstate")}(all="ignore")')
        with code.block(f"def learn({parameters}) -> {number}"):
            code.docstring(_LEARN)
            self.trace(code, "learned", "", "inputs", "wanted")
            code.add(f"{passes.w} = self._weights")
            code.add(f"{passes.features} = {self._scaled('self._features(**inputs)')}")
            passes.forward(code, is_learning=True)
            code.blank()
            code.comment("Each d_NAME is the gradient of the loss at that node's sums.")
            code.add(f"{lesson} = {module.refer(runtime.Lesson)}(wanted, [{targets}])")
            passes.backward(code, lesson, lambda name: keys.get(name, name), self._classes)
            code.blank()
            code.add(f"{learned} = {passes.stepped()}")
            code.add(f"return self._adopt({learned}, {lesson}.loss, {passes.features})")

    def _write_features(self) -> None:
        array = self.module.use(runtime.__name__, "Array")
        with self.methods.method("_features", *self.parameters(), returns=array):
            self.compute(self.methods, self._preparing)
            self.methods.add(f"return {self._row()}")

    def _write_fold(self, weights_name: str) -> None:
        body, code = Code(), self.methods
        self._passes.fold(body)
        if body.lines:
            code.blank()
            code.add(f"@{self.module.refer(staticmethod)}")
            with code.block(f"def _fold({self._passes.w}: {weights_name}) -> {weights_name}"):
                code.docstring("The same network with its scaling worked in, for a quicker call.")
                code.extend(body)

    def _row(self, with_one: bool = False) -> str:
        numbers = [text for each in self._model.features.values() for text in self._numbers(each)]
        numbers += ["1.0"] * with_one
        array, number = self.module.use("numpy", "array"), self.module.refer(float)
        return f"{array}([{', '.join(numbers)}], {number})"

    def _numbers(self, feature: Feature) -> list[str]:
        value, kind = self.printer.text(feature.value, Site(feature.name), ATOM), feature.value.type
        if kind in COMPONENTS:
            return [f"{value}.{axis}" for axis in feature.labels]
        choices = list(kind.python) if isinstance(kind, Plain) and kind.is_enum else feature.labels  # pyright: ignore[reportArgumentType]
        return [f"{value} == {self.module.value(each)}" for each in choices] or [value]

    def _scaled(self, row: str) -> str:
        return f"({row} - {self._passes.w}.offset) / {self._passes.w}.scale"

    def _classes(self, layer: Layer) -> str:
        names = f"({', '.join(map(quoted, layer.labels))})"
        return self.module.constant(("classes", layer.name), f"{layer.name}_classes", names, None)

    def _value_of(self, step: Step) -> str:
        (name, port), module = step.key, self.module
        if (layer := self._model.layers.get(name)) is None:
            return super()._value_of(step)
        local = self.local(name)
        if name in self.flow.stubs:
            has_several = len(self.flow.nodes[name].type.outputs) > 1
            return f"{local}[{quoted(port or RESULT)}]" if has_several else local
        match layer.role, port:
            case "numbers", _:
                return f"{local}[{layer.labels.index(port or RESULT)}]"
            case "vector", _:
                return f"{module.annotation(step.value.type)}(*{local}.tolist())"
            case "classes", "value":
                return f"{self._classes(layer)}[{local}.argmax()]"
            case "classes", "confidence":
                return f"{module.refer(max)}({module.refer(runtime.softmax)}({local}))"
            case "classes", _:
                return f"{module.refer(runtime.softmax)}({local})"
            case "yes_no", "value":
                return f"{local}.item() > 0"
            case "yes_no", _:
                return f"{module.refer(runtime.sigmoid)}({local}).item()"
        return f"{local}.{'tolist' if layer.size > 1 else 'item'}()"
