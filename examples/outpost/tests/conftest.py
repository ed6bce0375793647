"""A fresh game for each test, and a bot that plays it through its input alone."""

import pytest

from wirework.nodes import Vec3, cross, distance, dot, normalize

UP = Vec3(0, 1, 0)
GATE = -6.2  # the Z at which the keep's gateway begins
GLANCE = 0.1  # seconds from what it sees to what it does


class Bot:
    """It knows what the picture shows: where everyone is, and where the ground is red."""

    def __init__(self, game):
        self.game = game

    def place(self, thing):
        return self.game.world.position(thing) * Vec3(1, 0, 1)

    @property
    def here(self):
        return self.place(self.game.object("player"))

    @property
    def ending(self):
        """The referee's verdict, if there is one."""
        (state,) = self.game.graph("rules/referee").states
        return {"won": "victory", "lost": "defeat"}.get(state)

    def foes(self):
        """The guards that stand, nearest first."""
        world = self.game.world
        standing = [each for each in world.tagged("guard") if world.find(f"{each.path}/legs")]
        return sorted(standing, key=lambda each: distance(self.place(each), self.here))

    def attacker(self):
        """The guard before whom the ground is red, if he is near."""
        for foe in self.foes():
            if self.game.object(f"{foe.path}/warning").visible:
                return foe if distance(self.place(foe), self.here) < 4.5 else None
        return None

    def is_on_his_back(self, path):
        """Whether a figure's head is on the ground, behind where he stood."""
        thing = self.game.object(path)
        head = self.game.joint(f"{path}/figure", "head") - self.place(thing)
        return head.y < 0.3 and dot(head, self.game.world.forward(thing)) < -1

    def left_of(self, foe):
        return cross(UP, self.game.world.forward(foe))

    def lean(self, way):
        """Pushes the stick so as to go that way, as the camera sees it."""
        world = self.game.world
        right, _, _ = world.camera_axes(world.camera())
        self.game.input.move("move", dot(way, right), dot(way, cross(UP, right)))

    def way_to(self, goal):
        route = self.game.world.path_map().route(self.here, goal, within=1.5)
        corners = (each * Vec3(1, 0, 1) for each in (route.points if route else ()))
        corner = next((each for each in corners if distance(each, self.here) > 0.4), goal)
        return normalize(corner - self.here)

    def spear_of(self, foe):
        """The way that it points."""
        front, rear = (self.game.joint(foe.path, hand) for hand in ("hand_l", "hand_r"))
        return normalize(front - rear)

    def way_out(self, foe):
        """Aside, or else back. The captain draws his spear to the side that he won't sweep."""
        world, left = self.game.world, self.left_of(foe)
        drawn = dot(self.spear_of(foe), left)
        sides = [left * side for side in (1, -1) if side * drawn > -0.2]
        ways = [*sides, *(normalize(each + world.forward(foe)) for each in sides)]
        return max([*ways, world.forward(foe)], key=self.room)

    def room(self, way):
        """How far it could go, up to a dodge's length."""
        world, across = self.game.world, cross(UP, way) * 0.3
        starts = (self.here + UP * 0.4 + across * each for each in (-1, 0, 1))
        hits = (world.cast_ray(each, way, 1.8, [world.find("player")], []) for each in starts)
        return min(hit.distance if hit else 1.8 for hit in hits)

    def dodge(self, way):
        self.lean(way)
        self.game.input.tap("dodge")
        self.game.advance(0.35)

    def play(self, seconds, *, strikes=True, dodges=True, habit=0, until=None):
        """Goes for the nearest guard. A `habit` is a side to which it always dodges.

        Returns the ending, if that comes in time.
        """
        game, ends, dodged = self.game, self.game.tick + seconds * 60, None
        while not (self.ending or (until and until())) and game.tick < ends:
            attacker = self.attacker() if dodges else None
            game.advance(GLANCE)
            if attacker and attacker is not dodged:
                self.dodge(self.left_of(attacker) * habit if habit else self.way_out(attacker))
            elif foes := self.foes():
                goal = self.place(foes[0])
                gap = distance(goal, self.here)
                way = self.way_to(goal) if gap > 1.4 and not attacker else Vec3()
                if goal.z < GATE and gap < 4:  # it draws him out, to where there is room
                    way = self.way_to(Vec3())
                self.lean(way)
                if strikes and gap < 1.7:
                    game.input.tap("strike")
            dodged = attacker
        game.input.release("move")
        return self.ending


@pytest.fixture
def game(wirework):
    """The yard alone, which is all that a fight needs. Some files play the valley instead."""
    return wirework.game("scenes/arena.scene.toml")


@pytest.fixture
def bot(game):
    return Bot(game)


@pytest.fixture
def stage(game):
    """Sets a scene for one behaviour: the player at a place, and at most one guard, at another."""

    def set_up(player, guard=None, at=None, facing=None):
        world = game.world
        for each in world.tagged("guard"):
            if each.path != guard:
                game.destroy(each.path)
        world.teleport(game.object("player"), Vec3(player))
        if at:
            world.teleport(game.object(guard), Vec3(at))
            world.face(game.object(guard), Vec3(facing or Vec3(player) - Vec3(at)))
        return game.graph(f"{guard}/brain") if guard else None

    return set_up
