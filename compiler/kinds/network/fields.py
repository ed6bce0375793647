"""The arrays that a compiled network holds: their names in Python, and the file of them."""

import io

import numpy as np

from ...emit.names import Names
from .model import Floats, Model
from .weights import Weights


class Fields:
    """Snapshots know each by its `saved_names`."""

    def __init__(self, model: Model) -> None:
        self._model = model
        names = Names(["offset", "scale", "count", "index"])  # the last two are a tuple's own
        own = names.claim(model.layers)
        self.matrix = {name: own[name] for name, each in model.layers.items() if each.has_weights}
        scaled = [name for name, each in model.layers.items() if model.is_scaled(each)]
        self.bias = {name: names.fresh(f"{own[name].rstrip('_')}_bias") for name in self.matrix}
        self.offset = {name: names.fresh(f"{own[name].rstrip('_')}_offset") for name in scaled}
        self.scale = {name: names.fresh(f"{own[name].rstrip('_')}_scale") for name in scaled}

    def saved_names(self) -> dict[str, str]:
        """For the arrays of layers, by their names in Python."""
        parts = {"": self.matrix, "/bias": self.bias, "/scale": self.scale, "/offset": self.offset}
        return {field: name + end for end, each in parts.items() for name, field in each.items()}

    def arrays(self, weights: Weights) -> dict[str, Floats]:
        """Every array, by its name, in the order in which a row meets them."""
        offset, scale = weights.of_features(self._model)
        arrays = {"offset": offset, "scale": scale}
        for name in self._model.layers:
            if name in self.matrix:
                arrays[self.matrix[name]] = weights.matrices[name]
                arrays[self.bias[name]] = weights.biases[name]
            if name in self.scale:
                arrays[self.scale[name]] = weights.scales[name]
                arrays[self.offset[name]] = weights.offsets[name]
        return arrays

    def attachment(self, weights: Weights) -> bytes:
        """What `runtime.network.read_weights` reads."""
        stream = io.BytesIO()
        for array in self.arrays(weights).values():
            np.save(stream, np.ascontiguousarray(array, "<f4"))
        return stream.getvalue()
