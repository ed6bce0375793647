"""The child's account of an asset: its picture and its numbers, kept by its content."""

import contextlib
import io
import json
from pathlib import Path
from typing import Any

import numpy as np
import xxhash
from PIL import Image

from ...compiler.loading import build_folder
from ...graphs.files import write_atomically
from ...runtime.assets import AssetError, Material, Model, load_image, load_model
from ...runtime.assets.files import MAX_FILE_BYTES
from ...runtime.assets.formats import MODEL_SUFFIXES, advice_for
from ...runtime.assets.images import IMAGE_SUFFIXES, preview
from ...runtime.assets.pixels import to_srgb
from ...runtime.assets.rigs import Rig
from ...runtime.assets.settings import SUFFIX, read_settings
from ...runtime.assets.versions import Lack, lacks_of, sources_of, version_of
from ...runtime.errors import WireworkError
from ..project_files import sort_of
from .entries import kind_of
from .facts import Turn
from .portraits import SIDE, Photographer, Sitter

FORMAT = 3  # raise it when the pictures or the numbers change
MOST_KEPT = 10_000
_DEPTHS = {"uint8": "8 bits", "uint16": "16 bits"}


class Describer:
    """What it keeps is in `build/thumbnails`, which can be deleted at any time."""

    def __init__(self, root: Path) -> None:
        self._root, self._folder = root, build_folder(root) / "thumbnails"
        self._photographer = Photographer(root)
        self._turned: tuple[Path, str, int, Sitter] | None = None  # with its version and level
        with contextlib.suppress(OSError):
            kept = sorted(self._folder.glob("*.json"), key=lambda file: file.stat().st_mtime)
            for file in kept[:-MOST_KEPT]:
                file.unlink()
                file.with_suffix(".png").unlink()

    def describe(self, path: Path) -> dict[str, Any]:
        """The fields of `Facts`. Raises `AssetError` or `OSError`."""
        suffix, version = path.suffix.lower(), version_of(path)
        if advice := advice_for(suffix):
            return {"file_bytes": path.stat().st_size, "fault": f"{advice}."}
        if sort_of(path) == "graph":
            return self._material(path)
        if kind_of(path) in ("sound", "video", "font"):
            return self._media(path)
        if suffix not in (*MODEL_SUFFIXES, *IMAGE_SUFFIXES):
            return {"file_bytes": path.stat().st_size}
        sources = sources_of(path)
        note = self._folder / f"{_key_of(sources, lacks_of(path))}.json"
        picture = note.with_suffix(".png")
        needs = [each.name for each in sources[1:] if not each.name.endswith(SUFFIX)]
        with contextlib.suppress(OSError, ValueError), Image.open(picture) as kept:
            kept.verify()
            return json.loads(note.read_bytes()) | _whereabouts(path, picture, needs)
        image, facts = self._model(path) if suffix in MODEL_SUFFIXES else _image(path)
        if version_of(path) != version:
            raise AssetError("it is still being written")
        if image is None:
            return facts | _whereabouts(path, None, needs)
        self._folder.mkdir(parents=True, exist_ok=True)
        write_atomically(picture, _png_of(image), durable=False)
        write_atomically(note, json.dumps(facts).encode(), durable=False)
        return facts | _whereabouts(path, picture, needs)

    def turned(self, path: Path, turn: Turn, size: tuple[int, int]) -> bytes:
        """A PNG, which isn't kept. The model is, for the next turn. Raises `WireworkError`."""
        version = version_of(path)
        if self._turned is None or self._turned[:3] != (path, version, turn.level):
            model = load_model(path)
            if model.detail and 0 < turn.level <= len(model.detail.levels):
                model = model.detail.levels[turn.level - 1].model(model)
            self._turned = path, version, turn.level, Sitter(model, read_settings(path).collider)
        return _png_of(self._photographer.picture_from(self._turned[3], turn, size))

    def _media(self, path: Path) -> dict[str, Any]:
        """Its key leaves the import settings out, so that moving a mark decodes nothing."""
        from .media_portraits import portrait_of, timing_of

        timing, state = timing_of(path), path.stat()
        key = _key_of((path,), ()) + f"{state.st_mtime_ns}" * (state.st_size > MAX_FILE_BYTES)
        note, picture = self._folder / f"{key}.json", self._folder / f"{key}.png"
        with contextlib.suppress(OSError, ValueError), Image.open(picture) as kept:
            kept.verify()
            return json.loads(note.read_bytes()) | timing | _whereabouts(path, picture, [])
        image, facts = portrait_of(path)
        if path.stat().st_mtime_ns != state.st_mtime_ns:
            raise AssetError("it is still being written")
        self._folder.mkdir(parents=True, exist_ok=True)
        write_atomically(picture, _png_of(image), durable=False)
        write_atomically(note, json.dumps(facts).encode(), durable=False)
        return facts | timing | _whereabouts(path, picture, [])

    def _material(self, path: Path) -> dict[str, Any]:
        from .material_portraits import MaterialSitter

        sitter = MaterialSitter(self._root, path)
        key = xxhash.xxh3_128_hexdigest(
            f"{sitter.code}{_key_of((path, *sitter.files), ())}".encode()
        )
        if not (picture := self._folder / f"{key}.png").is_file():
            image = sitter.picture()
            write_atomically(picture, _png_of(image), durable=False)
            write_atomically(picture.with_suffix(".json"), b"{}", durable=False)  # which dates it
        return {"picture": str(picture), "needs": [each.name for each in sitter.files]}

    def _model(self, path: Path) -> tuple[Image.Image | None, dict[str, Any]]:
        facts = _numbers_of(model := load_model(path))
        try:
            return self._photographer.picture_of(model, read_settings(path).collider), facts
        except WireworkError as error:  # such as with no OpenGL
            return None, facts | {"fault": f"It can't be drawn: {error}"}


