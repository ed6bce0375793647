"""The path map, in a kernel. It reads pixels and flow fields itself, and asks Python the rest."""

from typing import Any

from .....nodes import reaching, walking
from .....runtime.crowds import chart_helpers
from .....runtime.crowds import ground as in_kernel
from .....runtime.maths import Vec3
from .....runtime.paths import PathMap, cruising
from ....crowds.translating.callbacks import call_python, python_function
from ....crowds.translating.operators import coerce
from ....crowds.translating.program import Program
from ....crowds.translating.statements import Body
from ....crowds.translating.values import (
    Hook,
    Record,
    Unsupported,
    Value,
    called,
    flagged,
    kind_of,
    static,
)

_IN_KERNEL = {"is_clear": in_kernel.is_clear, "weight": in_kernel.weight}


class Ground:
    """A node that needs more of the map is translated for a world that has none."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self.uses = 0
        # By node.
        self.mapless: set[str] = set()
        self.asking: set[str] = set()
        self.flowing: set[str] = set()
        program.hooks[reaching.path_map_of] = self._map
        program.hooks[walking.is_on_foot] = lambda b, _: b.attribute(program.crowd, "is_on_foot")
        for question in walking.is_stuck, walking.has_met:
            program.hooks[question] = lambda *_: program.constant(False)  # no agent is solid
        program.hooks[cruising.cruises] = lambda *_: program.constant(False)  # nor has a row
        program.attributes[PathMap] = self._attribute

    @property
    def _node(self) -> str:
        assert self._program.scope
        return self._program.scope.chain[0].node

    def _map(self, body: Body, context: Value) -> Value:
        self._program.scope_uses += 1
        self.uses += 1
        if self._node in self.mapless:
            return self._program.constant(None)
        has_map = body.attribute(self._program.crowd, "has_map")
        return flagged(PathMap, has_map)

    def _attribute(self, ground: Value, attribute: str) -> Value:
        if attribute == "flow_field":
            return static(Hook(self._flow_field))
        if helper := _IN_KERNEL.get(attribute):
            return static(Hook(lambda _, *places: self._look(helper, *places)))
        if attribute != "reaches":
            raise Unsupported(f"it uses the path map's `{attribute}`")
        return static(Hook(lambda body, *values: self._ask(PathMap.reaches, *values)))

    def _look(self, helper: Any, *places: Value) -> Value:
        program, result = self._program, kind_of(helper.__annotations__["return"])
        arguments = (coerce(program, each, Vec3) for each in places)
        return called(result, program.runtime(helper), program.crowd, *arguments)

    def _flow_field(self, body: Body, goal: Value) -> Value:
        program = self._program
        self.flowing.add(self._node)
        kind: Record = kind_of(chart_helpers.Flow)
        find = program.runtime(chart_helpers.flow_field)
        return called(kind, find, program.crowd, coerce(program, goal, Vec3), effects=True)

    def _ask(self, function: Any, *values: Value) -> Value:
        program, title = self._program, function.__name__
        program.scope_uses += 1
        self.asking.add(self._node)
        names = function.__code__.co_varnames[1 : function.__code__.co_argcount]
        arguments = dict(zip(map(program.local, names), values, strict=True))
        subject, listed = program.local("context"), ", ".join(arguments)
        with python_function(program, title, subject, arguments) as (answer, code):
            ground = f"{program.module.refer(reaching.path_map_of)}({subject})"
            code.add(f"return [{ground}.{title}({listed})]")
        result = function.__annotations__["return"]
        return call_python(program, title, answer, arguments, kind_of(result))
