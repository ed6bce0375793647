import csv

import numpy as np
import pytest

from wirework.compiler import load
from wirework.compiler.testing import expect
from wirework.runtime import Clock, Context, Vec3, World

RABBITS = "rabbits/rabbit"

pytestmark = pytest.mark.filterwarnings("error")  # as any node that isn't vectorised would give one


@pytest.fixture
def game(wirework):
    return wirework.game()


def distances(game, path):
    place = game.world.position(game.object(path))
    return np.linalg.norm(game.crowds[RABBITS].positions - place.to_list(), axis=1)


def count_in_walls(game):
    ground = game.world.path_map()
    return np.isinf(ground.flow_field(Vec3(0)).costs_at(game.crowds[RABBITS].positions)).sum()


def test_fear_grows_as_the_fox_nears_and_as_it_turns_to_look(wirework):
    fear = wirework.graph("graphs/fear.graph.toml")
    far, near, close = (fear(distance=metres, stare=1.0).fear for metres in (20.0, 6.0, 1.0))
    assert far < 0.15 < fear(distance=6.0, stare=0.3).fear < near < 0.8 < close


def test_the_network_has_learnt_its_examples(wirework):
    escape = wirework.graph("graphs/escape.graph.toml")
    with (wirework.folder / "assets/escapes.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    wanted = [row.pop("plan") for row in rows]
    chosen = [escape(**{name: float(cell) for name, cell in row.items()}).plan for row in rows]
    assert np.mean(np.equal(chosen, wanted)) > 0.98


def test_rabbits_near_the_fox_take_all_three_ways_out_and_the_others_graze(game):
    rabbits = game.crowds[RABBITS]
    game.advance(0.3)
    gaps = distances(game, "fox")
    assert len(rabbits) == 10_000 and rabbits.is_in("grazing")[gaps > 15].all()
    assert not rabbits.is_in("calm")[gaps < 2].any()
    coats = {
        state: rabbits.coat[rabbits.is_in(state)] for state in ("frozen", "bolting", "going_home")
    }
    assert all(len(each) > 10 and (each == each[0]).all() for each in coats.values())
    assert len({tuple(each[0]) for each in coats.values()}) == 3


def test_a_howl_sends_all_home_round_the_rocks_and_they_come_out_again(game):
    rabbits = game.crowds[RABBITS]
    game.send("input.press.space")
    game.advance(0.1)
    assert (rabbits.is_in("going_home") | rabbits.is_in("hiding")).all()
    has_hidden = np.zeros(len(rabbits), bool)
    for _ in range(28):
        game.advance(0.5)
        has_hidden |= (hiding := rabbits.is_in("hiding"))
        assert (distances(game, "burrow")[hiding] < 1.3).all() and not rabbits.size[hiding].any()
        assert count_in_walls(game) == 0
    assert has_hidden.all()
    assert rabbits.is_in("calm").mean() > 0.4 and rabbits.size[rabbits.is_in("calm")].all()


def test_the_keys_steer_the_fox_until_it_is_left_alone(game):
    fox, cunning = game.object("fox"), game.graph("fox/cunning")
    start = fox.position
    game.send("input.press.d", name="d")
    game.advance(1)
    game.send("input.release.d", name="d")
    game.advance(1)
    expect(fox, tolerance=0.2).to_be_at(start + Vec3(5, 0, 0))
    game.advance(3.1)
    expect(cunning).to_be_in("roaming")


def test_a_saved_game_goes_on_exactly_as_the_first(wirework, game, tmp_path):
    game.advance(1)
    game.snapshot(saved := tmp_path / "saved.json")
    game.advance(1)
    other = wirework.game(seed=9)
    other.restore(saved)
    other.advance(1)
    assert other.snapshot() == game.snapshot()


def test_rabbits_of_the_crowd_do_just_what_single_rabbits_would(game):
    """Each of a few is copied into a world that has only it, the fox, the burrow and the map."""
    rabbits, fox, clock = game.crowds[RABBITS], game.object("fox"), Clock()
    Rabbit = load(game.folder / "graphs/rabbit.graph.toml")
    world, singles, seen = World(), {}, set()
    world.use_path_map(game.world.path_map())
    world.add("burrow")
    twin = world.add("fox")
    for index in distances(game, "fox").argsort()[:600:40].tolist():
        body = world.add(f"rabbit_{index}")
        body.position = Vec3(*rabbits.positions[index].tolist())
        world.face(body, Vec3(*rabbits.forwards[index].tolist()))
        context = Context(clock=clock, world=world, object=body, name=f"{RABBITS}#{index}")
        inputs = {"speed": rabbits.speed[index].item(), "nerve": rabbits.nerve[index].item()}
        singles[index] = body, Rabbit(context, **inputs)
    for _ in range(420):
        game.step()
        clock.tick += 1
        twin.position, twin.rotation = fox.position, fox.rotation
        for index, (body, single) in singles.items():
            single.update()
            assert rabbits.is_in(single.states[0])[index]
            assert rabbits.positions[index] == pytest.approx(body.position.to_list(), abs=1e-3)
            assert rabbits.fear[index] == pytest.approx(single.fear, abs=1e-3)
            seen.update(single.states)
    assert seen >= {"grazing", "frozen", "bolting", "going_home", "hiding"}
