"""A guard's behaviour tree, ticked beside the same tree in py_trees. See docs/performance.md."""

import importlib
import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any, NamedTuple

from _measure import Scorecard, Times

from wirework.compiler import load
from wirework.runtime import Clock, Context

# Both trees do their deeds by the same rules: one with `ticks` ends that many ticks after it began.
NODES = """
from typing import Literal

from wirework.nodes import Context, action, node

log: list[str] = []


@node("guard.sense")
def sense(context: Context, value: bool) -> bool:
    return value


@action("guard.do")
def do(what: str) -> None:
    log.append(what)


@action("guard.task")
class Task:
    left: int = 0

    def start(self, what: str, ticks: int) -> None:
        self.left = ticks
        log.append(what)

    def tick(self) -> Literal["done"] | None:
        self.left -= 1
        return None if self.left else "done"

    def cancel(self, what: str) -> None:
        log.append("drop " + what)
"""

CALM = {"health": 100.0, "range": 50.0, "ammo": 9, "sees": False, "heard": False, "tired": False}
# What changes round the guard, and for how many ticks: a watch that is mostly quiet.
WATCH: list[tuple[dict[str, Any], int]] = [
    (CALM, 400),
    ({"heard": True}, 150),
    ({"sees": True, "heard": False}, 60),
    ({"range": 10.0}, 90),
    ({"ammo": 0}, 50),
    ({"range": 1.0, "ammo": 9}, 70),
    ({"health": 20.0}, 80),
    ({"health": 0.0}, 20),
    (CALM | {"tired": True}, 100),
    (CALM, 180),
]
TICKS = sum(ticks for _, ticks in WATCH)

# A type, a name, and then the children, the expression or the ticks.
Spec = tuple[str, str, Any]
GUARD: Spec = ("reactive selector", "guard", [
    ("reactive sequence", "die", [("if", "is_dead", "health <= 0"), ("task", "lie_still", 99)]),
    ("reactive sequence", "survive", [
        ("if", "is_hurt", "health < 25"),
        ("sequence", "escape", [("do", "cry_out", None), ("task", "flee", 45)]),
    ]),
    ("reactive sequence", "fight", [
        ("if", "sees_player", "sees"),
        ("reactive selector", "engage", [
            ("sequence", "melee", [("if", "is_close", "range < 2"), ("task", "strike", 20)]),
            ("sequence", "rearm", [("if", "is_empty", "ammo == 0"), ("task", "reload", 30)]),
            ("sequence", "shoot", [
                ("if", "in_range", "range < 15"), ("task", "aim", 15), ("do", "fire", None),
            ]),
            ("task", "chase", 1000),
        ]),
    ]),
    ("sequence", "investigate", [
        ("if", "heard_noise", "heard"),
        ("parallel", "approach", [("task", "go_to_noise", 50), ("task", "draw_sword", 10)]),
        ("task", "look_round", 40),
    ]),
    ("sequence", "rest", [("if", "is_tired", "tired"), ("task", "sit", 60)]),
    ("sequence", "patrol", [
        ("task", "walk", 90), ("task", "look_out", 20), ("do", "next_post", None),
    ]),
])  # fmt: skip


class Rival(NamedTuple):
    """One tree: what holds its variables, what ticks it some times, and what it has done."""

    facts: Any
    run: Callable[[int], None]
    log: list[str]

    def keep_watch(self) -> None:
        """Goes through the watch."""
        for changes, ticks in WATCH:
            self._change(changes)
            self.run(ticks)
        self.log.clear()

    def history(self) -> list[list[str]]:
        """Goes through the watch, and says what was done in each tick."""
        deeds = []
        for changes, ticks in WATCH:
            self._change(changes)
            for _ in range(ticks):
                self.run(1)
                deeds.append(list(self.log))
                self.log.clear()
        return deeds

    def _change(self, changes: dict[str, Any]) -> None:
        for fact, value in changes.items():
            setattr(self.facts, fact, value)


def _tables(spec: Spec, senses: bool = False) -> list[str]:
    """The TOML of each node. With `senses`, each condition may be asking the world."""
    kind, name, rest = spec
    head = f"[nodes.{name}]\ntype = "
    if kind == "if" and senses:
        sense = f'[nodes.{name}_now]\ntype = "guard.sense"\nvalue = {{ expr = "{rest}" }}'
        return [sense, f'{head}"behavior.condition"\ncondition = {{ from = "{name}_now" }}']
    if kind == "if":
        return [f'{head}"behavior.condition"\ncondition = {{ expr = "{rest}" }}']
    if kind in ("do", "task"):
        return [f'{head}"guard.{kind}"\nwhat = "{name}"' + (f"\nticks = {rest}" if rest else "")]
    own = f'{head}"behavior.{kind.split()[-1]}"\nchildren = {json.dumps([c[1] for c in rest])}'
    own += "\nreactive = true" * kind.startswith("reactive")
    return [own, *(table for child in rest for table in _tables(child, senses))]


