"""Crowds of function and rules graphs: by a generated kernel, or as single instances."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from ..context import Context
from ..graph import Change, Graph
from . import as_singles, callbacks, columns
from .called import CalledCrowd
from .columns import Column
from .noting import FIRST_SITE
from .rows import Rows, dtype_of
from .variables import RowCrowd


class SingleCalls(RowCrowd, CalledCrowd):
    """Calls single instances, for a graph that has no kernel."""

    def __init__(self, graph: type[Graph], size: int, context: Context | None = None) -> None:
        super().__init__(graph, size, context)
        if not self.SHARED:
            self._singles = [self._blank_single(index) for index in range(size)]
            self._read_singles(range(size))

    def _run_singles(self, inputs: Mapping[str, Column]) -> Sequence[Column]:
        results: list[Sequence[Column]] = []

        def run_all(_: Graph, index: int) -> None:
            if not index:
                results.append(CalledCrowd._run_singles(self, inputs))

        self._on_singles(run_all, range(self._size))
        return results[0] if results else super()._run_singles(inputs)

    def _plan_load(self, data: Mapping[str, Any]) -> list[Change]:
        return self._plan_rows(self._loaded_rows(data))

    def _for_singles(self, data: Mapping[str, Any]) -> Mapping[str, Any] | None:
        if self.SHARED and (self.IN_PYTHON or "in_python" not in data):
            return None
        return {"agents": as_singles.agents_of(data, self._blank_single(0))}


class KernelCalls(SingleCalls):
    """Calls a generated kernel."""

    # The fields of the shared row that hold the columns.
    INPUTS: ClassVar[Mapping[str, str]] = {}
    OUTPUTS: ClassVar[Sequence[str]] = ()

    def __init__(self, graph: type[Graph], size: int, context: Context | None = None) -> None:
        super().__init__(graph, size, context)
        shared, fields = type(self._shared), [*self.INPUTS.values(), *self.OUTPUTS]
        kinds = {name: shared.FIELDS[name].__args__[0] for name in fields}
        self._columns = [(name, kind, dtype_of(kind)) for name, kind in kinds.items()]
        # They hold the memory of the nodes that run in Python, and nothing else.
        self._helpers = [self._blank_single(i) for i in range(size if self.IN_PYTHON else 0)]

    def _run(self, inputs: Mapping[str, Column]) -> Sequence[Column]:
        shared, texts, size = self._ready(), self._texts, self._size
        tables, outputs = [], []
        for name, (_, kind, dtype) in zip(self.INPUTS, self._columns, strict=False):
            if columns.is_numeric(kind):
                cells = np.ascontiguousarray(inputs[name])
            else:
                columns.write(cells := np.zeros(size, dtype), kind, inputs[name], texts)
            tables.append(Rows.over(kind, cells))
        for _, kind, dtype in self._columns[len(tables) :]:
            outputs.append(Rows.over(kind, np.empty(size, dtype)))
        for (field, *_), table in zip(self._columns, tables + outputs, strict=True):
            setattr(shared, field, table)
        callbacks.run(self.KERNEL, shared, self._answer if self.IN_PYTHON or self.SITES else None)
        if self._follower:
            self._follower.end()
        results = [
            each.array
            if columns.is_numeric(each.row)
            else columns.read(each.array, each.row, texts)
            for each in outputs
        ]
        self._forget_texts()
        return results

    def _answer(self, number: int) -> None:
        shared = self._shared
        if number <= FIRST_SITE:
            self._follower.answer(number)
        else:
            self.IN_PYTHON[number].answer(shared, self._texts, self._helpers[shared.index])

    def _save(self) -> dict[str, Any]:
        helpers = {"in_python": [each.snapshot() for each in self._helpers]}
        return super()._save() | (helpers if self.IN_PYTHON else {})

    def _plan_load(self, data: Mapping[str, Any]) -> list[Change]:
        changes = super()._plan_load(data)
        if self.IN_PYTHON:
            blank = [{"format": data["format"]}] * self._size
            helpers, more = self._plan_singles(data.get("in_python", blank))
            changes += [*more, functools.partial(setattr, self, "_helpers", helpers)]
        return changes
