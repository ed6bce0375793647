"""Moving cubes beside their peers, and what a frame's plan saves. See docs/performance.md."""

import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from _measure import Scorecard, Times
from _render_cubes import COUNT, Wirework
from _render_hosted import hosted
from _render_peers import ByHand, Panda
from _render_savings import savings


def check_pictures(sides: dict[str, Any]) -> None:
    """All must move the cubes and light them alike. Rounding may give an edge's pixel away."""
    pictures = {}
    for frame, (name, side) in itertools.product((0, 7), sides.items()):
        side.draw(frame)
        pictures[name, frame] = side.read().astype(int)

    def differing(first: Any, second: Any) -> float:
        return float(np.mean(np.abs(pictures[first] - pictures[second]).max(axis=2) > 2))

    assert differing(("ours", 0), ("ours", 7)) > 0.1
    for name, frame in pictures:
        assert differing((name, frame), ("ours", frame)) < 0.001, name


def animating(side: Any) -> Callable[[], None]:
    """Draws the next frame each time."""
    frames = itertools.count()
    return lambda: side.draw(next(frames))


def cubes(card: Scorecard, folder: Path) -> None:
    """Each frame moves every cube, draws it, and waits until the picture is done."""
    ours = Wirework(folder)
    sides = {
        "ours": ours,
        "by hand": ByHand(),
        "by hand, flushing": ByHand(pieces=8),
        "nodes": Panda(instanced=False),
        "instanced": Panda(instanced=True),
    }
    check_pictures(sides)
    times = Times({name: (animating(side), 3) for name, side in sides.items()}, rounds=31)

    def detail(name: str) -> str:
        return f"{times.of('ours') * 1e3:.1f} ms against {times.of(name) * 1e3:.1f}"

    print(f"  {COUNT:,} cubes on {ours.renderer.device.name}")
    speed = "speed over Panda3D"
    card.add(f"{speed} with a node each", times.ratio("nodes", "ours"), ">=", 3, detail("nodes"))
    card.note(f"{speed}, instanced", times.ratio("instanced", "ours"), detail("instanced"))
    time = "time over hand-written moderngl"
    card.add(time, times.ratio("ours", "by hand"), "<=", 1.2, detail("by hand"))
    flushing = "by hand, flushing"
    card.note(f"{time} that flushes too", times.ratio("ours", flushing), detail(flushing))


def main() -> int:
    """Returns 1 if a goal is missed."""
    card = Scorecard("render")
    card.run(savings, cubes, hosted)
    return int(card.missed > 0)


if __name__ == "__main__":
    raise SystemExit(main())
