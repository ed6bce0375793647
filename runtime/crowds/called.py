"""Crowds of the kinds that are called for their outputs."""

import difflib
import functools
import inspect
from collections.abc import Mapping, Sequence
from typing import Any

from .. import trace
from ..context import Context
from ..graph import Graph
from ..maths import copied
from . import columns
from .columns import Column
from .crowd import Crowd


@functools.lru_cache(maxsize=256)
def inputs_of(function: Any) -> dict[str, inspect.Parameter]:
    """A generated method's keywords."""
    parameters = inspect.signature(function).parameters.items()
    return {name: each for name, each in parameters if each.kind is each.KEYWORD_ONLY}


def checked_inputs(
    source: str, parameters: Mapping[str, inspect.Parameter], given: Mapping[str, Any], size: int
) -> dict[str, Column]:
    """A column for every input."""
    for name in given.keys() - parameters.keys():
        nearest = difflib.get_close_matches(name, parameters, n=1)
        advice = f". Did you mean {nearest[0]!r}?" if nearest else ""
        raise TypeError(f"{source} has no input {name!r}{advice}")
    inputs = {}
    for name, parameter in parameters.items():
        if (value := given.get(name, parameter.default)) is parameter.empty:
            raise TypeError(f"{source}: input {name!r} needs a value")
        subject = f"{source}: input {name!r}"
        inputs[name] = columns.checked(value, parameter.annotation, size, subject)
    return inputs


class CalledCrowd(Crowd):
    """Call it with a value or an array for each input. It gives an array for each output."""

    def __init__(self, graph: type[Graph], size: int, context: Context | None = None) -> None:
        super().__init__(graph, size, context)
        call = inspect.getattr_static(graph, "__call__")
        self._parameters, self._outputs = inputs_of(call), inspect.get_annotations(call)["return"]
        self._keeps_time = self.context._keeps_time and "_end_step" in call.__code__.co_names

    def __call__(self, /, *unnamed: Any, **inputs: Any) -> Any:
        if unnamed:
            names = ", ".join(self._parameters) or "it has none"
            raise TypeError(f"{self._graph.SOURCE}: give its inputs by name ({names})")
        given = checked_inputs(self._graph.SOURCE, self._parameters, inputs, self._size)
        results = self._run(given) if self._singles is None else self._run_singles(given)
        if trace._tallies and self._singles is None:
            trace._count(self._graph, "crowded", "", bool(getattr(self, "SITES", ())))
        if trace._wishes and self._singles is None and not getattr(type(self), "SHARED", None):
            self._shadow_chosen(given)
        if self._keeps_time:
            self.context._clock.tick += 1
        return self._outputs(*results)

    def _run(self, inputs: Mapping[str, Column]) -> Sequence[Column]:
        """Each output as a new array. The inputs may be strided, and mustn't be changed."""
        raise NotImplementedError

    def _shadow_chosen(self, inputs: Mapping[str, Column]) -> None:
        """A kind's own kernel has no trace calls, so a single instance gives the records."""
        from .following import chosen_in, shadow

        for index in chosen_in(self):
            own = {
                name: columns.scattered(
                    column[index : index + 1], self._parameters[name].annotation
                )
                for name, column in inputs.items()
            }
            values = {name: copied(each[0]) for name, each in own.items()}
            shadow(self._graph, self._context_of(index), values)

    def _run_singles(self, inputs: Mapping[str, Column]) -> Sequence[Column]:
        values = {
            name: columns.scattered(column, self._parameters[name].annotation)
            for name, column in inputs.items()
        }
        results = [
            single(**{name: copied(each[index]) for name, each in values.items()})
            for index, single in enumerate(self._singles or ())
        ]
        outputs = inspect.get_annotations(self._outputs).values()
        return [
            columns.gathered([each[place] for each in results], annotation)
            for place, annotation in enumerate(outputs)
        ]
