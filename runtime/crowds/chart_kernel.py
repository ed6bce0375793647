"""Runs a crowd of statecharts by its generated kernel."""

import functools
import posixpath
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from ..actor import MAX_STEPS
from ..errors import RunawayError, SnapshotError, WireworkError
from ..events import SELF, Event, descriptors
from ..graph import Change
from . import callbacks, columns, saving
from . import chart_helpers as tasks
from .chart import ChartCrowd, Mask
from .chart_helpers import Flow, Offer, Sighting
from .columns import Column
from .crowd import CrowdWarning, agent_name
from .lists import PackedLists
from .noting import FIRST_SITE
from .rows import Rows, optional

_QUEUE = 16_384  # more than a step may take, so a full queue is a runaway
OUTBOX = 2 * _QUEUE
_ROOM = 4  # for each agent's delayed events, at first
MAX_DELAYED = 1024
_PROBES = 100
_FLOWS = 64


class KernelChart(ChartCrowd):
    """The generated class has the kernel, and these tables."""

    REGIONS: ClassVar[Mapping[str, str]] = {}  # the field that holds each one's innermost state
    HEARD: ClassVar[Sequence[str]] = ()  # the descriptors that it listens for
    FIELDS: ClassVar[Mapping[str, str]] = {}  # the payload's name for each field of a message
    AWAITS: ClassVar[Mapping[str, Sequence[str]]] = {}  # the events that each action sleeps until
    OBJECTS: ClassVar[Sequence[str] | None] = ()  # the paths that it uses. None: any text
    LISTS: ClassVar[Mapping[str, Sequence[str]]] = {}  # each list input's spans and items
    # For a world with a path map, the warnings of the nodes that ask Python about it, and of those
    # that the kernel can't run there at all.
    ASKING: ClassVar[Sequence[str]] = ()
    MAPLESS: ClassVar[Sequence[str]] = ()
    # Of a debug build: the field that holds the tick of each timer, and of each action's next turn.
    TIMERS: ClassVar[Mapping[str, str]] = {}
    ACTIONS: ClassVar[Mapping[str, str]] = {}

    def _begin(self, inputs: Mapping[str, Column]) -> None:
        self._is_stranded = False
        self._fields: dict[int, Any] = {}  # the flow fields whose arrays the kernel has
        self._lists: dict[str, PackedLists] = {}
        self._reset()
        if self._ground() is not None:
            for message in self.MAPLESS or self.ASKING:
                warnings.warn(message, CrowdWarning, stacklevel=5)
            if self.MAPLESS:
                super()._begin(inputs)
                return
        for name, column in inputs.items():
            columns.write(*self._cells(name), column, self._texts)
        if not self.context._is_dormant:
            self._run(tasks.BEGIN)

    def _start(self) -> None:
        if self._singles is not None:
            super()._start()
            return
        self._run(tasks.BEGIN)
        self._post()

    def _new_follower(self) -> Any:
        from .chart_following import ChartFollower

        return ChartFollower(self)

    def _ground(self) -> Any:
        agent = self.context._agent
        ask = getattr(agent.world, "path_map", None)
        return ask(agent.object) if ask else None

    def _answer(self, number: int) -> None:
        shared = self._shared
        if number <= FIRST_SITE:
            self._follower.answer(number)
        elif number == tasks.MAKE_ROOM:
            if shared.room >= MAX_DELAYED:
                raise RunawayError(
                    f"{self._graph.SOURCE}: an agent of a crowd can have at most {MAX_DELAYED:,} "
                    "delayed events waiting"
                )
            self._set_delayed(self._delayed(), self._agents.array["delayed"])
        elif number == tasks.FIND_PATH:
            shared.own_path = self._texts.code(agent_name(self.context._agent.name, shared.index))
        elif number == tasks.FIND_FLOW:
            flow = shared.flows[place := shared.flows_found % _FLOWS]
            field = self._fields[place] = self._ground().flow_field(flow.goal)
            flow.steps, flow.costs, flow.frame = field.steps, field.costs, field.frame
        else:
            self.IN_PYTHON[number].answer(shared, self._texts, self.context)

    def _reset(self) -> None:
        """Forgets an agent's turn that an error has broken off."""
        old = self._shared
        shared = self._shared = type(old)()
        shared.agents, shared.step = self._agents, 1
        shared.offers, shared.objects = Rows(Offer, len(self._graph.STATES)), Rows(Sighting, 0)
        shared.flows = Rows(Flow, _FLOWS)
        message = shared.FIELDS["inbox"].__args__[0]
        sizes = {"inbox": self._size, "draft": 2, "raised": _QUEUE, "queued": _QUEUE}
        for field, count in (sizes | {"outbox": OUTBOX, "told": 1}).items():
            if field in shared.FIELDS:
                setattr(shared, field, Rows(message, count))
        if "delays" in shared.FIELDS:
            shared.room = old.room or _ROOM
            shared.delays = old.delays if old.room else Rows(message, self._size * _ROOM)

    def _update(self) -> None:
        self._run(tasks.UPDATE)

    def _send(
        self,
        event: str,
        chosen: Mask,
        fields: Mapping[str, Column],
        types: Mapping[str, Any],
    ) -> None:
        inbox, texts = self._shared.inbox, self._texts
        inbox.array["name"], inbox.array["heard_as"] = texts.code(event), self._heard_as(event)
        inbox.array["is_chosen"] = chosen
        if self._follower:
            inbox.array["to"] = texts.code(SELF)
        for field, name in self.FIELDS.items():
            cells, kind = inbox.array[field], optional(inbox.row.FIELDS[field])
            given = columns.field_for(types[name]) if name in fields else None
            cells["present"] = given == kind
            if given == kind:
                columns.write(cells["value"], kind, fields[name], texts)
            elif given == kind | None:
                columns.write(cells, given, fields[name], texts)
        self._run(tasks.SEND)

    def _heard_as(self, event: str) -> int:
        family = descriptors(event).intersection(self.HEARD) - {"*"}
        return self._texts.code(max(family, key=len, default=""))

    def _stop(self, chosen: Mask) -> None:
        self._shared.inbox.array["is_chosen"] = chosen
        self._run(tasks.STOP)

    def _is_in(self, state: str) -> Mask:
        outline = self._graph._OUTLINE
        region = outline.region[state]
        if region is not None and region not in self.REGIONS:
            return np.zeros(self._size, bool)
        innermost = self._agents.array["state" if region is None else self.REGIONS[region]]
        last = state
        while outline.children[last]:
            last = outline.children[last][-1]
        return (innermost > outline.order[state]) & (innermost <= outline.order[last] + 1)

    def _finished(self) -> Mask:
        return self._agents.array["outcome"] != 0

    def _run(self, task: int) -> None:
        if self._is_stranded:
            raise WireworkError(
                f"{self._graph.SOURCE}: an error stopped an agent between two states. "
                "Restore a snapshot, or make the crowd again"
            )
        shared, agent = self._ready(), self.context._agent
        shared.task, shared.most_steps = task, MAX_STEPS
        shared.has_listener = agent.on_send is not None
        shared.home = self._texts.code(agent.name.rpartition("/")[0] or ".")
        shared.is_on_foot = self._is_on_foot()
        shared.has_map, shared.flows_found = (ground := self._ground()) is not None, 0
        if ground is not None:
            self._greys = ground._grid._grey  # kept alive, in case another thread paints the map
            shared.map_greys, shared.map_frame = self._greys, ground._place[:4]
        if shared.has_map and self.MAPLESS:
            raise WireworkError(f"{self.MAPLESS[0]} Give the world its map before making the crowd")
        self._look_round()
        self._pack_lists()
        try:
            while shared.index < self._size:  # it pauses when the outbox is half full
                self._call()
                self._empty_outbox()
        except BaseException as error:  # noqa: BLE001
            failure = self._runaway() if shared.is_runaway else error
            failure.add_note(f"{self._graph.SOURCE}: in agent {shared.index} of a crowd")
            self._is_stranded = not self._is_whole(shared.index)
            self._empty_outbox()
            self._reset()
            raise failure from None
        if self._follower:
            self._follower.end()
        self._forget_texts(*[shared.delays] if shared.room else [])

    def _call(self) -> None:
        callbacks.run(self.KERNEL, self._shared, self._answer)

    def _pack_lists(self) -> None:
        for name, (spans, items) in self.LISTS.items():
            codes, packed = self._cells(name)[0], self._lists.get(name)
            if not (packed and packed.is_of(codes, self._texts)):
                (item,) = self._shared.FIELDS[items].__args__
                packed = self._lists[name] = PackedLists(codes, self._texts, item)
            setattr(self._shared, spans, packed.spans)
            setattr(self._shared, items, packed.items)

    def _look_round(self) -> None:
        """Notes where the objects are that the chart may ask about."""
        texts, shared, agent = self._texts, self._shared, self.context._agent
        if self.OBJECTS == ():
            return
        if len(shared.objects) < len(texts.values):
            shared.objects = Rows(Sighting, 2 * len(texts.values))
        seen, world = shared.objects.array, agent.world
        seen["status"] = tasks.NOTHING
        is_gone = getattr(world, "is_gone", lambda _: True)
        for path in self.OBJECTS or texts.values:
            if path == ".":
                seen["status"][texts.code(path)] = tasks.OWN
            elif isinstance(path, str) and path and world:
                home = agent_name(agent.name, 0) if path[0] == "." else ""
                whole = posixpath.normpath(posixpath.join(home, path)) if home else path
                if (thing := world.find(whole)) is None:
                    seen["status"][texts.code(path)] = (
                        tasks.GONE if is_gone(whole) else tasks.MISSPELT
                    )
                else:
                    position, forward = world.position(thing), world.forward(thing)
                    seen[texts.code(path)] = tasks.OTHER, position.to_list(), forward.to_list()

    def _empty_outbox(self) -> None:
        if count := self._shared.sent:
            self._shared.sent = 0
            self._sent += self._events_in(self._shared.outbox, count)

    def _events_in(self, table: Rows[Any], count: int) -> list[Event]:
        rows, texts, name = table.array[:count], self._texts, self.context._agent.name
        payloads: list[dict[str, Any]] = [{} for _ in rows]
        for field, key in self.FIELDS.items():
            values = columns.read(rows[field], table.row.FIELDS[field], texts)
            for place in np.flatnonzero(rows[field]["present"]).tolist():
                payloads[place][key] = values[place]
        parts = zip(
            *(rows[key].tolist() for key in ("name", "to", "sender")), payloads, strict=True
        )
        return [
            Event(texts.values[event], texts.values[to], agent_name(name, sender), payload)
            for event, to, sender, payload in parts
        ]

    def _active(self, index: int) -> list[str]:
        row = self._agents.array[index]
        innermost = (self._texts.values[row[each]] for each in ("state", *self.REGIONS.values()))
        paths = (self._graph._OUTLINE.path[each or None] for each in innermost)
        return list({state: None for path in paths for state in path})

    def _is_whole(self, index: int) -> bool:
        if index >= self._size or self._agents.array["outcome"][index]:
            return True
        return self._graph._OUTLINE.is_configuration(self._active(index))

    def _runaway(self) -> RunawayError:
        """Takes the agent a few steps further, to see what it is going round."""
        shared, graph = self._shared, self._graph
        index, states, events = shared.index, set[str](), set[str]()
        shared.task, shared.most_steps = tasks.RESUME, 1
        for _ in range(_PROBES):
            leaves = (each for each in self._active(index) if not graph._OUTLINE.children[each])
            states.update(graph.STATES[each].id or each for each in leaves)
            for queue in filter(shared.FIELDS.__contains__, ("raised", "queued")):
                places = np.arange(
                    getattr(shared, f"{queue}_first"), getattr(shared, f"{queue}_end")
                )
                codes = np.unique(getattr(shared, queue).array["name"][places % _QUEUE])
                events.update(self._texts.values[code] for code in codes)
            try:
                self._call()
                break
            except RunawayError:
                continue
        shared.index = index
        parts = [", ".join(map(repr, sorted(states)))] if states else []
        parts += [f"the events {', '.join(map(repr, sorted(events)))}"] if events else []
        return RunawayError(
            f"{graph.SOURCE}: still going round {' with '.join(parts) or 'its actions'} after "
            f"{MAX_STEPS:,} steps in one tick. Break the loop with an event from outside, "
            "a guard that fails or a wait"
        )

    def _delayed(self) -> Column:
        """Every agent's delayed events, one agent after another."""
        shared, counts = self._shared, self._agents.array["delayed"]
        return shared.delays.array[(np.arange(shared.room) < counts[:, None]).ravel()]

    def _set_delayed(self, messages: Column, counts: Column) -> None:
        shared = self._shared
        shared.room = max(_ROOM, 1 << int(counts.max(initial=0)).bit_length())
        shared.delays = Rows(shared.delays.row, self._size * shared.room)
        shared.delays.array[(np.arange(shared.room) < counts[:, None]).ravel()] = messages

    def _save(self) -> dict[str, Any]:
        if self._is_stranded:
            raise SnapshotError(f"{self._graph.SOURCE}: a snapshot can't be taken in mid-step")
        saved, shared = super()._save(), self._shared
        if self.AWAITS:
            saved["awaits"] = {action: list(events) for action, events in self.AWAITS.items()}
        if shared.room:
            names = self._message_names()
            saved["delayed"] = saving.save(shared.delays, self._texts, names, self._delayed())
        return saved

    def _message_names(self) -> saving.Names:
        """Two events may each have a field of one name, with different types."""
        kinds = self._shared.delays.row.FIELDS
        return {
            field: f"payload.{name}:{saving.title_of(kinds[field])}"
            for field, name in self.FIELDS.items()
        }

    def _for_singles(self, data: Mapping[str, Any]) -> Mapping[str, Any] | None:
        return super()._for_singles(data) if self.MAPLESS and self._ground() is not None else None

    def _without_strangers(self, data: Mapping[str, Any], nodes: Iterable[str]) -> dict[str, Any]:
        """A snapshot less what this chart has no place for, and less the memory of some nodes."""
        rows, states = self._agents, {"", *self._graph.STATES}
        known = {key for key, *_ in saving.named_leaves(rows.array, rows.row, self._saved_names())}
        lost = tuple(f"nodes.{node}{end}" for node in nodes for end in ":/")
        kept = {
            key: column
            for key, column in data["rows"].items()
            if key in known and not key.startswith(lost)
            if not key.startswith("history.") or states.issuperset(column["texts"])
        }
        fields = tuple(self._message_names().values()) if self._shared.room else ()
        delayed = {
            key: column
            for key, column in data.get("delayed", {}).items()
            if not key.startswith("payload.") or key.rpartition(".")[0] in fields
        }
        return {**data, "rows": kept, "delayed": delayed}

    def _plan_load(self, data: Mapping[str, Any]) -> list[Change]:
        loaded, source = self._loaded_rows(data), self._graph.SOURCE
        self._check_states(loaded)
        loaded.array["wake"], counts = 0, loaded.array["delayed"]
        changes = [
            *self._plan_rows(loaded),
            functools.partial(setattr, self, "_is_stranded", False),
        ]
        if counts.min(initial=0) < 0 or (counts.any() and not self._shared.room):
            raise SnapshotError(f"{source}: the saved delayed events no longer fit the chart")
        if self._shared.room:
            saved = data.get("delayed", {})
            if counts.sum() != len(saved.get("tick", ())):
                raise SnapshotError(f"{source}: the snapshot lacks some of its delayed events")
            messages = Rows(self._shared.delays.row, int(counts.sum()))
            saving.load(messages, self._texts, self._message_names(), saved, source)
            events = (self._texts.values[code] for code in messages.array["name"].tolist())
            messages.array["heard_as"] = [*map(functools.cache(self._heard_as), events)]
            changes.append(functools.partial(self._set_delayed, messages.array, counts))
        return changes

    def _check_states(self, loaded: Rows[Any]) -> None:
        outline, texts = self._graph._OUTLINE, self._texts.values
        fields = {None: "state"} | dict(self.REGIONS)
        going = loaded.array[loaded.array["outcome"] == 0]
        for codes in set(zip(*(going[each].tolist() for each in fields.values()), strict=True)):
            innermost = {
                region: texts[code] for region, code in zip(fields, codes, strict=True) if code
            }
            fits = all(outline.region.get(each, "") == key for key, each in innermost.items())
            active = {state for each in innermost.values() if fits for state in outline.path[each]}
            if not (fits and outline.is_configuration(list(active))):
                message = f"the saved states {[*innermost.values()]} no longer fit the chart"
                raise SnapshotError(f"{self._graph.SOURCE}: {message}")