def _png_of(image: Image.Image) -> bytes:
    image.save(content := io.BytesIO(), "PNG", compress_level=1)
    return content.getvalue()


def _whereabouts(path: Path, picture: Path | None, needs: list[str]) -> dict[str, Any]:
    """What isn't kept, since a copy elsewhere may differ in it."""
    lacks = [each.message[:1].upper() + each.message[1:] for each in lacks_of(path)]
    return {
        "picture": str(picture or ""),
        "file_bytes": path.stat().st_size,
        "needs": needs,
        "lacks": lacks,
    }


def _key_of(sources: tuple[Path, ...], lacks: tuple[Lack, ...]) -> str:
    total = xxhash.xxh3_128(f"{FORMAT} {sources[0].suffix.lower()}".encode())
    total.update(ascii([each.name for each in lacks]).encode())
    for source in sources:
        size = source.stat().st_size if source.is_file() else -1
        total.update(f" {size} ".encode())
        if 0 < size <= MAX_FILE_BYTES:  # a larger one is refused, and nothing is kept
            with source.open("rb") as file:
                while chunk := file.read(1 << 20):
                    total.update(chunk)
    return total.hexdigest()


def _image(path: Path) -> tuple[Image.Image, dict[str, Any]]:
    pixels, small = load_image(path), Image.fromarray(preview(path, SIDE))
    is_opaque = np.asarray(small)[..., 3].min() == 255
    facts = {"pixels": pixels.shape[1::-1], "depth": _DEPTHS.get(pixels.dtype.name, "HDR")}
    return small.convert("RGB") if is_opaque else small, facts


def _numbers_of(model: Model) -> dict[str, Any]:
    solid = [part for part in model.parts if part.mesh.indices.shape[1] == 3]
    corners = np.concatenate([part.corners() for part in model.parts] or [np.zeros((1, 3))])
    levels = model.detail.levels if model.detail else ()
    return {
        "levels": [(each.name, each.triangles, each.error) for each in levels],
        "triangles": sum(len(part.mesh.indices) * len(part.matrices) for part in solid),
        "objects": sum(len(part.matrices) for part in model.parts),
        "metres": np.ptp(corners, axis=0).tolist(),
        "materials": {name: _values_of(each) for name, each in model.materials().items()},
    } | (_names_in(model.rig) if model.rig else {})


def _names_in(rig: Rig) -> dict[str, Any]:
    return {
        "joints": list(zip(rig.skeleton.names, rig.skeleton.parents.tolist(), strict=True)),
        "morphs": rig.morphs.names,
        "clips": {
            name: (float(clip.seconds), [f"{mark} at {at:.3g} s" for at, mark in clip.marks])
            for name, clip in rig.clips.items()
        },
    }


def _values_of(material: Material) -> dict[str, Any]:
    """By the keys of a remapping."""

    def written(linear: tuple[float, ...]) -> object:
        if max(linear) > 1:
            return [round(float(each), 3) for each in linear]
        return "#" + bytes(np.rint(to_srgb(np.array(linear).clip(0)) * 255).astype("u1")).hex()

    shares = {"opacity": material.base_color[3]}
    shares |= {"roughness": material.roughness, "metallic": material.metallic}
    return {key: round(float(share), 3) for key, share in shares.items()} | {
        "color": written(material.base_color[:3]),
        "emissive": written(material.emissive),
        "alpha": material.alpha_mode.lower(),
        "double_sided": material.double_sided,
        "unlit": material.unlit,
    }
