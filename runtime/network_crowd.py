"""The base of a network's crowd. Its agents share one set of weights."""

import enum
import inspect
import typing
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from .context import Context
from .crowds import CalledCrowd
from .crowds.columns import Column, gathered
from .crowds.rows import dtype_of
from .graph import Change, Graph
from .network import LEARNING_RATE, Network
from .network_signals import packed


class NetworkCrowd(CalledCrowd):
    """An output that is a list comes as an array with a row for each agent."""

    # It takes the weights, a column for each of `INPUTS`, and one to fill for each output.
    KERNEL: ClassVar[Callable[..., None]]
    INPUTS: ClassVar[Sequence[str]] = ()
    ORDER: ClassVar[Sequence[str]] = ()  # of the arrays in the kernel's weights
    LENGTHS: ClassVar[Mapping[str, int]] = {}  # of the outputs that are a layer's numbers

    def __init__(self, graph: type[Graph], size: int, context: Context | None = None) -> None:
        super().__init__(graph, size, context)
        self._network: Any = graph()
        self._types = inspect.get_annotations(self._outputs)
        self._output_options = {name: _options(kind) for name, kind in self._types.items()}
        self._input_options = {n: _options(self._parameters[n].annotation) for n in self.INPUTS}
        self._packed: tuple[Any, Any] = None, None

    def learn(
        self, inputs: Mapping[str, Any], wanted: Mapping[str, Any], rate: float = LEARNING_RATE
    ) -> float:
        """Teaches every agent one row, as `learn` teaches a single instance."""
        losses = [each.learn(inputs, wanted, rate) for each in self._networks()]
        return losses[0]

    def forget(self) -> None:
        """Has every agent go back to the trained weights."""
        for each in self._networks():
            each.forget()

    def _networks(self) -> list[Any]:
        return self._singles or [self._network]

    def _run(self, inputs: Mapping[str, Column]) -> Sequence[Column]:
        network: Network = self._network
        if self._packed[0] is not network._weights:
            self._packed = network._weights, packed(network._weights, self.ORDER)
        given = [_numbers(inputs[name], each) for name, each in self._input_options.items()]
        options = self._output_options
        results = {name: self._blank(name, bool(options[name])) for name in self._types}
        type(self).KERNEL(self._packed[1], *given, *results.values())
        return [
            gathered(options[n], object)[each] if options[n] else each
            for n, each in results.items()
        ]

    def _blank(self, output: str, is_choice: bool) -> Column:
        if output in self.LENGTHS:
            return np.empty((self._size, self.LENGTHS[output]))
        return np.empty(self._size, dtype_of(int if is_choice else self._types[output]))

    def _run_singles(self, inputs: Mapping[str, Column]) -> Sequence[Column]:
        results = zip(self._types, super()._run_singles(inputs), strict=True)
        return [
            np.array(each.tolist()).reshape(-1, self.LENGTHS[name])
            if name in self.LENGTHS
            else each
            for name, each in results
        ]

    def _save(self) -> dict[str, Any]:
        return self._network._save()

    def _plan_load(self, data: Mapping[str, Any]) -> list[Change]:
        return self._network._plan_load(data)


class SingleNetworks(NetworkCrowd):
    """Calls single instances, for a network that has no kernel."""

    def __init__(self, graph: type[Graph], size: int, context: Context | None = None) -> None:
        super().__init__(graph, size, context)
        self._singles = [self._blank_single(index) for index in range(size)]

    def _for_singles(self, data: Mapping[str, Any]) -> Mapping[str, Any]:
        own = {key: each for key, each in data.items() if key not in ("clock", "size")}
        return {"agents": [own] * self._size}


def _options(annotation: Any) -> Sequence[Any]:
    if isinstance(annotation, enum.EnumType):
        return list(annotation)
    return typing.get_args(annotation) if typing.get_origin(annotation) is typing.Literal else ()


def _numbers(column: Column, options: Sequence[Any]) -> Column:
    """A column as the kernel was compiled for it. A choice is its place among the options."""
    if options:
        places = {option: place for place, option in enumerate(options)}
        return np.fromiter(map(places.__getitem__, column), np.int64, len(column))
    return np.require(column, requirements=["C", "W"])
