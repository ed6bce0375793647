"""Writes the body of the method of each node that has several children."""

import itertools
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

from ....runtime.behavior import FAILURE, RUNNING
from ...emit.actor_class import ActorClass, strings
from ...emit.code import Code, quoted
from .leaves import Leaves
from .tree import DECIDED_BY, OPPOSITE, Node
from .watches import Watches


def mark(node: Node, child: str, status: str) -> str:
    """The statement that keeps or forgets a branch's place, and returns its status."""
    return f"return self._mark({quoted(node.name)}, {child}, {status})"


def starting(code: Code, node: Node) -> AbstractContextManager[None]:
    """A block for what a branch does only as it starts."""
    return code.block(f"if {quoted(node.name)} not in self._places")


class Composites:
    """`status` is the local that holds a child's status."""

    def __init__(self, cls: ActorClass, leaves: Leaves, watches: Watches, status: str) -> None:
        self._cls, self._code, self._leaves, self._status = cls, cls.methods, leaves, status
        self._watches, self._child = watches, watches.child
        self._before, self._statuses = map(cls.module.names.fresh, ("before", "statuses"))

    def write(self, node: Node) -> None:
        """Adds the statements."""
        if node.kind == "parallel":
            self._parallel(node)
        elif node.kind == "random":
            self._random(node)
        elif node.setting("reactive") and node.lasts and len(node.children) > 1:
            self._reactive(node)
        else:
            self._in_turn(node)

    def _in_turn(self, node: Node) -> None:
        """Each child that lasts begins a block, which is where a later walk takes up."""
        code, place = self._code, self._child
        blocks: list[list[Node]] = [[]]
        for child in node.children:
            blocks += [[]] if child.lasts and blocks[-1] else []
            blocks[-1].append(child)
        *earlier, last = blocks
        if earlier:
            default = [quoted(first.name)] if (first := earlier[0][0]).lasts else []
            code.add(f"{place} = self._places.get({', '.join([quoted(node.name), *default])})")
        for block, following in itertools.pairwise(blocks):
            test = f"== {quoted(block[0].name)}" if block[0].lasts else "is None"
            with code.block(f"if {place} {test}"):
                self._try_each(code, node, block)
                code.add(f"{place} = {quoted(following[0].name)}")
        self._try_each(code, node, last[:-1])
        if not last:
            code.add(f"return {quoted(OPPOSITE[DECIDED_BY[node.kind]])}")
            return
        status = self._leaves.attempt(code, final := last[-1]).status
        where = place if earlier and len(last) == 1 else quoted(final.name)
        code.add(mark(node, where, status) if node.lasts else f"return {status}", final.name)

    def _try_each(self, code: Code, node: Node, children: Sequence[Node]) -> None:
        decisive = DECIDED_BY[node.kind]
        for child in children:
            attempt, name = self._leaves.attempt(code, child), quoted(child.name)
            if child.lasts:
                code.add(f"{self._status} = {attempt.status}")
                with code.block(f"if {self._status} != {quoted(OPPOSITE[decisive])}"):
                    code.add(mark(node, name, self._status))
            elif not child.known:
                with code.block(f"if {attempt.ends_by(decisive)}", child.name):
                    ending = quoted(decisive)
                    self._cls.trace(code, "ended", child.name, ending)
                    code.add(mark(node, name, ending) if children[0].lasts else f"return {ending}")

    def _reactive(self, node: Node) -> None:
        code, place, status, before = self._code, self._child, self._status, self._before
        decisive, name = DECIDED_BY[node.kind], quoted(node.name)
        tests = list(itertools.takewhile(lambda child: not child.lasts, node.children))
        first, *others = node.children[len(tests) :]
        for child in tests:
            attempt = self._leaves.attempt(code, child)
            if not child.known:
                with code.block(f"if {attempt.ends_by(decisive)}", child.name):
                    self._cls.trace(code, "ended", child.name, quoted(decisive))
                    with code.block(f"if {name} in self._places"):
                        code.add(self._leaves.abort(node))
                    code.add(f"return {quoted(decisive)}")

        def run(child: Node) -> None:
            attempt = self._leaves.attempt(code, child)
            code.add(f"{place} = {quoted(child.name)}")
            code.add(f"{status} = {attempt.status}", child.name)

        run(first)
        for child in others:
            with code.block(f"if {status} == {quoted(OPPOSITE[decisive])}"):
                run(child)
        if lasting := [child for child in others if child.lasts]:
            code.add(f"{before} = self._places.get({name}, {place})")
            is_new = f"{before} != {place}"
            with code.block(f"if {is_new}") if len(lasting) > 1 else nullcontext():
                for child in lasting:
                    also = f" and {is_new}" * (len(lasting) == 1)
                    with code.block(f"if {before} == {quoted(child.name)}{also}"):
                        code.add(self._leaves.abort(child))
        if tests or lasting:
            has_rivals = f" and {place} != {quoted(first.name)}" * (not tests)
            with code.block(f"if {status} == {quoted(RUNNING)}{has_rivals}"):
                self._watches.poll(code, node, place)
        code.add(mark(node, place, status))

    def _random(self, node: Node) -> None:
        cls, code, place, name = self._cls, self._code, self._child, quoted(node.name)
        if not node.children:
            code.add(f"return {quoted(FAILURE)}")
            return
        with starting(code, node):
            # The weights go by the file's children, of which some may be bypassed.
            standing = {self._written_as(child, node): child.name for child in node.children}
            names = [standing.get(each, each) for each in node.action.bound.node.children]
            arguments = [name, strings(names)]
            if weights := node.action.values.get("weights"):
                cls.compute(code, cls.flow.needed([weights]))
                arguments.append(cls.text(weights, node.name, "weights"))
            code.add(f"self._shuffle({', '.join(arguments)})", node.name)
        with code.block(f"for {place} in self._untried({name})"):
            for child in node.children:
                with code.block(f"if {place} == {quoted(child.name)}"):
                    status = self._leaves.attempt(code, child).status
                    code.add(f"{self._status} = {status}", child.name)
            with code.block(f"if {self._status} != {quoted(FAILURE)}"):
                code.add(mark(node, place, self._status))
        code.add(mark(node, '""', quoted(FAILURE)))

    def _written_as(self, child: Node, parent: Node) -> str:
        """The child's name, or that of the bypassed decorator whose place it has taken."""
        parents, name = self._cls.job.graph.parents, child.name
        while parents[name] != parent.name:
            name = parents[name]
        return name

    def _parallel(self, node: Node) -> None:
        code, statuses, name = self._code, self._statuses, quoted(node.name)
        count = len(node.children)
        needed = {"all": count, "any": 1, "count": node.setting("count")}[node.setting("needs")]
        code.add(f"{statuses} = " * bool(count) + f"self._statuses({name})")
        for child in node.children:
            entry = f"{statuses}[{quoted(child.name)}]"
            with code.block(f"if {entry} == {quoted(RUNNING)}"):
                status = self._leaves.attempt(code, child).status
                code.add(f"{entry} = {status}", child.name)
        code.add(f"{self._status} = self._verdict({name}, needed={needed})")
        with code.block(f"if {self._status} != {quoted(RUNNING)}"):
            code.add(self._leaves.abort(node))
        code.add(f"return {self._status}")
