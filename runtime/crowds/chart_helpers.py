"""The rows that every statechart's kernel has, and the parts of it that are the same for all."""

import math
from typing import Annotated, Any

from ..maths import Vec3
from .bodies import Body
from .helpers import CrowdState, Dice, draw, in_python, pure
from .rows import Numbers, Row, Rows, Text, View

# What a kernel is asked to do for each agent.
UPDATE, BEGIN, SEND, STOP, RESUME = range(5)
# What a path leads to.
NOTHING, GONE, MISSPELT, OWN, OTHER = range(5)
# These ask Python to fill in the latest `Flow`, for more room for delayed events, and for a name.
FIND_FLOW, MAKE_ROOM, FIND_PATH = -1, -2, -3


class Message(Row):
    """An event. A generated class adds the fields of payloads."""

    name: Text
    heard_as: Text  # the longest of its descriptors that the chart listens for
    to: Text
    sender: int
    is_chosen: bool  # in the inbox, which has a row for each agent
    # Of one that is delayed:
    id: Text
    tick: int
    seconds: float


class Offer(Row):
    """An enabled transition. A state and those inside it have a run of numbers."""

    number: int  # 0 once it has lost to another
    source: int
    source_last: int
    domain: int
    domain_last: int
    moves: bool


class Sighting(Row):
    """The object that a text is the path of, as it was when the kernel began."""

    status: int
    position: Vec3
    forward: Vec3


class Flow(Row):
    """A flow field, and the goal that it was asked for."""

    goal: Vec3
    steps: Annotated[Any, View("uint8", 2)]
    costs: Annotated[Any, View("float32", 2)]
    frame: Annotated[Any, View("float64", 1)]


class ChartAgent(Row):
    """One agent."""

    body: Body
    wake: int  # the first tick in which it has work
    state: Text  # the innermost that is active, outside all parallel states
    outcome: Text
    delayed: int  # how many of its events are


class ChartState(CrowdState):
    """What lasts only for one agent's turn, and the tables that all use."""

    task: int
    most_steps: int
    is_runaway: bool
    step: int  # a node with memory runs once for each value of this
    ending: Text
    is_waking: bool
    raised_first: int
    raised_end: int
    queued_first: int
    queued_end: int
    has_listener: bool
    home: Text
    sent: int
    room: int  # for each agent's delayed events
    offered: int
    offers: Rows[Offer]
    objects: Rows[Sighting]
    is_on_foot: bool  # its agents' height is the terrain's
    has_map: bool
    map_greys: Annotated[Any, View("uint8", 2)]
    map_frame: Annotated[Numbers, 4]
    own_path: Text
    flows: Rows[Flow]
    flows_found: int  # since the kernel began. The table holds the latest


def offer(
    crowd: ChartState, number: int, source: tuple[int, int], domain: tuple[int, int], moves: bool
) -> bool:
    """Notes a transition, unless its state has offered one already."""
    for place in range(crowd.offered):
        if crowd.offers[place].source == source[0]:
            return True
    row = crowd.offers[crowd.offered]
    row.number, row.moves = number, moves
    row.source, row.source_last = source
    row.domain, row.domain_last = domain
    crowd.offered += 1
    return True


def drop_conflicts(crowd: ChartState) -> None:
    """Of two offers that would leave the same state, the inner wins, and else the earlier."""
    offers = crowd.offers
    for place in range(1, crowd.offered):
        new, first, wins = offers[place], place, True
        for earlier in range(place - 1 if new.moves else -1, -1, -1):
            old = offers[earlier]
            if old.moves and old.number:
                if new.domain > old.domain_last or old.domain > new.domain_last:
                    break
                first, wins = earlier, wins and old.source <= new.source <= old.source_last
        if not wins:
            new.number = 0
        for loser in range(first, place if wins else first):
            if offers[loser].moves:
                offers[loser].number = 0


def choose(dice: Dice, numbers: tuple[int, ...], weights: tuple[float, ...]) -> int:
    """The number of one of some transitions, each as likely as its weight says, or else 0."""
    likely, last, total = 0, 0, 0.0
    for place in range(len(weights)):
        if not 0 <= weights[place] < math.inf:
            raise ValueError("a weight must be 0 or more")
        if weights[place]:
            likely, last, total = likely + 1, numbers[place], total + weights[place]
    if likely > 1:
        left = draw(dice) * total
        for place in range(len(weights)):
            left -= weights[place]
            if left < 0:
                return numbers[place]
    return last


def flow_field(crowd: ChartState, goal: Vec3) -> Flow:
    """The field for a goal. Python is asked once for all the agents that have it."""
    flows = crowd.flows
    for place in range(min(crowd.flows_found, len(flows))):
        if flows[place].goal.x == goal.x and flows[place].goal.z == goal.z:
            return flows[place]
    flow = flows[crowd.flows_found % len(flows)]
    flow.goal = goal
    in_python(crowd, FIND_FLOW)
    crowd.flows_found += 1
    return flow


def own_path(crowd: ChartState) -> Text:
    """The agent's name, which gets a number only when it is first wanted."""
    in_python(crowd, FIND_PATH)
    return crowd.own_path


@pure
def locate(crowd: ChartState, path: Text) -> Text | None:
    """The object at a path, or None if that is empty or it is gone."""
    status = crowd.objects[path].status
    if status == MISSPELT:
        raise LookupError("a node's path names no object in the world")
    return path if status >= OWN else None


@pure
def require(crowd: ChartState, path: Text) -> Text:
    """The object at a path, for a node that has no way to go on without it."""
    if crowd.objects[path].status < OWN:
        raise LookupError("a node's path leads to no object in the world now")
    return path


@pure
def position_of(crowd: ChartState, agent: ChartAgent, thing: Text) -> Vec3:
    """Where an object is."""
    seen = crowd.objects[thing]
    return agent.body.position if seen.status == OWN else seen.position


@pure
def forward_of(crowd: ChartState, agent: ChartAgent, thing: Text) -> Vec3:
    """The direction that an object faces."""
    seen = crowd.objects[thing]
    return agent.body.forward if seen.status == OWN else seen.forward
