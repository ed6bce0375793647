"""Writes the quick tests by which a tick sees that a walk would come to the same leaves.

A test may err only by asking for a walk that changes nothing. It reads only what is the same when
read twice in a tick, so a condition on the world, chance or memory always asks for a walk.
"""

import functools
from collections.abc import Iterable

from ....nodes.port_types import BOOL
from ....runtime.behavior import FAILURE, SUCCESS, BehaviorTree
from ...dataflow import Dataflow
from ...emit.actor_class import ActorClass
from ...emit.code import Code, quoted
from ...expressions.form import Const, Expr, Read, reads
from ...expressions.operators import logical
from .leaves import note_condition
from .tree import CONDITION, DECIDED_BY, OPPOSITE, Node

# How far below a branch its test looks, so that code grows with the tree and not with its square.
_MAX_DEPTH = 4
_MAX_CHILDREN = 8
_PERHAPS = Const(BOOL, True)


class TreeClass(ActorClass):
    """A tree has no states, so in its tests reading one stands for a call about that node."""

    def __init__(self, flow: Dataflow) -> None:
        super().__init__(flow, BehaviorTree)
        self.to_test: dict[str, Expr] = {}  # conditions whose methods are called and not written

    def is_steady(self, node: str) -> bool:
        """Whether a data node's result depends on its ports alone."""
        node_type = self.flow.nodes[node].type
        return not node_type.needs and not self._remembers(node)

    def _name_of(self, read: Read) -> str:
        if read.scope != "state":
            return super()._name_of(read)
        if not (arguments := self.flow.arguments[read.name].values).get("condition"):
            return f"self._is_blocked({quoted(read.name)})"
        if ("test", read.name) not in self._methods:
            self.to_test[read.name] = arguments["condition"]
        return f"self.{self.method('test', read.name)}()"


class Watches:
    """A guard or a reactive branch calls `poll`, and then `write` once its method is written."""

    def __init__(self, cls: TreeClass) -> None:
        self._cls, self.child = cls, cls.module.names.fresh("child")
        # A nested graph can change a shared variable in the middle of a tick.
        nests = any(unit.interface.exits for unit in cls.job.unit.subgraphs.values())
        self._unsteady = {n for n, v in cls.flow.variables.items() if nests and v.scope != "graph"}
        self._pending: list[tuple[Node, list[Expr]]] = []

    def poll(self, code: Code, branch: Node, child: str) -> None:
        """Adds what has a running branch tested again in the next tick."""
        if branch.kind == "guard":
            tests = [self._condition(branch, SUCCESS)]
        else:
            last = max(index for index, each in enumerate(branch.children) if each.lasts)
            passing = OPPOSITE[DECIDED_BY[branch.kind]]
            tests = [self._differs(each, passing, _MAX_DEPTH) for each in branch.children[:last]]
        if isinstance(tests[0], Const):
            code.add("self._poll()")
        else:
            code.add(f"self._watch(self.{self._cls.method('holds', branch.name)}, {child})")
            self._pending.append((branch, tests))

    def write(self, code: Code) -> None:
        """Adds the methods that `poll` has called for, if any."""
        cls, refer = self._cls, self._cls.module.refer
        while self._pending:
            branch, tests = self._pending.pop()
            parameter = f"{self.child}: {refer(str)}"
            with code.method(cls.method("holds", branch.name), parameter, returns=refer(bool)):
                self._write_tests(code, branch, tests)
        for name, condition in cls.to_test.items():
            with code.method(cls.method("test", name), returns=refer(bool)):
                cls.compute(code, cls.flow.needed([condition]))
                note_condition(cls, code, name, condition)
                code.add(f"return {cls.text(condition, name, 'condition')}", name)
        cls.to_test.clear()

    def _write_tests(self, code: Code, branch: Node, tests: list[Expr]) -> None:
        for index, (child, test) in enumerate(zip(branch.children, tests, strict=False)):
            is_here = f"{self.child} == {quoted(child.name)}" if index and child.lasts else ""
            if isinstance(test, Const):
                code.add(f"return {is_here or False}")
                return
            if is_here:
                with code.block(f"if {is_here}"):
                    code.add("return True")
            self._note_first(code, branch if branch.kind == "guard" else child)
            if index == len(tests) - 1:
                code.add(f"return {self._cls.text(logical('not', test), child.name)}", child.name)
            else:
                with code.block(f"if {self._cls.text(test, child.name)}", child.name):
                    code.add("return False")

    def _note_first(self, code: Code, node: Node) -> None:
        """Traces the condition that a test begins with. The others may be skipped."""
        while node.kind in ("invert", *DECIDED_BY) and node.children:
            node = node.children[0]
        if self._cls.job.debug and node.kind in (CONDITION, "guard"):
            condition = node.value("condition")
            if not (isinstance(condition, Const) or self._cls.flow.needed([condition])):
                note_condition(self._cls, code, node.name, condition)

    def _differs(self, node: Node, outcome: str, depth: int) -> Expr:
        """Whether starting a node could do anything but end at once in a given way."""
        if node.kind == CONDITION:
            return self._condition(node, outcome)
        if not depth or not node.children:
            return _PERHAPS
        first = node.children[0]
        if node.kind == "invert":
            return self._differs(first, OPPOSITE[outcome], depth - 1)
        if node.kind == "guard":
            own = self._condition(node, outcome)
            if isinstance(own, Const):
                return _PERHAPS
            inner = self._differs(first, outcome, depth - 1)
            return logical("and" if outcome == FAILURE else "or", own, inner)
        if node.kind in ("cooldown", "once"):
            shut = node.setting("afterwards") if node.kind == "once" else FAILURE
            inner = self._differs(first, outcome, depth - 1) if outcome == FAILURE else _PERHAPS
            is_open = logical("not", Read(BOOL, "state", node.name))
            return logical("and", is_open, inner) if outcome == shut else _PERHAPS
        if node.kind not in DECIDED_BY:
            return _PERHAPS
        children = node.children[:_MAX_CHILDREN]
        tests = [self._differs(child, outcome, depth - 1) for child in children]
        if outcome != DECIDED_BY[node.kind]:
            return _joined("or", tests) if children == node.children else _PERHAPS
        # Only a plain condition is sure to do nothing when it doesn't decide.
        pairs = zip(children, tests, strict=True)
        are_plain = [each.kind == CONDITION and not isinstance(t, Const) for each, t in pairs]
        return _joined("and", tests[: [*are_plain, False].index(False) + 1])

    def _condition(self, node: Node, outcome: str) -> Expr:
        condition = node.value("condition")
        steps = self._cls.flow.needed([condition])
        read = [each for value in (condition, *(s.value for s in steps)) for each in reads(value)]
        if isinstance(condition, Const) or not all(map(self._is_steady, read)):
            return _PERHAPS
        if steps:
            condition = Read(BOOL, "state", node.name)
        return logical("not", condition) if outcome == SUCCESS else condition

    def _is_steady(self, read: Read) -> bool:
        if read.scope == "node":
            return self._cls.is_steady(read.name)
        is_own = read.scope == "variable" and read.name not in self._unsteady
        return is_own or read.scope in ("input", "event")


def _joined(word: str, tests: Iterable[Expr]) -> Expr:
    return functools.reduce(functools.partial(logical, word), tests)
