"""A guard walks his round, hunts the thief, and runs when his courage fails.

Generated from graphs/guard.graph.toml.
Edit the graph, not this file.
"""

from dataclasses import dataclass, field
from typing import ClassVar

from wirework.nodes.library.event import send
from wirework.nodes.library.move import Flee, MoveTo, Patrol, Wander
from wirework.nodes.library.object import distance_to, position_of
from wirework.nodes.library.physics_queries import can_see
from wirework.nodes.library.spawn import destroy
from wirework.runtime import Context, Shared, State, Statechart, Vec2, copied
from wirework.runtime.plane import all_from_2d, as_vec2s, from_2d

from .courage import Courage

DEFAULT_ROUTE = [Vec2(100.0, 100.0), Vec2(300.0, 100.0)]


@dataclass(frozen=True)
class AlarmEvent:
    """A guard has seen the thief."""

    at: Vec2 = field(default_factory=lambda: Vec2(0.0, 0.0))


@dataclass(frozen=True)
class FlashEvent:
    """The thief's flash has caught a guard."""

    damage: float = 40.0


class Guard(Statechart):
    SOURCE = "graphs/guard.graph.toml"
    HEARS = frozenset(["alarm", "flash"])
    PAYLOADS: ClassVar = {"alarm": "_last_alarm", "flash": "_last_flash"}
    __slots__ = (
        "_close_in",
        "_close_in_context",
        "_collapse_context",
        "_courage",
        "_go_and_look",
        "_go_and_look_context",
        "_hit_context",
        "_in_sight_context",
        "_last_alarm",
        "_last_flash",
        "_look_round",
        "_look_round_context",
        "_run_away",
        "_run_away_context",
        "_sees_thief_context",
        "_shout_context",
        "_thief_context",
        "_thief_gap_context",
        "_walk_round",
        "_walk_round_context",
        "health",
        "last_seen",
        "route",
        "sight",
        "view",
    )
    NAMES: ClassVar = {"_last_alarm": "events/alarm", "_last_flash": "events/flash"}

    route: list[Vec2]
    sight: float
    view: float
    health: float
    # How many guards are after the thief.
    hunters: int = Shared("squad")
    last_seen: Vec2
    _last_alarm: AlarmEvent
    _walk_round: Patrol
    _courage: Courage
    _last_flash: FlashEvent
    _close_in: MoveTo
    _go_and_look: MoveTo
    _look_round: Wander
    _run_away: Flee

    def __init__(
        self,
        context: Context | None = None,
        *,
        route: list[Vec2] = DEFAULT_ROUTE,
        sight: float = 170.0,
        view: float = 70.0,
    ) -> None:
        super().__init__(context)
        self.route = as_vec2s(route)
        self.sight = sight
        self.view = view
        self.health = 100.0
        self._share("hunters", 0)
        self.last_seen = Vec2(0.0, 0.0)
        self._thief_gap_context = self.context.at("thief_gap")
        self._last_alarm = AlarmEvent()
        self._sees_thief_context = self.context.at("sees_thief")
        self._walk_round = Patrol()
        self._thief_context = self.context.at("thief")
        self._shout_context = self.context.at("shout")
        self._courage = Courage(self.context.at("courage"))
        self._in_sight_context = self.context.at("in_sight")
        self._hit_context = self.context.at("hit")
        self._last_flash = FlashEvent()
        self._collapse_context = self.context.at("collapse")
        self._close_in = MoveTo()
        self._close_in_context = self.context.at("close_in")
        self._go_and_look = MoveTo()
        self._go_and_look_context = self.context.at("go_and_look")
        self._look_round = Wander()
        self._look_round_context = self.context.at("look_round")
        self._run_away = Flee()
        self._run_away_context = self.context.at("run_away")
        self._walk_round_context = self.context.at("walk_round")
        self._start()

    def _begin(self) -> None:
        self._enter_on_duty()
        self._enter_unaware()
        self._enter_patrol()

    def _enter_on_duty(self) -> None:
        self._state = "on_duty"

    def _react_on_duty(self, event: frozenset[str]) -> bool:
        if "flash" in event:
            self._leave(None)
            self._enter_on_duty()
            self._enter_dazzled()
            return True
        return False

    def _check_on_duty(self) -> bool:
        if self.health <= 0:
            self._leave(None)
            self._enter_out_cold()
            return True
        return False

    def _exit_on_duty(self) -> None:
        self._state = None

    def _enter_unaware(self) -> None:
        self._state = "unaware"

    def _react_unaware(self, event: frozenset[str]) -> bool:
        if "alarm" in event:
            thief_gap = distance_to(self._thief_gap_context, target="thief")
            within_earshot = thief_gap < 380
            if within_earshot:
                self._leave("on_duty")
                self.last_seen = copied(self._last_alarm.at)
                self._enter_unaware()
                self._enter_search()
                return True
        return self._react_on_duty(event)

    def _check_unaware(self) -> bool:
        if self._poll("unaware/hunt/poll", seconds=0.1):
            sees_thief = can_see(
                self._sees_thief_context,
                target="thief",
                reach=self.sight,
                angle=self.view,
            )
            if sees_thief:
                self._leave("on_duty")
                self._enter_hunt()
                self._enter_chase()
                return True
        return self._check_on_duty()

    def _exit_unaware(self) -> None:
        self._timers.pop("unaware/hunt/poll", None)
        self._state = "on_duty"

    def _enter_patrol(self) -> None:
        self._state = "patrol"
        self._do_walk_round()

    def _exit_patrol(self) -> None:
        if self._stop("walk_round"):
            self._walk_round.cancel()
        self._state = "unaware"

    def _enter_search(self) -> None:
        self._state = "search"
        self._do_go_and_look()
        self._set_timer("search/patrol", 6.0)

    def _check_search(self) -> bool:
        if self._due("search/patrol"):
            self._exit_search()
            self._enter_patrol()
            return True
        return self._check_unaware()

    def _exit_search(self) -> None:
        self._stop("go_and_look")
        self._stop("look_round")
        self._timers.pop("search/patrol", None)
        self._state = "unaware"

    def _enter_hunt(self) -> None:
        self._state = "hunt"
        self.hunters = self.hunters + 1
        thief = position_of(self._thief_context, object="thief")
        thief_at = Vec2(thief.x, thief.z)
        send(self._shout_context, event="alarm", at=thief_at)

    def _check_hunt(self) -> bool:
        courage = self._courage(comrades=float(self.hunters - 1), health=self.health)
        if courage.fails:
            self._leave("on_duty")
            self._enter_flee()
            return True
        return self._check_on_duty()

    def _exit_hunt(self) -> None:
        self.hunters = self.hunters - 1
        self._state = "on_duty"

    def _enter_chase(self) -> None:
        self._state = "chase"
        self._do_close_in()

    def _react_chase(self, event: frozenset[str]) -> bool:
        if "close_in/strike" in self._reached or "close_in/search" in self._reached:
            return self._check_chase()
        return self._react_on_duty(event)

    def _check_chase(self) -> bool:
        if "close_in/strike" in self._reached:
            self._exit_chase()
            self._enter_strike()
            return True
        if "close_in/search" in self._reached:
            self._exit_chase()
            self._exit_hunt()
            self._enter_unaware()
            self._enter_search()
            return True
        if self._poll("chase/search/poll", seconds=0.3):
            # Once he knows of the thief, he looks all round, and further.
            in_sight = can_see(
                self._in_sight_context,
                target="thief",
                reach=self.sight * 1.6,
                angle=360.0,
            )
            lost_sight = not in_sight
            if lost_sight:
                self._exit_chase()
                self._exit_hunt()
                thief = position_of(self._thief_context, object="thief")
                thief_at = Vec2(thief.x, thief.z)
                self.last_seen = thief_at
                self._enter_unaware()
                self._enter_search()
                return True
        return self._check_hunt()

    def _exit_chase(self) -> None:
        self._stop("close_in")
        self._reached.discard("close_in/strike")
        self._reached.discard("close_in/search")
        self._timers.pop("chase/search/poll", None)
        self._state = "hunt"

    def _enter_strike(self) -> None:
        self._state = "strike"
        send(self._hit_context, event="strike")
        self._set_timer("strike/chase", 0.9)

    def _check_strike(self) -> bool:
        if self._due("strike/chase"):
            self._exit_strike()
            self._enter_chase()
            return True
        return self._check_hunt()

    def _exit_strike(self) -> None:
        self._timers.pop("strike/chase", None)
        self._state = "hunt"

    def _enter_dazzled(self) -> None:
        self._state = "dazzled"
        self.health = max(self.health - self._last_flash.damage, 0.0)
        self._set_timer("dazzled/hunt", 1.0)

    def _check_dazzled(self) -> bool:
        if self._due("dazzled/hunt"):
            self._exit_dazzled()
            self._enter_hunt()
            self._enter_chase()
            return True
        return self._check_on_duty()

    def _exit_dazzled(self) -> None:
        self._timers.pop("dazzled/hunt", None)
        self._state = "on_duty"

    def _enter_flee(self) -> None:
        self._state = "flee"
        self._do_run_away()
        self._set_timer("flee/patrol", 3.0)

    def _check_flee(self) -> bool:
        if self._due("flee/patrol"):
            self._exit_flee()
            self.health = min(self.health + 20, 100.0)
            self._enter_unaware()
            self._enter_patrol()
            return True
        return self._check_on_duty()

    def _exit_flee(self) -> None:
        self._stop("run_away")
        self._timers.pop("flee/patrol", None)
        self._state = "on_duty"

    def _enter_out_cold(self) -> None:
        self._state = "out_cold"
        destroy(self._collapse_context)

    def _exit_out_cold(self) -> None:
        self._state = None

    def _do_close_in(self) -> None:
        self._launch("close_in")

    def _tick_close_in(self) -> None:
        courage = self._courage(comrades=float(self.hunters - 1), health=self.health)
        if outcome := self._close_in.tick(
            self._close_in_context,
            target="thief",
            speed=courage.speed,
            stop_distance=26.0,
            turn_rate=540.0,
        ):
            self._stop("close_in")
            if outcome == "arrived":
                self._reached.add("close_in/strike")
            if outcome == "blocked":
                self._reached.add("close_in/search")

    def _do_go_and_look(self) -> None:
        self._launch("go_and_look")

    def _tick_go_and_look(self) -> None:
        if outcome := self._go_and_look.tick(
            self._go_and_look_context,
            point=from_2d(self.last_seen),
            speed=95.0,
            stop_distance=20.0,
            approach=True,
        ):
            self._stop("go_and_look")
            if outcome == "arrived":
                self._do_look_round()

    def _do_look_round(self) -> None:
        if not self._launch("look_round"):
            return
        self._look_round.start(self._look_round_context)

    def _tick_look_round(self) -> None:
        if self._look_round.tick(
            self._look_round_context,
            radius=60.0,
            home=from_2d(self.last_seen),
            speed=45.0,
            pause=0.4,
        ):
            self._stop("look_round")

    def _do_run_away(self) -> None:
        self._launch("run_away")

    def _tick_run_away(self) -> None:
        if self._run_away.tick(
            self._run_away_context,
            target="thief",
            speed=125.0,
            safe_distance=300.0,
            turn_rate=720.0,
        ):
            self._stop("run_away")

    def _do_walk_round(self) -> None:
        if not self._launch("walk_round"):
            return
        self._walk_round.start(self._walk_round_context, points=all_from_2d(self.route))

    def _tick_walk_round(self) -> None:
        if self._walk_round.tick(
            self._walk_round_context,
            points=all_from_2d(self.route),
            speed=55.0,
            pause=0.8,
            turn_rate=200.0,
        ):
            self._stop("walk_round")

    TICKS: ClassVar = {
        "close_in": _tick_close_in,
        "go_and_look": _tick_go_and_look,
        "look_round": _tick_look_round,
        "run_away": _tick_run_away,
        "walk_round": _tick_walk_round,
    }
    STATES: ClassVar = {
        "on_duty": State(
            None,
            _enter_on_duty,
            _exit_on_duty,
            react=_react_on_duty,
            check=_check_on_duty,
            polled=True,
        ),
        "unaware": State(
            "on_duty",
            _enter_unaware,
            _exit_unaware,
            react=_react_unaware,
            check=_check_unaware,
        ),
        "patrol": State("unaware", _enter_patrol, _exit_patrol),
        "search": State("unaware", _enter_search, _exit_search, check=_check_search),
        "hunt": State(
            "on_duty",
            _enter_hunt,
            _exit_hunt,
            check=_check_hunt,
            polled=True,
        ),
        "chase": State(
            "hunt",
            _enter_chase,
            _exit_chase,
            react=_react_chase,
            check=_check_chase,
        ),
        "strike": State("hunt", _enter_strike, _exit_strike, check=_check_strike),
        "dazzled": State(
            "on_duty",
            _enter_dazzled,
            _exit_dazzled,
            check=_check_dazzled,
        ),
        "flee": State("on_duty", _enter_flee, _exit_flee, check=_check_flee),
        "out_cold": State(None, _enter_out_cold, _exit_out_cold),
    }
