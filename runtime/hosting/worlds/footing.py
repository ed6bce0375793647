"""Where a host's object really is, though the host rounds its moves or refuses them."""

from dataclasses import dataclass, field

from ...maths import Vec3, distance

_PROGRESS = 0.2  # a walker that makes less than this share of its way is held up
_ROUNDING = 1.5  # the most that a whole-numbered position can be off, in a plane


@dataclass(slots=True)
class Footing:
    """A host that keeps whole numbers would lose a slow walk, so the fraction is kept here."""

    heading: Vec3 | None = None
    _exact: Vec3 = field(default_factory=Vec3)
    _reported: Vec3 | None = None  # by the host, when the object was at `_exact`
    _is_whole: bool = True  # the host has never reported a fraction
    # Since it last got anywhere: how many moves, how far they asked to go, and how far it didn't.
    _moves: int = 0
    _asked: float = 0.0
    _denied: float = 0.0

    def place(self, reported: Vec3) -> Vec3:
        """The exact position. Along an axis on which the host has moved it, the host is right."""
        if reported != (before := self._reported):
            self._is_whole = self._is_whole and all(each.is_integer() for each in reported)
            if before is None:
                self._exact = reported
            else:
                axes = zip(self._exact, before, reported, strict=True)
                self._correct(Vec3(*(exact if old == new else new for exact, old, new in axes)))
            self._reported = reported
        return Vec3(self._exact)

    def moved(self, wanted: Vec3, reported: Vec3) -> None:
        """Notes a move from where `place` last put it, and what the host has made of that."""
        if self._asked - self._denied > _PROGRESS * self._asked + _ROUNDING * self._is_whole:
            self._start_counting()
        self._moves += 1
        self._asked += distance(self._exact, wanted)
        self._exact, self._reported = Vec3(wanted), reported
        self._is_whole = self._is_whole and all(each.is_integer() for each in reported)
        if reported != wanted:
            slack = 1.0 if self._is_whole else 1e-3
            axes = zip(wanted, reported, strict=True)
            self._correct(Vec3(*(want if abs(want - got) < slack else got for want, got in axes)))

    def gives_up(self, moves: int) -> bool:
        """Whether so many moves have got it nowhere. If so, the count starts again."""
        if self._moves < moves:
            return False
        is_stuck = self._denied > self._asked / 2
        self._start_counting()
        return is_stuck

    def _correct(self, position: Vec3) -> None:
        self._denied += distance(self._exact, position)
        self._exact = position

    def _start_counting(self) -> None:
        self._moves, self._asked, self._denied = 0, 0.0, 0.0
