"""Holds the clips, joints and morphs that a graph names against its model."""

import contextlib
from collections.abc import Iterator
from typing import Any

from ....graphs import GraphError
from ....graphs.diagnostics import listing, suggestion
from ....nodes.library.animation.aiming import LookAt, Reach
from ....nodes.library.animation.clips import PlayClip
from ....nodes.library.animation.layers import Mask
from ....runtime.animation.binding import bind
from ....runtime.animation.cast_files import clip_in
from ....runtime.animation.poses import Body
from ....runtime.animation.scenery import OpenGround
from ....runtime.animation.stage import Stage
from ....runtime.assets.clips import Clip
from ....runtime.assets.loading import load_rig
from ....runtime.assets.rigs import Rig
from ....runtime.assets.settings import settings_path
from ....runtime.clips.baking import baked
from ....runtime.clips.tracks import RigTrack
from ....runtime.errors import WireworkError
from ...dataflow.binding import setting_of
from ...report import Problem
from ...units import Job, Unit
from ..clip.reading import read_clip
from .facts import Need, facts_of
from .flow import AnimationFlow, is_nested, is_on_arrays

Fault = tuple[str, str]  # a port, and what is wrong


class Unbaked(Exception):
    """A model is a result that isn't there yet. Its names are checked once it is."""


def check_names(flow: AnimationFlow) -> None:
    """Reports to the job. A graph with no model is checked by each graph that uses it."""
    job, facts, body = flow.job, flow.facts, None
    if facts.model:
        with job.report.catching(("model",), "`model`: "), contextlib.suppress(Unbaked):
            body = Body(rig_named(job, job.graph.settings["model"]))
    for name, bound in flow.nodes.items():
        if name not in flow.arguments or bound.node.bypass or not is_on_arrays(bound.type):
            continue
        with job.report.catching(bound.at("file"), "port 'file': "), contextlib.suppress(Unbaked):
            needs = list(_needs_of(flow, name))
            facts.needs += needs
            for need in needs:
                for port, fault in _faults(need, body, facts.marks):
                    if is_nested(bound.type):
                        inner = need.path.partition("/")[2]
                        job.report.error(bound.node.location, f"its node {inner!r}: {fault}")
                    else:
                        job.report.error(bound.at(port), f"port {port!r}: {fault}")
    facts.marks = sorted(set(facts.marks))


def misfits(graph: Unit, body: Body) -> Iterator[tuple[str, str]]:
    """Each node of a compiled graph that doesn't suit another model, by its path, and why."""
    for need in facts_of(graph).needs:
        yield from ((need.path, fault) for _, fault in _faults(need, body, []))


def _needs_of(flow: AnimationFlow, name: str) -> Iterator[Need]:
    bound = flow.nodes[name]
    if is_nested(bound.type):
        inner = facts_of(bound.type.definition).needs
        yield from (each._replace(path=f"{name}/{each.path}") for each in inner)
        return
    ports = bound.type.inputs
    settings = {port: setting_of(bound, port) for port in ports if ports[port].setting}
    names = {port: sort for port in settings if (sort := ports[port].refers) in ("joint", "morph")}
    if name in flow.keyed:
        settings["file"] = _keyed_clip(flow, name)
    elif bound.type.definition is PlayClip and settings["file"]:
        settings["file"] = (settings["file"], rig_named(flow.job, settings["file"]))
    yield Need(name, bound.type.definition, settings, names)


def rig_named(job: Job, written: str) -> Rig:
    """That of a model that the job's graph names. Raises `Problem` or `Unbaked`."""
    if not (path := job.files.find(written, job.graph.path)).exists():
        raise Unbaked
    for each in (path, settings_path(path)):  # so that a change to either checks the graph again
        with contextlib.suppress(GraphError):  # past the compiler's limit, but not the game's
            job.files.content(each, job.graph.path)
    try:
        rig = load_rig(path)
    except WireworkError as error:
        raise Problem(f"{written!r} can't be read: {error}") from None
    if rig is None:
        raise Problem(f"{written!r} has no joints, morphs or clips. Export it with its rig.")
    return rig


def _keyed_clip(flow: AnimationFlow, name: str) -> Clip:
    unit = flow.keyed[name]
    clip = read_clip(flow.job.files.graph(unit.path))
    tracks = [each.track() for each in clip.playing.values()]
    marks = [each for each in clip.playing.values() if each.node.type == "track.marks"]
    named = [(key.at, key.value) for each in marks for key in each.keys]
    return baked(unit.source, (t for t in tracks if isinstance(t, RigTrack)), clip.length, named)


def _faults(need: Need, body: Body | None, marks: list[str]) -> Iterator[Fault]:
    if need.definition is PlayClip:
        yield from _clip_faults(need.settings, body, marks)
    if need.definition is Mask and not any(need.settings[e] for e in ("joint", "also", "morphs")):
        yield "joint", "it takes nothing from its layer. Name a joint."
    if body is None:
        return
    faults = [
        (port, fault)
        for port, sort in need.names.items()
        for name in _listed(need.settings[port])
        if (fault := name_fault(body, sort, name))
    ]
    yield from faults
    if need.definition in (LookAt, Reach) and not faults:
        node = need.definition()
        node._join(Stage(body.rig, OpenGround(), load_rig), need.path)
        try:
            node.start(**need.settings)
        except (LookupError, ValueError) as error:
            yield "joint", f"{error}."


def _listed(value: Any) -> list[str]:
    return [each for each in ([value] if isinstance(value, str) else value) if each]


def name_fault(body: Body, sort: str, name: str) -> str | None:
    """What is wrong with the name of a `joint` or a `morph`, if anything."""
    known = body.rig.morphs.names if sort == "morph" else body.skeleton.names
    if sort == "joint":
        try:
            body.joint(name)
        except LookupError as error:
            if str(error).endswith("?"):
                return str(error).replace(": did you", ". Did you")
        else:
            return None
    if name in known:
        return None
    advice = suggestion(name, known, f"It has {listing(known)}." if known else "It has none.")
    return f"the model has no {sort} {name!r}.{advice}"


def _clip_faults(settings: dict[str, Any], body: Body | None, marks: list[str]) -> Iterator[Fault]:
    own, file = settings["marks"], settings["file"]
    marks += [each.event.strip() for each in own]
    if not all(each.event.strip() for each in own):
        yield "marks", 'each needs an event, as in { event = "step", at = 0.5 }.'
    if not (file or body):
        return
    try:
        owner, rig = file if isinstance(file, tuple) else ("the model", body and body.rig)
        clip = file if isinstance(file, Clip) else clip_in(rig, settings["clip"], owner)
    except LookupError as error:
        yield "clip", str(error) + "." * (not str(error).endswith("?"))
        return
    marks += [name for _, name in clip.marks]
    for mark in (each for each in own if each.at > clip.seconds + 1e-4):
        yield "marks", f"{mark.event!r} is at {mark.at:g} s, past the end, at {clip.seconds:.4g} s."
    if file and body:
        try:
            bind(clip, body)
        except LookupError as error:
            yield "file", f"{error}."
