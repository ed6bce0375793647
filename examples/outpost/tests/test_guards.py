from pathlib import Path

import pytest

from wirework.compiler import load
from wirework.nodes import Vec3, distance

GRAPHS = Path(__file__).parents[1] / "graphs"
ALARIC = "guards/alaric"


def story(game, brain, seconds, until=None):
    """The states that a guard passes through."""
    seen = list(brain.states)
    for _ in range(round(seconds * 60)):
        if seen[-1] == until:
            break
        game.step()
        seen += [state for state in brain.states if state != seen[-1]]
    return seen


def test_the_table_places_the_guards_and_sets_their_inputs(game):
    assert [each.name for each in game.world.find("guards").children] == [
        *("alaric", "bertram", "cuthbert", "dunstan")
    ]
    assert tuple(game.world.find("guards/bertram").position) == (4, 0, 3)
    assert game.graphs["guards/bertram/brain"].speed == 2.8
    assert game.graphs["guards/dunstan/senses"].sight == 5


def test_left_alone_they_walk_their_rounds_and_the_player_is_safe_where_he_starts(game):
    brains = {each: game.graphs[f"{each.path}/brain"] for each in game.world.tagged("guard")}
    unvisited = {each: list(brain.route) for each, brain in brains.items()}
    for _ in range(18 * 5):
        game.advance(0.2)
        assert all(brain.states == ["patrol"] for brain in brains.values())
        for each, points in unvisited.items():
            points[:] = [at for at in points if distance(at, game.world.position(each)) > 0.2]
    assert not any(unvisited.values())


@pytest.mark.parametrize(
    ("player", "guard", "facing", "sees"),
    [
        ((1.5, 0, 2), (1.5, 0, -2), (0, 0, 1), True),
        ((1.5, 0, 2), (1.5, 0, -2), (1, 0, 0), False),  # outside his cone
        ((1.5, 0, 4), (1.5, 0, -2), (0, 0, 1), False),  # too far
        ((6.8, 0, 0), (6.8, 0, -4.6), (0, 0, 1), False),  # behind the tent
        ((4.2, 0, 8), (4.2, 0, 5), (0, 0, 1), True),  # over the low fence
    ],
)
def test_what_he_sees(game, stage, player, guard, facing, sees):
    brain = stage(player, ALARIC, guard, facing)
    brain.route = [Vec3(guard)]
    game.advance(0.3)
    assert brain.states == ["chase" if sees else "patrol"]


def test_he_goes_round_the_fence_to_get_at_the_player(game, stage):
    brain = stage((4.2, 0, 7.9), ALARIC, (4.2, 0, 5.0))
    guard, trail = game.world.find(ALARIC), []
    while brain.states != ["attack"]:
        assert len(trail) < 6 * 60
        trail.append(game.step() or guard.position)
    assert guard.position.z > 7 and min(each.x for each in trail) < 2  # the fence ends at x = 2.2


def test_he_searches_for_a_player_who_has_got_away_and_then_gives_up(game, stage):
    brain = stage((1.5, 0, 2), ALARIC, (1.5, 0, -3))
    assert story(game, brain, 1, until="chase") == ["patrol", "chase"]
    brain.speed = 0.5
    game.world.teleport(game.world.find("player"), Vec3(-8, 0, 9))
    assert story(game, brain, 7) == ["chase", "search"]
    assert distance(game.world.find(ALARIC).position, Vec3(1.5, 0, 2)) < 0.6
    assert story(game, brain, 1) == ["search", "patrol"]


def test_he_does_not_hunt_for_ever_a_player_whom_he_cannot_see(game, stage):
    brain = stage((-8, 0, 9), ALARIC, (1.5, 0, -3))
    brain.speed = 0.5
    brain.send("hurt")  # as by a crate from afar, so no sight is lost
    assert story(game, brain, 5, until="search") == ["chase", "search"]


@pytest.mark.parametrize(("steps_aside", "health"), [(False, 86), (True, 100)])
def test_the_ground_turns_red_in_time_to_avoid_his_thrust(game, bot, stage, steps_aside, health):
    brain = stage((1.5, 0, 2), ALARIC, (1.5, 0, -1))
    assert story(game, brain, 2, until="attack")[-1] == "attack"
    game.advance(0.3)  # a person's reaction
    assert bot.attacker() and game.graphs["player/wounds"].health == 100
    if steps_aside:
        bot.dodge(Vec3(1, 0, 0))
        game.input.release("move")
    game.advance(0.7)
    assert game.graphs["player/wounds"].health == health


def test_morale_breaks_sooner_alone_and_never_with_full_nerve():
    morale = load(GRAPHS / "morale.graph.toml")()

    def breaks_at(**others):
        healths = (each for each in range(100, 0, -1) if morale(health=each, **others).breaks)
        return next(healths, 0)

    alone, among_friends = (breaks_at(comrades=count, nerve=0.0) for count in (0.0, 4.0))
    assert 82 > alone > among_friends > breaks_at(comrades=4.0, nerve=0.3) > 0
    assert breaks_at(comrades=0.0, nerve=1.0) == 0


def test_a_wounded_guard_flees_and_can_be_run_down(game, bot, stage):
    brain = stage((1.5, 0, 2), "guards/cuthbert", (1.5, 0, -1))
    bot.play(15, until=lambda: brain.is_in("flee"))
    assert brain.states == ["flee"] and 0 < brain.health < 50
    guard = game.world.find("guards/cuthbert")
    gap = distance(bot.here, bot.place(guard))
    game.advance(0.5)
    assert distance(bot.here, bot.place(guard)) > gap + 1
    bot.play(4, until=lambda: not brain.is_in("flee"))
    assert brain.states == ["dead"]
    game.advance(1)
    assert game.world.forward(game.world.find("guards/cuthbert/figure")).y > 0.9  # on his back