def _ours(folder: Path, senses: bool = False) -> Rival:
    (folder / "nodes").mkdir(parents=True)
    (folder / "nodes" / "deeds.py").write_text(NODES, encoding="utf-8")
    (folder / "wirework.toml").write_text(f'name = "{folder.name}"', encoding="utf-8")
    variables = [
        f'{name} = {{ type = "{type(value).__name__}", default = {json.dumps(value)} }}'
        for name, value in CALM.items()
    ]
    text = "\n".join(['kind = "behavior"', "[variables]", *variables, *_tables(GUARD, senses)])
    (path := folder / "guard.graph.toml").write_text(text, encoding="utf-8")
    clock = Clock()
    guard = load(path)(Context(clock=clock))

    def run(ticks: int) -> None:
        update = guard.update
        for _ in range(ticks):
            clock.tick += 1
            update()

    return Rival(guard, run, sys.modules[f"{folder.name}.nodes.deeds"].log)


def _theirs() -> Rival:
    """At its quickest: plain attributes for a blackboard, and no visitors or handlers."""
    py_trees: Any = importlib.import_module("py_trees")
    composites, status = py_trees.composites, py_trees.common.Status
    success, failure, running = status.SUCCESS, status.FAILURE, status.RUNNING
    facts, log = SimpleNamespace(**CALM), []

    class Condition(py_trees.behaviour.Behaviour):
        def __init__(self, name: str, expression: str) -> None:
            super().__init__(name)
            self.holds = eval(f"lambda: facts.{expression}", {"facts": facts})

        def update(self) -> Any:
            return success if self.holds() else failure

    class Task(py_trees.behaviour.Behaviour):
        def __init__(self, name: str, ticks: int | None) -> None:
            super().__init__(name)
            self.ticks = ticks or 0

        def initialise(self) -> None:
            self.left = self.ticks + 1
            log.append(self.name)

        def update(self) -> Any:
            self.left -= 1
            return running if self.left else success

        def terminate(self, new_status: Any) -> None:
            if new_status == status.INVALID and self.status == running:
                log.append("drop " + self.name)

    def build(spec: Spec) -> Any:
        kind, name, rest = spec
        if kind in ("if", "do", "task"):
            return (Condition if kind == "if" else Task)(name, rest)
        children = [build(child) for child in rest]
        if kind == "parallel":
            return composites.Parallel(
                name, py_trees.common.ParallelPolicy.SuccessOnAll(), children
            )
        composite = getattr(composites, kind.split()[-1].title())
        return composite(name, memory=not kind.startswith("reactive"), children=children)

    root = build(GUARD)
    root.tick_once()  # as ours does when it is made

    def run(ticks: int) -> None:
        tick = root.tick_once
        for _ in range(ticks):
            tick()

    return Rival(facts, run, log)


def score_tree(card: Scorecard) -> None:
    """Adds how many times as fast as py_trees the guard ticks, once both have done the same."""
    with tempfile.TemporaryDirectory() as folder:
        ours = _ours(Path(folder, "plain_guard"))
        sensing = _ours(Path(folder, "sensing_guard"), senses=True)
    theirs, tables = _theirs(), _tables(GUARD)
    expected = theirs.history()
    for rival in (ours, sensing):
        for tick, (found, wanted) in enumerate(zip(rival.history(), expected, strict=True), 1):
            if found != wanted:
                raise SystemExit(f"In tick {tick} the tree did {found}, and py_trees {wanted}")
    done = {deed.removeprefix("drop ") for tick in expected for deed in tick}
    if len(done) < sum("what =" in table for table in tables):
        raise SystemExit("The watch leaves some of the guard's actions unused")
    work = {
        "wirework": (ours.keep_watch, 20),
        "sensing": (sensing.keep_watch, 8),
        "py_trees": (theirs.keep_watch, 1),
    }
    times = Times(work, rounds=15)
    for name, conditions in (("wirework", "variables"), ("sensing", "the world")):
        detail = ", ".join(f"{times.of(each) / TICKS * 1e6:.2f} µs" for each in (name, "py_trees"))
        what = f"{len(tables)}-node tree on {conditions}: speed over py_trees"
        card.add(what, times.ratio("py_trees", name), ">=", 20, detail)
