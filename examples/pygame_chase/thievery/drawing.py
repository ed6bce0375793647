"""Paints the game, from shapes alone."""

import math
import random

import pygame
from pygame import Color, Surface, Vector2

from wirework.runtime.hosting import RayHit

from .level import PLAN, SIZE, TILE
from .play import FLASH_REACH, GRACE, HEARTS, RECHARGE, Figure, Heist

INK, PAPER = Color("#0d1020"), Color("#f2ecdc")
THIEF, GEM, HEART = Color("#58d6c0"), Color("#7fd4ff"), Color("#ff5f6d")
# The colour of a guard's lantern and the sign over his head, by his state.
MOODS = {
    "patrol": (Color("#ffd98a"), ""),
    "search": (Color("#ffab4d"), "?"),
    "chase": (Color("#ff5a4d"), "!"),
    "strike": (Color("#ff5a4d"), "!"),
    "dazzled": (Color("#70707c"), "* *"),
    "flee": (Color("#8fa8ff"), "…"),
}
HELP = "Arrows or WASD: sneak     Space: flash     R: again"


def _floor() -> Surface:
    floor, dice = Surface(SIZE), random.Random(1)
    floor.fill("#1b2038")
    for x in range(0, SIZE[0], TILE):
        for y in range(0, SIZE[1], TILE):
            shade = Color("#252c4a").lerp("#2e375a", dice.random())
            pygame.draw.rect(floor, shade, (x + 1, y + 1, TILE - 2, TILE - 2), border_radius=3)
    return floor


def _walls() -> Surface:
    walls = Surface(SIZE, pygame.SRCALPHA)
    solid = {(x, y) for y, row in enumerate(PLAN) for x, mark in enumerate(row) if mark == "#"}
    for x, y in solid:
        walls.fill((5, 6, 16, 110), (x * TILE + 4, y * TILE + 7, TILE, TILE))
    for x, y in solid:
        block = pygame.Rect(x * TILE, y * TILE, TILE, TILE)
        walls.fill("#4d5782", block)
        if (x, y - 1) not in solid:
            walls.fill("#7380b3", (*block.topleft, TILE, 2))
        if (x, y + 1) not in solid and y + 1 < len(PLAN):
            walls.fill("#343b60", (block.x, block.bottom - 12, TILE, 12))
            walls.fill("#292f4f", (block.centerx, block.bottom - 12, 1, 12))
    return walls


def _glow(radius: int) -> Surface:
    """White in the middle, and black at the rim."""
    glow = Surface((2 * radius, 2 * radius))
    for ring in range(radius, 0, -1):
        shade = Color("black").lerp("white", (1 - ring / radius) ** 0.8)
        pygame.draw.circle(glow, shade, (radius, radius), ring)
    return glow


