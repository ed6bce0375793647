"""`expect`, and what can be expected of a render plan."""

from typing import TYPE_CHECKING, Any, overload

from ...runtime.testing.comparing import TOLERANCE
from ...runtime.testing.expecting.base import Terms
from ...runtime.testing.expecting.crowds import CrowdExpectation
from ...runtime.testing.expecting.games import GameExpectation, ObjectExpectation
from ...runtime.testing.expecting.graphs import GraphExpectation
from ...runtime.testing.expecting.stubs import StubExpectation
from ...runtime.testing.games import GameUnderTest
from ...runtime.testing.graphs import GraphUnderTest
from ...runtime.testing.names import require
from ...runtime.testing.session import unmet
from ...runtime.testing.stubs import Stub
from ...runtime.world import GameObject

if TYPE_CHECKING:
    from ...runtime.crowds.chart import ChartCrowd
    from ..plans import Plan

__tracebackhide__ = True

Seconds = float | None


class PlanExpectation:
    """`expect(plan)`. A subgraph's name, such as `bloom`, stands for all of its passes."""

    def __init__(self, plan: "Plan") -> None:
        self._plan = plan

    def to_run(self, name: str, /, *then: str) -> None:
        """These passes run in this order, whatever comes between."""
        places = {each: self._places(each) for each in (name, *then)}
        for each in (each for each, found in places.items() if not found):
            reason = next(why for key, why in self._plan.culled.items() if _is_in(key, each))
            raise unmet(f"expected {each!r} to run, but it is culled: {reason}\n\n{self._plan}")
        for first, second in zip((name, *then), then, strict=False):
            if max(places[first]) >= min(places[second]):
                raise unmet(f"expected {first!r} to run before {second!r}\n\n{self._plan}")

    def not_to_run(self, name: str, /) -> None:
        """The pass is in the pipeline, and is culled."""
        if self._places(name):
            raise unmet(f"expected {name!r} not to run, but it does\n\n{self._plan}")

    def _places(self, name: str) -> list[int]:
        paths = [each.split("/") for each in (*self._plan.order, *self._plan.culled)]
        known = {"/".join(path[: end + 1]) for path in paths for end in range(len(path))}
        require("the plan", "pass", name, known)
        return [index for index, each in enumerate(self._plan.order) if _is_in(each, name)]


def _is_in(path: str, name: str) -> bool:
    return path == name or path.startswith(f"{name}/")


@overload
def expect(
    subject: GraphUnderTest,
    *,
    within: Seconds = ...,
    during: Seconds = ...,
    ticks: tuple[int, int] | None = ...,
    tolerance: float = ...,
) -> GraphExpectation: ...
@overload
def expect(
    subject: GameUnderTest,
    *,
    within: Seconds = ...,
    during: Seconds = ...,
    ticks: tuple[int, int] | None = ...,
    tolerance: float = ...,
) -> GameExpectation: ...
@overload
def expect(
    subject: GameObject, *, within: Seconds = ..., during: Seconds = ..., tolerance: float = ...
) -> ObjectExpectation: ...
@overload
def expect(
    subject: Stub, *, within: Seconds = ..., during: Seconds = ..., tolerance: float = ...
) -> StubExpectation: ...
@overload
def expect(
    subject: "ChartCrowd", *, within: Seconds = ..., during: Seconds = ..., tolerance: float = ...
) -> CrowdExpectation: ...
@overload
def expect(subject: "Plan") -> PlanExpectation: ...
def expect(
    subject: Any,
    *,
    within: Seconds = None,
    during: Seconds = None,
    ticks: tuple[int, int] | None = None,
    tolerance: float = TOLERANCE,
) -> Any:
    """Begins an assertion, as in `expect(guard, within=2).to_be_in("chase")`.

    Args:
        subject: A graph, a game, an object, a crowd, a stub or a render plan.
        within: Runs the game until it holds, for at most so many seconds.
        during: Runs the game for so many seconds, and it must hold after every tick.
        ticks: Counts only what happens from one tick to another, and runs the game to the second.
        tolerance: How far off a number, or a place, may be.
    """
    if within is not None and during is not None:
        raise TypeError("give `within` or `during`, not both")
    if ticks is not None and (within, during) != (None, None):
        raise TypeError("`ticks` says when, so it goes with neither `within` nor `during`")
    if ticks is not None and not (len(ticks) == 2 and ticks[0] <= ticks[1]):
        raise ValueError(f"`ticks` is a first tick and a last, not {ticks}")
    terms = Terms(within, during, tolerance, ticks)
    match subject:
        case GraphUnderTest():
            return GraphExpectation(subject, terms)
        case GameUnderTest():
            return GameExpectation(subject, terms)
        case GameObject():
            return ObjectExpectation(subject, terms)
        case Stub():
            return StubExpectation(subject, terms)
    from ..plans import Plan

    if isinstance(subject, Plan):
        if terms != Terms():
            raise TypeError("a plan is of one frame, so `expect` takes nothing more with it")
        return PlanExpectation(subject)
    from ...runtime.crowds.chart import ChartCrowd

    if isinstance(subject, ChartCrowd):
        return CrowdExpectation(subject, terms)
    raise TypeError(
        "`expect` takes what the `wirework` fixture gives: a graph, a game, an object, a crowd, "
        f"a stub or a plan. For {subject!r:.60}, use `assert`"
    )
