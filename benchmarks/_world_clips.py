"""Many objects that play one keyed clip, beside Panda3D's intervals."""

from pathlib import Path
from typing import Any

import numpy as np
import panda3d.core
import panda3d.direct
from _measure import Scorecard, Times

from wirework.compiler import load_game

core: Any = panda3d.core  # compiled modules, with no types
direct: Any = panda3d.direct

COINS, SECONDS = 1_000, 100

FILES = {
    "wirework.toml": 'scene = "field.scene.toml"',
    "field.scene.toml": 'kind = "scene"\nnodes.all = { type = "coin.scene.toml", table = "a.csv" }',
    "coin.scene.toml": """kind = "scene"
nodes.coin = { type = "scene.object", children = ["rise"] }
nodes.rise = { type = "rise.graph.toml" }
""",
    "rise.graph.toml": f"""kind = "clip"
[nodes.lift]
type = "track.position"
keys = [{{ at = 0, value = [0, 0, 0] }}, {{ at = {SECONDS}, value = [0, 50, 0] }}]
[nodes.spin]
type = "track.rotation"
keys = [{{ at = 0, value = [0, 0, 0] }}, {{ at = {SECONDS}, value = [0, 7200, 0] }}]
""",
    "a.csv": "name,rise.speed\n" + "".join(f"c{n},{1 + n / COINS}\n" for n in range(COINS)),
}


def keyed(card: Scorecard, folder: Path) -> None:
    """Each moves and turns at a speed of its own. A tick includes the world matrices."""
    for name, text in FILES.items():
        (folder / name).write_text(text, encoding="utf-8")
    game, root = load_game(folder), core.NodePath("root")
    clock, manager = core.ClockObject.get_global_clock(), direct.CIntervalManager.get_global_ptr()
    clock.set_mode(clock.M_slave)
    clock.set_frame_time(0)
    nodes, intervals = [root.attach_new_node(f"c{n}") for n in range(COINS)], []
    for number, node in enumerate(nodes):
        lerp = direct.CLerpNodePathInterval
        interval = lerp(f"c{number}", SECONDS, lerp.BT_no_blend, 0, 0, node, core.NodePath())
        interval.set_start_pos((0, 0, 0))
        interval.set_end_pos((0, 50, 0))
        interval.set_start_hpr((0, 0, 0))
        interval.set_end_hpr((0, 0, 7200))  # a roll is about Y
        interval.start(0, -1, 1 + number / COINS)
        intervals.append(interval)

    def ours() -> Any:
        game.step()
        return game.world.matrices()

    def panda() -> list[Any]:
        clock.set_frame_time(clock.get_frame_time() + 1 / 60)
        manager.step()
        return [node.get_mat() for node in nodes]

    times = Times({"ours": (ours, 20), "panda": (panda, 20)}, 15)
    assert np.allclose(ours()[-1], np.array(panda()[-1]).T, atol=1e-3)
    what = f"{COINS:,} objects' clips, times as fast as Panda3D"
    card.note(what, times.ratio("panda", "ours"), f"{times.of('ours') * 1e6:.0f} µs a tick")


PARTS = (keyed,)
