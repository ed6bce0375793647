"""Charts and trees beside their peers, growth, idle activities, hosts. See docs/performance.md."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import tomlrt
from _behavior_chart import score_chart
from _behavior_hosted import hosted
from _behavior_tree import score_tree
from _measure import Scorecard, Times

from wirework.compiler import load_game
from wirework.compiler.workspace import Workspace

REGIONS = 20
WAITING = 10_000


def save(path: Path, **graph: Any) -> Path:
    """Writes a graph file."""
    path.write_text(tomlrt.dumps(tomlrt.Document(graph)), "utf-8")
    return path


def ring(prefix: str, size: int) -> dict[str, Any]:
    """A state of so many leaves in groups of five, each with an action, a guard and a timer."""
    leaves = [f"{prefix}_{number}" for number in range(size)]
    groups = {f"{prefix}_group_{at}": leaves[at : at + 5] for at in range(0, size, 5)}
    nodes: dict[str, Any] = {prefix: {"type": "chart.state", "children": list(groups)}}
    nodes |= {name: {"type": "chart.state", "children": inner} for name, inner in groups.items()}
    for number, leaf in enumerate(leaves):
        transitions = [
            {"on": "next", "if": f"count > {number}", "to": leaves[(number + 1) % size]},
            {"after": 1.0, "to": leaves[number // 2]},
            {"on": "reset", "to": "all"},
        ]
        entry = {"to": f"{leaf}_count"}
        nodes[leaf] = {"type": "chart.state", "entry": entry, "transitions": transitions}
        value = {"expr": "count + 1"}
        nodes[entry["to"]] = {"type": "variable.set", "variable": "count", "value": value}
    return nodes


def chart(folder: Path, regions: int, size: int) -> Path:
    """Some parallel rings, or just one."""
    names = [f"r{number}" for number in range(regions)]
    outer = {"type": "chart.parallel" if regions > 1 else "chart.state", "children": names}
    nodes = {"all": outer} | {k: v for name in names for k, v in ring(name, size).items()}
    path = folder / f"chart_{regions}_{size}.graph.toml"
    return save(path, kind="statechart", variables={"count": 0}, nodes=nodes)


def compiling(path: Path) -> Callable[[], str]:
    """From the file to Python's bytecode."""

    def work() -> str:
        workspace = Workspace(path)
        workspace.require([unit := workspace.compile(path)])
        compile(unit.code, path.name, "exec")
        return unit.code

    return work


def growth(card: Scorecard, folder: Path) -> None:
    """Each pair's second chart is ten times its first."""
    pairs = {
        "2,000 states over 200": ((1, 200), (1, 2000)),
        f"{REGIONS} regions over 2": ((2, 50), (REGIONS, 50)),
        f"{REGIONS} regions, of 100 over 10": ((REGIONS, 10), (REGIONS, 100)),
    }
    for title, shapes in pairs.items():
        small, large = (compiling(chart(folder, *shape)) for shape in shapes)
        lines = [work().count("\n") for work in (small, large)]
        card.add(f"lines, {title}", lines[1] / lines[0], "<=", 12, f"{lines[1]:,} lines")
        times = Times({"small": (small, 5), "large": (large, 1)}, rounds=5)
        ratio, detail = times.ratio("large", "small"), f"{times.of('large'):.2f} s"
        card.add(f"compile time, {title}", ratio, "<=", 15, detail)


def sleepers(folder: Path, count: int) -> Any:
    """A game of activities, each in a race between an event and a long wait."""
    folder.mkdir()
    nodes = {
        "begin": {"type": "on.start", "then": {"to": "either"}},
        "either": {"type": "flow.race", "branches": [{"to": "listen"}, {"to": "pause"}]},
        "listen": {"type": "event.wait", "event": "alarm", "then": {"to": "wake"}},
        "pause": {"type": "flow.wait", "seconds": 1e6},
        "wake": {"type": "variable.set", "variable": "woke", "value": True},
    }
    save(folder / "sleeper.graph.toml", kind="activity", variables={"woke": False}, nodes=nodes)
    scene = {f"o{n}": {"type": "scene.object", "children": [f"a{n}"]} for n in range(count)}
    scene |= {f"a{n}": {"type": "sleeper.graph.toml"} for n in range(count)}
    save(folder / "main.scene.toml", kind="scene", nodes=scene)
    (folder / "wirework.toml").write_text('scene = "main.scene.toml"', "utf-8")
    return load_game(folder)


def waiting(card: Scorecard, folder: Path) -> None:
    """A tick, with a broadcast that none of them waits for."""
    games = {name: sleepers(folder / name, n) for name, n in (("one", 1), ("many", WAITING))}

    def ticking(game: Any) -> Callable[[], None]:
        def tick() -> None:
            game.send("footstep")
            game.step()

        tick()
        return tick

    times = Times({name: (ticking(game), 2000) for name, game in games.items()}, rounds=15)
    games["many"].send("alarm")
    games["many"].step()
    assert sum(each.woke for each in games["many"].graphs.values()) == WAITING
    ratio, detail = times.ratio("many", "one"), f"{times.of('many') * 1e6:.1f} µs a tick"
    card.add(f"a tick with {WAITING:,} waiting activities over one", ratio, "<=", 2, detail)


def main() -> int:
    """Returns 1 if a goal is missed."""
    card = Scorecard("behavior")
    card.run(score_chart, growth, waiting, hosted)
    score_tree(card)
    return int(card.missed > 0)


if __name__ == "__main__":
    raise SystemExit(main())
