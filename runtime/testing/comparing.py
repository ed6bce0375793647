"""Whether a value is what a test expects, within a tolerance."""

import enum
from collections.abc import Mapping
from typing import Any

from ..maths import Quat

# Wide enough for float32 and for another platform's last digits, and too narrow to hide a mistake.
TOLERANCE = 1e-4


def matches(actual: Any, expected: Any, tolerance: float) -> bool:
    """Numbers may be off by the tolerance, in vectors and lists too. A function is a test."""
    if callable(expected):
        return bool(expected(actual))
    if hasattr(expected, "tolist"):  # numpy's, as from a crowd's arrays
        expected = expected.tolist()
    if isinstance(actual, enum.Enum):
        return expected in (actual, actual.name, actual.value)
    if _is_number(actual) and _is_number(expected):
        return actual == expected or abs(actual - expected) <= tolerance
    if isinstance(expected, Mapping):
        fields = fields_of(actual)
        return expected.keys() <= fields.keys() and all(
            matches(fields[key], each, tolerance) for key, each in expected.items()
        )
    found, wanted = _items(actual), _items(expected)
    if found is None or wanted is None:
        return bool((actual if found is None else found) == expected)  # it may be `pytest.approx`
    pairs = zip(found, wanted, strict=False)
    return len(found) == len(wanted) and all(matches(*pair, tolerance) for pair in pairs)


def fields_of(value: Any) -> Mapping[str, Any]:
    """The named parts of a record, a reading or a vector."""
    if isinstance(value, Mapping):
        return value
    names = getattr(value, "_fields", None) or getattr(value, "__dataclass_fields__", ())
    if hasattr(value, "to_list"):
        names = "xyzw"[: len(value)]
    return {name: getattr(value, name) for name in names}


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _items(value: Any) -> list[Any] | None:
    if isinstance(value, Quat):  # in the order of files and snapshots
        return [value.x, value.y, value.z, value.w]
    return list(value) if hasattr(value, "to_list") or isinstance(value, list | tuple) else None
