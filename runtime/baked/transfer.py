"""A model's radiance transfer and its file. The source model stays as it is."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ..assets import Model
from ..assets.model import Floats, Indices, Mesh
from .files import baked_bytes, landmarks_of, reading_baked, topology_of
from .probes import BRIGHTEST

SUFFIX = ".transfer"
FORMAT = 1
DISTANT_LIGHT = "/distant light"  # the name by which passes offer what transfer.glsl reads


@dataclass(frozen=True)
class Transferring:
    """The fixture of a `scene.transfer`."""

    is_baked_light: ClassVar[bool] = True

    file: str
    intensity: float = 1.0
    sun_bounce: float = 1.0
    glow: float = 1.0


@dataclass(frozen=True, eq=False)
class Splits:
    """How a mesh is made finer. Each new vertex lies half way between two earlier ones.

    Attributes:
        ends: (new vertices, 2): those two.
        rounds: How many vertices each round adds. None has an end in its own round.
    """

    indices: Indices
    ends: Indices
    rounds: Indices

    def applied_to(self, mesh: Mesh) -> Mesh:
        """The finer mesh, which has the same shape and shading."""

        def finer(column: NDArray[Any]) -> Floats:
            for ends in np.split(self.ends, self.rounds.cumsum()[:-1].tolist()):
                column = np.concatenate([column, column[ends].mean(axis=1)])
            return column

        colors, tangents = (None if e is None else finer(e) for e in (mesh.colors, mesh.tangents))
        uvs = {number: finer(each) for number, each in mesh.uvs.items()}
        return Mesh(self.indices, finer(mesh.positions), finer(mesh.normals), colors, uvs, tangents)


@dataclass(frozen=True, eq=False)
class PartTransfer:
    """That of one of `Model.parts`, at one of its matrices.

    Attributes:
        weights: (vertices, 10, 4): what each harmonic of the light, in the model's axes, adds to a
            white matt surface: in red, green and blue after bouncing, and then straight.
            The tenth row has the model's own light, from what glows and from its lamps' bounces.
    """

    part: int
    place: int
    splits: Splits
    weights: Floats

    def light(self, harmonics: NDArray[Any]) -> Floats:
        """(vertices, 3), in light of (9, 3)."""
        weights, own = self.weights[:, :9], self.weights[:, 9, :3]
        return ((weights[..., :3] + weights[..., 3:]) * harmonics).sum(axis=1) + own


@dataclass(frozen=True, eq=False)
class Transfer:
    """How a model's vertices answer to distant light. Parts of points or lines have none."""

    parts: tuple[PartTransfer, ...]
    topology: str
    landmarks: Floats

    def fits(self, model: Model) -> bool:
        """Whether a model is still the one that was baked."""
        if topology_of(model) != self.topology:
            return False
        for each in self.parts:
            part = model.parts[each.part] if 0 <= each.part < len(model.parts) else None
            count = len(each.weights) - len(each.splits.ends)
            if not (part and each.place in range(len(part.matrices))):
                return False
            if count != len(part.mesh.positions):
                return False
        slack = 1e-3 * self.landmarks[1].max()
        return bool(np.allclose(landmarks_of(model), self.landmarks, rtol=1e-5, atol=slack))


def transfer_bytes(transfer: Transfer) -> bytes:
    """Its file's content."""
    arrays: dict[str, NDArray[Any]] = {"landmarks": transfer.landmarks}
    for number, each in enumerate(transfer.parts):
        arrays[f"{number}/weights"] = each.weights.clip(max=BRIGHTEST).astype("<f2")
        arrays |= {f"{number}/{k}": v.astype("<u4") for k, v in vars(each.splits).items()}
    header = {"topology": transfer.topology, "parts": [[e.part, e.place] for e in transfer.parts]}
    return baked_bytes("radiance transfer", FORMAT, header, arrays)


def read_transfer(path: Path) -> Transfer:
    """Raises `AssetError`."""
    with reading_baked(path, "radiance transfer", FORMAT) as (header, arrays):
        parts = []
        for number, (part, place) in enumerate(header["parts"]):
            indices, ends, rounds = (
                arrays[f"{number}/{name}"].astype(np.uint32)
                for name in ("indices", "ends", "rounds")
            )
            splits = Splits(indices.reshape(-1, 3), ends.reshape(int(rounds.sum()), 2), rounds)
            weights = arrays[f"{number}/weights"].reshape(-1, 10, 4).astype(np.float32)
            known = len(weights) - len(ends) + (rounds.cumsum(dtype=int) - rounds).repeat(rounds)
            is_sound = indices.max() < len(weights) and (splits.ends < known[:, None]).all()
            if not (is_sound and np.isfinite(weights).all()):
                raise ValueError
            parts.append(PartTransfer(int(part), int(place), splits, weights))
        if not parts:
            raise ValueError
        return Transfer(tuple(parts), str(header["topology"]), arrays["landmarks"].reshape(2, 3))
