import numpy as np
import pytest
from pyglm import glm

from wirework.runtime.world import World, view_of
from wirework.runtime.world.editions import MANY, moved_between, stamp_of

ROCK = "rock.glb"


def quarry(count=MANY + 40):
    world = World()
    cart = world.add("cart")
    rocks = [world.add(f"r{n}", cart if n % 50 == 0 else None, model=ROCK) for n in range(count)]
    return world, cart, rocks


def test_views_share_still_matrices_which_nobody_can_write():
    world, *_ = quarry()
    first = view_of(world).models[ROCK]
    world.add("bullet", model="bullet.glb").position = glm.vec3(1)
    assert view_of(world).models[ROCK] is first
    with pytest.raises(ValueError, match="read-only"):
        first[0] = 0
    assert stamp_of(first) and not stamp_of(first[1:]) and not stamp_of(first.copy())


def test_a_view_says_just_which_instances_have_moved_and_uses_a_dropped_array_again():
    world, _, rocks = quarry()
    matrices = view_of(world).models[ROCK]
    then, address = stamp_of(matrices), matrices.ctypes.data
    del matrices
    for number in 7, 3:
        rocks[number].position = glm.vec3(number)
        view_of(world)
    now = view_of(world).models[ROCK]
    assert moved_between(then, stamp_of(now)).tolist() == [3, 7]
    assert now.ctypes.data == address


def test_whatever_happens_a_view_has_the_worlds_matrices_and_keeps_them():
    world, cart, rocks = quarry()
    random, held, last, told = np.random.default_rng(1), [], None, 0
    for step in range(300):
        match random.integers(14):
            case 0:
                rocks.append(world.add(f"new{step}", model=ROCK))
            case 1:
                world._remove(rocks.pop(random.integers(len(rocks))))
            case 2:  # the rows stay as they were, though two objects are others
                world._remove(rocks.pop(random.integers(len(rocks))))
                rocks.append(world.add(f"new{step}", model=ROCK))
            case 3:
                rocks[step].visible = step % 2 == 0
            case 4:
                cart.rotation = glm.angleAxis(step, glm.vec3(0, 1, 0))
            case 5:
                world.set_poses([e.index for e in rocks], position=random.random((len(rocks), 3)))
            case 6:
                world.set_model(rocks[1], ROCK, "other.glb", random.choice([0.5, 1, 1, 1]))
            case 7 | 8 | 9:
                world.begin_tick()
            case 10:
                world.matrices(0.3)
            case _:
                rocks[random.integers(len(rocks))].position = glm.vec3(step)
        share = random.choice([0.25, 0.5, 1])
        matrices = view_of(world, share=share).models[ROCK]
        expected = world.matrices(share)[world._batches.rows[ROCK]]
        assert np.array_equal(matrices, expected)
        if last and (moved := moved_between(last[0], stamp_of(matrices))) is not None:
            assert set((last[1] != expected).any(axis=(1, 2)).nonzero()[0]) <= set(moved)
            told += 1
        last = stamp_of(matrices), expected
        assert all(np.array_equal(*pair) for pair in held)
        held = [*held[-random.integers(1, 6) :], (matrices[5:], expected[5:])]
        del matrices
    assert told > 100
