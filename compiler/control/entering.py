"""Writes what enters states: down to some targets, by default, or as a history remembers."""

from collections.abc import Sequence

from ..emit.actor_class import ActorClass
from ..emit.code import Code, quoted
from .states import State, States
from .wires import Wires

# A longer default entry gets a method, so that code grows with the chart and not with its square.
_MAX_INLINE = 3


class Entering:
    """SCXML's entry set, worked out at compile time as far as history allows."""

    def __init__(self, cls: ActorClass, states: States, wires: Wires) -> None:
        self._cls, self._states, self._wires = cls, states, wires
        self._defaults: dict[str, list[str]] = {}
        self._pending: list[State] = []  # whose methods are called, and not yet written
        self._named: set[str] = set()

    def enter(self, code: Code, inside: str | None, targets: Sequence[str]) -> None:
        """Adds what enters some targets, from within a state that is active."""
        self._add(code, self._down(inside, targets))

    def write_methods(self, code: Code) -> None:
        """Adds the methods that `enter` has called for."""
        while self._pending:
            state = self._pending.pop(0)
            with code.method(self._method(state)):
                if state.kind == "history":
                    code.docstring(self._cls.doc_of(state.name))
                    self._recall(code, state)
                else:
                    self._wires.run(code, state.initial_actions)
                    self._add(code, self._first(state))

    def _add(self, code: Code, methods: list[str]) -> None:
        for method in methods:
            code.add(f"self.{method}()")

    def _method(self, state: State) -> str:
        if state.name not in self._named:
            self._named.add(state.name)
            self._pending.append(state)
        return self._cls.method("recall" if state.kind == "history" else "open", state.name)

    def _down(self, inside: str | None, targets: Sequence[str]) -> list[str]:
        states = self._states
        if inside is not None and not targets:
            return self._default(states[inside])
        depth = len(states[inside].path) if inside else 0
        below: dict[str, list[str]] = {}
        for target in targets:
            child = states[target].path[depth]
            if states[child].kind == "history":
                return [self._method(states[child])]
            below.setdefault(child, []).extend([target] if target != child else [])
        is_parallel = inside is not None and states[inside].kind == "parallel"
        children = states[inside].children if inside and is_parallel else below
        return [each for child in children for each in self._whole(child, below.get(child, []))]

    def _whole(self, name: str, targets: Sequence[str] = ()) -> list[str]:
        return [self._cls.method("enter", name), *self._down(name, targets)]

    def _first(self, state: State) -> list[str]:
        if state.kind == "parallel":
            return [each for child in state.children for each in self._whole(child)]
        return self._down(state.name, state.initial or state.children[:1]) if state.children else []

    def _default(self, state: State) -> list[str]:
        if state.name not in self._defaults:
            calls = self._first(state)
            is_long = len(calls) > _MAX_INLINE or state.initial_actions
            self._defaults[state.name] = [self._method(state)] if is_long else calls
        return self._defaults[state.name]

    def _recall(self, code: Code, history: State) -> None:
        assert history.parent
        parent, name = self._states[history.parent], quoted(history.name)
        if history.deep:
            with code.block(f"if self._recall({name})"):
                code.add("return")
        elif parent.kind == "parallel":
            with code.block(f"if {name} in self._history"):
                self._add(code, self._first(parent))
                code.add("return")
        else:
            for child in parent.children:
                with code.block(f"if self._history.get({name}) == [{quoted(child)}]"):
                    self._add(code, self._whole(child))
                    code.add("return")
        self._wires.run(code, history.initial_actions)
        if history.initial:
            self.enter(code, parent.name, history.initial)
        elif parent.kind == "parallel" or set(parent.initial).isdisjoint(parent.histories):
            self._add(code, self._first(parent))
        else:  # the parent's default is to come here
            self.enter(code, parent.name, parent.children[:1])
