"""Leaves height fields out of rapier's snapshots, where each would take five bytes a sample.

They never change, so the scene has them to put back. What isn't found just stays in.
"""

import struct
from collections.abc import Iterable, Mapping, Sequence
from weakref import WeakKeyDictionary

from .forms import Form
from .records import Solid

Cuts = Sequence[tuple[int, str]]  # a place in what is left, and the collider whose bytes go there

_LEAST_SAMPLES = 1000
_HEAD = 24  # bytes

_runs: WeakKeyDictionary[Form, bytes] = WeakKeyDictionary()


def without_fields(whole: bytes, solids: Iterable[Solid]) -> tuple[bytes, Cuts]:
    """What is left, and what was cut."""
    found: dict[int, Solid] = {}
    for solid in solids:
        if solid.form.heights is not None and solid.form.heights.size >= _LEAST_SAMPLES:
            run, at = _run_of(solid.form), -1
            while (at := whole.find(run[:_HEAD], at + 1)) >= 0:
                if at not in found and whole.startswith(run, at):
                    found[at] = solid
                    break
    kept, cuts, end = b"", list[tuple[int, str]](), 0
    for at, solid in sorted(found.items()):
        kept, end = kept + whole[end:at], at + len(_run_of(solid.form))
        cuts.append((len(kept), solid.thing.path))
    return kept + whole[end:], cuts


def with_fields(kept: bytes, cuts: Cuts, forms: Mapping[str, Form]) -> bytes:
    """Undoes that."""
    pieces, end = list[bytes](), 0
    for at, path in cuts:
        pieces += kept[end:at], _run_of(forms[path])
        end = at
    return b"".join([*pieces, kept[end:]])


def _run_of(form: Form) -> bytes:
    """The heights by columns, and then a blank byte for each cell, as bincode has them."""
    if form not in _runs:
        assert form.heights is not None
        rows, columns = form.heights.shape
        cells = (rows - 1) * (columns - 1)
        samples = struct.pack("<3Q", rows, columns, rows * columns), form.heights.T.tobytes()
        _runs[form] = b"".join(
            [*samples, struct.pack("<3Q", rows - 1, columns - 1, cells), bytes(cells)]
        )
    return _runs[form]
