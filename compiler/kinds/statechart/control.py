"""Writes what control wires run. A plain sequence is written in place, and the rest as methods."""

from collections import Counter

from ....nodes.library import structure
from ...emit.code import Code, quoted
from ...emit.graph_class import GraphClass
from ...emit.names import identifier
from ...expressions.operators import logical
from .actions import Action
from .chart import Chart, exit_key


class Control:
    """The actions of one chart."""

    def __init__(self, cls: GraphClass, chart: Chart) -> None:
        self._cls, self._actions = cls, chart.actions
        self.live = chart.actions.reachable(chart.starts)
        wires = [target for name in self.live for target in chart.actions[name].targets]
        self._uses = Counter(chart.starts + wires)
        self._methods: dict[tuple[str, str], str] = {}
        self._outcome = cls.module.names.fresh("outcome")

    def method(self, verb: str, node: str) -> str:
        """The name of one of a node's methods."""
        if (verb, node) not in self._methods:
            name = self._cls.members.fresh(f"_{verb}_{identifier(node).rstrip('_')}")
            self._methods[verb, node] = name
        return self._methods[verb, node]

    def run(self, code: Code, targets: list[str], after: str = "") -> None:
        """Adds what some control wires run. `after` is the action that they leave, if any."""
        pending = [(after, target) for target in reversed(targets)]
        while pending:
            source, name = pending.pop()
            if name not in self._actions:
                code.add(f"self._reached.add({quoted(exit_key(source, name))})", source)
            elif self._has_method(name):
                code.add(f"self.{self.method('do', name)}()")
            else:
                code.comment(self._cls.doc_of(name))
                self._perform(code, self._actions[name])
                pending += [(name, target) for target in reversed(self._actions[name].targets)]

    def cancel(self, code: Code, name: str) -> None:
        """Adds what stops an action, if it is running."""
        action = self._actions[name]
        if "cancel" not in action.bound.type.methods:
            code.add(f"self._stop({quoted(name)})")
            return
        with code.block(f"if self._stop({quoted(name)})"):
            code.add(self._call(code, action, "cancel"), name)

    def write_methods(self, code: Code) -> None:
        """Adds the methods of the actions that have any."""
        for name in filter(self._has_method, self.live):
            action = self._actions[name]
            code.blank()
            with code.block(f"def {self.method('do', name)}(self) -> None"):
                code.docstring(self._cls.doc_of(name))
                if action.takes_time:
                    self._launch(code, action)
                elif action.chooses_at_once and action.targets:
                    self._choose(code, action)
                else:
                    self._perform(code, action)
                    self.run(code, action.targets, name)
            if action.takes_time:
                self._write_tick(code, action)

    def _has_method(self, name: str) -> bool:
        action = self._actions[name]
        forks = action.chooses_at_once and bool(action.targets)
        return action.takes_time or forks or self._uses[name] > 1

    def _call(self, code: Code, action: Action, method: str) -> str:
        """Adds the data nodes that a method needs, and returns the call."""
        signature = action.bound.type.methods[method]
        values = {
            n: v
            for n, v in action.values.items()
            if n in signature.ports or signature.takes_computed
        }
        self._cls.compute(code, self._cls.flow.needed(values.values()))
        return self._cls.call(action.bound.name, method, values)

    def _perform(self, code: Code, action: Action) -> None:
        cls, name = self._cls, action.bound.name
        cls.trace(code, "ran", name)
        if action.bound.type.definition is structure.set_variable:
            variable, value = action.values["variable"], action.values["value"]
            cls.compute(code, cls.flow.needed([value]))
            code.add(f"{cls.text(variable, name)} = {cls.owned(value, name, 'value')}", name)
        else:
            code.add(self._call(code, action, action.first_method or ""), name)

    def _choose(self, code: Code, action: Action) -> None:
        cls, name = self._cls, action.bound.name
        cls.trace(code, "ran", name)
        if action.bound.type.definition is not structure.branch:
            code.add(
                f"{self._outcome} = {self._call(code, action, action.first_method or '')}", name
            )
            self._follow_exits(code, action)
            return
        condition = action.values["condition"]
        cls.compute(code, cls.flow.needed([condition]))
        first, second = action.exits.get("then"), action.exits.get("else")
        if not first:
            condition, first, second = logical("not", condition), second, None
        with code.block(f"if {cls.text(condition, name)}", name):
            self.run(code, first or [], name)
        if second:
            with code.block("else"):
                self.run(code, second, name)

    def _follow_exits(self, code: Code, action: Action) -> None:
        for exit, targets in action.exits.items():
            if targets:
                with code.block(f"if {self._outcome} == {quoted(exit)}"):
                    self.run(code, targets, action.bound.name)

    def _launch(self, code: Code, action: Action) -> None:
        name = action.bound.name
        if action.first_method:
            with code.block(f"if not self._launch({quoted(name)})"):
                code.add("return")
        else:
            code.add(f"self._launch({quoted(name)})")
        self._cls.trace(code, "ran", name)
        if action.chooses_at_once:
            with code.block(f"if {self._outcome} := {self._call(code, action, 'start')}", name):
                code.add(f"self.{self.method('finish', name)}({self._outcome})")
        elif action.first_method:
            code.add(self._call(code, action, "start"), name)

    def _write_tick(self, code: Code, action: Action) -> None:
        name, outcome = action.bound.name, self._outcome
        code.blank()
        with code.block(f"def {self.method('tick', name)}(self) -> None"):
            call = self._call(code, action, "tick")
            if not action.bound.type.exits:
                code.add(call, name)
            elif action.chooses_at_once or (len(action.bound.type.exits) > 1 and action.targets):
                with code.block(f"if {outcome} := {call}", name):
                    code.add(f"self.{self.method('finish', name)}({outcome})")
            else:
                with code.block(f"if {call}", name):
                    code.add(f"self._stop({quoted(name)})")
                    self.run(code, action.targets, name)
        if ("finish", name) in self._methods:
            code.blank()
            text = self._cls.module.refer(str)
            with code.block(f"def {self.method('finish', name)}(self, {outcome}: {text}) -> None"):
                code.add(f"self._stop({quoted(name)})")
                self._follow_exits(code, action)
