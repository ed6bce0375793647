"""Projects for tests that edit them, which must not change whenever an example does."""

import shutil
from pathlib import Path

from wirework.compiler.templates import create_project

WATCH = Path(__file__).with_name("watch")


def create_watch(root):
    """The outpost's models and pipeline, with one small guard, his subgraph and his own node."""
    create_project(root, "outpost")
    for folder in ("art", "nodes", "scenes", "tables", "tests"):
        shutil.rmtree(root / folder)
    for path in [*(root / "graphs").iterdir(), *root.glob("*.md")]:
        if path.name != "dusk.graph.toml":
            path.unlink()
    settings = root / "wirework.toml"
    settings.write_bytes(settings.read_bytes().partition(b"\n[input]")[0])
    skipped = shutil.ignore_patterns("build", "__pycache__")
    return shutil.copytree(WATCH, root, ignore=skipped, dirs_exist_ok=True)
