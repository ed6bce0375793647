"""Projects for tests that edit them, which must not change whenever an example does."""

import re
import shutil
from pathlib import Path

from wirework.compiler.templates import create_project

WATCH = Path(__file__).with_name("watch")
KEPT = ("barrel.glb", "ground.glb", "guard.glb", "tent.glb")
ARENA = "scenes/arena.scene.toml"  # the outpost's yard alone, which costs much less than its valley


def create_arena(root):
    """The outpost, starting in its arena."""
    create_project(root, "outpost")
    settings = root / "wirework.toml"
    settings.write_bytes(settings.read_bytes().replace(b"/valley.scene", b"/arena.scene"))
    return root


def create_watch(root):
    """A few of the outpost's models, with a plain pipeline, a guard, his subgraph and his node."""
    create_project(root, "outpost")
    for folder in ("art", "nodes", "scenes", "screens", "sounds", "tables", "tests"):
        shutil.rmtree(root / folder)
    for path in [*root.glob("graphs/*"), *root.glob("assets/*"), *root.glob("*.md")]:
        if path.name not in KEPT:
            path.unlink()
    settings = root / "wirework.toml"
    text = settings.read_bytes().partition(b"\n[input]")[0].replace(b"/valley.", b"/yard.")
    settings.write_bytes(re.sub(rb"(levels|mixer) = .*\n", b"", text))
    skipped = shutil.ignore_patterns("build", "__pycache__")
    return shutil.copytree(WATCH, root, ignore=skipped, dirs_exist_ok=True)
