"""Architecture: the nave, the courtyard and two rooms."""

import numpy as np
from kit import Model, Paint, arch_line, rounded

ASHLAR = Paint("ashlar", "#c4b39a")
CARVED = Paint("carved", "#cdbda4")
IRON = Paint("iron", "#25221f", 0.5)
BRASS = Paint("brass", "#e8b868", 0.28, 1.0)


def _rib(model: Model, paint: Paint, span: float, point: float, radius: float) -> None:
    model.tube(paint, np.pad(arch_line(span, point), ((0, 0), (0, 1))), radius)


def _lancet(model: Model, width: float, height: float, wall: float) -> None:
    with model.at((0, height, 0)):
        model.arch(ASHLAR, width, wall - height, 0.4, 0.9)
        with model.at((0, 0, 0.2)):
            _rib(model, CARVED, width, 0.9, 0.06)
    model.box(CARVED, (0.16, height + width * 0.8, 0.1))
    for y in np.arange(0.7, height + 0.1, 0.7):
        model.box(IRON, (width, 0.09, 0.05), (0, y, 0))


def bay() -> Model:
    """One side of four metres of the nave, whose axis is at x = 0: a window, a pier, a vault."""
    model = Model()
    with model.at((-5, 0, 0), (0, 90, 0)):
        model.box(ASHLAR, (4, 3.2, 0.4))
        model.box(ASHLAR, (4, 7, 0.4), (0, 8.5, 0))
        model.box(CARVED, (4, 0.16, 0.6), (0, 3.05, 0), 0.03)
        model.box(CARVED, (4, 0.45, 1.1), (0, 0, 0), 0.03)
        for x in (-1.35, 1.35):
            model.box(ASHLAR, (1.3, 5.3, 0.4), (x, 3.2, 0))
        with model.at((0, 3.2, 0)):
            _lancet(model, 1.4, 3.5, 5.3)
        for x in (-0.95, 0, 0.95):
            with model.at((x, 1.9, 0.22)):
                _rib(model, CARVED, 0.95, 0.9, 0.06)
        for x in (-1.425, -0.475, 0.475, 1.425):
            model.tube(CARVED, [(x, 0.4, 0.22), (x, 1.9, 0.22)], 0.06)
    for x, z, size in ((-4.6, 2, 1.0), (-4.2, 2, 0.5), (-4.6, 1.55, 0.45), (-4.6, 2.45, 0.45)):
        foot = [(0.5, 0.5), (0.52, 0.58), (0.46, 0.66), (0.4, 0.68), (0.36, 0.8), (0.36, 0.9)]
        head = [(0.36, 5.9), (0.43, 5.95), (0.36, 6.0), (0.42, 6.25), (0.6, 6.45)]
        with model.at((x, 0, z), scale=(size, 1, size)):
            model.lathe(CARVED, foot + head, 14)
    model.box(CARVED, (1.3, 0.52, 1.45), (-4.5, 0, 2), 0.04)
    model.box(CARVED, (1.3, 0.16, 1.5), (-4.5, 6.45, 2), 0.03)
    return model


def vault() -> Model:
    """Four metres of the nave's roof, with its ribs."""
    model = Model()
    with model.at((0, 8.4, 0)):
        model.arch(ASHLAR, 9.7, 7, 4, 0.3)
    with model.at((0, 6.6, 2)):
        model.arch(ASHLAR, 8.4, 8, 0.7, 0.45)
        for x in (-4.7, 4.7):
            model.box(ASHLAR, (1, 8, 0.7), (x, 0, 0))
        for z in (-0.35, 0.35):
            with model.at((0, 0, z)):
                _rib(model, CARVED, 8.4, 0.45, 0.13)
    return model


def gable() -> Model:
    """The nave's end: three lancets above a flight of steps."""
    model = Model()
    model.box(ASHLAR, (11, 3.6, 0.4))
    for x, height in ((-1.9, 4.2), (0, 5.6), (1.9, 4.2)):
        with model.at((x, 3.6, 0)):
            _lancet(model, 1.2, height, 12)
    for x, width in ((-4, 3), (-0.95, 0.7), (0.95, 0.7), (4, 3)):
        model.box(ASHLAR, (width, 12, 0.4), (x, 3.6, 0))
    for step in range(4):
        model.box(CARVED, (10, 0.17, 9 - step), (0, step * 0.17, 0), 0.02)
    return model


def ground() -> Model:
    """A level square of one metre, to be scaled."""
    model = Model()
    with model.at(turn=(-90, 0, 0)):
        model.panel(Paint("ground", "#ffffff"), 1, 1)
    return model


