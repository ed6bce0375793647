"""What can be told of a clip from its own file, and the files that it names."""

import posixpath
from pathlib import Path
from typing import Annotated

from ....graphs.diagnostics import listing, suggestion
from ....nodes.ports import Asset, port_of
from ....runtime.assets import MODEL_SUFFIXES, AssetError
from ....runtime.assets.images import IMAGE_SUFFIXES
from ....runtime.assets.loading import load_rig
from ...dataflow.asset_ports import checked_asset
from ...report import Problem
from ...units import Job
from .reading import ClipReading, TrackReading

_MODEL = port_of("value", Annotated[str, Asset(*MODEL_SUFFIXES, form="model")])
_IMAGE = port_of("value", Annotated[str, Asset(*IMAGE_SUFFIXES, form="image")])
FILE_PORTS = {"track.model": _MODEL, "track.texture": _IMAGE}
# The settings that say how a track goes, and not what it changes.
_MANNERS = "interpolation", "relative", "rest", "hold", "fade"


def check_clip(job: Job, clip: ClipReading) -> None:
    """Reports to the job."""
    report, owners = job.report, dict[object, str]()
    for faults in clip.faults, *(each.faults for each in clip.tracks.values()):
        for fault in faults:
            report.error(*fault)
    for name, track in clip.playing.items():
        location, settings = track.node.location, track.settings
        if settings.get("joint") and settings["relative"]:
            advice = "To lay it over other motion, use animation.additive."
            report.error((*location, "relative"), f"a joint's keys can't be `relative`. {advice}")
        if any(settings.get("rest", ())) and not settings["joint"]:
            advice = "To count from an object's own pose, use `relative`."
            report.error((*location, "rest"), f"`rest` is for a `joint`. {advice}")
        if not settings.get("object", ".").strip():
            report.error((*location, "object"), "`object` is empty. `.` is the clip's own object.")
        if track.node.type != "track.marks" and owners.setdefault(_aim(track), name) != name:
            other = owners[_aim(track)]
            report.error(location, f"{other!r} keys the same thing. Put their keys in one track.")
        if track.node.type == "track.model" and len(track.keys) == 1 and track.keys[0].at > 0:
            advice = "Add a key at 0 with the model that comes before."
            report.warning((*location, "keys"), f"its only model shows from the start. {advice}")
        for key, place in zip(track.keys, track.places, strict=True):
            if key.at > clip.length and track.node.type == "track.marks":
                message = f"key {place + 1} is past the clip's `length`, so it is never sent."
                report.warning((*location, "keys", place), message)
    for name in "scene", "model":
        try:
            if written := getattr(clip, name):
                path = job.files.find(written, job.graph.path)
                if name == "model" and path.exists():  # or it is yet to be baked
                    _check_rig(job, clip, path)
        except (Problem, AssetError) as problem:  # a game doesn't need it
            report.warning((name,), f"`{name}`: {problem}")


def _check_rig(job: Job, clip: ClipReading, model: Path) -> None:
    """Only the clip's own object is known to have that model."""
    named = [
        (each.node.location, port, each.settings[port])
        for each in clip.playing.values()
        for port in ("joint", "morph")
        if each.settings.get(port) and each.settings["object"] == "."
    ]
    rig = load_rig(model) if named else None
    known = {"joint": rig.skeleton.names, "morph": rig.morphs.names} if rig else {}
    for location, port, name in named:
        if name not in (names := known.get(port, ())):
            advice = suggestion(name, names, f"It has {listing(names)}." if names else "")
            job.report.warning(
                (*location, port), f"{clip.model} has no {port} {name[:80]!r}.{advice}"
            )


def _aim(track: TrackReading) -> object:
    settings = {name: value for name, value in track.settings.items() if name not in _MANNERS}
    settings["object"] = posixpath.normpath(path := settings.get("object", "."))
    return track.node.type, path.startswith("."), *settings.items()


def swapped_files(job: Job, clip: ClipReading) -> dict[str, str]:
    """The path in the project of each model or image, by how it is written. Each is noted."""
    found: dict[str, str] = {}
    for track in (each for each in clip.playing.values() if each.node.type in FILE_PORTS):
        for key, place in zip(track.keys, track.places, strict=True):
            location = *track.node.location, "keys", place, "value"
            with job.report.catching(location, f"key {place + 1}: "):
                port = FILE_PORTS[track.node.type]
                found[key.value] = checked_asset(job, port, key.value, location)
    return found
