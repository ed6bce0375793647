"""Holds each track of a clip against the objects that the scenes play it on."""

import contextlib
import re
from collections.abc import Iterator
from functools import cached_property

from ..graphs.diagnostics import Location, listing, suggestion
from ..nodes import library
from ..nodes.library import scene as scenery
from ..nodes.library.scene_bodies import place_body
from ..runtime.assets.files import AssetError
from ..runtime.clips.curves import numbers
from ..runtime.object_paths import is_within, whole_path
from .animation_offers import offer_of, rig_of
from .kinds.clip.reading import ClipReading, TrackReading, read_clip
from .kinds.scene.contents import is_attached
from .kinds.scene.placed import Placed, placed_in
from .object_checks import unknown_objects
from .places import path_of
from .survey import Finding, Survey
from .units import Unit, with_subgraphs

_LAMPS = scenery.place_point_light, scenery.place_spot_light
_LIGHTS = scenery.place_sun, scenery.place_ambient, *_LAMPS
_HAVING = {"range": _LAMPS, "angle": (scenery.place_spot_light,)}
_WIDTHS = {"vec2": (2,), "vec3": (3,), "vec4": (4,), "color": (3, 4), "texture": ()}
_NUMBERED = re.compile(r"[.#]\d+(?:/|\Z)")  # what is spawned, or is one of a crowd


def wrong_targets(survey: Survey) -> Iterator[Finding]:
    """What is wired, spawned or made by a user's node can't be known, and the game checks it."""
    clips = [unit for unit in survey.asked if unit.kind == "clip" and unit.code]
    if not (clips and survey.is_complete):
        return
    scenes = [unit for unit in survey.graphs if unit.kind == "scene"]
    placed = {inner for scene in scenes for inner in scene.subgraphs.values()}
    stages = [_Stage(survey, scene) for scene in scenes if scene not in placed]
    # A path that no scene has at all is found by that check.
    told = {(unit, location) for unit, location, _ in unknown_objects(survey)}
    for unit in clips:
        clip = read_clip(survey.graphs[unit])
        homes = [(stage, home) for stage in stages for home in stage.homes.get(unit, ())]
        for track in clip.playing.values():
            yield from ((unit, *each) for each in _input_faults(survey, track))
            for location, written in _targets(track):
                if (unit, location) not in told and (fault := _fault(homes, clip, track, written)):
                    yield unit, location, fault


def _targets(track: TrackReading) -> Iterator[tuple[Location, str]]:
    location = track.node.location
    if track.node.type == "track.cuts":
        for key, place in zip(track.keys, track.places, strict=True):
            yield (*location, "keys", place, "value"), key.value
    elif "object" in track.settings:
        yield (*location, "object"), track.settings["object"]


def _fault(
    homes: list[tuple["_Stage", str]], clip: ClipReading, track: TrackReading, written: str
) -> str | None:
    """A graph that is in several levels may play the clip in only one, if its paths are whole."""
    swaps = [e.settings["object"] for e in clip.playing.values() if e.node.type == "track.model"]

    def aim(home: str) -> tuple[str, bool]:
        path = whole_path(home, written)
        return path, any(is_within(whole_path(home, each), path) for each in swaps)

    aims = dict.fromkeys((stage, *aim(home)) for stage, home in homes)
    faults = (stage.fault(track, path, is_swapped=is_swapped) for stage, path, is_swapped in aims)
    if written.startswith("."):
        fault = next(filter(None, faults), None)
        if fault and clip.object and any(home != clip.object for _, home in homes):
            advice = f'give the node that plays it `object = "{clip.object[:80]}"`.'
            return f"{fault} The clip was made on another object: {advice}"
        return fault
    first = next(faults, None)
    return first if first and all(faults) else None


def _input_faults(survey: Survey, track: TrackReading) -> Iterator[tuple[Location, str]]:
    """Logic can put any of the project's materials on any object."""
    if track.node.type != "track.material_input" or survey.is_in_python(track.settings["input"]):
        return
    units, name = with_subgraphs(survey.graphs), track.settings["input"]
    if not any(unit.kind == "scene" for unit in units):
        return
    inputs = [unit.interface.inputs for unit in units if unit.kind == "material"]
    types = sorted({str(each[name].type) for each in inputs if name in each})
    width = len(numbers(track.keys[0].value))
    if not types:
        advice = suggestion(name, {n for each in inputs for n in each}, "Add a scene.material.")
        yield (*track.node.location, "input"), f"no material in use has an input {name!r}.{advice}"
    elif not any(width in _WIDTHS.get(each, (1,)) for each in types):
        numbered = f"{width} numbers" if width > 1 else "one number"
        message = f"the input {name!r} is of type {types[0]}, but each key has {numbered}."
        yield (*track.node.location, "keys"), message


