import pytest

from wirework.compiler.testing import expect
from wirework.nodes import Vec3, distance

ALARIC = "guards/alaric"


def entered(guard):
    """The states that he has come into since the last `forget`, less those of his subgraphs."""
    return [each.name for each in guard.history if each.verb == "entered" and "/" not in each.name]


def test_the_table_places_the_guards_and_sets_their_inputs(game):
    names = [each.name for each in game.object("guards").children]
    assert names == ["alaric", "bertram", "cuthbert", "dunstan"]
    expect(game.object("guards/bertram"), tolerance=0).to_be_at((4, 0, 3))
    expect(game.graph("guards/bertram/brain")).to_have(speed=2.8)
    expect(game.graph("guards/dunstan/senses")).to_have(sight=5)


def test_left_alone_they_walk_their_rounds_and_the_player_is_safe_where_he_starts(game):
    brains = [game.graph(f"{each.path}/brain") for each in game.world.tagged("guard")]
    unvisited = {brain.object: brain["route"] for brain in brains}
    for _ in range(18 * 5):
        game.advance(0.2)
        for each, points in unvisited.items():
            points[:] = [at for at in points if distance(at, game.world.position(each)) > 0.2]
    assert [entered(brain) for brain in brains] == [["alive", "patrol"]] * 5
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
    brain["route"] = [guard]
    game.advance(0.3)
    expect(brain).to_be_in("chase" if sees else "patrol")


def test_he_goes_round_the_fence_to_get_at_the_player(stage):
    brain, trail = stage((4.2, 0, 7.9), ALARIC, (4.2, 0, 5.0)), []
    brain.run_until(lambda: trail.append(brain.object.position) or brain.is_in("attack"), within=6)
    assert trail[-1].z > 7 and min(each.x for each in trail) < 2  # the fence ends at x = 2.2


def test_he_searches_for_a_player_who_has_got_away_and_then_gives_up(game, stage):
    brain = stage((1.5, 0, 2), ALARIC, (1.5, 0, -3))
    expect(brain, within=1).to_be_in("chase")
    brain["speed"] = 0.5
    game.world.teleport(game.object("player"), Vec3(-8, 0, 9))
    game.advance(7)
    assert entered(brain) == ["alive", "patrol", "chase", "search"]
    expect(brain.object, tolerance=0.6).to_be_at((1.5, 0, 2))
    game.forget()
    game.advance(1)
    assert entered(brain) == ["patrol"]


def test_he_does_not_hunt_for_ever_a_player_whom_he_cannot_see(stage):
    brain = stage((-8, 0, 9), ALARIC, (1.5, 0, -3))
    brain["speed"] = 0.5
    brain.forget()
    brain.send("hurt")  # as by a crate from afar, so no sight is lost
    expect(brain, within=5).to_be_in("search")
    assert entered(brain) == ["chase", "search"]


@pytest.mark.parametrize(("steps_aside", "health"), [(False, 86), (True, 100)])
def test_the_ground_turns_red_in_time_to_avoid_his_thrust(game, bot, stage, steps_aside, health):
    brain, wounds = stage((1.5, 0, 2), ALARIC, (1.5, 0, -1)), game.graph("player/wounds")
    expect(brain, within=2).to_be_in("attack")
    game.advance(0.3)  # a person's reaction
    assert bot.attacker()
    expect(wounds).to_have(health=100)
    if steps_aside:
        bot.dodge(Vec3(1, 0, 0))
        game.input.release("move")
    game.advance(0.7)
    expect(wounds).to_have(health=health)


def test_morale_breaks_sooner_alone_and_never_with_full_nerve(wirework):
    morale = wirework.graph("graphs/morale.graph.toml")

    def breaks_at(**others):
        healths = (each for each in range(100, 0, -1) if morale(health=each, **others).breaks)
        return next(healths, 0)

    alone, among_friends = (breaks_at(comrades=count, nerve=0.0) for count in (0.0, 4.0))
    assert 82 > alone > among_friends > breaks_at(comrades=4.0, nerve=0.3) > 0
    assert breaks_at(comrades=0.0, nerve=1.0) == 0


def test_he_runs_only_once_however_low_his_morale(wirework):
    morale = wirework.stub("graphs/morale.graph.toml", lambda nerve: {"breaks": nerve < 1})
    wirework.stub("move.to", after=60)
    guard = wirework.graph("graphs/guard.graph.toml", objects={"player": (0, 0, 3)})
    guard.send("saw_player")
    expect(guard, within=0.3).to_be_in("flee")
    expect(guard, within=5).to_be_in("chase")
    expect(guard, during=1).not_to_be_in("flee")
    expect(morale).to_have_been_called(nerve=1)


def test_a_wounded_guard_flees_and_can_be_run_down(game, bot, stage):
    brain = stage((1.5, 0, 2), "guards/cuthbert", (1.5, 0, -1))
    bot.play(15, until=lambda: brain.is_in("flee"))
    expect(brain).to_be_in("flee")
    assert 0 < brain["health"] < 50
    gap = distance(bot.here, bot.place(brain.object))
    game.advance(0.5)
    assert distance(bot.here, bot.place(brain.object)) > gap + 1
    bot.play(4, until=lambda: not brain.is_in("flee"))
    expect(brain).to_be_in("dead")
    game.advance(1)
    assert bot.is_on_his_back("guards/cuthbert")
