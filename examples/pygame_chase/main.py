"""Steal every gem. Run it with `python main.py`.

With `--debug`, saving a graph changes the guards at once, and the studio can attach. Otherwise
an edit takes `wirework compile . -o thievery/compiled`.
"""

import sys

import pygame
from thievery.drawing import Painter
from thievery.level import SIZE
from thievery.play import Heist


def steering() -> tuple[int, int]:
    """The way that the keys point."""
    held = pygame.key.get_pressed()
    right, left = held[pygame.K_RIGHT] or held[pygame.K_d], held[pygame.K_LEFT] or held[pygame.K_a]
    down, up = held[pygame.K_DOWN] or held[pygame.K_s], held[pygame.K_UP] or held[pygame.K_w]
    return right - left, down - up


def main() -> None:
    """Plays until the window is closed."""
    pygame.display.init()
    pygame.font.init()
    pygame.display.set_caption("The vault")
    heist, clock = Heist(), pygame.Clock()
    painter = Painter(pygame.display.set_mode(SIZE), heist)

    def show() -> bool:
        painter.draw()
        pygame.display.flip()
        return not pygame.event.peek(pygame.QUIT)

    if "--debug" in sys.argv:
        heist.runner.debug(show)
    while show():
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                return
            if event.type == pygame.KEYDOWN and event.key == pygame.K_SPACE:
                heist.flash()
            if event.type == pygame.KEYDOWN and event.key == pygame.K_r:
                heist.restart()
        heist.update(min(clock.tick(60) / 1000, 0.05), steering())


if __name__ == "__main__":
    main()