class _Stage:
    """A scene that no other places: a level, or a prefab that is only spawned."""

    def __init__(self, survey: Survey, scene: Unit) -> None:
        self._survey, self._scene = survey, scene
        spawned = {each.path for unit in survey.graphs for each in unit.prefabs}
        self._is_level = scene.path not in spawned
        self._types = {each.name for unit in survey.graphs for each in unit.nodes.values()}
        self.homes: dict[Unit, dict[str, None]] = {}  # what `.` stands for, for each clip
        if any(unit.kind == "clip" for unit in with_subgraphs([scene])):
            for each in placed_in(scene, is_attached):
                self._add_homes(each.type.definition, each.parent, each.values.get("object", "."))

    def _add_homes(self, unit: object, owner: str, played_on: object) -> None:
        if not (isinstance(unit, Unit) and unit in self._survey.graphs):
            return
        if unit.kind != "clip":
            for name, node_type in unit.nodes.items():
                if not (node := self._survey.graphs[unit].nodes[name]).bypass:
                    self._add_homes(node_type.definition, owner, node.keys.get("object", "."))
        elif isinstance(played_on, str) and played_on:
            self.homes.setdefault(unit, {})[whole_path(owner, played_on)] = None

    @cached_property
    def _things(self) -> dict[str, Placed]:
        return {e.path: e for e in placed_in(self._scene, lambda each: "Place" in each.needs)}

    @cached_property
    def _below(self) -> dict[str, list[Placed]]:
        """The descendants of each object, and of each group that only stands for a prefab."""
        below: dict[str, list[Placed]] = {}
        for path, thing in self._things.items():
            below.setdefault(path, [])
            while path := path.rpartition("/")[0]:
                below.setdefault(path, []).append(thing)
        return below

    def fault(self, track: TrackReading, path: str, *, is_swapped: bool) -> str | None:
        """Why a track can't act on what is at a path."""
        where = f"{path[:80]!r} in {self._scene.source}"
        if path not in self._below:
            return self._absence(path)
        thing, kind, settings = self._things.get(path), track.node.type, track.settings
        if thing and not _is_built_in(thing):
            return None
        made, sort = thing and thing.type.definition, thing.type.name if thing else "group"
        if kind == "track.light" and made not in _LIGHTS:
            return f"{where} is a {sort}, and no light.{self._nearby(path, _LIGHTS)}"
        if kind == "track.light" and made not in _HAVING.get(settings["property"], _LIGHTS):
            return f"{where} is a {sort}, which has no `{settings['property']}`."
        if kind in ("track.camera", "track.cuts") and made is not scenery.place_camera:
            advice = self._nearby(path, (scenery.place_camera,))
            return f"{where} is a {sort}, and no camera.{advice}"
        if kind == "track.cuts" and thing and thing.values["visible"] is False:
            is_shown = self._types & {"object.set_visible", "track.visible"}
            return None if is_shown else f"{where} is hidden, so a cut to it does nothing."
        if kind == "track.position" and not settings["joint"] and self._falls(path):
            advice = 'Give its body `motion = "kinematic"`, or use physics.set_kinematic first.'
            return f"{where} is a dynamic body, which gathers speed while keys hold it. {advice}"
        if is_swapped:
            return None  # its models may be others by then
        return self._lack(track, path, where)

    def _absence(self, path: str) -> str | None:
        above = [each for each in self._things.values() if is_within(path, each.path)]
        is_inside = above or (self._is_level and not path.startswith("."))
        if not is_inside or _NUMBERED.search(path) or not all(map(_is_built_in, above)):
            return None
        if self._survey.is_in_python(path):
            return None
        name = path.rpartition("/")[2]
        alike = [each for each in self._below if each.rpartition("/")[2] == name]
        advice = f" There is {alike[0]!r}." if alike else suggestion(path, self._below)
        return f"{self._scene.source} has no object {path[:80]!r}.{advice}"

    def _nearby(self, path: str, wanted: tuple[object, ...]) -> str:
        found = [each.path for each in self._below[path] if each.type.definition in wanted]
        return f" Did you mean {found[0]!r}?" if found else ""

    def _falls(self, path: str) -> bool:
        bodies = (e for e in self._below[path] if e.type.definition is place_body)
        is_dynamic = any(e.parent == path and e.values["motion"] == "dynamic" for e in bodies)
        return is_dynamic and "physics.set_kinematic" not in self._types

    def _lack(self, track: TrackReading, path: str, where: str) -> str | None:
        """Of a joint, a morph or a material."""
        thing, root = self._things.get(path), self._survey.workspace.root
        model = thing.values.get("model", "") if thing else ""
        for sort in "joint", "morph":
            if (name := track.settings.get(sort)) and model is not None:
                offer = offer_of(rig := rig_of(model, root))
                if not rig or offer.lacks(sort, name):
                    known = sorted(offer.names.get(sort, ()))
                    return f"{where} has no {sort} {name[:80]!r}.{suggestion(name, known)}"
        if name := track.settings.get("material"):
            family = [thing, *self._below[path]]
            names = self._materials({each.values.get("model", "") for each in family if each})
            if names and name not in names:
                advice = suggestion(name, names, f"They have {listing(sorted(names))}.")
                return f"no model of {where} has a material {name[:80]!r}.{advice}"
        return None

    def _materials(self, models: set[str | None]) -> set[str]:
        """It is empty if they can't all be known."""
        from ..runtime.world.shapes import shape_of

        with contextlib.suppress(AssetError):  # the scene's own check has said why
            if None not in models:
                paths = (path_of(each, self._survey.workspace.root) for each in models if each)
                return {part.material.name for each in paths for part in shape_of(each).parts}
        return set()


def _is_built_in(thing: Placed) -> bool:
    return thing.type.definition.__module__.startswith(library.__name__)
