"""Writes what control wires run. A plain sequence is written in place, and the rest as methods."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from ...graphs.model import split_reference
from ...nodes.library import network, on, screen, structure
from ...nodes.node_types import DONE
from ...nodes.port_types import BOOL
from ..emit.actor_class import ActorClass, strings
from ..emit.code import Code, quoted
from ..emit.printer import Site
from ..expressions.form import Const, Expr
from ..expressions.operators import logical
from .actions import Action, Actions
from .teaching import write_lesson
from .transitions import exit_key

# Writes what happens when a trigger takes an exit, in place of following its wires.
Fire = Callable[[Code, Action, str], None]


def call_action(cls: ActorClass, code: Code, action: Action, method: str) -> str:
    """Adds the data nodes that one of an action's methods needs, and returns the call.

    An action's `ran` comes after those, so that a breakpoint on it reads their new values.
    """
    signature = action.bound.type.methods[method]
    values = {
        name: value
        for name, value in action.values.items()
        if name in signature.ports or signature.takes_computed
    }
    cls.compute(code, cls.flow.needed(values.values()))
    if method == action.first_method and not (action.is_trigger and action.lasts):
        cls.trace(code, "ran", action.bound.name)
    if (test := values.get("condition")) and test.type == BOOL and not isinstance(test, Const):
        site, written = Site(action.bound.name, "condition"), action.bound.keys.get("condition")
        cls.tracing.tried(code, site, None, test, written)
    cls.trace(code, "starting", action.bound.name)
    return cls.call(action.bound.name, method, values)


def add_call(cls: ActorClass, code: Code, action: Action, method: str, into: str = "") -> None:
    """Adds a call of one of an action's methods as a statement, which may keep its result."""
    call = call_action(cls, code, action, method)
    code.add(f"{into} = {call}" if into else call, action.bound.name)
    cls.trace(code, "worked", action.bound.name)


@contextmanager
def if_ended(
    cls: ActorClass, code: Code, action: Action, method: str, into: str = ""
) -> Iterator[None]:
    """A block for when a call of an action's `start` or `tick` gives an exit."""
    name, call = action.bound.name, call_action(cls, code, action, method)
    with code.block(f"if {into} := {call}" if into else f"if {call}", name):
        cls.trace(code, "worked", name)
        yield
    cls.tracing.otherwise(code, "worked", name)


def perform(cls: ActorClass, code: Code, action: Action) -> None:
    """Adds an action that is over at once, and makes no choice."""
    name, definition, values = action.bound.name, action.bound.type.definition, action.values
    if definition is structure.set_variable:
        with _written_out(cls, code, name, [values["value"]]):
            value = cls.owned(values["value"], name, "value")
            code.add(f"{cls.text(values['variable'], name)} = {value}", name)
    elif definition is structure.raise_event:
        with _written_out(cls, code, name, values.values()):
            fields = cls.keywords(name, {k: each for k, each in values.items() if k != "event"})
            code.add(f"self._raise({', '.join([cls.text(values['event'], name), *fields])})", name)
    elif definition is screen.take_exit:
        cls.trace(code, "ran", name)
        exit = cls.text(values["exit"], name) if "exit" in values else quoted(screen.CLOSED)
        code.add(f"self._take_exit({exit})", name)
    elif definition in (network.learn, structure.halt, structure.race, on.on_start):
        cls.trace(code, "ran", name)
        if definition is network.learn:
            write_lesson(cls, code, name, values)
        elif definition is structure.halt:
            code.add("self._halt()", name)
        elif definition is structure.race and not action.targets:
            code.add("pass", name)  # it may be all that a block holds
    else:
        add_call(cls, code, action, action.first_method or "")


@contextmanager
def _written_out(cls: ActorClass, code: Code, name: str, values: Iterable[Expr]) -> Iterator[None]:
    """For an action that is a plain statement. It is traced as a call would be."""
    cls.compute(code, cls.flow.needed(values))
    cls.trace(code, "ran", name)
    cls.trace(code, "starting", name)
    yield
    cls.trace(code, "worked", name)


