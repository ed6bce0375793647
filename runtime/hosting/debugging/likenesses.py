"""Ghosts that have what the recording says their objects had."""

from typing import Any

from ..ghosts import Ghost, Unknown

LACKING = object()  # an attribute that an object was seen not to have


class Likeness(Ghost):
    """It has what `teach` gives it, and the rest is `Unknown`. `label` is for one with no path."""

    def __init__(self, path: str, label: str = "") -> None:
        label = path or label or "<an object of the host>"
        vars(self).update(_path=path, _label=label, _parts={}, _as_of=None, _kind=Likeness)

    @property
    def __class__(self) -> type:  # pyright: ignore[reportIncompatibleMethodOverride]
        return self._kind

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") or self._parts.get(name) is LACKING:
            raise AttributeError(name)
        return self._parts[name] if name in self._parts else _Member(self, name)

    def __getitem__(self, key: object) -> Any:
        return self._parts.get(f"[{key!r}]", Unknown(f"{self._label}[{key!r}]"))

    def __setattr__(self, name: str, value: object) -> None:
        self._parts[name] = value

    def __setitem__(self, key: object, value: object) -> None:
        self._parts[f"[{key!r}]"] = value

    def __iter__(self) -> Any:
        Unknown(self._label)._refuse()

    def __len__(self) -> int:
        return len(Unknown(self._label))  # pyright: ignore[reportArgumentType]

    def __bool__(self) -> bool:
        is_collection = self._kind is not Likeness and hasattr(self._kind, "__len__")
        return bool(self._path or not is_collection or len(self))

    def __repr__(self) -> str:
        return self._label


class _Member(Unknown):
    """If it is called, it is a method, which may have changed its object."""

    def __init__(self, owner: Likeness, name: str) -> None:
        super().__init__(f"{owner._label}.{name}")
        vars(self)["_owner"] = owner

    def __call__(self, *_: object, **__: object) -> Any:  # pyright: ignore[reportIncompatibleMethodOverride]
        forget(self._owner)
        return Unknown(f"{self._path}()")


def teach(likeness: Likeness, kind: type, parts: dict[str, Any], tick: int) -> None:
    """Gives it what its object had at a tick."""
    kept = likeness._parts if likeness._as_of == tick else {}
    vars(likeness).update(_kind=kind, _parts=kept | parts, _as_of=tick)


def forget(likeness: Likeness) -> None:
    """Its object may have changed."""
    likeness._parts.clear()
