"""The child's account of what a scene's code has made. What a prefab holds counts as its node's."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from pyglm import glm

from ....compiler.places import path_of
from ....runtime.assets.loading import load_geometry
from ....runtime.blueprints import Attachment
from ....runtime.modifiers.parts import Anchor
from ....runtime.physics.graph import Physics
from ....runtime.terrain import Terrain
from ....runtime.terrain.standing import lift_of
from ....runtime.visibility.regions import Portal, Region, RegionPart, Zone
from ....runtime.world import GameObject, World
from ....runtime.world.transforms import matrices_of
from .arrangement import Arrangement, Inside, Piece, Rigging, Survey, Tether, is_prefab
from .poses import Pose, pose_of
from .solids import Ground, Solid
from .space import Array, is_flat, placed, vector

_NO_LINES = np.zeros((0, 2, 3), np.float32)
_ZONES = {each.__name__: each for each in (Region, RegionPart, Portal)}
_MOST_RIGGED = 2_000  # inside prefabs, which a table may place 100,000 times


class Surveyor:
    """Reading models here spares the studio the wait, and their faults."""

    def __init__(self) -> None:
        self._files: dict[str, str] = {}  # of each model's triangles
        self._grounds: dict[str, str] = {}  # likewise, of each terrain's heights
        self._shapes: dict[Path, tuple[int, int] | None] = {}

    def forget(self, models: Iterable[str]) -> None:
        """Those files have changed."""
        for model in models:
            self._shapes.pop(Path(model), None)
            if triangles := self._files.pop(model, None):
                os.remove(triangles)

    def shape_of(self, model: str, root: Path) -> tuple[int, int] | None:
        """How many joints and morphs a model has, if it has a rig."""
        if (file := path_of(model, root).resolve()) not in self._shapes:
            rig = load_geometry(file).rig
            self._shapes[file] = rig and (len(rig.skeleton.names), len(rig.morphs.names))
        return self._shapes[file]

    def survey(
        self,
        world: World,
        objects: Mapping[str, GameObject],
        inner_graphs: Iterable[Attachment],
        root: Path,
        build: Path,
    ) -> dict[str, Any]:
        """Data for JSON. Arrays go in files: a model's beside the build's folder, and lines in it.

        By node there are `poses`, `pieces` (models, each with its matrix in the node's space),
        `outlines` (a range of the file `lines`) and `graphs` (the physics ones of `inner_graphs`).
        `zones` has their regions and portals. `files` has each model's triangles, and `rigging`
        the fields of that class.
        """
        local = matrices_of(world.poses[: len(world.objects)]).astype(np.float64)
        models, own = list(world.model_ids), set(objects.values())
        attached: dict[GameObject, list[Attachment]] = {}
        for each in inner_graphs:
            if issubclass(each.graph, Physics):
                attached.setdefault(each.owner, []).append(each)

        def held(thing: GameObject, matrix: Array) -> Iterator[tuple[GameObject, Array]]:
            yield thing, matrix
            for child in thing.children:
                if child not in own and child.visible:
                    yield from held(child, matrix @ local[child.index])

        lands = {each.path: each.terrain for each in world.lands()}
        poses, pieces, outlines, graphs, lines, count = {}, {}, {}, {}, [_NO_LINES], 0
        zones = {}
        for name, thing in objects.items():
            poses[name] = _pose_of(thing)
            inside = list(held(thing, np.eye(4)))
            shown = ((world.models[each.index], matrix) for each, matrix in inside)
            pieces[name] = [(models[model], at.tolist()) for model, at in shown if model >= 0]
            grounds = ((lands.get(each.path), at) for each, at in inside)
            pieces[name] += [(_key_of(each), at.tolist()) for each, at in grounds if each]
            graphs[name] = [
                (each.graph.SOURCE, at.tolist(), _numbers(each.inputs))
                for owner, at in inside
                for each in attached.get(owner, ())
            ]
            zones[name] = [
                (type(zone).__name__, vars(zone), at.tolist(), each.path[len(thing.path) :])
                for each, at in inside
                if isinstance(zone := each.fixture, Zone)
            ]
            if len(found := _outline(world, root, [each for each, _ in inside])):
                lines.append(found)
                outlines[name] = count, (count := count + len(found))
        np.save(file := build / "lines.npy", np.concatenate(lines))
        files = {
            model: self._triangles(path_of(model, root).resolve(), build.parent) for model in models
        }
        files |= self._grounds_of(lands.values(), build.parent)
        by_node = {"poses": poses, "pieces": pieces, "outlines": outlines, "graphs": graphs}
        rigging = self._rigging(world, own, root)
        lifts = {name: lift for name, thing in objects.items() if (lift := lift_of(thing))}
        return by_node | {
            "lines": str(file),
            "files": files,
            "lifts": lifts,
            "rigging": rigging,
            "zones": zones,
        }

    def _rigging(self, world: World, own: set[GameObject], root: Path) -> dict[str, Any]:
        ids = [number for model, number in world.model_ids.items() if self.shape_of(model, root)]
        rows = np.flatnonzero(np.isin(world.models[: len(world.objects)], ids))
        rigged = [world.objects[row] for row in rows.tolist()]
        rigged = sorted(rigged, key=lambda thing: thing not in own)[: len(own) + _MOST_RIGGED]
        tethers, poses = {}, {}
        for thing in world.objects if rigged else ():
            part = thing.part
            if not (isinstance(part, Anchor) and (part.on or part.drawn)):
                continue
            if part.joint and part.targets[0] and thing.parent:
                ways = part.joint, part.offset, part.rotation, part.turns
                if thing.parent in own or len(tethers) < _MOST_RIGGED:
                    tethers[thing.parent] = thing.path, part.targets[0], *ways
        for thing in (*rigged, *tethers):
            while thing and thing not in own and thing.path not in poses:
                poses[thing.path], thing = _pose_of(thing), thing.parent
        return {
            "models": {thing.path: thing.model for thing in (*own, *rigged) if thing.model},
            "rigged": [thing.path for thing in rigged],
            "tethers": {thing.path: each for thing, each in tethers.items()},
            "poses": poses,
        }

    def _grounds_of(self, terrains: Iterable[Terrain], folder: Path) -> dict[str, str]:
        """The files of their heights. Those of the last survey that aren't among them go."""
        former, self._grounds = self._grounds, {}
        for terrain in terrains:
            if (key := _key_of(terrain)) in former:
                self._grounds[key] = former.pop(key)
            elif key not in self._grounds:
                bare = [] if terrain.unsculpted is None else [terrain.unsculpted]
                with tempfile.NamedTemporaryFile(dir=folder, suffix=".npz", delete=False) as file:
                    np.savez(file, terrain.size, terrain.heights, *bare)
                self._grounds[key] = file.name
        for file in former.values():
            os.remove(file)
        return self._grounds

    def _triangles(self, model: Path, folder: Path) -> str:
        if str(model) not in self._files:
            found = [np.zeros((0, 3, 3), np.float32)]
            for part in load_geometry(model).parts:
                indices = part.mesh.indices  # a point or a line makes a triangle with no area
                points = part.mesh.positions[np.resize(indices.T, (3, len(indices))).T]
                found += [placed(matrix, points) for matrix in part.matrices]
            with tempfile.NamedTemporaryFile(dir=folder, suffix=".npy", delete=False) as file:
                np.save(file, np.concatenate(found))
            self._files[str(model)] = file.name
        return self._files[str(model)]


def read_solids(files: Iterable[str]) -> dict[str, Solid]:
    """The slow part of `read_survey`, which another thread can do first."""
    return {
        file: _ground_in(file) if file.endswith(".npz") else Solid(np.load(file)) for file in files
    }


def read_survey(
    message: Mapping[str, Any], written: Arrangement, solids: dict[str, Solid]
) -> Survey:
    """The studio's side. `solids` keeps the models that have been read, by their files."""
    files = message["files"]
    solids |= read_solids(set(files.values()) - solids.keys())
    poses = {name: Pose(*map(vector, pose)) for name, pose in message["poses"].items()}
    for name, lift in message["lifts"].items():
        poses[name] = poses[name]._replace(position=poses[name].position - (0, lift, 0))
    pieces = {
        name: [Piece(solids[files[model]], vector(at)) for model, at in each]
        for name, each in message["pieces"].items()
        if each
    }
    inners = {
        name: pose_of(written.ports(name), pose).inner(pose)
        for name, pose in poses.items()
        if is_prefab(written.boxes[name].node_type)
    }
    lines = np.load(message["lines"])
    outlines = {name: lines[start:end] for name, (start, end) in message["outlines"].items()}
    graphs = {
        name: [Inside(source, vector(at), inputs) for source, at, inputs in each]
        for name, each in message["graphs"].items()
        if each
    }
    given = message["rigging"]
    rigging = Rigging(
        given["models"],
        dict.fromkeys(given["rigged"]),
        {path: Tether(*each) for path, each in given["tethers"].items()},
        {path: Pose(*map(vector, pose)) for path, pose in given["poses"].items()},
    )
    zones = {
        name: [(_ZONES[kind](**fields), vector(at), below) for kind, fields, at, below in each]
        for name, each in message["zones"].items()
        if each
    }
    lifted = message["lifts"].items()
    lifts = {
        name: lift for name, lift in lifted if not written.stands_children(written.parent(name))
    }
    return Survey(poses, pieces, inners, outlines, graphs, rigging, zones, lifts)


def _key_of(terrain: Terrain) -> str:
    bare = terrain.unsculpted
    return terrain.checksum + ("" if bare is None else Terrain(bare, terrain.size).checksum)


def _ground_in(file: str) -> Ground:
    with np.load(file) as arrays:
        size, heights, *bare = arrays.values()
    return Ground(Terrain(heights, tuple(size.tolist()), unsculpted=bare[0] if bare else None))


def _pose_of(thing: GameObject) -> tuple[Any, ...]:
    turn = np.transpose(glm.mat3_cast(thing.rotation).to_list()).tolist()
    return list(thing.position), turn, list(thing.scale)


def _numbers(inputs: Mapping[str, Any]) -> dict[str, Any]:
    plain = {k: list(each) if isinstance(each, glm.vec3) else each for k, each in inputs.items()}
    return {k: plain[k] for k, each in inputs.items() if isinstance(each, int | float | glm.vec3)}


def _outline(world: World, root: Path, things: list[GameObject]) -> Array:
    """The colliders and joints among some objects, in the space of the first."""
    solid = [each for each in things if each.part and each.part.SYSTEM == "bodies"]
    if not solid or is_flat(matrix := world.matrices()[things[0].index]):
        return _NO_LINES
    from ....runtime.physics.rigid.outlines import scene_outlines

    found = scene_outlines(world, root, solid)
    return placed(np.linalg.inv(matrix), np.concatenate([found["colliders"], found["joints"]]))
