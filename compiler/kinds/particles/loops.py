"""What an emitter's kernels do to one particle: bear it, move it, and show it."""

import math

from ....nodes.library import color, curve
from ....nodes.library import field as field_types
from ....nodes.library.particles import emitters, looks
from ....nodes.probing import LIMITS
from ....runtime.maths import Vec3, normalize
from ....runtime.particles import arguments, kernels
from ....runtime.physics.graph_kernels import Reach
from ...emit.graph_class import GraphClass
from ...emit.names import identifier
from ...emit.printer import AND, PRODUCT, SUM
from ...expressions.form import Const
from .flow import Part
from .kernel import KernelWriter

_SHAPES = {
    "sphere": (kernels.in_sphere, "radius", "hollow"),
    "disc": (kernels.in_disc, "radius", "hollow"),
    "box": (kernels.in_box, "size"),
}
_LIMITS = [port.name for port in LIMITS]


def write_birth(kernel: KernelWriter) -> bool:
    """Adds to the place and the velocity that the pool has given it. False if there is nothing."""
    part, loop, word, call = kernel.source.part, kernel.loop, kernel.word, kernel.call
    name, given, offsets, speeds = part.name, part.given, [], []

    def port(port: str) -> str:
        return kernel.port(part, port, PRODUCT)

    if shape := _SHAPES.get(part.setting("shape")):
        function, *ports = shape
        loop.add(
            f"{word('offset')} = {call(function, kernel.local('seed'), *map(port, ports))}", name
        )
        offsets.append(word("offset"))
        if "outward" in given:
            speeds.append(f"{call(normalize, word('offset'))} * {port('outward')}")
    if "center" in given:
        offsets.insert(0, port("center"))
    if "speed" in given:
        way = call(kernels.in_cone, kernel.local("seed"), port("direction"), port("spread"))
        speed = call(kernels.speed_of, kernel.local("seed"), port("speed"), port("speed_spread"))
        speeds.insert(0, f"{way} * {speed}")
    places = [call(kernels.outward, word("step"), " + ".join(offsets))] if offsets else []
    if speeds:
        loop.add(f"{word('launch')} = {' + '.join(speeds)}", name)
        launch = call(kernels.outward, word("step"), word("launch"))
        loop.add(f"{kernel.local('velocity')} = {kernel.local('velocity')} + {launch}")
        kernel.put("velocities", word("velocity"))
    if speeds or "inherit" in given:
        places.append(f"{kernel.local('velocity')} * {kernel.local('age')}")
    if places:
        loop.add(f"{word('position')} = {' + '.join([kernel.local('position'), *places])}", name)
        kernel.put("positions", word("position"))
    if "life_spread" in given:
        life = call(kernels.life_of, kernel.local("seed"), port("life"), port("life_spread"))
        kernel.put("lives", life)
    return bool(loop.lines)


def write_move(cls: GraphClass, kernel: KernelWriter) -> None:
    """One tick, by the semi-implicit Euler method."""
    source, loop, word, call = kernel.source, kernel.loop, kernel.word, kernel.call
    part, step, pulls = source.part, word("step"), []
    gravities = [each for each in source.fields if each.definition is field_types.gravity]
    if "gravity" in part.given:
        own = f"{step}.gravity * {kernel.port(part, 'gravity')}"
        if source.fields:
            body = kernel.local("body")
            loop.add(f"{body} = {call(kernels.with_gravity, body, own, '1.0')}", part.name)
        pulls = [f"{word('body')}.gravity" if source.fields else own]
    if gravities:
        pulls = [f"{kernel.local('body')}.gravity"]
    forces = source.fields[len(gravities) :]
    first = forces[0] if forces and not forces[0].given.keys() & {"enabled", "within"} else None
    if forces and not first:
        loop.add(f"{word('force')} = {cls.module.refer(Vec3)}(0.0)")
    if forces:
        mass = f" / {kernel.local('body')}.mass" if "mass" in part.given else ""
        pulls.append(word("force") + mass)
    for each in source.fields:
        _write_field(cls, kernel, each, is_first=each is first)
    planes = [each for each in source.rules if each.definition is emitters.plane]
    if pulls:
        velocity, pull = kernel.local("velocity"), call(kernels.outward, step, " + ".join(pulls))
        loop.add(f"{velocity} = {velocity} + {pull} * {step}.dt")
    if source.fields and planes:  # two short chains of arithmetic take less time than a long one
        kernel.put("velocities", word("velocity"))
        kernel.end_loop()
    removals = (each for each in source.rules if each.definition is emitters.remove)
    ends = [(each.name, kernel.port(each, "when")) for each in removals]
    if source.moves:
        position = kernel.local("position")
        loop.add(f"{position} = {position} + {kernel.local('velocity')} * {step}.dt")
    age = kernel.local("age")
    for each in planes:
        _write_plane(cls, kernel, each)
    for name, test in ends:
        loop.comment(cls.doc_of(name))
        with loop.block(f"if {test}", name):
            loop.add(f"{age} = {cls.module.value(math.inf)}", name)
    if source.moves:
        kernel.put("positions", word("position"))
    if pulls or planes:
        kernel.put("velocities", word("velocity"))
    kernel.put("ages", f"{age} + {step}.dt")


