"""The game's animated characters, as agents. A game that has none loads no animation."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..game import Game

if TYPE_CHECKING:
    from ..animation.troupes import Character


def characters_of(game: Game, *, with_crowds: bool = False) -> "Iterator[tuple[str, Character]]":
    """Each that an animation graph poses, after the name of its agent. Of a crowd, the first."""
    systems = getattr(game.world, "_systems", None)
    if system := systems and systems.loaded.get("animation"):
        for each in system.characters.values():
            if each.part.graph and each.row >= 0:
                yield each.driver.path, each
        for herd in system.herds.values() if with_crowds else ():
            yield from (("", each) for each in herd.characters[:1] if each.part.graph)


def characters_for(game: Game, agent: str) -> "list[Character]":
    """Those of one agent, which may be of a crowd."""
    for crowd in game._schedule.crowds.values():
        if (number := crowd.index_at(agent)) is not None:
            system = game.world._systems.loaded.get("animation")
            herd = system and getattr(system, "herds", {}).get(crowd.owner.path)
            found = herd.characters[number : number + 1] if herd else []
            return [each for each in found if each.part.graph]
    return [each for name, each in characters_of(game) if name == agent]


def source_of(character: "Character") -> str:
    """Its graph's file."""
    assert character.part.graph
    return character.part.graph.SOURCE


def shown_by(game: Game, source: str, agent: str | None) -> "tuple[Character | None, bool]":
    """The agent's character that uses a file, or with no agent the first; and whether any does."""
    everyone = sorted(
        (each for _, each in characters_of(game, with_crowds=True)), key=lambda each: each.path
    )
    if not everyone:
        return None, False
    from .weights import uses_in

    troupes = {each.troupe for each in everyone}
    using = {t for t in troupes if any(uses_in(t.cast._work, source))}  # pyright: ignore[reportAttributeAccessIssue]
    candidates = everyone if agent is None else characters_for(game, agent)
    return next((each for each in candidates if each.troupe in using), None), bool(using)
