"""Writes a clip's module: each track as the call of its node, with a key a line."""

from collections.abc import Mapping
from typing import Any

from ....runtime.clips import Key
from ...emit.code import Code, Line, quoted
from ...emit.module import RUNTIME, Module
from ...emit.names import identifier
from ...units import Job
from .checks import FILE_PORTS
from .reading import ClipReading, TrackReading

_CLIPS = f"{RUNTIME}.clips"


def write_clip(job: Job, clip: ClipReading, files: Mapping[str, str]) -> None:
    """Gives the unit its code. `files` has their paths in the project, by those written."""
    unit, module, tracks, code = job.unit, Module(), Code(), Code()
    unit.class_name = module.names.fresh(unit.class_name)
    constants = {name: module.names.fresh(identifier(name.upper())) for name in clip.playing}
    for name, track in clip.playing.items():
        if tracks.lines:
            tracks.blank()
        _write_track(job, module, tracks, constants[name], track, files)
    with code.block(f"class {unit.class_name}({module.use(_CLIPS, 'KeyedClip')})"):
        code.add(f"SOURCE = {quoted(unit.source)}")
        code.add(f"LENGTH = {module.value(clip.length)}")
        pairs = ", ".join(f"{quoted(name)}: {each}" for name, each in constants.items())
        code.add(f"TRACKS: {module.use('typing', 'ClassVar')} = {{{pairs}}}")
        ports = unit.interface.inputs
        parameters = [
            f"{name}: {module.annotation(port.type)} = {module.value(port.default)}"
            for name, port in ports.items()
        ]
        context = f"context: {module.use(RUNTIME, 'Context')} | None = None"
        with code.method("__init__", context, "*", *parameters):
            code.add(f"super().__init__(context, {', '.join(ports)})")
            if job.debug:
                code.add(f"{module.use(RUNTIME, 'trace')}.follow(self)")
            code.add("self._start()")
    blocks = [tracks, code] if tracks.lines else [code]
    unit.code, unit.lines = module.text(unit.doc, unit.source, *blocks)


def _write_track(
    job: Job,
    module: Module,
    code: Code,
    constant: str,
    track: TrackReading,
    files: Mapping[str, str],
) -> None:
    name, node_type = track.node.name, job.unit.nodes[track.node.name]
    function = f"{module.use('wirework.nodes.library', 'track')}.{node_type.definition.__name__}"
    code.comment(track.node.doc)
    code.lines.append(Line(0, f"{constant} = {function}(", name, False))
    for port, value in track.settings.items():
        if value != node_type.inputs[port].default:
            code.lines.append(Line(1, f"{port}={module.value(value)},", name, False))
    code.lines.append(Line(1, "keys=[", name, False))
    key_class, has_files = module.use(_CLIPS, "Key"), node_type.name in FILE_PORTS
    for key in track.keys:
        value = files.get(key.value, "") if has_files else key.value
        arguments = [repr(key.at), _value(module, value)]
        further = zip(Key._fields[2:], key[2:], strict=True)
        arguments += [f"{k}={_value(module, each)}" for k, each in further if each is not None]
        code.lines.append(Line(2, f"{key_class}({', '.join(arguments)}),", name))
    code.lines += [Line(1, "],", name, False), Line(0, ")", name, False)]


def _value(module: Module, value: Any) -> str:
    if isinstance(value, tuple):
        return repr(value)  # of floats that are too small for an exponent with a plus
    return module.value(value)