class Painter:
    """It only reads the game, so it can also show the past that a debugger has put there."""

    def __init__(self, screen: Surface, heist: Heist) -> None:
        self._screen, self._heist = screen, heist
        self._floor, self._walls = _floor(), _walls()
        self._glows: dict[int, Surface] = {}
        self._font, self._title = pygame.Font(None, 24), pygame.Font(None, 84)

    def draw(self) -> None:
        """Paints one frame."""
        screen, heist = self._screen, self._heist
        screen.blit(self._floor)
        for guard in heist.guards:
            self._lantern(guard)
        for gem in heist.gems:
            self._shine(gem, 36, GEM.lerp("black", 0.7))
        self._shine(heist.thief.at, 54, THIEF.lerp("black", 0.8))
        screen.blit(self._walls)
        for gem in heist.gems:
            self._gem(gem + Vector2(0, 3 * math.sin(3 * heist.time + gem.x)))
        for guard in heist.guards:
            self._guard(guard)
        self._thief()
        for since, at in heist.alarms:
            self._ripple(at, (heist.time - since) / 0.6, 120, MOODS["chase"][0])
        self._ripple(heist.thief.at, (heist.time - heist.flashed_at) / 0.3, FLASH_REACH, PAPER)
        self._signs()

    def _mood(self, guard: Figure) -> tuple[Color, str]:
        states = guard.mind.states
        return next((MOODS[each] for each in states if each in MOODS), MOODS["patrol"])

    def _shine(self, at: Vector2, radius: int, color: Color, shape: Surface | None = None) -> None:
        if radius not in self._glows:
            self._glows[radius] = _glow(radius)
        light = shape or Surface((2 * radius, 2 * radius))
        if shape is None:
            light.fill(color)
        light.blit(self._glows[radius], special_flags=pygame.BLEND_MULT)
        self._screen.blit(light, at - (radius, radius), special_flags=pygame.BLEND_ADD)

    def _lantern(self, guard: Figure) -> None:
        """Its light ends where his sight does, since both ask the same walls."""
        level, mind = self._heist.level, guard.mind
        ahead, radius = self._facing(guard) * mind.sight, round(mind.sight * 1.25) + 1
        rim = [guard.at]
        for step in range(41):
            x, y = guard.at + ahead.rotate(mind.view * (step / 40 - 0.5))
            hit = level.first_hit(guard.rect.center, (x, y), ())
            rim.append(Vector2(*hit.point) if isinstance(hit, RayHit) else Vector2(x, y))
        cone, color = Surface((2 * radius, 2 * radius)), self._mood(guard)[0].lerp("black", 0.45)
        pygame.draw.polygon(cone, color, [each - guard.at + (radius, radius) for each in rim])
        self._shine(guard.at, radius, color, cone)

    def _facing(self, guard: Figure) -> Vector2:
        return Vector2(*self._heist.level.direction_of(guard))

    def _guard(self, guard: Figure) -> None:
        screen, at, ahead = self._screen, guard.at, self._facing(guard)
        color, sign = self._mood(guard)
        pygame.draw.aacircle(screen, INK, at, 14)
        for side in (-90, 90):
            pygame.draw.aacircle(screen, "#9c3d54", at + ahead.rotate(side) * 8, 6)
        pygame.draw.aacircle(screen, "#c9cfe6", at, 8)
        pygame.draw.line(screen, INK, at + ahead.rotate(-50) * 6, at + ahead.rotate(50) * 6, 3)
        pygame.draw.aacircle(screen, color, at + ahead.rotate(30) * 14, 4)
        if (health := guard.mind.health) < 100:
            screen.fill(INK, (at + Vector2(-15, 17), (30, 6)))
            screen.fill(HEART, (at + Vector2(-14, 18), (0.28 * health, 4)))
        self._write(sign, color, center=at - (0, 26))

    def _thief(self) -> None:
        screen, heist, at = self._screen, self._heist, self._heist.thief.at
        is_blinking = heist.time < heist.hit_at + GRACE and heist.time % 0.2 < 0.1
        pygame.draw.aacircle(screen, INK, at, 13)
        pygame.draw.aacircle(screen, HEART if is_blinking else THIEF, at, 11)
        pygame.draw.rect(screen, INK, (at + Vector2(-10, -5), (20, 8)), border_radius=4)
        for side in (-4, 4):
            pygame.draw.aacircle(screen, PAPER, at + Vector2(side, -1), 2)
        if (charge := (heist.time - heist.flashed_at) / RECHARGE) < 1:
            pygame.draw.arc(screen, PAPER, (at - (17, 17), (34, 34)), 0, math.tau * charge, 2)

    def _gem(self, at: Vector2) -> None:
        top, left, right, foot = (at + each for each in ((0, -11), (-9, -2), (9, -2), (0, 11)))
        pygame.draw.polygon(self._screen, GEM, [top, right, foot, left])
        pygame.draw.polygon(self._screen, GEM.lerp("white", 0.6), [top, at, left])
        pygame.draw.polygon(self._screen, GEM.lerp(INK, 0.35), [at, right, foot])

    def _ripple(self, at: Vector2, share: float, radius: float, color: Color) -> None:
        if 0 < share < 1:
            width = math.ceil(5 * (1 - share))
            pygame.draw.aacircle(self._screen, color, at, radius * math.sqrt(share), width)

    def _signs(self) -> None:
        screen, heist = self._screen, self._heist
        for index in range(HEARTS):
            at, color = Vector2(28 + 28 * index, 12), HEART if index < heist.hearts else INK
            for side in (-5, 5):
                pygame.draw.aacircle(screen, color, at + Vector2(side, 0), 6)
            pygame.draw.polygon(screen, color, [at + each for each in ((-10, 3), (10, 3), (0, 13))])
        self._gem(Vector2(SIZE[0] - 86, 15))
        self._write(f"{len(heist.gems)} left", PAPER, midleft=Vector2(SIZE[0] - 68, 16))
        if heist.ending:
            screen.fill((90, 90, 110), special_flags=pygame.BLEND_MULT)
            words = "The vault is yours" if heist.ending == "won" else "Caught"
            title = self._title.render(words, True, PAPER)
            screen.blit(title, title.get_rect(center=screen.get_rect().center))
        self._write(HELP, PAPER, center=Vector2(SIZE[0] / 2, SIZE[1] - 18))

    def _write(self, text: str, color: Color, **where: Vector2) -> None:
        image = self._font.render(text, True, color)
        self._screen.blit(image, image.get_rect(**where))
