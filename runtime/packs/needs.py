"""Checks that the Wirework and the node packs at hand are as new as those that made a pack."""

import re
from importlib import metadata

from .archive import Archive, PackError
from .manifest import Manifest


def check_needs(archive: Archive, manifest: Manifest) -> None:
    """Raises `PackError`, with the line that installs what is lacking."""
    lacking, wanted = [], []
    for name, version in ({"wirework": manifest.wirework} | manifest.node_packs).items():
        try:
            found = metadata.version(name)
        except metadata.PackageNotFoundError:
            found = None
        if found is None or _release(found) < _release(version):
            lacking.append(f"{name} {version} or later ({found or 'none'} is installed)")
            wanted.append(f'"{name}>={version.partition("+")[0]}"')
    if lacking:
        raise PackError(
            f"{archive.path}: this pack needs {' and '.join(lacking)}. "
            f"Run `pip install {' '.join(wanted)}`"
        )


def _release(version: str) -> list[int]:
    """Its leading numbers, so that 1.2, 1.2.0 and 1.2rc1 are the same."""
    found = re.match(r"\d+(\.\d+)*", version)
    return [int(each) for each in re.sub(r"(\.0+)+$", "", found[0] if found else "0").split(".")]
