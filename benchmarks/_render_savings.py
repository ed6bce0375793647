"""Counts what the bind cache, sorting and shared memory each save on the deferred pipeline."""

import contextlib
import itertools
import shutil
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
import tomlrt
from _measure import Scorecard
from _outpost import start_in_arena

from wirework.compiler import load, load_game
from wirework.compiler.kinds.render import ordering
from wirework.runtime.render import Cost, Renderer, State
from wirework.runtime.render.bindings import Attachments, Bindings, Rectangle

OUTPOST = Path(__file__).resolve().parents[1] / "examples" / "outpost"
SIZE = 1280, 720
EFFECTS = {"guard.glb": "outline", "intruder.glb": "outline", "brazier.glb": "glow"}


class Forgetful(Bindings):
    """Binds whatever each draw asks for, as a renderer with no cache does.

    Shaders are left alone: moderngl binds one with every draw, so there the cache saves no call.
    """

    def target(self, attachments: Attachments, viewport: Rectangle) -> None:
        self.attachments = None
        super().target(attachments, viewport)

    def state(self, state: State) -> None:
        self.forget_state()
        super().state(state)

    def unit_of(self, texture: object) -> int:
        if texture in self._units:
            self._ledger.current.texture_binds += 1
            self._device.bind_texture(texture, self._units[texture])
        return super().unit_of(texture)


class Counted(NamedTuple):
    """One frame."""

    cost: Cost
    bytes: int
    picture: Any


def outpost_with_effects(folder: Path) -> Path:
    """A copy in which the people have outlines and the brazier glows. Returns its scene."""
    shutil.copytree(OUTPOST, folder, ignore=shutil.ignore_patterns("build"), dirs_exist_ok=True)
    start_in_arena(folder)
    for scene in (folder / "scenes").iterdir():
        document = tomlrt.loads(scene.read_text("utf-8"))
        for node, prefix in itertools.product(document["nodes"].values(), ("", "prop.")):
            if effect := EFFECTS.get(Path(node.get(f"{prefix}model", "")).name):
                graphs = [f"wirework:effects/{each}.graph.toml" for each in ("shadow", effect)]
                node[f"{prefix}effects"] = graphs
        scene.write_text(tomlrt.dumps(document), "utf-8")
    return folder / "scenes" / "arena.scene.toml"


def count(folder: Path, *, sorts: bool = True, caches: bool = True, shares: bool = True) -> Counted:
    """Draws the outpost with some of the three savings switched off."""
    scene = outpost_with_effects(folder)
    indifferent = mock.patch.object(ordering, "preference", lambda *_: (False, 0, 0))
    with contextlib.nullcontext() if sorts else indifferent:
        pipeline = load("wirework:deferred.graph.toml", scene=scene)()
    view = load_game(folder).view()
    with Renderer(pipeline, folder, SIZE) as renderer:
        device, renderer.skips_unchanged = renderer._device, False
        device.pool.shares = shares
        if not caches:
            device.bindings = Forgetful(device)
        for _ in range(2):  # the first bakes and uploads
            renderer.draw(view)
        assert not renderer.fault
        assert sum(name.endswith("/mask") for name in renderer.costs) == 2  # both effects ran
        return Counted(sum(renderer.costs.values(), Cost()), device.pool.bytes, renderer.read())


def savings(card: Scorecard, folder: Path) -> None:
    """Each is switched off alone, and the picture must stay the same."""
    ours = count(folder / "ours")
    print(f"  the deferred outpost: {ours.cost.draws} draws, {_figures(ours)}")
    without = {
        "the bind cache": count(folder / "uncached", caches=False),
        "sorting rules 3 and 4": count(folder / "unsorted", sorts=False),
        "sharing images": count(folder / "unshared", shares=False),
    }
    for name, other in without.items():
        assert np.abs(other.picture.astype(int) - ours.picture).max() <= 1, name
        binds, memory = ours.cost.binds / other.cost.binds, ours.bytes / other.bytes
        card.note(f"% of binds saved by {name}", 100 - 100 * binds, f"without: {_figures(other)}")
        if memory != 1:
            card.note(f"% of memory saved by {name}", 100 - 100 * memory, "")


def _figures(frame: Counted) -> str:
    cost = frame.cost
    return (
        f"{cost.binds} binds ({cost.target_binds} target, {cost.texture_binds} texture, "
        f"{cost.shader_binds} shader, {cost.state_changes} state), {frame.bytes / 1e6:.1f} MB"
    )
