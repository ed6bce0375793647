"""One three-level chart with guards and actions, built for Wirework and for each of its peers."""

import itertools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import tomlrt
from _measure import Scorecard, Times

from wirework.compiler import load

Send = Callable[[str], object]

CHILDREN = {
    "alive": ["patrol", "combat"],
    "patrol": ["walk", "look"],
    "combat": ["chase", "attack"],
    "away": ["flee"],
    "flee": ["run", "hide"],
}
PARENT = {child: parent for parent, children in CHILDREN.items() for child in children}
STATES = [*CHILDREN, *(name for name in PARENT if name not in CHILDREN)]


class Rule(NamedTuple):
    """A transition. Its guard and its action are on `health`."""

    source: str
    event: str
    target: str | None
    below: int | None = None
    gain: int = 0


RULES = [
    Rule("walk", "arrived", "look"),
    Rule("look", "bored", "walk"),
    Rule("patrol", "saw_player", "combat"),
    Rule("chase", "in_reach", "away", below=25),
    Rule("chase", "in_reach", "attack"),
    Rule("attack", "dodged", "chase"),
    Rule("combat", "hit", None, gain=-30),
    Rule("combat", "lost_player", "patrol"),
    Rule("run", "arrived", "hide"),
    Rule("hide", "rested", None, below=100, gain=90),
    Rule("away", "calm", "alive"),
]
FIGHT = ["saw_player", "in_reach", "hit", "dodged"]
# It ends as it began, and each of its events takes a transition.
STORY = ["arrived", "bored", *FIGHT, "lost_player", "arrived", *FIGHT, "hit", "in_reach"]
STORY += ["arrived", "rested", "calm"]

# Every state logs its entry and its exit, and every side logs with this one function.
NODES = """
from wirework.nodes import action

LOG: list[str] = []


@action("bench.note")
def note(text: str) -> None:
    LOG.append(text)
"""


def wirework_chart(folder: Path) -> tuple[Send, Callable[..., None], list[str]]:
    """The chart's `send`, and the function and the list that it logs with."""
    nodes: dict[str, Any] = {}
    for name in STATES:
        nodes[name] = {"type": "chart.state", "children": CHILDREN.get(name, []), "transitions": []}
        for hook in ("entry", "exit"):
            nodes[name][hook] = {"to": f"{hook}_{name}"}
            nodes[f"{hook}_{name}"] = {"type": "bench.note", "text": f"{hook} {name}"}
    for rule in RULES:
        table: dict[str, Any] = {"on": rule.event} | ({"to": rule.target} if rule.target else {})
        if rule.below:
            table["if"] = f"health < {rule.below}"
        if rule.gain:
            table["do"] = {"to": rule.event}
            value = {"expr": f"health + {rule.gain}"}
            nodes[rule.event] = {"type": "variable.set", "variable": "health", "value": value}
        nodes[rule.source]["transitions"].append(table)
    graph = {"kind": "statechart", "initial": "alive", "variables": {"health": 100}, "nodes": nodes}
    (folder / "nodes").mkdir()
    (folder / "nodes/notes.py").write_text(NODES, "utf-8")
    (folder / "wirework.toml").write_text('name = "chart_bench"', "utf-8")
    (folder / "guard.graph.toml").write_text(tomlrt.dumps(tomlrt.Document(graph)), "utf-8")
    guard = load(folder / "guard.graph.toml")()
    notes = __import__("chart_bench.nodes.notes", fromlist=["note"])
    return guard.send, notes.note, notes.LOG


class Model:
    """The variable, and the callbacks on it, for the peers that call back."""

    def __init__(self) -> None:
        self.health = 100

    def guard(self, rule: Rule) -> Callable[[], bool]:
        """Whether a rule may fire."""
        return lambda: self.health < (rule.below or 0)

    def action(self, rule: Rule) -> Callable[[], None]:
        """What a rule does."""

        def heal() -> None:
            self.health += rule.gain

        return heal


