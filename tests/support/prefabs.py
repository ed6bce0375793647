"""A small project with prefabs in it, for the tests of scenes."""

from support.games import thing
from support.graphs import toml
from support.model_files import Gltf
from wirework.compiler.project_checks import project_warnings
from wirework.compiler.workspace import Workspace

GUARD, SWORD = "guard.scene.toml", "sword.scene.toml"


def brain(**inputs):
    return toml(
        "statechart", inputs=inputs, initial="idle", nodes={"idle": {"type": "chart.state"}}
    )


def barracks(write):
    """A guard has a brain, a torch and a sword, which is a prefab too."""
    Gltf(name="steel").save(write("square.gltf", ""))
    Gltf().save(write("other.gltf", ""))
    inputs = {"speed": 1.0, "hit-points": 10, "post": {"type": "vec3", "default": [0, 1, 0]}}
    write("brain.graph.toml", brain(**inputs))
    sword = {"sword": thing("blade"), "blade": thing(model="square.gltf", position=[0, 0, 1])}
    write(SWORD, toml("scene", nodes=sword))
    guard = {
        "guard": thing("brain", "torch", "weapon", position=[0, 1, 1], tags=["foe"]),
        "brain": {"type": "brain.graph.toml", "speed": 2.0},
        "torch": {"type": "scene.point_light", "intensity": {"from": "twice"}},
        "twice": {"type": "math.multiply", "a": {"from": "inputs.glow"}, "b": 2},
        "weapon": {"type": SWORD, "position": [1, 0, 0], "blade.scale": 3},
    }
    write(GUARD, toml("scene", inputs={"glow": 1.0}, nodes=guard))
    return write("wirework.toml", 'scene = "main.scene.toml"').parent


def all_faults(folder):
    """What `wirework check` says, less the folder."""
    workspace = Workspace(folder)
    units = [workspace.compile(path) for path in workspace.graphs]
    found = [*workspace.diagnostics(units), *project_warnings(workspace, units)]
    return [str(each).replace(str(each.path), each.path.name, 1) for each in found]
