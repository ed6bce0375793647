"""A bake node's value as a picture and a few lines. It runs in the child."""

import base64
import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ....nodes.baking import Image, Model
from ....nodes.baking.stage import Stage
from ....runtime.assets.mipmaps import resized
from ....runtime.baked.lightmaps import Lightmap

MOST_PIXELS = 1024  # along a side of the picture
_MOST_LINES, _LONGEST = 40, 120


def described(value: Any) -> dict[str, Any]:
    """Its `facts`, as pairs of a name and a text, and the `picture` of its first image, if any."""
    parts = _parts_of(value)
    images = [Image(each.pixels) if type(each) is Lightmap else each for each in parts.values()]
    image = next((each for each in images if isinstance(each, Image)), None)
    facts = [
        (": ".join(filter(None, (name * (len(parts) > 1), title))) or "Value", text[:_LONGEST])
        for name, part in parts.items()
        for title, text in _facts(part)
    ][:_MOST_LINES]
    if image is None:
        return {"facts": facts, "picture": None}
    height, width = image.pixels.shape[:2]
    pixels = np.nan_to_num(image.rgba(), posinf=0, neginf=0)
    if (shrink := MOST_PIXELS / max(width, height)) < 1:
        width, height = (max(1, round(each * shrink)) for each in (width, height))
        pixels = resized(pixels, (width, height), "color" if image.is_color else "data")
    if (bright := float(np.percentile(pixels[..., :3], 98))) > 1.05:
        pixels = pixels / np.array([bright, bright, bright, 1], np.float32)
        facts.append(("Shown", f"{bright:.3g} times darker"))
    data = base64.b64encode(Image(pixels, image.is_color).encoded().tobytes()).decode()
    return {"facts": facts, "picture": [width, height, data]}


def _parts_of(value: Any) -> dict[str, Any]:
    """A node's several outputs, or a save's inputs, by port."""
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))  # pyright: ignore[reportAttributeAccessIssue]
    if isinstance(value, Mapping):
        return {str(k): v for k, v in value.items() if dataclasses.is_dataclass(v)} or {"": value}
    return {"": value}


def _facts(value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, Image):
        count = value.pixels.shape[2]
        sort = "colour" if value.is_color else "data"
        yield "Size", "{} by {}".format(*value.size) + f", {count} channel{'s' * (count > 1)}"
        yield "Values", f"{value.pixels.min():.3g} to {value.pixels.max():.3g}, as {sort}"
    elif isinstance(value, Lightmap):
        yield "Size", "{1} by {0}".format(*value.pixels.shape)
        yield "Brightest", f"{value.pixels.max():.3g}"
        yield "Objects", f"{len(value.objects):,}"
        yield "Lamps baked whole", f"{len(value.lights):,}"
    elif isinstance(value, Model):
        yield from _model_facts(value)
    elif isinstance(value, Stage):
        yield "Objects", f"{len(value.props):,}"
        yield "Triangles", f"{sum(_triangles(each.model) for each in value.props):,}"
        yield "Lights", f"{len(value.lights):,}"
        yield "Cameras", ", ".join(each.name for each in value.cameras) or "none"
    elif dataclasses.is_dataclass(value):
        yield "Type", type(value).__name__
        for field in dataclasses.fields(value):
            yield field.name, _brief(getattr(value, field.name))
    else:
        yield "", _brief(value)


def _model_facts(model: Model) -> Iterator[tuple[str, str]]:
    yield "Triangles", f"{_triangles(model):,}"
    yield "Vertices", f"{sum(len(e.mesh.positions) * len(e.matrices) for e in model.parts):,}"
    if len(corners := model.corners()):
        yield "Size", " by ".join(f"{each:.3g}" for each in np.ptp(corners, axis=0)) + " m"
    yield "Parts", f"{len(model.parts):,}"
    yield "Materials", ", ".join(name or "(unnamed)" for name in model.materials()) or "none"
    sets = sorted({number for part in model.parts for number in part.mesh.uvs})
    yield "UVs", ", ".join(f"set {each}" for each in sets) or "none"
    if model.detail and model.detail.levels:
        yield "Levels' triangles", "; ".join(f"{_triangles(e):,}" for e in model.detail.levels)
    if model.rig:
        yield "Clips", ", ".join(model.rig.clips) or "none"


def _triangles(model: Any) -> int:
    parts = (each for each in model.parts if each.mesh.indices.shape[1] == 3)
    return sum(len(each.mesh.indices) * len(each.matrices) for each in parts)


def _brief(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"{' by '.join(map(str, value.shape))} of {value.dtype}"
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, list | tuple) and len(value) <= 4:
        return f"({', '.join(map(_brief, value))})"
    if isinstance(value, list | tuple | bytes | Mapping):
        return f"{len(value):,} {'bytes' if isinstance(value, bytes) else 'items'}"
    return type(value).__name__ if dataclasses.is_dataclass(value) else str(value)
