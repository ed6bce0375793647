"""Why a transition of a statechart, an activity or a recogniser did or didn't fire."""

from typing import Any

from ..actor import NEVER
from ..nfa import Nfa
from ..trace import Record, Tried
from ..trace_rows import Transition
from .answers import Answer, listed, tested
from .cases import Case
from .hearing import event_of, last_heard, unheard


class TransitionInquiry:
    """It tells of the latest chance that the transition had, or else of what it waits for."""

    def __init__(self, case: Case, row: Transition) -> None:
        self._case, self._row, self._records = case, row, case.records
        self._graph: Any = case.graph
        self._is_nfa = issubclass(case.graph, Nfa)
        self._active = "possible" if self._is_nfa else "active"

    def answer(self) -> Answer:
        """The answer."""
        row = self._row
        if row.never:
            return Answer("never", f"It can never fire, as {row.never}.")
        answer = self._on_event() if row.on else self._with_no_event()
        fired = [each for each in self._records if each.kind == "fired" and self._is_own(each)]
        if fired and not answer.fired:
            return answer.then(f"It last fired at tick {fired[-1].tick}.")
        return answer

    def _on_event(self) -> Answer:
        case, row = self._case, self._row
        if (place := last_heard(case, row.on)) < 0:
            return unheard(case, row.on) if row.node in case.active else self._inactive()
        heard, step = self._records[place], self._step_from(place + 1)
        when = f"At tick {heard.tick} it heard {event_of(heard).name!r}"
        if answer := self._own_part_in(step):
            return answer
        if not self._was_active(place):
            now = " It is now." * (row.node in case.active)
            text = f"{when}, but {row.node!r} wasn't {self._active}.{now}"
            return Answer("inactive", text, heard.tick)
        is_ignored = any(each.kind == "ignored" for each in step)
        if not is_ignored and (rival := next(filter(self._outranks, step), None)):
            return Answer("taken", f"{when}, but {self._title(rival)} took it first.", heard.tick)
        if row.timer:
            answer = Answer("timer", f"{when}, but its time hadn't come.", heard.tick)
            return answer.then(waiting.text if (waiting := self._timer()) else "")
        return Answer("inactive", f"{when}, but the graph stopped before its turn.", heard.tick)

    def _with_no_event(self) -> Answer:
        case, row = self._case, self._row
        places = (n for n in reversed(range(len(self._records))) if self._is_own(self._records[n]))
        place = next(places, -1)
        answer = self._own_part_in(self._step_from(place)) if place >= 0 else None
        entry = self._last_entry()
        if answer and answer.fired and (self._records[place].tick == case.tick or place > entry):
            return answer
        if place < entry:  # that was in an earlier visit
            answer = None
        if row.node not in case.active:
            return self._left(answer)
        if waiting := self._timer():
            return waiting
        due = case.timers.get(row.poll, 0) if row.poll else 0
        looks = f"It looks again in {case.time_to(due)}." if due > case.tick else ""
        if answer:
            return answer.then(looks)
        if looks:
            return Answer(
                "asleep", f"It sleeps between polls, and didn't look in these ticks. {looks}"
            )
        if self._is_nfa and not row.timer:
            return Answer("asleep", f"It is tried only as {row.node!r} becomes possible.")
        return Answer("asleep", "The graph didn't look at it in these ticks.")

    def _own_part_in(self, step: list[Record]) -> Answer | None:
        """What came of it, if it was so much as tried."""
        own = {each.kind: each for each in step if self._is_own(each)}
        if fired := own.get("fired"):
            earlier = (each for each in reversed(self._records) if each.kind == "tried")
            tried = next((e for e in earlier if self._is_own(e) and e.tick == fired.tick), None)
            values = tested(tried).values if tried else {}
            return Answer("fired", f"It fired at tick {fired.tick}.", fired.tick, values)
        if offered := own.get("offered"):
            return self._lost(offered, step)
        return tested(own["tried"]) if "tried" in own else None

    def _lost(self, offered: Record, step: list[Record]) -> Answer:
        when, state = f"At tick {offered.tick} it was enabled", self._row.node
        for each in step:
            if each.kind == "outranked" and each.node == state:
                text = f"{when}, but so was one of {each.value!r}, which leaves the same states."
                order = "The inner of two such wins, and else that of the earlier region."
                return Answer("conflict", f"{text} {order}", offered.tick)
        winner = next((e for e in step if e.kind == "fired" and e.node == state), None)
        if self._row.weighted:
            drawn = f"the draw chose {self._title(winner)}" if winner else "its weight was 0"
            return Answer("chance", f"{when}, but {drawn}.", offered.tick)
        return Answer("taken", f"{when}, but another came first.", offered.tick)

    def _timer(self) -> Answer | None:
        case, row = self._case, self._row
        if not row.timer or row.node not in case.active:
            return None
        due = case.timers.get(f"{row.node}/{row.timer}" if self._is_nfa else row.timer, NEVER)
        if due >= NEVER:
            return Answer(
                "timer", f"Its timer isn't running. It starts as {row.node!r} is entered."
            )
        return (
            Answer("timer", f"Its timer has {case.time_to(due)} left.") if due > case.tick else None
        )

    def _inactive(self) -> Answer:
        case = self._case
        others = sorted(case.active)
        if not self._is_nfa:
            others = [each for each in others if not self._graph._OUTLINE.children[each]]
        verb = "is" if len(others) == 1 else "are"
        text = f"{self._row.node!r} isn't {self._active}"
        text += f": {listed(others)} {verb}." if others else "."
        return Answer("inactive", text).then(case.stopped)

    def _left(self, last_try: Answer | None) -> Answer:
        """For a transition with no event, whose state isn't active."""
        answer, state = self._inactive(), self._row.node
        if (place := self._case.last(["exited"], [state])) < 0:
            return answer.then(last_try.text if last_try else "")
        tick = self._records[place].tick
        if last_try and last_try.tick == tick and last_try.reason != "guard":
            return last_try
        moves = [
            e for e in self._records[:place] if e.tick == tick and e.kind in ("fired", "offered")
        ]
        moves = [each for each in moves if self._targets_of(each)]
        moves = [each for each in moves if self._is_related(each)] or moves
        by = f", by {self._title(moves[-1])}" if moves else ""
        text = f"{answer.text} It was left at tick {tick}{by}."
        if last_try:
            return Answer("inactive", f"{text} {last_try.text}", tick, last_try.values)
        is_beaten = moves and self._outranks(moves[-1]) and not self._row.timer
        return Answer("taken" if is_beaten else "inactive", text, tick)

    # Reading the records.

    def _is_own(self, record: Record) -> bool:
        number = record.value.transition if isinstance(record.value, Tried) else record.value
        is_about = record.kind in ("tried", "offered", "fired") and record.node == self._row.node
        return is_about and number == self._row.number

    def _step_from(self, place: int) -> list[Record]:
        """Up to the next event or tick."""
        step: list[Record] = []
        for each in self._records[place:]:
            if each.kind == "heard" or each.tick != self._records[place].tick:
                break
            step.append(each)
        return step

    def _last_entry(self) -> int:
        return self._case.last(["entered"], [self._row.node])

    def _was_active(self, place: int) -> bool:
        state = self._row.node
        if not self._is_nfa:
            changes = ("entered", "exited")
            later = (e for e in self._records[place:] if e.kind in changes and e.node == state)
            change = next(later, None)
            return change.kind == "exited" if change else state in self._case.active
        if (before := self._case.last(["possible"], [""], place)) >= 0:
            possible: Any = self._records[before].value
            return self._graph.STATES[state] in possible
        return self._case.last(["possible"], [""]) < 0 and state in self._case.active

    def _is_related(self, move: Record) -> bool:
        if isinstance(move.value, str):  # an action's exit
            return True
        path = self._graph._OUTLINE.path
        return self._row.node in path[move.node] or move.node in path[self._row.node]

    def _outranks(self, move: Record) -> bool:
        if self._is_nfa or move.kind not in ("fired", "offered"):
            return False
        if move.node == self._row.node:
            return isinstance(move.value, int) and move.value < self._row.number
        return isinstance(move.value, str) or self._row.node in self._graph._OUTLINE.path[move.node]

    def _targets_of(self, move: Record) -> list[str]:
        is_exit = isinstance(move.value, str)
        return [str(move.value)] if is_exit else self._graph.ABOUT[move.node, move.value].to

    def _title(self, move: Record) -> str:
        if not isinstance(move.value, int):
            return f"the exit of {move.node!r} to {move.value!r}"
        to = self._targets_of(move)
        return f"transition {move.value + 1} of {move.node!r}" + (
            f" (to {listed(to)})" if to else ""
        )
