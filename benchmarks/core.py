"""The speed of generated code, of the compiler, and of starting up. See docs/performance.md."""

import importlib
import random
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from _measure import Scorecard, Times

from wirework.compiler import load
from wirework.compiler.workspace import Workspace

FACTOR, OFFSET = 1.01, 0.5


def graph_text(size: int, sources: Callable[[int], tuple[str, str]], outputs: list[int]) -> str:
    """Nodes that multiply and add by turns. `sources` gives what is on each one's two ports."""
    lines = ['kind = "function"', "[inputs]", 'x = { type = "float" }']
    for index in range(size):
        a, b = sources(index)
        operation = "add" if index % 2 else "multiply"
        lines += [f"[nodes.n{index}]", f'type = "math.{operation}"', f"a = {a}", f"b = {b}"]
    lines += ["[outputs]", *(f"y{i or ''} = {wire(node)}" for i, node in enumerate(outputs))]
    return "\n".join(lines)


def wire(index: int) -> str:
    """A wire from a node, or from the input if there is none yet."""
    return f'{{ from = "{f"n{index}" if index >= 0 else "inputs.x"}" }}'


def chain(size: int) -> str:
    """Each node reads the one before."""
    return graph_text(size, lambda i: (wire(i - 1), str(OFFSET if i % 2 else FACTOR)), [size - 1])


def web(size: int) -> str:
    """Each node reads two earlier ones at random, and whatever nothing reads is an output."""
    dice = random.Random(1)
    reads = [(dice.randrange(-1, i), dice.randrange(-1, i)) for i in range(size)]
    unread = sorted(set(range(size)) - {node for pair in reads for node in pair})
    return graph_text(size, lambda i: (wire(reads[i][0]), wire(reads[i][1])), unread)


class Outputs(NamedTuple):
    y: float


def by_hand() -> Any:
    """The 100-node chain as a programmer would type it: one variable, and no bookkeeping."""
    steps = f"        x = x * {FACTOR} + {OFFSET}\n" * 50
    source = f"class Chain:\n    def __call__(self, *, x):\n{steps}        return Outputs(y=x)"
    scope: dict[str, Any] = {"Outputs": Outputs}
    exec(source, scope)  # noqa: S102
    return scope["Chain"]()


def in_ryvencore() -> Callable[[float], float]:
    """The same chain, in the faster of its two data-flow modes."""
    ryvencore: Any = importlib.import_module("ryvencore")  # it has no usable annotations

    class Source(ryvencore.Node):
        init_outputs = [ryvencore.NodeOutputType()]  # noqa: RUF012

    class Multiply(Source):
        init_inputs = [ryvencore.NodeInputType()]  # noqa: RUF012

        def update_event(self, inp: int = -1) -> None:
            if (data := self.input(0)) is not None:
                self.set_output_val(0, ryvencore.Data(data.payload * FACTOR))

    class Add(Multiply):
        def update_event(self, inp: int = -1) -> None:
            if (data := self.input(0)) is not None:
                self.set_output_val(0, ryvencore.Data(data.payload + OFFSET))

    def build(mode: str) -> Callable[[float], float]:
        session = ryvencore.Session()
        session.register_node_types([Source, Multiply, Add])
        flow: Any = session.create_flow(mode)
        nodes = [flow.create_node(each) for each in (Source, *[Multiply, Add] * 50)]
        for before, after in zip(nodes, nodes[1:], strict=False):  # noqa: RUF007
            flow.connect_nodes(before.outputs[0], after.inputs[0])
        flow.set_algorithm_mode(mode)

        def run(x: float) -> float:
            nodes[0].set_output_val(0, ryvencore.Data(x))
            return nodes[-1].outputs[0].val.payload

        return run

    modes = {mode: build(mode) for mode in ("data", "data opt")}
    times = Times({mode: (lambda run=run: run(1.0), 100) for mode, run in modes.items()}, 5)
    return modes[min(modes, key=times.of)]


