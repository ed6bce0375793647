"""Gathers what acts on each emitter, and finds the faults that only show then."""

import math
from dataclasses import dataclass, field

from ....graphs.diagnostics import suggestion
from ....nodes.library import field as field_types
from ....nodes.library.particles import emitters
from ....nodes.probing import is_field
from ....runtime.materials.graph import FROM_PIPELINE
from ...expressions.form import Const
from .flow import EMITTERS, KERNEL_TYPES, LOOKS, RULES, STEP, Part, ParticleFlow

SETTINGS = ("prewarm", "reach")
# The ports of an emitter that may differ for each particle, by its random numbers.
AT_BIRTH = (
    *("center", "radius", "hollow", "size"),
    *("speed", "speed_spread", "direction", "spread", "outward"),
)


@dataclass
class Source:
    """One emitter, with all that acts on its particles."""

    part: Part
    is_local: bool
    fields: list[Part] = field(default_factory=list)  # gravities first
    rules: list[Part] = field(default_factory=list)
    looks: list[Part] = field(default_factory=list)
    children: list[Part] = field(default_factory=list)

    @property
    def tags(self) -> list[str]:
        """Besides its name."""
        return self.part.setting("tags")

    @property
    def moves(self) -> bool:
        """Whether anything can give its particles a velocity."""
        is_pushed = self.part.given.keys() & {"speed", "outward", "inherit", "gravity", "wind"}
        return bool(is_pushed or self.fields or self.collisions or self.feels_scene)

    @property
    def feels_scene(self) -> bool:
        """Whether the game's physics graphs push it."""
        return self.part.setting("scene_fields")

    @property
    def collisions(self) -> list[Part]:
        """Those of its rules."""
        return [each for each in self.rules if each.definition is not emitters.remove]

    @property
    def notes_blows(self) -> bool:
        """Whether a sub-emitter waits for its collisions."""
        return any(each.setting("at") == "collision" for each in self.children)


@dataclass
class Plan:
    """The whole graph."""

    sources: dict[str, Source]  # each after its parent
    reach: float | None
    prewarm: bool


def plan_of(flow: ParticleFlow) -> Plan:
    """Reports to the flow's job."""
    sources: dict[str, Source] = {}
    for name, part in flow.parts.items():
        _check_ports(flow, part)
        if part.definition is emitters.emitter:
            sources[name] = Source(part, part.setting("space") == "local")
        elif part.definition is emitters.sub_emitter:
            sources[name] = Source(part, sources[part.emitter].is_local)
            sources[part.emitter].children.append(part)
        elif part.definition in RULES:
            sources[part.emitter].rules.append(part)
        elif part.definition in LOOKS:
            sources[part.emitter].looks.append(part)
    fields = [each for each in flow.parts.values() if is_field(each.bound.type)]
    for part in sorted(fields, key=_rank):
        _give_field(flow, part, sources)
    for source in sources.values():
        _check_source(flow, source, sources)
    return Plan(sources, *_settings(flow))


def _rank(part: Part) -> tuple[bool, bool, str]:
    """As in a physics graph: gravities for all, then the limited ones, then the forces."""
    is_gravity = part.definition is field_types.gravity
    return not is_gravity, is_gravity and bool(part.given.keys() & {"tag", "within"}), part.name


def _give_field(flow: ParticleFlow, part: Part, sources: dict[str, Source]) -> None:
    report, tag = flow.job.report, part.value("tag")
    if not isinstance(tag, Const):
        report.error(part.bound.at("tag"), "here a field's `tag` can't be wired. Type it.")
        return
    reached = [each for name, each in sources.items() if tag.value in ("", name, *each.tags)]
    for source in reached:
        source.fields.append(part)
    if tag.value and not reached and tag.value not in flow.nodes:
        known = [*sources, *(each for source in sources.values() for each in source.tags)]
        advice = suggestion(tag.value, known, "Give it an emitter's name, or one of its `tags`.")
        report.warning(part.bound.at("tag"), f"no emitter has the tag {tag.value!r}.{advice}")


def _check_ports(flow: ParticleFlow, part: Part) -> None:
    is_open = is_field(part.bound.type) or part.definition in (*LOOKS, emitters.remove)
    for port, value in part.given.items():
        read, fault = flow.attributes_of(value), ""
        if part.definition in EMITTERS and port in AT_BIRTH:
            if early := sorted(read - {"seed"}):
                fault = f"a particle has no `{early[0]}` before it is born. Use `random` or `time`."
        elif read and not (is_open and (value.type in KERNEL_TYPES or port == "frame")):
            fault = "it is the same for all of the particles, so it can't read their attributes."
        elif port in ("life", "life_spread") and flow.attributes_of(value, STEP):
            fault = "it can't change with time. Use particles.remove to end particles early."
        elif port == "texture" and part.setting(port).startswith(FROM_PIPELINE):
            fault = "sprites can't show a pipeline's image. Name a file."
        elif port == "normal" and isinstance(value, Const) and not any(value.value):
            fault = "it must point somewhere, as [0, 1, 0] does for a floor."
        if fault:
            flow.job.report.error(part.bound.at(port), f"port {port!r}: {fault}")


def _check_source(flow: ParticleFlow, source: Source, sources: dict[str, Source]) -> None:
    part, report = source.part, flow.job.report
    if source.is_local:
        worldly = [e for e in source.collisions if e.definition is not emitters.plane]
        places = [each.bound.node.location for each in worldly]
        places += [part.bound.at("wind")] * ("wind" in part.given)
        for place in places + [part.bound.at("scene_fields")] * source.feels_scene:
            message = f"{part.name!r} keeps its particles in local space, where the scene isn't."
            report.error(place, f'{message} Give it `space = "world"`.')
    if not (source.looks or source.children):
        message = "nothing draws its particles. Wire it to particles.sprites or particles.meshes."
        report.warning(part.bound.node.location, message)
    if part.emitter and part.setting("at") == "collision" and not sources[part.emitter].collisions:
        message = f"{part.emitter!r} collides with nothing. Wire it to a particles.plane, say."
        report.warning(part.bound.at("at"), message)


def _settings(flow: ParticleFlow) -> tuple[float | None, bool]:
    settings, report = flow.job.graph.settings, flow.job.report
    reach, prewarm = settings.get("reach"), settings.get("prewarm", False)
    if reach is not None and not (type(reach) in (int, float) and 0 < reach < math.inf):
        report.error(("reach",), "`reach` must be a number of metres above 0.")
        reach = None
    if not isinstance(prewarm, bool):
        report.error(("prewarm",), "`prewarm` must be true or false.")
    return reach and float(reach), prewarm is True
