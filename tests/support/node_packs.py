"""The node pack of docs/node-packs.md, laid out as pip would install it."""

import re
from pathlib import Path

from support.packs import put

DOC = Path(__file__).parents[2] / "docs" / "node-packs.md"


def documented_files():
    blocks = re.findall(r"(?ms)^`(\S+)`\n\n```\w*\n(.*?)```", DOC.read_text("utf-8"))
    return dict(blocks) | {"guard_kit/__init__.py": ""}


def install(site, name, version, files, module=None):
    package = name.replace("-", "_")
    info = f"{package}-{version}.dist-info"
    metadata = {
        f"{info}/METADATA": f"Name: {name}\nVersion: {version}\n",
        f"{info}/entry_points.txt": f"[wirework.nodes]\n{package} = {module or package}\n",
    }
    return put(site, metadata | files)


def install_guard_kit(site, more=None):
    return install(site, "guard-kit", "1.2", documented_files() | (more or {}), "guard_kit.nodes")
