import math
import random

import numpy as np
import pytest

from wirework.runtime import Vec3, World
from wirework.runtime.maths import from_euler
from wirework.runtime.world import Camera, Volume, view_of


def churned(seed):
    """A world after each of many additions, moves and removals."""
    dice, world = random.Random(seed), World()
    for step in range(150):
        if world.objects and dice.random() < 0.15:
            world._remove(dice.choice(world.objects))
        else:
            parent = dice.choice([None, dice.choice([None, *world.objects])])
            world.add(f"o{step}", parent, tags=dice.sample("ab", dice.randrange(3)))
        for thing in dice.sample(world.objects, min(2, len(world.objects))):
            thing.position = Vec3([dice.uniform(-4, 4) for _ in range(3)])
            thing.rotation = from_euler(Vec3([dice.uniform(0, 360) for _ in range(3)]))
            thing.scale = Vec3([dice.uniform(0.5, 1.5) for _ in range(3)])
        if world.objects and dice.random() < 0.5:
            yield world, dice


@pytest.mark.parametrize("seed", range(3))
def test_matrices_and_the_nearest_agree_with_a_plain_loop_as_objects_come_and_go(seed):
    for world, dice in churned(seed):
        places = {each: world.position(each) for each in world.objects}
        assert np.allclose(world.matrices()[:, :3, 3], list(map(tuple, places.values())), atol=1e-4)
        seeker, tag, radius = dice.choice(world.objects), dice.choice(["a", "b", ""]), 4
        gaps = {
            each: math.dist(place, places[seeker])
            for each, place in places.items()
            if each is not seeker and (tag in each.tags if tag else each.tags)
        }
        best = min((gap for gap in gaps.values() if gap <= radius), default=None)
        found = world.nearest(seeker, tag, radius)
        assert (found and gaps[found]) == pytest.approx(best, abs=1e-4)


def test_a_tie_goes_by_path_and_an_unknown_tag_finds_nothing():
    world = World()
    seeker = world.add("seeker")
    for name, x in (("b", 2), ("a", -2), ("c", 2)):
        world.add(name, tags=["coin"]).position = Vec3(x, 0, 0)
    assert world.nearest(seeker, "coin", 2).path == "a"
    assert world.nearest(seeker, "coin", 1.99) is world.nearest(seeker, "gem", math.inf) is None


@pytest.mark.parametrize(
    ("shape", "held"), [("box", ["centre", "corner", "end"]), ("sphere", ["centre", "end"])]
)
@pytest.mark.parametrize("far_off", [0, 20])  # a few are tested one by one, and many as arrays
def test_a_volume_turns_and_stretches_with_its_object(shape, held, far_off):
    world = World()
    for n in range(far_off):
        world.add(f"far{n}", tags=["foe"])
    cart = world.add("cart")
    cart.position, cart.rotation, cart.scale = Vec3(9, 0, 0), from_euler(Vec3(0, 90, 0)), (3, 1, 1)
    zone = world.add("zone", cart, volume=Volume(shape, (2, 2, 2), "foe"))
    offsets = {"centre": (0, 0, 0), "corner": (0.9, 0.9, 2.9), "end": (0, 0, -2.9)}
    for name, offset in (offsets | {"beside": (1.1, 0, 0), "beyond": (0, 0, 3.1)}).items():
        world.add(name, tags=["foe"]).position = cart.position + offset
    world.add("friend", cart, tags=["friend"])
    assert sorted(each.path for each in world.inside(zone)) == held
    cart.scale = Vec3(0)
    assert world.inside(zone) == []


def test_the_first_camera_stays_the_first_when_rows_shift():
    world = World()
    doomed = [world.add(name) for name in "ab"]
    world.add("first", camera=Camera(fov=10))
    world.add("second", camera=Camera(fov=20))
    for thing in doomed:
        world._remove(thing)
        assert view_of(world).camera[0].fov == 10
