"""Why an event that something waits for has not come."""

from collections.abc import Sequence

from ..events import EVERYONE, HOST, SELF, Event, descriptors
from ..object_paths import whole_path
from ..trace import Record
from .answers import Answer, listed
from .cases import Case


def event_of(record: Record) -> Event:
    """Of a `heard`, `sent` or `posted` record."""
    assert isinstance(record.value, Event)
    return record.value


def last_heard(case: Case, wanted: Sequence[str]) -> int:
    """The place of the latest record of hearing any of some descriptors, or -1."""
    places = reversed(range(len(case.records)))
    heard = (place for place in places if case.records[place].kind == "heard")
    return next((place for place in heard if _matches(case.records[place], wanted)), -1)


def unheard(case: Case, wanted: Sequence[str]) -> Answer:
    """For when `last_heard` finds none."""
    names = [event_of(each).name for each in case.records if each.kind == "heard"]
    others = f"It heard {listed(names)}." if names else "It heard no event."
    sending = [each for each in case.post if _matches(each, wanted)]
    for record in reversed(sending):
        if _is_for(record, case.agent) and record.agent != case.agent:
            when = f"{event_of(record).name!r} was sent at tick {record.tick}"
            if case.is_paused:
                text = f"{when}, but the game is paused, and this graph isn't `while_paused`."
                return Answer("unheard", text, record.tick)
            if record.kind == "sent" and record.tick == case.tick:
                return Answer("unheard", f"{when}, and arrives in the next tick.", record.tick)
            text = f"{when}, but this graph wasn't listening for it then. {others}"
            return Answer("unheard", text, record.tick)
    if sending:
        record, event = sending[-1], event_of(sending[-1])
        to = {SELF: event.sender, HOST: f"the host of {record.use}"}.get(
            event.to, _receiver(record)
        )
        text = f"At tick {record.tick}, {event.name!r} went to {to!r}, and not to this object."
        return Answer("elsewhere", f"{text} {others}", record.tick)
    return Answer("unheard", f"It waits for {listed(wanted, 'or')}, which didn't come. {others}")


def _matches(record: Record, wanted: Sequence[str]) -> bool:
    return not descriptors(event_of(record).name).isdisjoint(wanted)


def _home_of(agent: str) -> str:
    return agent.rpartition("/")[0] or "."


def _receiver(record: Record) -> str:
    """A game has made whole the paths of the events that it posts."""
    to = event_of(record).to
    return to if record.kind == "posted" else whole_path(_home_of(record.agent), to)


def _is_for(record: Record, agent: str) -> bool:
    is_own = event_of(record).to in (SELF, HOST)
    return not is_own and _receiver(record) in (EVERYONE, _home_of(agent), agent)