def sismic_chart(note: Callable[..., None]) -> Send:
    """With contracts off, which is its quickest."""
    from sismic.interpreter import Interpreter
    from sismic.model import BasicState, CompoundState, Statechart, Transition

    chart = Statechart("guard", preamble="health = 100")
    chart.add_state(CompoundState("root", initial="alive"), None)
    for name in STATES:
        hooks = {"on_entry": f"note('entry {name}')", "on_exit": f"note('exit {name}')"}
        inner = CHILDREN.get(name)
        state = CompoundState(name, inner[0], **hooks) if inner else BasicState(name, **hooks)
        chart.add_state(state, PARENT.get(name, "root"))
    for number, rule in enumerate(RULES):
        guard = f"health < {rule.below}" if rule.below else None
        action = f"health += {rule.gain}" if rule.gain else None
        chart.add_transition(
            Transition(rule.source, rule.target, rule.event, guard, action, -number)
        )
    machine = Interpreter(chart, initial_context={"note": note}, ignore_contract=True)
    machine.execute()
    return lambda event: machine.queue(event).execute_once()


def transitions_chart(note: Callable[..., None]) -> Send:
    """Its hierarchical machine."""
    from transitions.extensions import HierarchicalMachine

    def path(name: str) -> str:
        return f"{path(PARENT[name])}_{name}" if name in PARENT else name

    def state(name: str) -> dict[str, Any]:
        table = {"name": name, "on_enter": _noting(note, f"entry {name}")}
        table["on_exit"] = _noting(note, f"exit {name}")
        inner = CHILDREN.get(name)
        return table | ({"children": list(map(state, inner)), "initial": inner[0]} if inner else {})

    model = Model()
    roots = [state(name) for name in STATES if name not in PARENT]
    machine: Any = HierarchicalMachine(states=roots, initial="alive", auto_transitions=False)
    for rule in RULES:
        machine.add_transition(
            rule.event,
            path(rule.source),
            rule.target and path(rule.target),
            conditions=model.guard(rule) if rule.below else None,
            after=model.action(rule) if rule.gain else None,
        )
    return machine.trigger


def statemachine_chart(note: Callable[..., None]) -> Send:
    """python-statemachine's `StateChart`."""
    from statemachine.io import create_machine_class_from_definition

    model = Model()

    def state(name: str) -> Any:
        table: dict[str, Any] = {"enter": _noting(note, f"entry {name}"), "on": {}}
        table["exit"] = _noting(note, f"exit {name}")
        table["initial"] = name == CHILDREN.get(PARENT.get(name, ""), ["alive"])[0]
        for rule in (rule for rule in RULES if rule.source == name):
            move = {"target": rule.target, "cond": model.guard(rule) if rule.below else None}
            move["on"] = model.action(rule) if rule.gain else None
            table["on"].setdefault(rule.event, []).append(move)
        inner = {child: state(child) for child in CHILDREN.get(name, ())}
        return table | ({"states": inner} if inner else {})

    roots = {name: state(name) for name in STATES if name not in PARENT}
    return create_machine_class_from_definition("Guard", roots)().send


def _noting(note: Callable[..., None], text: str) -> Callable[[], None]:
    return lambda: note(text)


def score_chart(card: Scorecard, folder: Path) -> None:
    """Events a second, over the fastest peer."""
    send, note, log = wirework_chart(folder)
    peers = {
        "sismic": sismic_chart(note),
        "transitions": transitions_chart(note),
        "python-statemachine": statemachine_chart(note),
    }

    def telling(send: Send) -> Callable[[], None]:
        def tell() -> None:
            log.clear()
            for event in STORY:
                send(event)

        return tell

    def logs(send: Send) -> Iterator[list[str]]:
        for _ in range(3):
            telling(send)()
            yield list(log)

    expected = list(logs(send))
    assert {f"entry {name}" for name in STATES} <= set(itertools.chain(*expected))
    for name, peer in peers.items():
        assert list(logs(peer)) == expected, f"{name} gives another log"
    work = {name: (telling(peer), 10) for name, peer in peers.items()}
    times = Times(work | {"wirework": (telling(send), 1500)}, rounds=15)
    fastest = min(peers, key=times.of)
    rates = ", ".join(f"{name} {len(STORY) / times.of(name):,.0f}" for name in ("wirework", *peers))
    ratio = times.ratio(fastest, "wirework")
    card.add(f"three-level chart: speed over {fastest}", ratio, ">=", 100, f"events/s: {rates}")
