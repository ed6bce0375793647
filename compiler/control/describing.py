"""What a debug build says of a transition, so that the runtime can tell why it didn't fire."""

from ...graphs.model import items_of
from ..emit.actor_class import ActorClass
from ..emit.code import Code
from ..emit.printer import Site
from .transitions import Transition


def describe(cls: ActorClass, transition: Transition, timer: str, is_idle: bool = False) -> None:
    """Gives one of a state's own transitions its row. An idle one would do nothing."""
    if transition.source is None or transition.index is None:
        return
    never = "it would change nothing" if is_idle else ""
    cls.tracing.transition(
        transition.source,
        transition.index,
        to=transition.targets,
        on=transition.events,
        timer=timer if transition.after else "",
        poll=f"{timer}/poll" if transition.poll else "",
        weighted=bool(transition.weight),
        never=never if transition.can_fire else "its guard is always false",
    )


def note_guard(cls: ActorClass, code: Code, transition: Transition, when: str = "") -> None:
    """Adds the `tried` call of a transition that has a guard."""
    state, index, guard = transition.source, transition.index, transition.test
    if cls.job.debug and state is not None and index is not None and guard:
        _, table = [*items_of(cls.flow.nodes[state].keys["transitions"], ())][index]
        cls.tracing.tried(code, Site(state, "if"), index, guard, table["if"], when)
