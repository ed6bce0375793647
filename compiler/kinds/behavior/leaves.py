"""Writes what runs a node in the middle of its parent's method, and the methods of leaves."""

from typing import NamedTuple

from ....nodes.library import structure
from ....runtime.behavior import FAILURE, NOTES, SUCCESS
from ...control.wires import add_call, call_action, cancel_action, if_ended, perform
from ...emit.actor_class import ActorClass
from ...emit.code import Code, quoted
from ...emit.printer import OR, Site
from ...expressions.form import Expr
from ...expressions.operators import logical
from .tree import ACTION, CONDITION, Node, ends_at_once


class Attempt(NamedTuple):
    """Three expressions that each run a node, so that only one of them may be used."""

    status: str
    succeeds: str
    fails: str

    def ends_by(self, outcome: str) -> str:
        """The test for one outcome."""
        return self.succeeds if outcome == SUCCESS else self.fails


class Leaves:
    """A leaf that takes no time is written in place. Every other node has a method."""

    def __init__(self, cls: ActorClass) -> None:
        self._cls = cls
        self._outcome = cls.module.names.fresh("outcome")

    def attempt(self, code: Code, node: Node) -> Attempt:
        """Adds what must come before a node's status can be read."""
        cls, name, action = self._cls, node.name, node.action
        if has_method(node):
            call = f"self.{cls.method('run', name)}()"
            return Attempt(call, f"{call} == {quoted(SUCCESS)}", f"{call} == {quoted(FAILURE)}")
        code.comment(cls.doc_of(name))
        if node.kind == ACTION and node.known:
            perform(cls, code, action)
        elif node.known:
            cls.trace(code, "ran", name)
        if node.known:
            return Attempt(
                quoted(node.known), str(node.known == SUCCESS), str(node.known == FAILURE)
            )
        if node.kind == CONDITION or action.bound.type.definition is structure.branch:
            return self.test(code, node, is_leaf=True)
        return self._judge(node, call_action(cls, code, action, action.first_method or ""))

    def test(self, code: Code, node: Node, *, is_leaf: bool = False) -> Attempt:
        """Adds the data nodes that a node's `condition` needs."""
        cls, condition = self._cls, node.value("condition")
        cls.compute(code, cls.flow.needed([condition]))
        if is_leaf:
            cls.trace(code, "ran", node.name)
        note_condition(cls, code, node.name, condition)
        holds = cls.printer.text(condition, Site(node.name, "condition"), OR)
        return _from_tests(holds, cls.text(logical("not", condition), node.name, "condition"))

    def abort(self, node: Node) -> str:
        """The statement that stops a node that lasts, if it is running."""
        if node.kind not in (ACTION, *NOTES):  # it has no state of its own
            return self.abort(node.children[0])
        if node.kind == ACTION and "cancel" not in node.action.bound.type.methods:
            return f"self._stop({quoted(node.name)})"
        return f"self.{self._cls.method('abort', node.name)}()"

    def write(self, code: Code, leaf: Node) -> None:
        """Adds the methods of a leaf that takes time."""
        cls, name, action = self._cls, leaf.name, leaf.action
        with code.method(cls.method("run", name), returns=cls.module.refer(str)):
            code.docstring(cls.doc_of(name))
            with code.block(f"if {quoted(name)} not in self._running"):
                code.add(f"self._launch({quoted(name)})")
                if action.first_method:
                    self._call(code, leaf, "start", ends_at_once(action))
                else:
                    cls.trace(code, "ran", name)
            code.add(f"return self._resume({quoted(name)})")
        with code.method(cls.method("tick", name)):
            self._call(code, leaf, "tick", bool(action.bound.type.exits))
        if "cancel" in action.bound.type.methods:
            with code.method(cls.method("abort", name)):
                cancel_action(cls, code, action)

    def _call(self, code: Code, leaf: Node, method: str, can_end: bool) -> None:
        cls, name = self._cls, leaf.name
        if not can_end:
            add_call(cls, code, leaf.action, method)
            return
        can_fail = bool(leaf.failing_exits)
        status = self._judge(leaf, self._outcome).status if can_fail else quoted(SUCCESS)
        with if_ended(cls, code, leaf.action, method, self._outcome if can_fail else ""):
            code.add(f"self._conclude({quoted(name)}, {status})")

    def _judge(self, leaf: Node, exit: str) -> Attempt:
        failing = ", ".join(map(quoted, leaf.failing_exits))
        if len(leaf.failing_exits) == 1:
            return _from_tests(f"{exit} != {failing}", f"{exit} == {failing}")
        return _from_tests(f"{exit} not in ({failing})", f"{exit} in ({failing})")


def note_condition(cls: ActorClass, code: Code, node: str, condition: Expr) -> None:
    """Adds the `tried` call of a condition or a guard."""
    written = cls.flow.nodes[node].keys.get("condition")
    cls.tracing.tried(code, Site(node, "condition"), None, condition, written)


def has_method(node: Node) -> bool:
    """Whether a node is more than a line or two."""
    return node.lasts or not (node.known or node.kind in (ACTION, CONDITION))


def _from_tests(succeeds: str, fails: str) -> Attempt:
    return Attempt(f"{quoted(SUCCESS)} if {succeeds} else {quoted(FAILURE)}", succeeds, fails)