def plinth() -> Model:
    """A round pedestal, one metre high."""
    model = Model()
    foot = [
        (0.42, 0),
        (0.42, 0.07),
        (0.38, 0.08),
        *rounded([(0.38, 0.11), (0.32, 0.13), (0.32, 0.2)], 1),
    ]
    head = [(0.32, 0.86), (0.33, 0.9), (0.39, 0.93), (0.39, 0.99), (0.38, 1), (0.3, 1), (0, 1)]
    model.lathe(CARVED, foot + head, 40)
    return model


def court() -> Model:
    """Plastered walls, an arcade and a flight of stairs."""
    model = Model()
    rose, ochre = Paint("rose", "#d88c7c"), Paint("ochre", "#e6ac5c")
    lime, blue = Paint("lime", "#f0e2cc"), Paint("blue", "#2c6a86")
    model.box(rose, (16.4, 4.6, 0.5), (-5.2, 0, -2.25), 0.03)
    model.box(lime, (16.5, 0.1, 0.7), (-5.2, 4.6, -2.25), 0.02)
    for step in range(14):
        model.box(lime, (0.34, 0.2 * step + 0.2, 1.1), (-3.2 - 0.32 * step, 0, -1.45), 0.015)
    for z, paint in ((-2.6, ochre), (-6, lime), (-9.4, rose)):
        for x in (2.85, 5.55):
            model.box(paint, (0.9, 3.9, 0.6), (x, 0, z))
        model.box(paint, (4, 3.9, 0.6), (8, 0, z))
        with model.at((4.2, 2.2, z)):
            model.arch(paint, 1.8, 1.7, 0.6)
    model.box(blue, (12, 3.4, 0.4), (6, 0, -13))
    for z in np.arange(-1.6, 1.5, 0.34):
        model.box(Paint("timber", "#5c3420"), (6, 0.1, 0.08), (-8.3, 4.3, z))
    model.box(ochre, (2.6, 8, 2.6), (-4.5, 0, -7), 0.03)
    return model


def niches() -> Model:
    """A panelled wall with five arched recesses, over a long table."""
    model = Model()
    wall, back = Paint("wall", "#2c4a4c", 0.6), Paint("recess", "#5c7c78")
    model.box(back, (12, 5, 0.2), (0, 0, -0.6))
    model.box(wall, (12, 1.0, 1.0))
    model.box(Paint("sill", "#d8cfc0", 0.3), (12, 0.06, 1.15), (0, 1.0, 0), 0.012)
    model.box(wall, (12, 0.1, 1.14), (0, 3.05, 0), 0.02)
    model.box(BRASS, (12, 0.02, 1.04), (0, 3.0, 0))
    for x in np.arange(-3, 4) * 1.4:
        model.box(wall, (0.3, 4, 1.0), (x + 0.7, 1, 0))
        with model.at((x, 2.25, 0)):
            model.arch(wall, 1.1, 2.75, 1.0)
            line = [(-0.55, -1.2), *arch_line(1.1), (0.55, -1.2)]
            model.tube(BRASS, np.pad(line, ((0, 0), (0, 1)), constant_values=0.5), 0.014, 4)
    model.box(Paint("table", "#3a2a22", 0.35), (12, 0.62, 2.4), (0, 0, 1.7), 0.012)
    return model


def salon() -> Model:
    """A room of 9 by 8 metres with a reeded wall, and tall windows on its left."""
    model = Model()
    plaster, reed = Paint("plaster", "#e2d2bf"), Paint("reed", "#c07c60", 0.55)
    model.box(plaster, (9.4, 4.2, 0.2), (0, 0, -3.1))
    model.box(Paint("green", "#35564f"), (9.4, 4.2, 0.2), (0, 0, 5.1))
    model.box(plaster, (0.2, 4.2, 8.4), (4.6, 0, 1))
    model.box(plaster, (9.4, 0.2, 8.4), (0, 4.2, 1))
    model.box(plaster, (9, 0.14, 0.06), (0, 0, -2.98), 0.01)
    for x in np.arange(-4.4, 0.7, 0.13):
        model.tube(reed, [(x, 0, -2.99), (x, 4.2, -2.99)], 0.068, 10)
    with model.at((-4.6, 0, 1), (0, 90, 0)):
        for x in (-2.6, 0, 2.6):
            with model.at((x, 2.8, 0)):
                model.arch(plaster, 1.7, 1.4, 0.2)
            for dx in (-0.28, 0.28):
                model.box(IRON, (0.035, 3.7, 0.04), (x + dx, 0, 0))
        for x in (-3.9, -1.3, 1.3, 3.9):
            model.box(plaster, (0.9, 4.2, 0.2), (x, 0, 0))
        for y in (0.95, 1.9, 2.8):
            model.box(IRON, (8, 0.035, 0.04), (0, y, 0))
    return model


MODELS = (bay, vault, gable, ground, plinth, court, niches, salon)
