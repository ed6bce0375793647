"""What a new node type's file starts as."""

import keyword
import re
from pathlib import Path
from string import Template

from ...graphs import EditError
from ...graphs.files import write_atomically
from ...nodes.catalog import Catalog

_FOLDER = Path(__file__).parent / "node_templates"
# Each template's file, and what it is for.
TEMPLATES = {
    "Pure node": ("pure", "Gives a value from its inputs, and does nothing else."),
    "Node with memory": ("memory", "Keeps state between calls, as a filter or a cooldown does."),
    "Action": ("action", "Has an effect at once, when a control wire reaches it."),
    "Action that takes time": ("timed", "Goes on over many ticks, and then takes an exit."),
    "Render pass": ("pass", "Makes an image from another, with a shader."),
}


def path_for(root: Path, type_name: str, catalog: Catalog) -> Path:
    """Where a new type would be written. Raises `EditError` for a name that it can't have."""
    *topics, name = type_name.split(".")
    if not topics or not all(part.isidentifier() for part in (*topics, name)):
        raise EditError("Give a topic and a name, of letters, digits and _, as in game.bounce.")
    if catalog.find(type_name):
        raise EditError(f"There is a type named {type_name} already.")
    if (path := root / "nodes" / f"{_function(name)}.py").exists():
        raise EditError(f"There is a file nodes/{path.name} already.")
    return path


def create(root: Path, type_name: str, template: str, catalog: Catalog) -> Path:
    """Writes a new module in `nodes/`. Raises `EditError` or `OSError`."""
    path = path_for(root, type_name, catalog)
    text = (_FOLDER / f"{TEMPLATES[template][0]}.py.txt").read_text("utf-8")
    imports = " ".join(line for line in text.split("\n") if line.startswith("from "))
    taken = {*re.findall(r"\w+", imports), "float", "bool", "min", "SHADER"}
    names = {"function": path.stem, "Class": path.stem.title().replace("_", "")}
    names = {
        key: f"{name}_" if name in taken or keyword.iskeyword(name) else name
        for key, name in names.items()
    }
    if not names["Class"].isidentifier():  # as from `_2d`
        names["Class"] = path.stem
    path.parent.mkdir(exist_ok=True)
    write_atomically(path, Template(text).substitute(names, type=type_name).encode())
    return path


def _function(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name
