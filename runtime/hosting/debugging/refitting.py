"""Hot reload: moves a host's graphs onto new classes, as `reloading` does for a scene's."""

from collections.abc import Container, Mapping
from typing import Any

from ...context import Context
from ...graph import Graph
from ...jobs import Jobs
from ...reloading.edits import Edits
from ...reloading.merging import saved_state
from ...reloading.origins import Origin, _starts_of
from ...reloading.refitting import Refit
from ..game import Boards, HostedGame, owner_of
from ..saving import adopt, dormant, values_on
from ..stage import Stage
from .answers import Answers
from .watched import watched


def refit(game: HostedGame, classes: Mapping[str, type[Graph]], answers: Answers) -> list[str]:
    """Gives notes on what didn't fit. If it raises, the game has its old graphs."""
    edits = Edits(Origin(game.clock.rate), Origin(game.clock.rate), author_wins=True)
    rehearsal: Any = Stage.of(game)
    rehearsal._pass_through(answers.harmless)
    vars(rehearsal)["_jobs"] = Jobs()

    def rehearsed(graph: type[Graph], name: str) -> Graph:
        thing = game.ghost(owner_of(name))
        context = Context(
            seed=game.seed, clock=game.clock, world=rehearsal, object=thing, name=name
        )
        return dormant(graph, watched(context), game.members[name])

    boards, states, kept = Boards(), {}, set[str]()
    for name, old in game.graphs.items():
        noted = len(edits.notes)
        states[name] = saved_state(old, name, edits.notes)
        is_sound = noted == len(edits.notes) and not getattr(old, "_busy", False)
        kept |= {name} if is_sound and type(old) is classes[old.SOURCE] else set()
    values = values_on(game.boards)
    graphs = {
        name: (
            member,
            dormant(classes[member.source], game.context_of(name, member, boards), member),
        )
        for name, member in game.members.items()
    }
    for name in adopt(boards, values):
        edits.notes.append(f"Variable {name!r} started afresh: its value no longer fits its type.")
    # The edited ones go last, so that a shared variable's new start wins.
    for name in sorted(graphs, key=lambda each: each not in kept):
        old, (member, new), state = game.graphs[name], graphs[name], states[name]
        game.check_fit(member, new)
        if name not in kept:
            before, after = rehearsed(type(old), name), rehearsed(type(new), name)
            starts = _starts_of(before, edits.old.shapes), _starts_of(after, edits.new.shapes)
            state = Refit(name, edits, *starts, before, after, new).of(state)
        for change in new._plan_load(state):
            change()
        new.context._agent.draws = dict(old.context._agent.draws)
    game.replace(graphs, boards)
    return _once_each(edits.notes, graphs)


def _once_each(notes: list[str], names: Container[str]) -> list[str]:
    """A hundred enemies that lose the same state are one piece of news."""
    alike: dict[str, list[str]] = {}
    for note in dict.fromkeys(notes):
        name, _, rest = note.partition(" (")
        alike.setdefault(rest if name in names else note, []).append(note)
    return [
        f"{first} The same goes for {len(more)} more." if more else first
        for first, *more in alike.values()
    ]
