"""Compiles `wirework.toml`, which names the scene to start, the pipeline and the mixer."""

from ..graphs.diagnostics import listing
from ..nodes.port_types import SIGNAL, Plain
from .emit.code import Code, quoted
from .emit.module import RUNTIME, Module
from .frames import frame_of
from .input_map import spelled
from .kinds import a_graph
from .kinds.audio.facts import HEARD
from .levels import levels_from
from .places import PROJECT_FILE, SETTINGS_MODULE
from .projects import Project
from .report import Problem, Report
from .units import Unit
from .workspace import Workspace

_FED = "Texture", "Depth", "Target"
_SOUNDING = "audio.", "sound.", "speech.", "video.", "scene.sound", "scene.video", "ui.video"


def compile_settings(workspace: Workspace, project: Project) -> Unit:
    """The module from which a game starts. Its subgraphs are all that the game needs."""
    path, report = project.file.path, Report(project.file)
    unit = Unit(path, PROJECT_FILE, SETTINGS_MODULE, "SETTINGS")
    module = Module()
    module.names.fresh(unit.class_name)
    arguments = [f"name={quoted(project.name)}"]
    scene: Unit | None = None
    pipeline: Unit | None = None
    for key, written in (("scene", project.scene), ("pipeline", project.pipeline)):
        with report.catching((key,), f"`{key}`: "):
            if written is None:
                raise Problem('the project has none. Add `scene = "scenes/main.scene.toml"`.')
            used = workspace.subgraph(written, path)
            if key == "scene":
                scene = used
            elif scene and used.kind == "render":
                pipeline, used = used, frame_of(workspace, used, scene)
            unit.subgraphs |= {each.path: each for each in workspace.with_used([used])}
            report.failed |= not used.code
            if used.code:
                (check_scene if key == "scene" else check_pipeline)(used)
            alias = f"{used.class_name}{key.title()}"
            arguments.append(f"{key}={module.use(f'.{used.module}', used.class_name, alias)}")
    if (
        scene
        and pipeline
        and (levels := _levels(workspace, project, scene, pipeline, unit, report))
    ):
        arguments.append(f"levels={{{', '.join(levels)}}}")
    if project.mixer is not None:
        with report.catching(("mixer",), "`mixer`: "):
            mixer = workspace.subgraph(project.mixer, path)
            unit.subgraphs |= {each.path: each for each in workspace.with_used([mixer])}
            report.failed |= not mixer.code
            if mixer.code:
                check_mixer(mixer)
            name = module.use(f".{mixer.module}", mixer.class_name, f"{mixer.class_name}Mixer")
            arguments.append(f"mixer={name}")
    types = (node_type for used in unit.subgraphs.values() for node_type in used.nodes.values())
    if any(each.name.startswith(_SOUNDING) for each in types):
        arguments.append("has_sound=True")
    arguments += [f"{key}={spelled(value)}" for key, value in sorted(project.options.items())]
    unit.diagnostics = report.diagnostics()
    if not report.failed:
        code = Code()
        code.add(f"{unit.class_name} = {module.use(RUNTIME, 'Settings')}({', '.join(arguments)})")
        unit.code, _ = module.text("", PROJECT_FILE, code)
    return unit


def _levels(
    workspace: Workspace, project: Project, first: Unit, pipeline: Unit, unit: Unit, report: Report
) -> list[str]:
    """The entry of each other level. Its modules are named, to be imported when it is loaded."""
    listed = []
    for index, written in enumerate(project.levels):
        with report.catching(("levels", index), "`levels`: "):
            if (scene := workspace.subgraph(written, project.file.path)).code:
                check_scene(scene)
            listed.append(scene)
    entries = []
    for scene in sorted(levels_from(workspace, [first, *listed])[1:], key=lambda each: each.source):
        with report.catching(("scene",)):
            if scene.code:
                check_scene(scene)
            parts = scene, frame_of(workspace, pipeline, scene)
            unit.subgraphs |= {each.path: each for each in workspace.with_used(parts)}
            report.failed |= not all(each.code for each in parts)
            names = ", ".join(quoted(f"{each.module}.{each.class_name}") for each in parts)
            entries.append(f"{quoted(scene.source)}: ({names})")
    return entries


def check_scene(unit: Unit) -> None:
    """Raises `Problem` unless a graph is a scene."""
    if unit.kind != "scene":
        raise Problem(f"{unit.source!r} is a {unit.kind} graph, not a scene.")


def check_mixer(unit: Unit) -> None:
    """Raises `Problem` unless a graph can be heard with nothing wired to it."""
    if unit.kind != "audio":
        raise Problem(f"{unit.source!r} is {a_graph(unit.kind)}, not an audio graph.")
    signals = [name for name, port in unit.interface.outputs.items() if port.type == SIGNAL]
    if len(signals) != 1 and HEARD not in signals:
        raise Problem(f"{unit.source!r} needs an output `{HEARD}`, wired to a signal.")
    inputs = unit.interface.inputs
    if fed := [name for name, port in inputs.items() if port.type == SIGNAL]:
        advice = "Use an audio.bus node in its place."
        raise Problem(f"nothing feeds the signal input {fed[0]!r} of {unit.source!r}. {advice}")
    if needed := [name for name, port in inputs.items() if port.required]:
        raise Problem(f"{unit.source!r} needs defaults for its inputs {listing(needed)}.")


def check_pipeline(unit: Unit) -> None:
    """Raises `Problem` unless a graph can draw a whole frame."""
    if unit.kind != "render":
        raise Problem(f"{unit.source!r} is a {unit.kind} graph, not a render graph.")
    screen = unit.interface.outputs.get("screen")
    if not (screen and isinstance(screen.type, Plain) and screen.type.name == "Texture"):
        raise Problem(f"{unit.source!r} needs an output `screen`, wired to a Texture.")
    # The renderer feeds these with a plain picture of the scene, as a host program would.
    required = [(name, port.type) for name, port in unit.interface.inputs.items() if port.required]
    if needed := [n for n, each in required if not (isinstance(each, Plain) and each.name in _FED)]:
        raise Problem(f"{unit.source!r} needs defaults for its inputs {listing(needed)}.")
