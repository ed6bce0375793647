"""Which modifier must run before which. It goes by paths alone, so the compiler uses it too.

Positions and rotations count apart: two objects can look at each other, and one can follow another
that looks at it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ..object_paths import whole_path
from .parts import POSE, Aspect, Modifier


@dataclass(eq=False)
class Link:
    """One modifier, as it stands now."""

    path: str
    part: Modifier
    targets: tuple[str, ...]  # whole paths
    on: bool
    joint: str = field(default="", kw_only=True)

    @property
    def subject(self) -> str:
        """The path of the object that it acts on."""
        return self.path.rpartition("/")[0]

    def reads(self) -> dict[str, tuple[Aspect, ...]]:
        """What it needs of other objects, by their paths. A parent carries its children along."""
        found = dict.fromkeys(self.targets, POSE if self.joint else self.part.reads)
        for path in (self.subject, *self.targets):
            while path := path.rpartition("/")[0]:
                found[path] = POSE
        return found

    def follows(self, acting_on: Mapping[str, Iterable["Link"]]) -> Iterator["Link"]:
        """Those that run before it. `acting_on` has the ones that are on, by their subjects."""
        for path, aspects in self.reads().items():
            yield from (each for each in acting_on.get(path, ()) if each._writes_any(aspects))
        # On one object, places come before aims, and otherwise the later child has the last word.
        yield from (each for each in acting_on.get(self.subject, ()) if each._turn < self._turn)

    @property
    def _turn(self) -> tuple[bool, int]:
        return "position" not in self.part.writes, self.part.rank

    def _writes_any(self, aspects: Sequence[Aspect]) -> bool:
        return any(each in aspects for each in self.part.writes)


def whole_paths(subject: str, written: Iterable[str]) -> tuple[str, ...]:
    """Paths from the top of the world. One that starts with a dot is from the subject."""
    paths = (whole_path(subject, each) for each in written)
    return tuple(each for each in paths if each not in ("", "."))


def loop_message(loop: Sequence[str]) -> str:
    """For a list of paths in which each needs the next, and the last is the first."""
    shown = loop if len(loop) <= 20 else [*loop[:10], "…", *loop[-10:]]
    return (
        f"modifiers wait for each other in a loop: {' -> '.join(shown)}. "
        "Give one of them another target, or switch it off"
    )
