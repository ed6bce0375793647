"""Saves what can change about each object."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..errors import SnapshotError
from ..materials.inputs import Key
from ..maths import Color
from .changing import Changing, Swap
from .components import Camera, Light
from .looks import UNTINTED, MaterialOverride
from .transforms import POSITION, ROTATION, SCALE


@dataclass(frozen=True)
class _Override(MaterialOverride):
    graph: str | None = None  # pyright: ignore[reportIncompatibleVariableOverride]


@dataclass
class _Input:
    name: str
    value: tuple[float, float, float, float]
    material: str = ""


@dataclass
class _Saved:
    position: tuple[float, float, float] = (0, 0, 0)
    rotation: tuple[float, float, float, float] = (0, 0, 0, 1)
    scale: tuple[float, float, float] = (1, 1, 1)
    visible: bool = True
    tint: tuple[float, float, float, float] = UNTINTED
    materials: list[_Override] = field(default_factory=list)
    inputs: list[_Input] = field(default_factory=list)
    camera: dict[str, Any] = field(default_factory=dict)  # the fields that logic has set
    light: dict[str, Any] = field(default_factory=dict)
    fixture: dict[str, bool | float] = field(default_factory=dict)
    model: Swap | None = None


class Saving(Changing):
    """The part of `World` that makes snapshots, and goes back to them."""

    def snapshot(self) -> dict[str, Any]:
        """Every object's pose and visibility, and how logic has changed its look, by path."""
        count = len(self.objects)
        poses, visible = self.poses[:count].tolist(), self.visible[:count].tolist()
        rows = ((path, thing.index) for path, thing in self._by_path.items())
        saved = {
            path: {
                "position": poses[row][POSITION],
                "rotation": poses[row][ROTATION],
                "scale": poses[row][SCALE],
                "visible": visible[row],
            }
            for path, row in rows
        }
        for row in (self._own_tints[:count] != 1).any(axis=1).nonzero()[0]:
            saved[self.objects[row].path]["tint"] = self._own_tints[row].tolist()
        for thing in (self.objects[row] for row in self._overridden[:count].nonzero()[0]):
            if thing._laid:  # the rest come from its scene
                saved[thing.path]["materials"] = [_plain(each, thing.path) for each in thing._laid]
        for row, key, value in self._set_by_logic():
            entry = {"name": key.name, "value": value, "material": key.material}
            saved[self.objects[row].path].setdefault("inputs", []).append(entry)
        for (thing, component), change in self._changes.items():
            values = sorted(change.values.items())
            saved[thing.path][component] = {
                k: list(v) if type(v) is tuple else v for k, v in values
            }
        for thing, (_, swap) in self._swaps.items():
            saved[thing.path]["model"] = list(swap)
        return saved

    def _plan_restore(
        self, data: object, paths: Collection[str] | None = None
    ) -> Callable[[], None]:
        """`paths` are those that there will be by then, if they aren't the present ones."""
        from ..plain_data import from_plain

        saved: dict[str, _Saved] = from_plain(data, dict[str, _Saved], "the world")
        paths = self._by_path if paths is None else paths
        if missing := [path for path in saved if path not in paths]:
            raise SnapshotError(f"the scene lacks the saved objects {missing}")

        laid = {
            path: tuple(map(self._override_of, each.materials))
            for path, each in saved.items()
            if each.materials
        }

        for path, each in saved.items():
            if each.camera or each.light:
                each.camera = _fields(each.camera, Camera, path)
                each.light = _fields(each.light, Light, path)
            if each.model and not 0 <= each.model.share <= 1:
                raise SnapshotError(f"the saved cross-fade of {path!r} is not from 0 to 1")

        def restore() -> None:
            things, states = [self._by_path[path] for path in saved], list(saved.values())
            rows = [thing.index for thing in things]
            poses = [(*each.position, *each.rotation, *each.scale) for each in states]
            # Most are as they were. By their bits, since -0 must come back as itself.
            bits = np.array(poses, np.float32).reshape(-1, self.poses.shape[1]).view(np.uint32)
            for place in (bits != self.poses[rows].view(np.uint32)).any(axis=1).nonzero()[0]:
                self.set_pose(rows[place], slice(None), poses[place])
            looks = self.visible[rows].tolist(), self._own_tints[rows].tolist()
            for thing, state, is_visible, tint in zip(things, states, *looks, strict=True):
                if state.visible != is_visible or state.tint != tuple(tint):
                    thing.visible, thing.tint = state.visible, Color(state.tint)
                if state.materials or thing._laid:
                    thing._lay(laid.get(thing.path, ()))
                if state.camera or state.light or state.fixture or self._changes:
                    self._set_changes(thing, "camera", state.camera)
                    self._set_changes(thing, "light", state.light)
                    self._set_changes(thing, "fixture", state.fixture)
                if state.model or thing in self._swaps:
                    self.set_model(thing, *(state.model or Swap(self._first_model(thing))))
            self._unset_inputs(rows)
            for row, state in zip(rows, states, strict=True):
                for each in state.inputs:
                    self._set_inputs(row, Key(each.name, each.material), each.value)
            self._era = object()
            self.begin_tick()

        return restore

    def _override_of(self, saved: _Override) -> MaterialOverride:
        """A graph that the game no longer has is left off, and the rest of the save still opens."""
        values: dict[str, Any] = {
            **vars(saved),
            "graph": self._material_graphs.get(saved.graph or ""),
        }
        return MaterialOverride(**values)


def _fields(values: dict[str, Any], component: type, path: str) -> dict[str, Any]:
    from ..plain_data import from_plain

    whole = vars(from_plain(values, component, repr(path)))
    return {name: whole[name] for name in values if name in whole}


def _plain(override: MaterialOverride, path: str) -> Any:
    from ..plain_data import to_plain

    values = vars(override) | {"graph": override.graph and override.graph.SOURCE}
    if not (override.graph or override.textures):  # as in saves and replays that have neither
        del values["graph"], values["textures"]
    values = {k: each for k, each in values.items() if each or k not in ("fading", "reel")}
    return to_plain(values, path)
