from pathlib import Path

import pygame
import pytest
from thievery.compiled.courage import Courage
from thievery.drawing import Painter
from thievery.level import ROUNDS, SIZE, centre

from wirework.cli import main

PROJECT = Path(__file__).parents[1]


def play(heist, seconds, way=(0, 0)):
    for _ in range(round(seconds * 20)):
        heist.update(1 / 20, way)


def lone_guard(heist, thief_at):
    """The first, who sets out eastwards from tile (8, 1)."""
    guard, *others = heist.guards
    for each in others:
        each.kill()
    heist.thief.rect.center = centre(*thief_at)
    return guard, guard.mind


def test_the_compiled_graphs_are_those_of_the_graph_files():
    assert main(["compile", str(PROJECT), "-o", str(PROJECT / "thievery/compiled"), "--check"]) == 0


def test_guards_walk_their_rounds_while_the_thief_keeps_out_of_sight(heist):
    play(heist, 2)
    for guard, tiles in zip(heist.guards, ROUNDS, strict=True):
        expected = centre(*tiles[-1]).move_towards(centre(*tiles[0]), 2 * 55)
        assert guard.at.distance_to(expected) < 1 and guard.mind.states == ["patrol"]


@pytest.mark.parametrize(
    ("thief_at", "state"),
    [((12, 1), "chase"), ((14, 1), "patrol"), ((7, 1), "patrol"), ((17, 1), "patrol")],
    ids=["ahead", "too far", "behind him", "behind a wall"],
)
def test_a_guard_chases_only_what_he_sees(heist, thief_at, state):
    _, mind = lone_guard(heist, thief_at)
    if thief_at == (17, 1):
        mind.sight = 999
    play(heist, 0.3)
    assert mind.states == [state]


def test_a_thief_who_stands_still_is_caught_and_can_try_again(heist):
    lone_guard(heist, (12, 1))
    play(heist, 6)
    assert heist.ending == "caught"
    heist.restart()
    play(heist, 0.5)
    assert heist.ending is None and [each.mind.hunters for each in heist.guards] == [0] * 4


def test_a_guard_goes_round_a_wall_to_where_he_lost_the_thief_and_then_gives_up(heist):
    guard, mind = lone_guard(heist, (12, 1))
    play(heist, 0.2)
    heist.thief.rect.center = centre(4, 3)
    play(heist, 0.4)
    assert mind.states == ["search"]
    heist.thief.rect.center = centre(22, 13)
    play(heist, 4)
    assert guard.at.distance_to(centre(4, 3)) < 70
    play(heist, 2)
    assert mind.states == ["patrol"]


def test_an_alarm_brings_those_who_are_near(heist):
    heist.thief.rect.center = centre(12, 1)
    play(heist, 0.3)
    states = [each.mind.states[0] for each in heist.guards]
    near = [each.at.distance_to(heist.thief.at) < 380 for each in heist.guards]
    assert states == ["chase", *("search" if each else "patrol" for each in near[1:])]
    assert set(near) == {True, False}


def test_a_lone_guard_who_is_flashed_fights_on_then_flees_then_falls(heist):
    guard, mind = lone_guard(heist, (10, 1))
    for state in ("chase", "flee"):
        heist.flashed_at -= 9
        heist.flash()
        assert mind.states == ["dazzled"]
        play(heist, 1.1)
        assert mind.states == [state]
    heist.flashed_at -= 9
    heist.flash()
    play(heist, 0.1)
    assert not guard.alive()


def test_wounds_sap_courage_and_company_restores_it():
    courage = Courage()
    assert courage(health=100).speed > courage(health=60).speed > courage(health=20).speed
    assert courage(health=20).fails and not courage(health=20, comrades=2).fails


def test_walls_stop_the_thief_and_the_last_gem_wins(heist):
    play(heist, 0.5, (-1, 0))
    assert 40 <= heist.thief.rect.left < 48
    heist.gems = [centre(1, 3)]
    play(heist, 1, (0, 1))
    assert heist.ending == "won"


def test_a_lantern_lights_the_floor_before_its_guard(heist):
    pygame.font.init()
    screen = pygame.Surface(SIZE)
    Painter(screen, heist).draw()
    assert screen.get_at(centre(9, 1)).r > screen.get_at(centre(7, 1)).r + 50