def cancel_action(cls: ActorClass, code: Code, action: Action) -> None:
    """Adds what stops an action, if it is running."""
    name = action.bound.name
    if "cancel" not in action.bound.type.methods:
        code.add(f"self._stop({quoted(name)})")
        return
    with code.block(f"if self._stop({quoted(name)})"):
        add_call(cls, code, action, "cancel")


class Wires:
    """The control wires of one graph. `uses` counts those into each action that can run."""

    def __init__(
        self, cls: ActorClass, actions: Actions, uses: Mapping[str, int], fire: Fire | None = None
    ) -> None:
        self._cls, self._actions, self._uses, self._fire = cls, actions, uses, fire
        self._outcome = cls.module.names.fresh("outcome")

    def run(self, code: Code, targets: Sequence[str], after: str = "") -> None:
        """Adds what some control wires run. `after` is the action that they leave, if any."""
        cls, actions = self._cls, self._actions
        pending = [(after, target) for target in reversed(targets)]
        while pending:
            source, target = pending.pop()
            name, entry = split_reference(target)
            if entry:
                add_call(cls, code, actions[name], entry)
            elif name not in actions:
                code.add(f"self._reached.add({quoted(exit_key(source, name))})", source)
            elif self._has_method(name):
                code.add(f"self.{cls.method('do', name)}()")
            else:
                code.comment(cls.doc_of(name))
                perform(cls, code, actions[name])
                pending += [(name, target) for target in reversed(actions[name].targets)]

    def cancel(self, code: Code, names: Sequence[str]) -> None:
        """Adds what stops those of some actions that are running."""
        for name in names:
            cancel_action(self._cls, code, self._actions[name])

    def write_methods(self, code: Code, live: Sequence[str]) -> None:
        """Adds the methods of the actions that have any, and the tables of those that last."""
        cls, actions, ticks = self._cls, self._actions, {}
        for name in actions.starters:
            cls.tracing.row("Trigger", name, actions[name].awaited)
        for name in filter(self._has_method, live):
            with code.method(cls.method("do", name)):
                code.docstring(cls.doc_of(name))
                self._start(code, actions[name])
            if actions[name].lasts:
                ticks[name] = cls.method("next" if actions[name].is_loop else "tick", name)
                with code.method(ticks[name]):
                    self._tick(code, actions[name])
            if actions[name].takes_time and actions[name].chooses_at_once:
                parameter = f"{self._outcome}: {cls.module.refer(str)}"
                with code.method(cls.method("finish", name), parameter):
                    self._end(code, actions[name])
                    self._follow_exits(code, actions[name])
        cls.index("TICKS", {name: ticks[name] for name in sorted(ticks, key=self._turn)})
        loops = filter(actions.bodies.__contains__, live)
        cls.index("LOOPS", {name: strings(actions.bodies[name]) for name in loops})

    def _turn(self, name: str) -> tuple[str, int]:
        """By name, but a tie in a race goes to the earlier branch."""
        race = self._actions.races.get(name)
        return (race, self._actions[race].targets.index(name)) if race else (name, 0)

    def _has_method(self, name: str) -> bool:
        if (action := self._actions[name]).is_fired:
            return False
        forks = (action.chooses_at_once or action.is_race) and bool(action.targets)
        is_answered = action.is_trigger and self._fire is not None
        return action.lasts or forks or is_answered or self._uses[name] > 1

    def _leave_by(self, code: Code, action: Action, exit: str) -> None:
        if action.is_trigger and action.lasts:  # until now it has only listened
            self._cls.trace(code, "ran", action.bound.name)
        elif not action.is_trigger and (
            action.lasts or (action.chooses_at_once and action.targets)
        ):
            self._cls.trace(code, "took", action.bound.name, quoted(exit))
        if action.is_trigger and self._fire:
            self._fire(code, action, exit)
        else:
            self.run(code, action.exits.get(exit, []), action.bound.name)

    def _follow_exits(self, code: Code, action: Action) -> None:
        wired = [exit for exit, targets in action.exits.items() if targets]
        if action.takes_time and len(action.bound.type.exits) == 1:
            for exit in wired:
                self._leave_by(code, action, exit)
            return
        for exit in action.bound.type.exits if wired and not action.is_trigger else ():
            if exit not in wired:
                when = f"when={self._outcome} == {quoted(exit)}"
                self._cls.trace(code, "took", action.bound.name, quoted(exit), when)
        for exit in wired:
            with code.block(f"if {self._outcome} == {quoted(exit)}"):
                self._leave_by(code, action, exit)

    def _start(self, code: Code, action: Action) -> None:
        if action.lasts:
            self._launch(code, action)
        elif action.is_race:
            self._race(code, action)
        elif action.chooses_at_once and action.targets:
            self._choose(code, action)
        else:
            perform(self._cls, code, action)
            for exit in action.exits:
                self._leave_by(code, action, exit)

    def _race(self, code: Code, action: Action) -> None:
        self._cls.trace(code, "ran", action.bound.name)
        for before, racer in zip([None, *action.targets], action.targets, strict=False):
            if before is None:
                self.run(code, [racer])
            else:  # one that ended as it started has won already
                with code.block(f"if {quoted(before)} in self._running"):
                    self.run(code, [racer])

    def _choose(self, code: Code, action: Action) -> None:
        cls, name = self._cls, action.bound.name
        if action.bound.type.definition is not structure.branch:
            add_call(cls, code, action, action.first_method or "", self._outcome)
            self._follow_exits(code, action)
            return
        condition = action.values["condition"]
        cls.compute(code, cls.flow.needed([condition]))
        cls.trace(code, "ran", name)
        cls.tracing.tried(code, Site(name), None, condition, action.bound.keys.get("condition"))
        first, second = "then", "else"
        if not action.exits.get(first):
            condition, first, second = logical("not", condition), second, first
        with code.block(f"if {cls.text(condition, name)}", name):
            self._leave_by(code, action, first)
        if action.exits.get(second):
            with code.block("else"):
                self._leave_by(code, action, second)
        else:
            cls.tracing.otherwise(code, "took", name, quoted(second))

    def _launch(self, code: Code, action: Action) -> None:
        cls, name = self._cls, action.bound.name
        if action.is_trigger or not (action.first_method or action.is_loop):
            code.add(f"self._launch({quoted(name)})")
        else:
            with code.block(f"if not self._launch({quoted(name)})"):
                code.add("return")
        if not (action.is_trigger or action.first_method):
            cls.trace(code, "ran", name)
        if action.chooses_at_once:
            self._finish_if(code, action, "start")
        elif action.first_method:
            add_call(cls, code, action, "start")
        if action.is_loop:
            code.add(f"self._loop({quoted(name)})", name)

    def _finish_if(self, code: Code, action: Action, method: str) -> None:
        name = action.bound.name
        with if_ended(self._cls, code, action, method, self._outcome):
            code.add(f"self.{self._cls.method('finish', name)}({self._outcome})")

    def _tick(self, code: Code, action: Action) -> None:
        if action.is_loop:
            add_call(self._cls, code, action, "next", self._outcome)
            for exit in dict.fromkeys([*filter(action.exits.get, action.exits), DONE]):
                with code.block(f"if {self._outcome} == {quoted(exit)}"):
                    if exit == DONE:
                        self._end(code, action)
                    self._leave_by(code, action, exit)
        elif action.chooses_at_once:
            self._finish_if(code, action, "tick")
        elif not action.bound.type.exits or (action.is_trigger and not action.targets):
            add_call(self._cls, code, action, "tick")
        else:
            is_choice = len(action.bound.type.exits) > 1 and action.targets
            with if_ended(self._cls, code, action, "tick", self._outcome if is_choice else ""):
                self._end(code, action)
                self._follow_exits(code, action)

    def _end(self, code: Code, action: Action) -> None:
        actions, name = self._actions, action.bound.name
        if not action.is_trigger:
            code.add(f"self._stop({quoted(name)})")
        for rival in actions[actions.races[name]].targets if name in actions.races else ():
            if rival != name:
                self.cancel(code, [*actions.bodies.get(rival, ()), rival])
