"""The vault's plan, and the world that the guards' graphs see."""

from typing import Any

import pygame

from wirework.runtime.hosting import SpriteWorld

TILE = 40
PLAN = (  # a wall is #, a gem is *, and the thief starts at T
    "########################",
    "#T....#.........#.....*#",
    "#.....#....*....#......#",
    "#.....#..#...#..#..##..#",
    "#..................##..#",
    "#......................#",
    "###..###..####..###..###",
    "#.........#*.#.........#",
    "#..#...#..#..#..#...#..#",
    "#....*............*....#",
    "#..#...#........#...#..#",
    "#..........##..........#",
    "####..###..##..###..####",
    "#*.........##.........*#",
    "########################",
)
SIZE = len(PLAN[0]) * TILE, len(PLAN) * TILE
ROUNDS = (  # each guard's, in tiles
    ((14, 1), (14, 5), (8, 5), (8, 1)),
    ((22, 5), (22, 2), (17, 2), (17, 5)),
    ((8, 11), (1, 11), (1, 7), (8, 7)),
    ((15, 7), (22, 7), (22, 11), (15, 11)),
)


def centre(column: float, row: float) -> pygame.Vector2:
    """The middle of a tile, in pixels."""
    return pygame.Vector2(column + 0.5, row + 0.5) * TILE


def places_of(mark: str) -> list[pygame.Vector2]:
    """The middles of the tiles that have a mark."""
    rows = enumerate(PLAN)
    return [centre(x, y) for y, row in rows for x, each in enumerate(row) if each == mark]


class Level(SpriteWorld):
    """The plan gives the guards their ways and their sight. Collisions are the game's own."""

    def __init__(self) -> None:
        self.set_grid(PLAN, TILE, clearance=15)
        self.blocks = [
            pygame.FRect(at - (TILE / 2, TILE / 2), (TILE, TILE)) for at in places_of("#")
        ]

    def set_position(self, thing: Any, position: tuple[float, float]) -> None:
        """Moves along one axis and then the other, and so slides along walls."""
        x, y = position
        for step in ({"centerx": x}, {"centery": y}):
            if (moved := thing.rect.move_to(**step)).collidelist(self.blocks) < 0:
                thing.rect = moved
