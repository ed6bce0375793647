"""What nodes get in place of a host's object, where they mustn't have it or there is none."""

from typing import Any, NoReturn, Self

from ..errors import WireworkError

_TESTS = "bool int float index len iter contains eq ne lt le gt ge format str round"
_ARITHMETIC = "add sub mul truediv floordiv mod pow"


class Unknown:
    """A part of a ghost. All that is done to it is lost, and nothing can be learned from it."""

    def __init__(self, path: str) -> None:
        vars(self)["_path"] = path

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return Unknown(f"{self._path}.{name}")

    def __repr__(self) -> str:
        return self._path

    def _ignore(self, *_: object, **__: object) -> Self:
        return self

    def _refuse(self, *_: object) -> NoReturn:
        raise WireworkError(
            f"it reads {self._path or 'an object of the host'}, which wasn't recorded. Have it get "
            "that from a property, or from a method of `context.world`, as numbers, text or vectors"
        )

    __call__ = __getitem__ = __setitem__ = __setattr__ = _ignore  # pyright: ignore[reportAssignmentType]


for _name in _TESTS.split():
    setattr(Unknown, f"__{_name}__", Unknown._refuse)
for _name in _ARITHMETIC.split():
    setattr(Unknown, f"__{_name}__", Unknown._ignore)
    setattr(Unknown, f"__r{_name}__", Unknown._ignore)


class Ghost:
    """An object in a replay or a rehearsal, so that no node does a thing to the real one twice."""

    def __init__(self, path: str) -> None:
        vars(self)["_path"] = path

    def __getattr__(self, name: str) -> Any:
        return getattr(Unknown(self._path or "<an object of the host>"), name)

    def __getitem__(self, key: object) -> Unknown:
        return Unknown(f"{self._path}[{key!r}]")

    def __iter__(self) -> NoReturn:
        Unknown(self._path)._refuse()

    def __setattr__(self, name: str, value: object) -> None:
        pass

    def __setitem__(self, key: object, value: object) -> None:
        pass

    def __repr__(self) -> str:
        return self._path


class Nobody:
    """The object of a graph that was added with none."""

    __slots__ = ("_path",)

    def __init__(self, path: str) -> None:
        self._path = path

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("__"):
            raise AttributeError(name)
        raise WireworkError("the graph was added with no object. Give it one: add(graph, thing)")

    def __getitem__(self, key: object) -> NoReturn:
        self.__getattr__("item")

    def __repr__(self) -> str:
        return self._path
