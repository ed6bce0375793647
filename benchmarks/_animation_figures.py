"""The models that `animation` measures: two glTF samples, and a take like a captured one."""

import shutil
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from support.gltf_formulas import Gltf
from support.rigs import Figure, column

SAMPLES = Path(__file__).resolve().parents[2] / "shared" / "conformance" / "gltf"
HUMAN = 1.8  # metres
RATE = 60

# Each joint's parent, place, thickness, and how far it swings in degrees.
_TRUNK = {
    "hips": (None, (0, 0.98, 0), 0.16, 8),
    "spine": ("hips", (0, 0.1, 0), 0.15, 5),
    "ribs": ("spine", (0, 0.13, 0), 0.16, 5),
    "chest": ("ribs", (0, 0.14, 0), 0.17, 5),
    "neck": ("chest", (0, 0.16, 0), 0.06, 8),
    "head": ("neck", (0, 0.09, 0), 0.1, 15),
}
_SIDE = {
    "thigh": ("hips", (0.09, -0.06, 0), 0.09, 35),
    "shin": ("thigh", (0, -0.42, 0), 0.06, 40),
    "foot": ("shin", (0, -0.42, 0), 0.05, 20),
    "toes": ("foot", (0, -0.04, 0.13), 0.04, 15),
    "collar": ("chest", (0.06, 0.1, 0), 0.06, 6),
    "arm": ("collar", (0.13, 0, 0), 0.06, 35),
    "forearm": ("arm", (0.28, 0, 0), 0.045, 30),
    "hand": ("forearm", (0.26, 0, 0), 0.04, 20),
    **{
        f"finger{finger}{bone}": (
            f"finger{finger}{bone - 1}" if bone else "hand",
            (0.03, 0, 0) if bone else (0.09, 0, 0.02 * finger - 0.04),
            0.012,
            15,
        )
        for finger in range(5)
        for bone in range(3)
    },
}


def sample_at_human_size(name: str, folder: Path) -> tuple[Path, float] | None:
    """A copy whose longest side is imported as 1.8 m, at a millimetre, and its scale."""
    if not (original := SAMPLES / name / f"{name}.glb").is_file():
        print(f"       there is no {name}: the glTF sample models are not in {SAMPLES}")
        return None
    points = np.vstack([each.positions for each in Gltf(original).vertices(None, 0)])
    scale = HUMAN / float(np.ptp(points, axis=0).max())
    return _imported(Path(shutil.copy(original, folder)), scale), scale


def captured_take(folder: Path, clips: Mapping[str, float]) -> tuple[Path, float]:
    """A person of 52 joints who walks and gestures, with every rotation keyed in every frame.

    Each axis has a stride, its harmonics, wandering up to 6 Hz, and 0.02 degrees of sensor noise.
    Only the hips have a position track: constant tracks would flatter the ratio.
    `clips` has the seconds of each.
    """
    joints = dict(_TRUNK)
    for side, sign in (("left", 1), ("right", -1)):
        for name, (parent, (x, y, z), *rest) in _SIDE.items():
            above = parent if parent in _TRUNK else f"{side}_{parent}"
            joints[f"{side}_{name}"] = (above, (sign * x, y, z), *rest)  # pyright: ignore
    figure, random = Figure(), np.random.default_rng(0)
    boxes, faces = [], []
    for name, (parent, place, thickness, _) in joints.items():
        figure.joint(name, parent, place)
        corners, triangles = column([-thickness, 2 * thickness], thickness)
        faces.append(triangles + 8 * len(boxes))
        boxes.append(corners + figure.rest_matrix(name)[:3, 3])
    for clip, seconds in clips.items():
        _capture(figure, clip, seconds, {name: each[3] for name, each in joints.items()}, random)
    weights = dict(zip(joints, np.eye(len(joints)).repeat(8, axis=1), strict=True))
    figure.mesh("skin", np.vstack(boxes), np.vstack(faces), weights=weights)
    return _imported(figure.save(folder / "take.glb"), 1.0), 1.0


def _capture(
    figure: Figure,
    clip: str,
    seconds: float,
    swings: Mapping[str, int],
    random: np.random.Generator,
) -> None:
    times = np.arange(round(RATE * seconds) + 1) / RATE

    def wave() -> np.ndarray:
        rates = np.array([0.9, 1.8, 2.7, *np.geomspace(0.1, 6, 12) * random.uniform(0.9, 1.1, 12)])
        sizes = np.array([0.7, 0.2, 0.06, *0.15 / (1 + rates[3:] ** 2)])
        return np.sin(2 * np.pi * (times[:, None] * rates + random.random(15))) @ sizes

    for name, degrees in swings.items():
        angles = np.column_stack([wave() * degrees * share for share in (1, 0.4, 0.3)])
        halves = np.radians(angles + random.normal(0, 0.02, angles.shape)) / 2
        sizes = np.linalg.norm(halves, axis=1, keepdims=True)
        turns = np.hstack([halves * np.sinc(sizes / np.pi), np.cos(sizes)])
        figure.keys(clip, name, "rotation", times, turns)
    path = np.column_stack([0.05 * wave(), 0.98 + 0.03 * wave(), 1.3 * times + 0.05 * wave()])
    figure.keys(clip, "hips", "position", times, path)
    samplers = figure["animations"][-1]["samplers"]
    for sampler in samplers:  # exporters share one list of times
        sampler["input"] = samplers[0]["input"]


def _imported(path: Path, scale: float) -> Path:
    settings = f"scale = {scale}\ncompression_error = 0.001\n"
    path.with_name(f"{path.name}.import.toml").write_text(settings, "utf-8")
    return path
