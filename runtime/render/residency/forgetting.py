"""What is made from a model, such as its rig and its levels of detail, goes when that does."""

from collections.abc import Collection
from typing import Any

from ..device import Device, release
from ..made_parts import take_uploads
from ..models import GpuModel


def forget(device: Device, model: GpuModel) -> None:
    """Releases what is kept under keys that name it, and so on for that, but not the model."""
    things = _pieces_of(model)
    while things:
        doomed = _taken(device, set(map(id, things)))
        things = [piece for each in doomed for piece in _pieces_of(each)]
        for each in doomed:
            release(each)


def _taken(device: Device, ids: Collection[int]) -> list[Any]:
    def is_doomed(use: object, made: object) -> bool:
        return _names(use, ids) or (isinstance(made, GpuModel) and _names(made.source.parts, ids))

    keys = {key for key in device._kept if _names(key, ids)}
    device._asked, device._needed = device._asked - keys, device._needed - keys
    return [device._kept.pop(key)[0] for key in keys] + take_uploads(device, is_doomed)


def _pieces_of(resource: Any) -> list[object]:
    """Itself, and a model's or a rig's parts, or what a step remembers."""
    inner = getattr(resource, "parts", None) or getattr(resource, "values", None)
    pieces = [resource, *(inner if isinstance(inner, list) else ())]
    pieces += [twin for each in pieces for twin in getattr(each, "_later", ())]
    if isinstance(resource, GpuModel):
        detail = resource.source.detail
        pieces += [
            resource.source,
            *(p for e in (detail.levels if detail else ()) for p in e.parts),
        ]
    return pieces


def _names(key: object, ids: Collection[int]) -> bool:
    return any(_names(each, ids) for each in key) if isinstance(key, tuple) else id(key) in ids
