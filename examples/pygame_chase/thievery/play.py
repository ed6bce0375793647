"""The rules of the game. What the guards do is in graphs/guard.graph.toml."""

import itertools
from typing import Literal

import pygame

from wirework.runtime.hosting import Message, Runner

from .compiled.guard import Guard
from .level import ROUNDS, Level, centre, places_of

SPEED = 150  # pixels a second
FLASH_REACH, FLASH_DAMAGE, RECHARGE = 100, 40, 2.0
HEARTS = 3
GRACE = 1.0  # seconds for which a thief who was hit can't be hit again


class Figure(pygame.sprite.Sprite):
    """The thief, or a guard."""

    rect: pygame.FRect
    mind: Guard  # a guard's statechart

    def __init__(self, at: pygame.Vector2, *groups: "pygame.sprite.Group[Figure]") -> None:
        super().__init__(*groups)
        self.rect = pygame.FRect(at - (10, 10), (20, 20))  # pyright: ignore[reportIncompatibleMethodOverride]

    @property
    def at(self) -> pygame.Vector2:
        return pygame.Vector2(self.rect.center)


class Heist:
    """One game. It needs no window."""

    def __init__(self, seed: int = 0) -> None:
        self.level = Level()
        self.runner = Runner(self.level, seed=seed)
        self.runner.on("strike", self._take_a_blow)
        self.runner.on("alarm", self._ring)
        self.thief = Figure(places_of("T")[0])
        self.level.add(self.thief, "thief")
        self.guards: pygame.sprite.Group[Figure] = pygame.sprite.Group()
        self.time = 0.0
        self.restart()

    def restart(self) -> None:
        """Killing a sprite is all that it takes to end its graphs."""
        for guard in self.guards:
            guard.kill()
        self.thief.rect.center = places_of("T")[0]
        self.gems, self.hearts = places_of("*"), HEARTS
        self.flashed_at = self.hit_at = self.time - 99
        self.alarms: list[tuple[float, pygame.Vector2]] = []
        for tiles in ROUNDS:
            route = [centre(*each) for each in tiles]
            guard = Figure(route[-1], self.guards)
            guard.mind = self.runner.add(Guard, guard, route=route)

    @property
    def ending(self) -> Literal["won", "caught"] | None:
        return "caught" if self.hearts <= 0 else None if self.gems else "won"

    def update(self, seconds: float, way: tuple[float, float] = (0, 0)) -> None:
        """Plays one frame, in which the thief heads some way."""
        self.time += seconds
        if self.ending:
            self.runner.advance(0)  # the studio can still reach it
            return
        if any(way):
            x, y = self.thief.at + pygame.Vector2(way).normalize() * SPEED * seconds
            self.level.set_position(self.thief, (x, y))
        self.gems = [gem for gem in self.gems if gem.distance_to(self.thief.at) > 22]
        self.runner.advance(seconds)
        for first, second in itertools.permutations(self.guards, 2):  # they jostle, and don't merge
            if 0 < first.at.distance_to(second.at) < 26:
                x, y = first.at.move_towards(second.at, -40 * seconds)
                self.level.set_position(first, (x, y))

    def flash(self) -> None:
        """Dazzles the guards who are near, and not behind a wall."""
        if self.ending or self.time < self.flashed_at + RECHARGE:
            return
        self.flashed_at = self.time
        for guard in self.guards:
            is_hidden = self.level.first_hit(self.thief.rect.center, guard.rect.center, ())
            if guard.at.distance_to(self.thief.at) <= FLASH_REACH and not is_hidden:
                guard.mind.send("flash", damage=FLASH_DAMAGE)

    def _take_a_blow(self, _: Message) -> None:
        if self.time >= self.hit_at + GRACE:
            self.hearts, self.hit_at = self.hearts - 1, self.time

    def _ring(self, alarm: Message) -> None:
        self.alarms = [*self.alarms[-3:], (self.time, alarm.sender.at)]
