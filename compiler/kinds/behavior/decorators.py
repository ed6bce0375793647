"""Writes the body of the method of each node that has one child."""

from ....runtime.behavior import FAILURE, LOOPS, RUNNING, SUCCESS
from ...emit.actor_class import ActorClass
from ...emit.code import quoted
from ...expressions.form import Const
from .composites import mark, starting
from .leaves import Leaves
from .tree import CONSTANTS, OPPOSITE, Node
from .watches import Watches


class Decorators:
    """`status` is the local that holds the child's status."""

    def __init__(self, cls: ActorClass, leaves: Leaves, watches: Watches, status: str) -> None:
        self._cls, self._code, self._leaves, self._status = cls, cls.methods, leaves, status
        self._watches = watches

    def write(self, node: Node) -> None:
        """Adds the statements."""
        (child,) = node.children
        writers = {
            "guard": self._guard,
            "timeout": self._timeout,
            **dict.fromkeys(("invert", *CONSTANTS), self._alter),
            **dict.fromkeys(LOOPS, self._loop),
            **dict.fromkeys(("cooldown", "once"), self._ration),
        }
        writers[node.kind](node, child)

    def _run(self, child: Node) -> None:
        status = self._leaves.attempt(self._code, child).status
        self._code.add(f"{self._status} = {status}", child.name)

    def _is(self, status: str) -> str:
        return f"{self._status} == {quoted(status)}"

    def _port(self, node: Node, port: str) -> str:
        self._cls.compute(self._code, self._cls.flow.needed([node.value(port)]))
        return self._cls.text(node.value(port), node.name, port)

    def _guard(self, node: Node, child: Node) -> None:
        code, condition = self._code, node.value("condition")
        is_open = isinstance(condition, Const) and condition.value
        if not is_open:
            with code.block(f"if {self._leaves.test(code, node).fails}", node.name):
                self._cls.trace(code, "ended", node.name, quoted(FAILURE))
                if child.lasts:
                    code.add(self._leaves.abort(child))
                code.add(f"return {quoted(FAILURE)}")
        if is_open or not child.lasts:
            status = self._leaves.attempt(code, child).status
            code.add(f"return {status}", child.name)
            return
        self._run(child)
        with code.block(f"if {self._is(RUNNING)}"):
            self._watches.poll(code, node, quoted(child.name))
        code.add(f"return {self._status}")

    def _alter(self, node: Node, child: Node) -> None:
        code, failure = self._code, quoted(FAILURE)
        self._run(child)
        if node.kind in CONSTANTS:
            outcome = CONSTANTS[node.kind]
            code.add(
                f"return {quoted(outcome)} if {self._is(OPPOSITE[outcome])} else {self._status}"
            )
            return
        if child.lasts:
            with code.block(f"if {self._is(RUNNING)}"):
                code.add(f"return {quoted(RUNNING)}")
        code.add(f"return {failure} if {self._is(SUCCESS)} else {quoted(SUCCESS)}")

    def _loop(self, node: Node, child: Node) -> None:
        code, name, place = self._code, quoted(node.name), quoted(child.name)
        with code.block(f"for _ in self._passes({name})"):
            self._run(child)
            if node.kind == "until":
                if child.lasts:
                    with code.block(f"if {self._is(RUNNING)}"):
                        code.add(mark(node, place, quoted(RUNNING)))
                with code.block(f"if {self._is(node.setting('outcome'))}"):
                    code.add(mark(node, place, quoted(SUCCESS)))
            else:
                again, port = (SUCCESS, "times") if node.kind == "repeat" else (FAILURE, "attempts")
                test = f"{self._status} != {quoted(again)}"
                if not (isinstance(limit := node.value(port), Const) and not limit.value):
                    test += f" or self._count({name}, {self._port(node, port)})"
                with code.block(f"if {test}", node.name):
                    code.add(mark(node, place, self._status))
        code.add(f"return self._pause({name})")

    def _timeout(self, node: Node, child: Node) -> None:
        code, name = self._code, quoted(node.name)
        with starting(code, node):
            code.add(f"self._set_deadline({name}, {self._port(node, 'seconds')})", node.name)
        self._run(child)
        if child.lasts:
            with code.block(f"if {self._is(RUNNING)} and self._is_late({name})"):
                code.add(self._leaves.abort(child))
                code.add(f"{self._status} = {quoted(FAILURE)}")
        code.add(mark(node, quoted(child.name), self._status))

    def _ration(self, node: Node, child: Node) -> None:
        code, name, is_once = self._code, quoted(node.name), node.kind == "once"
        with code.block(f"if self._is_blocked({name})"):
            code.add(f"return {quoted(node.setting('afterwards') if is_once else FAILURE)}")
        self._run(child)
        with code.block(f"if {self._is(SUCCESS)}"):
            arguments = name if is_once else f"{name}, {self._port(node, 'seconds')}"
            code.add(f"self._block({arguments})", node.name)
        code.add(f"return {self._status}")
