"""A baked file of our own: a ZIP of `header.json` and `.npy` arrays, which `numpy.load` opens."""

import contextlib
import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..assets import AssetError, Model

Arrays = Mapping[str, NDArray[Any]]

MOST_BYTES = 1 << 31  # unpacked
_HEADER = "header.json"
_DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, RuntimeError


def baked_bytes(kind: str, format: int, header: Mapping[str, Any], arrays: Arrays) -> bytes:
    """A file's content. The same data gives the same bytes."""
    members = {_HEADER: json.dumps({"kind": kind, "format": format, **header}).encode()}
    for name, array in arrays.items():
        np.save(stream := io.BytesIO(), np.asarray(array, order="C"), allow_pickle=False)
        members[f"{name}.npy"] = stream.getvalue()
    with zipfile.ZipFile(whole := io.BytesIO(), "w") as archive:
        for name, data in members.items():
            member = zipfile.ZipInfo(name)  # which has no date
            member.create_system = 0
            archive.writestr(member, data, zipfile.ZIP_DEFLATED)
    return whole.getvalue()


@contextlib.contextmanager
def reading_baked(path: Path, kind: str, format: int) -> Iterator[tuple[dict[str, Any], Arrays]]:
    """Its header and arrays, if its format is no later than one. Raises `AssetError`.

    A missing key or a `ValueError` in the `with` block counts as damage to the file.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(each.file_size for each in archive.infolist()) > MOST_BYTES:
                raise AssetError(f"{path}: it unpacks to over {MOST_BYTES >> 30} GiB")
            header = json.loads(archive.read(_HEADER))
            if header["kind"] != kind:
                raise AssetError(f"{path}: it holds a {header['kind']}, not a {kind}")
            if header["format"] > format:
                raise AssetError(f"{path}: a later Wirework baked it. Upgrade, or bake it again")
            names = (each for each in archive.namelist() if each.endswith(".npy"))
            # Each is read whole first, so that damage shows as a wrong checksum.
            members = ((name[:-4], io.BytesIO(archive.read(name))) for name in names)
            arrays = {k: np.lib.format.read_array(each, allow_pickle=False) for k, each in members}
        yield header, arrays
    except FileNotFoundError:
        raise AssetError(f"{path}: there is no such file. `wirework bake` makes it") from None
    except OSError as error:
        raise AssetError(f"{path}: {error.strerror or error}") from None
    except (*_DAMAGE, MemoryError):
        raise AssetError(f"{path}: it is damaged, or is no {kind}. Bake it again") from None


def topology_of(model: Model) -> str:
    """It changes with a model's triangles or their order, and is the same on every platform."""
    digest = hashlib.sha256()
    for part in model.parts:
        sizes = len(part.matrices), len(part.mesh.positions), *part.mesh.indices.shape
        digest.update(np.array(sizes, "<u4").tobytes() + part.mesh.indices.astype("<u4").tobytes())
    return digest.hexdigest()[:16]


def landmarks_of(model: Model) -> NDArray[np.float32]:
    """A few averages of its vertices, which move with any of them. Compare with a tolerance."""
    found = np.zeros((2, 3))
    for part in model.parts:
        points = part.mesh.positions @ part.matrices[:, :3, :3].swapaxes(1, 2).astype(float)
        points += part.matrices[:, None, :3, 3]
        found += points.mean(axis=(0, 1)), points.std(axis=(0, 1))
    return found.astype(np.float32)
