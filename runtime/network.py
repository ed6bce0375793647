"""The base of a compiled `network` graph, and the arithmetic that its generated code calls."""

import io
import math
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from .errors import SnapshotError, WireworkError
from .graph import Change, Graph

Array = NDArray[np.float64]
WEIGHTS_SUFFIX = ".weights.bin"
LEARNING_RATE = 0.05
LEAK = 0.01  # the slope of `leaky_relu` below zero


def read_weights(module: str, checksum: str) -> list[Array]:
    """The arrays that the compiler wrote beside a module, one after another in numpy's format."""
    path = Path(module).with_suffix(WEIGHTS_SUFFIX)
    content = path.read_bytes() if path.is_file() else b""
    if checksum_of(content) != checksum:
        raise WireworkError(f"{path} is missing, or from another build. Compile the graph again")
    stream, arrays = io.BytesIO(content), []
    while stream.tell() < len(content):
        arrays.append(np.load(stream).astype(np.float64))
        arrays[-1].flags.writeable = False  # every instance shares it
    return arrays


def checksum_of(content: bytes) -> str:
    """Ties a module to its weights, so that it changes whenever they do."""
    return f"{zlib.crc32(content):08x}"


def sigmoid(sums: Array) -> Array:
    """From 0 to 1. By way of tanh it can't overflow."""
    return 0.5 + 0.5 * np.tanh(0.5 * sums)


def relu(sums: Array) -> Array:
    """Zero below zero."""
    return np.maximum(sums, 0.0)


def leaky_relu(sums: Array) -> Array:
    """A hundredth below zero."""
    return np.maximum(sums, LEAK * sums)


def step(sums: Array) -> Array:
    """1 above zero, and otherwise 0."""
    return np.heaviside(sums, 0.0)


def softmax(scores: Array) -> list[float]:
    """The probability of each class. For a few classes, plain Python is quicker than numpy."""
    values = scores.tolist()
    top = max(values)
    powers = [math.exp(each - top) for each in values]
    total = sum(powers)
    return [each / total for each in powers]


class Lesson:
    """What one row should give.

    Each method adds an output's error to `loss`, and returns the gradient of that error. An output
    that `wanted` leaves out has none.
    """

    def __init__(self, wanted: Mapping[str, Any], targets: Sequence[str]) -> None:
        if not hasattr(wanted, "keys"):
            example = f"{{{targets[0]!r}: …}}"
            raise WireworkError(f"`wanted` has a value for each output by name, as in {example}")
        if strays := [name for name in wanted if name not in targets]:
            known = ", ".join(map(repr, targets))
            raise WireworkError(f"{strays[0]!r} is not an output that learns. Use {known}")
        self._wanted = wanted
        self.loss = 0.0

    def numbers(
        self,
        names: Sequence[str],
        given: Array,
        offset: Array | float = 0.0,
        scale: Array | float = 1.0,
    ) -> Array:
        """Half the squared error, in scaled units. Several names share the values equally."""
        size = len(given) // len(names)
        wanted = [number for name in names for number in self._floats(name, size)]
        error = given - (np.array(wanted, float) - offset) / scale
        for index, name in enumerate(names):
            if name not in self._wanted:
                error[index * size : (index + 1) * size] = 0.0
        self.loss += 0.5 * float(error.dot(error))
        return error

    def choice(self, name: str, scores: Array, classes: Sequence[str]) -> Array:
        """The cross-entropy of the classes' probabilities."""
        if name not in self._wanted:
            return np.zeros(len(scores))
        if (wanted := self._wanted[name]) not in classes:
            known = ", ".join(map(repr, classes))
            raise WireworkError(f"{name!r} has no class {wanted!r}. Use {known}")
        index, gradient = classes.index(wanted), np.array(softmax(scores))
        self.loss += float(np.logaddexp.reduce(scores) - scores[index])
        gradient[index] -= 1.0
        return gradient

    def truth(self, name: str, score: Array) -> Array:
        """The cross-entropy of the probability of true."""
        if name not in self._wanted:
            return np.zeros(1)
        if (wanted := self._wanted[name]) not in (True, False):
            raise WireworkError(f"{name!r} is true or false, and can't learn {wanted!r}")
        self.loss += float(np.logaddexp(0.0, -score[0] if wanted else score[0]))
        return sigmoid(score) - float(wanted)

    def _floats(self, name: str, size: int) -> list[float]:
        if name not in self._wanted:
            return [0.0] * size
        if size == 1 and isinstance(wanted := self._wanted[name], float):
            return [wanted]
        values = np.ravel(self._wanted[name])
        if values.dtype.kind not in "biuf" or len(values) != size:
            expected = "a number" if size == 1 else f"{size} numbers"
            raise WireworkError(f"{name!r} is {expected}, and can't learn {self._wanted[name]!r}")
        return values.tolist()


