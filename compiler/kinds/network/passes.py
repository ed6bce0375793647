"""Writes the pass of one row through the layers, and the pass of its error back."""

from collections.abc import Callable

from ....runtime import network as runtime
from ...emit.code import Code, quoted
from ...emit.graph_class import GraphClass
from .fields import Fields
from .model import Layer, Model

# Each activation's slope, from what it gave. A step has none, so the error passes straight through
# it, which is the perceptron's rule.
_SLOPES = {
    "tanh": " * (1 - {0} * {0})",
    "sigmoid": " * {0} * (1 - {0})",
    "relu": " * ({0} > 0)",
    "leaky_relu": " * {where}({0} > 0, 1, {leak})",
}


class Passes:
    """A layer's variable holds its activations, and `d_NAME` the loss's gradient at its sums."""

    def __init__(self, cls: GraphClass, model: Model, fields: Fields) -> None:
        self._cls, self._module, self._model, self._fields = cls, cls.module, model, fields
        self.w, self.features = map(cls.module.names.fresh, ("w", "features"))
        self._joined: dict[tuple[str, ...], str] = {}
        self._gradients: dict[str, str] = {}
        readers = [each for each in model.layers.values() if model.features.keys() & each.sources]
        # If the first layers read just all the features, a call gives them those unscaled, and a 1.
        self.folds_features = all(
            each.has_weights and each.sources == tuple(model.features) for each in readers
        )
        self._first = {each.name for each in readers if self.folds_features}

    def fold(self, code: Code) -> None:
        """Adds the body of `_fold`, which saves a call of a small network a third of its time."""
        w, fields, folded = self.w, self._fields, []
        for name, field in fields.matrix.items():
            if name not in self._first and name not in fields.scale:
                continue
            matrix, bias = self._cls.local(name), self._module.names.fresh(fields.bias[name])
            before = f"{w}.{field}", f"{w}.{fields.bias[name]}"
            if name in self._first:
                code.add(f"{matrix} = {before[0]} / {w}.scale")
                code.add(f"{bias} = {before[1]} - {matrix}.dot({w}.offset)")
                before = matrix, bias
            if name in fields.scale:
                scale, offset = f"{w}.{fields.scale[name]}", f"{w}.{fields.offset[name]}"
                code.add(f"{matrix} = {before[0]} * {scale}[:, None]")
                code.add(f"{bias} = {before[1]} * {scale} + {offset}")
            if name in self._first:
                code.comment("Its biases become the weights of the 1 that ends the features.")
                stack = self._module.use("numpy", "column_stack")
                code.add(f"{matrix} = {stack}([{matrix}, {bias}])")
            folded.append(f"{field}={matrix}")
            folded += [f"{fields.bias[name]}={bias}"] * (name not in self._first)
        if folded:
            code.add(f"return {w}._replace({', '.join(folded)})")

    def forward(self, code: Code, *, is_learning: bool) -> None:
        """Adds a statement for each layer. A call has folded weights, and learning has not."""
        cls, w, fields, written = self._cls, self.w, self._fields, set[str]()
        for name, layer in self._model.layers.items():
            local = cls.local(name)
            if not is_learning:
                code.comment(cls.doc_of(name))
                cls.trace(code, "starting", name)
            signals = [self._gather(code, layer, term, written) for term in layer.terms]
            if layer.has_weights:
                sums = f"{w}.{fields.matrix[name]}.dot({signals[0]})"
                sums += f" + {w}.{fields.bias[name]}" * (is_learning or name not in self._first)
            else:
                sums = " + ".join(signals)
            code.add(f"{local} = {self._activated(layer, sums)}", name)
            if name in fields.scale and not (is_learning or layer.has_weights):
                scale, offset = fields.scale[name], fields.offset[name]
                code.add(f"{local} = {local} * {w}.{scale} + {w}.{offset}", name)
            if layer.role == "numbers" and not is_learning:
                code.add(f"{local} = {local}.tolist()", name)
            if not is_learning and layer.role in ("neuron", "layer", "add"):
                cls.trace(
                    code, "value", name, f"{local}.{'tolist' if layer.size > 1 else 'item'}()"
                )
            elif not is_learning and layer.is_classifier:
                cls.trace(code, "value", f"{name}.scores", f"{local}.tolist()")
            elif not is_learning:
                cls.trace(code, "worked", name)

    def backward(
        self, code: Code, lesson: str, key_of: Callable[[str], str], classes: Callable[[Layer], str]
    ) -> None:
        """Adds a statement for each layer that has weights in it or before it, the last first."""
        model, learns = self._model, set[str]()
        readers: dict[str, list[Layer]] = {}
        for name, layer in model.layers.items():
            if layer.has_weights or learns & set(layer.sources):
                learns.add(name)
            for source in dict.fromkeys(layer.sources):
                readers.setdefault(source, []).append(layer)
        for name, layer in reversed(model.layers.items()):
            if name in model.ends:
                parts = [self._error(layer, lesson, key_of, classes)]
            elif name in learns:
                parts = [part for reader in readers[name] for part in self._passed(reader, name)]
            else:
                continue
            if name not in learns:  # it still counts in the loss
                code.add(parts[0], name)
                continue
            local = self._cls.local(name)
            gradient = self._gradients[name] = self._module.names.fresh(f"d_{local}")
            slope = self._slope(layer)
            if len(parts) == 1:
                code.add(f"{gradient} = {parts[0]}{slope}", name)
                continue
            code.add(f"{gradient} = {' + '.join(parts)}", name)
            if slope:
                code.add(f"{gradient} = {gradient}{slope}", name)

    def stepped(self) -> str:
        """The weights after a step down the gradient."""
        w, fields, outer, changes = self.w, self._fields, self._module.use("numpy", "outer"), []
        for name, matrix in fields.matrix.items():
            gradient, bias = self._gradients[name], fields.bias[name]
            signal = self._signal(self._model.layers[name].sources)
            changes.append(f"{matrix}={w}.{matrix} - rate * {outer}({gradient}, {signal})")
            changes.append(f"{bias}={w}.{bias} - rate * {gradient}")
        return f"{w}._replace({', '.join(changes)})"

    def _pieces(self, term: tuple[str, ...]) -> list[str]:
        return pieces(self._model, term, self.features, self._cls.local)

    def _signal(self, term: tuple[str, ...]) -> str:
        return self._joined.get(term) or self._pieces(term)[0]

    def _gather(self, code: Code, layer: Layer, term: tuple[str, ...], written: set[str]) -> str:
        if len(parts := self._pieces(term)) > 1:
            if term not in self._joined:
                wanted = f"{self._cls.local(layer.name).rstrip('_')}_in"
                self._joined[term] = self._module.names.fresh(wanted)
            if (local := self._joined[term]) not in written:
                written.add(local)
                concatenate = self._module.use("numpy", "concatenate")
                code.add(f"{local} = {concatenate}([{', '.join(parts)}])", layer.name)
        return self._signal(term)

    def _activated(self, layer: Layer, sums: str) -> str:
        if layer.activation == "linear":
            return sums
        source = "numpy" if layer.activation == "tanh" else runtime.__name__
        return f"{self._module.use(source, layer.activation)}({sums})"

    def _slope(self, layer: Layer) -> str:
        where = self._module.use("numpy", "where") if layer.activation == "leaky_relu" else ""
        slope = _SLOPES.get(layer.activation, "")
        return slope.format(self._cls.local(layer.name), where=where, leak=runtime.LEAK)

    def _error(
        self,
        layer: Layer,
        lesson: str,
        key_of: Callable[[str], str],
        classes: Callable[[Layer], str],
    ) -> str:
        name, local = layer.name, self._cls.local(layer.name)
        keys = ", ".join(quoted(key_of(target.name)) for target in self._model.ends[name])
        if layer.role == "classes":
            return f"{lesson}.choice({keys}, {local}, {classes(layer)})"
        if layer.role == "yes_no":
            return f"{lesson}.truth({keys}, {local})"
        fields = self._fields
        scaling = [fields.offset[name], fields.scale[name]] if name in fields.scale else []
        arguments = ", ".join([local, *(f"{self.w}.{each}" for each in scaling)])
        return f"{lesson}.numbers([{keys}], {arguments})"

    def _passed(self, reader: Layer, source: str) -> list[str]:
        """The shares of a reader's gradient that go back to one of its sources."""
        model, gradient, parts = self._model, self._gradients[reader.name], []
        for term in reader.terms:
            start = 0
            for each in term:
                span = slice(start, start := start + model.size_of(each))
                if each == source and reader.has_weights:
                    matrix = f"{self.w}.{self._fields.matrix[reader.name]}"
                    columns = _sliced(span, model.width(term)).replace("[", "[:, ")
                    parts.append(f"{gradient}.dot({matrix}{columns})")
                elif each == source:
                    parts.append(gradient + _sliced(span, reader.size))
        return parts


def pieces(
    model: Model, term: tuple[str, ...], features: str, local: Callable[[str], str]
) -> list[str]:
    """The variable of each layer, and a slice for each run of neighbouring features."""
    runs: list[str | slice] = []
    for source in term:
        span = model.columns.get(source)
        if span and runs and isinstance(last := runs[-1], slice) and last.stop == span.start:
            runs[-1] = slice(last.start, span.stop)
        else:
            runs.append(span or local(source))
    whole = model.width(tuple(model.features))
    return [each if isinstance(each, str) else features + _sliced(each, whole) for each in runs]


def _sliced(span: slice, whole: int) -> str:
    return "" if span.stop - span.start == whole else f"[{span.start}:{span.stop}]"