def running(card: Scorecard, folder: Path) -> None:
    """One call of a 100-node graph."""
    path = folder / "chain.graph.toml"
    path.write_text(chain(100))
    ours, hand, peer = load(path)(), by_hand(), in_ryvencore()
    for x in (-3.0, 2.0):
        if not ours(x=x).y == hand(x=x).y == peer(x):
            raise SystemExit("The rivals don't compute the same thing.")
    times = Times(
        {
            "ours": (lambda: ours(x=2.0), 2_000),
            "hand": (lambda: hand(x=2.0), 2_000),
            "peer": (lambda: peer(2.0), 10),
        },
        rounds=300,
    )
    us = {name: f"{times.of(name) * 1e6:.2f} us" for name in ("ours", "hand", "peer")}
    speed, cost = times.ratio("peer", "ours"), times.ratio("ours", "hand")
    card.add("100 nodes: speed over ryvencore", speed, ">=", 200, f"{us['ours']}, {us['peer']}")
    card.add("100 nodes: time over hand-written", cost, "<=", 1.2, f"{us['ours']}, {us['hand']}")


def compiling(card: Scorecard, folder: Path) -> None:
    """From a file on disk to Python's bytecode."""

    def build(path: Path) -> None:
        workspace = Workspace(path)
        workspace.require([unit := workspace.compile(path)])
        compile(unit.code, unit.module, "exec")

    for shape in (web, chain):
        paths = {size: folder / f"{shape.__name__}{size}.graph.toml" for size in (1_000, 10_000)}
        for size, path in paths.items():
            path.write_text(shape(size))
        work = {str(n): (lambda path=path: build(path), 10_000 // n) for n, path in paths.items()}
        times = Times(work, rounds=7)
        detail = f"{times.of('10000'):.2f} s, {times.of('1000'):.3f} s"
        what = f"compile a {shape.__name__}: 10,000 nodes over 1,000"
        card.add(what, times.ratio("10000", "1000"), "<=", 15, detail)


CHART = """
kind = "statechart"
initial = "alive"
variables.health = 100.0
nodes.flee = { type = "chart.state" }
nodes.shout = { type = "event.send", event = "alarm" }
[nodes.alive]
type = "chart.state"
children = ["patrol", "chase"]
transitions = [{ if = "health < 25", to = "flee" }]
[nodes.patrol]
type = "chart.state"
transitions = [{ on = "saw_player", to = "chase" }]
[nodes.chase]
type = "chart.state"
entry = { to = "shout" }
transitions = [{ after = 5.0, to = "patrol" }]
"""
PLAY = """
guard = Guard()
guard.send("saw_player")
assert guard.states == ["chase"]
guard.advance(5.0)
assert guard.states == ["patrol"]
"""
# The peak resident size in bytes. Linux's own counter is used there, since `ru_maxrss` would
# include the process that started this one.
PEAK = """
import sys
if sys.platform == "linux":
    print(int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024)
elif sys.platform == "darwin":
    import resource
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
else:
    import psutil
    print(psutil.Process().memory_info().peak_wset)
"""


def starting(card: Scorecard, folder: Path) -> None:
    """A new process that runs a statechart, by importing its module and through `load`."""
    (folder / "guard.graph.toml").write_text(CHART)
    load(folder / "guard.graph.toml")
    programs = {
        "numpy": "import numpy",
        "import": f"import sys\nsys.path.insert(0, 'build')\nfrom guard import Guard{PLAY}",
        "load": f"from wirework.compiler import load\nGuard = load('guard.graph.toml'){PLAY}",
    }

    def run(program: str) -> str:
        return subprocess.check_output([sys.executable, "-c", program], cwd=folder, text=True)

    times = Times({name: (lambda each=each: run(each), 1) for name, each in programs.items()}, 15)
    for way in ("import", "load"):
        detail = f"{times.of(way) * 1e3:.0f} ms, {times.of('numpy') * 1e3:.0f} ms"
        card.add(
            f"statechart by {way}: time over `import numpy`",
            times.ratio(way, "numpy"),
            "<=",
            2,
            detail,
        )
        card.add(
            f"statechart by {way}: peak MB", int(run(programs[way] + PEAK)) / 1e6, "<=", 60, ""
        )


def main() -> int:
    """Returns 1 if a goal is missed."""
    card = Scorecard("core")
    card.run(running, compiling, starting)
    return int(card.missed > 0)


if __name__ == "__main__":
    raise SystemExit(main())