class Network(Graph):
    """A compiled `network` graph. Its instances share the trained weights until they learn."""

    # The trained weights, as a named tuple. Learning makes new arrays, and changes none in place.
    WEIGHTS: ClassVar[Any]
    # What the rows and columns of the weights stand for. Learned ones fit only the same wiring.
    WIRING: ClassVar[Mapping[str, list[str]]]
    # What snapshots call each layer's arrays, and the parts of `offset` and `scale`, in order.
    SAVED_AS: ClassVar[Mapping[str, str]] = {}
    FEATURE_SIZES: ClassVar[Mapping[str, int]] = {}
    _weights: Any
    _folded: Any  # what a call uses

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._weights, cls._folded = cls.WEIGHTS, cls._fold(cls.WEIGHTS)

    @staticmethod
    def _fold(w: Any, /) -> Any:
        """The same weights with their scaling worked in, where that spares a call from scaling."""
        return w

    def _use(self, weights: Any) -> None:
        self._weights = weights
        self._folded = type(self)._folded if weights is self.WEIGHTS else self._fold(weights)

    def forget(self) -> None:
        """Drops all that this instance has learned, and goes back to the trained weights."""
        self._use(self.WEIGHTS)

    def _adopt(self, weights: Any, loss: float, features: Array) -> float:
        """Ends a step of learning, unless that would ruin the weights."""
        if not np.isfinite(features).all():
            cause = "an input is NaN or infinite"
        elif not math.isfinite(loss):
            cause = "the loss is NaN or infinite. Check the wanted values, or lower the rate"
        elif not math.isfinite(np.concatenate(weights, axis=None).sum()):
            cause = "the step made a weight NaN or infinite. Check the rate"
        else:
            self._use(weights)
            return loss
        raise WireworkError(f"{self.SOURCE} learned nothing, and keeps its weights: {cause}")

    def _save(self) -> dict[str, Any]:
        data = super()._save()
        if self._weights is not self.WEIGHTS:
            arrays, start = self._weights._asdict(), 0
            weights = {name: arrays[field].tolist() for field, name in self.SAVED_AS.items()}
            for feature, size in self.FEATURE_SIZES.items():
                for field in ("offset", "scale"):
                    weights[f"{feature}/{field}"] = arrays[field][start : start + size].tolist()
                start += size
            wiring = {name: list(each) for name, each in self.WIRING.items()}
            data["learned"] = {"wiring": wiring, "weights": weights}
        return data

    def _plan_load(self, data: Mapping[str, Any]) -> list[Change]:
        weights = self._learned(data["learned"]) if "learned" in data else self.WEIGHTS
        return [*super()._plan_load(data), lambda: self._use(weights)]

    def _reordered(self, wiring: Any, weights: Any) -> tuple[Any, Any]:
        """A matrix's columns go in the order of its sources' names, which a rename may change."""
        wiring, weights = dict(wiring), dict(weights)
        for layer, wanted in self.WIRING.items():
            sources = wiring[layer]
            if sources != wanted and sorted(sources) == sorted(wanted):
                sizes = [self.FEATURE_SIZES.get(n) or len(weights[f"{n}/bias"]) for n in sources]
                parts = np.hsplit(np.array(weights[layer]), np.cumsum(sizes)[:-1])
                weights[layer] = np.hstack([parts[sources.index(name)] for name in wanted])
                wiring[layer] = wanted
        return wiring, weights

    def _learned(self, saved: Any) -> Any:
        try:
            wiring, weights = self._reordered(saved["wiring"], saved["weights"])
            lists = {field: weights[name] for field, name in self.SAVED_AS.items()}
            for field in ("offset", "scale"):
                lists[field] = [
                    x for name in self.FEATURE_SIZES for x in weights[f"{name}/{field}"]
                ]
            arrays = [np.array(lists[field], np.float64) for field in self.WEIGHTS._fields]
            fits = wiring == self.WIRING and all(
                each.shape == own.shape and np.isfinite(each).all()
                for each, own in zip(arrays, self.WEIGHTS, strict=True)
            )
            if fits:
                return self.WEIGHTS._make(arrays)
        except (KeyError, TypeError, ValueError):
            pass
        raise SnapshotError(f"{self.SOURCE}: the weights that it had learned don't fit its wiring")