def _write_field(cls: GraphClass, kernel: KernelWriter, part: Part, is_first: bool) -> None:
    loop, word, name, tests, share = kernel.loop, kernel.word, part.name, [], ""
    ports = [port for port in part.bound.type.methods["__call__"].ports if port not in _LIMITS]
    given = {} if part.formula else {port: kernel.port(part, port) for port in ports}
    force = (
        kernel.value(part.formula, name, tightness=0 if is_first else PRODUCT)
        if part.formula
        else ""
    )
    if "enabled" in part.given:
        tests.append(kernel.port(part, "enabled", AND if "within" in part.given else 0))
    loop.comment(cls.doc_of(name))
    if within := part.given.get("within"):
        reach = kernel.parameter(
            name, "reach", cls.module.refer(Reach), [within], arguments.reach_of
        )
        share = word("share")
        loop.add(
            f"{share} = {kernel.call(kernels.share_within, reach, kernel.local('body'))}", name
        )
        tests.append(f"{share} > 0")
    if part.definition is field_types.gravity:
        body = kernel.local("body")
        gravity = kernel.call(kernels.with_gravity, body, given["acceleration"], share or "1.0")
        statement = f"{body} = {gravity}"
    else:
        force = force or _force(cls, kernel, part, given)
        terms = [word("force")] * (not is_first) + [f"{force} * {share}" if share else force]
        statement = f"{word('force')} = {' + '.join(terms)}"
    if tests:
        with loop.block(f"if {' and '.join(tests)}", name):
            loop.add(statement, name)
    else:
        loop.add(statement, name)


def _force(cls: GraphClass, kernel: KernelWriter, part: Part, given: dict[str, str]) -> str:
    body = kernel.local("body")
    function = cls.module.refer(part.definition, identifier(part.bound.type.name))
    force = f"{function}({', '.join([body, *(f'{port}={v}' for port, v in given.items())])})"
    if part.definition not in (field_types.drag, field_types.wind):
        return force
    passing = f"{given['velocity']} - " if part.definition is field_types.wind else "-"
    rest = f"{passing}{body}.velocity", f"{body}.mass", f"{kernel.word('step')}.dt"
    return kernel.call(kernels.steadied, force, *rest)


def _write_plane(cls: GraphClass, kernel: KernelWriter, part: Part) -> None:
    loop, word, name, dies = kernel.loop, kernel.word, part.name, part.setting("dies")
    values = [
        part.value("point"),
        part.value("normal"),
        kernel.source.part.value("particle_radius"),
    ]
    annotation, step = cls.module.refer(kernels.Plane), word("step")
    plane = kernel.parameter(name, "plane", annotation, values, arguments.plane_of, step)
    moving = f"{word('position')}, {word('velocity')}"
    surface = kernel.port(part, "bounce"), kernel.port(part, "friction")
    blow = word("blow") if dies or kernel.source.notes_blows else "_"
    loop.comment(cls.doc_of(name))
    loop.add(f"{moving}, {blow} = {kernel.call(kernels.off_plane, plane, moving, *surface)}", name)
    if kernel.source.notes_blows:
        kernel.put("blows", kernel.call(max, kernel.item("blows"), blow))
    if dies:
        with loop.block(f"if {blow} > 0", name):
            loop.add(f"{kernel.local('age')} = {cls.module.value(math.inf)}", name)


def write_show(kernel: KernelWriter, part: Part) -> None:
    """Works out what there is to draw of it."""
    word, given, name = kernel.word, part.given, part.name

    def scaled(port: str, of: object) -> str:
        if (shaping := f"{port}_over_life") not in given:
            return kernel.port(part, port)
        own = kernel.port(part, port, PRODUCT)
        return (
            f"{own} * {kernel.table(name, shaping, given[shaping], of, kernel.local('progress'))}"  # pyright: ignore[reportArgumentType]
        )

    size, tint = scaled("size", curve.keyed), scaled("color", color.gradient)
    if "brightness" in given:
        tint = kernel.call(kernels.brightened, tint, kernel.port(part, "brightness"))
    turns = [kernel.port(part, "angle", SUM)] if "angle" in given else []
    if "spin" in given:
        turns.append(f"{kernel.port(part, 'spin', PRODUCT)} * {kernel.local('age')}")
    if part.definition is looks.sprites:
        is_varied = not part.setting("texture") and part.setting("shape") in ("puff", "flame")
    else:
        is_varied = part.setting("turn") == "tumble"
    variation = kernel.call(kernels.chance, kernel.local("seed"), "-1") if is_varied else "0.0"
    kernel.loop.add(f"{word('size')} = {size}", name)
    kernel.loop.add(f"{word('color')} = {tint}", name)
    values = (
        *(word("shown"), word("row"), kernel.local("position"), kernel.local("velocity")),
        *(word("size"), word("color")),
        f"angle={' + '.join(turns) or '0.0'}",
        f"frame={kernel.port(part, 'frame') if has_frame(part) else '0.0'}",
        f"variation={variation}",
        f"progress={kernel.local('progress')}",
    )
    kernel.loop.add(kernel.call(kernels.put_shown, *values), name)


def has_frame(part: Part) -> bool:
    """Whether a look chooses its own frames."""
    frame = part.given.get("frame")
    return frame is not None and not (isinstance(frame, Const) and frame.value is None)
