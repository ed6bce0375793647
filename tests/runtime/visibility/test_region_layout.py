import numpy as np
import pytest

from support.houses import zone
from wirework.runtime.visibility.region_layout import Layout
from wirework.runtime.visibility.regions import Portal, Region, RegionPart

ROOM, DOOR = Region((4, 3, 4)), Portal((1, 2, 1))
WEST, EAST = zone(ROOM, "west", (-2, 1.5, 0)), zone(ROOM, "east", (2, 1.5, 0))


def joined(*zones):
    layout = Layout(zones)
    return [{layout.name_of(end) for end in pair} for pair in layout.joins[0]]


def regions_of(layout, middle, size):
    middle, size = np.array([middle], float), np.array([size], float)
    return {
        layout.name_of(n) for n in layout.members(middle - size / 2, middle + size / 2, size)[1]
    }


def test_a_portal_finds_the_regions_on_its_sides():
    assert joined(WEST, EAST, zone(DOOR, "door", (0, 1, 0), 90)) == [{"west", "east"}]
    assert joined(WEST, EAST, zone(DOOR, "door", (-2, 1, 2))) == [{"west", "the outdoors"}]


def test_one_wide_window_serves_two_rooms():
    found = joined(WEST, EAST, zone(Portal((6, 1, 1)), "window", (0, 1.5, 2)))
    assert found == [{"west", "the outdoors"}, {"east", "the outdoors"}]


def test_a_yard_in_a_ring_of_halls_is_not_inside_them():
    halls = [zone(Region((12, 3, 4)), "ring", (0, 1.5, -4))]
    halls += [zone(RegionPart((12, 3, 4)), "ring/south", (0, 1.5, 4))]
    halls += [zone(RegionPart((4, 3, 4)), f"ring/{x}", (x, 1.5, 0)) for x in (-4, 4)]
    assert Layout([*halls, zone(ROOM, "yard", (0, 1.5, 0))]).parents.tolist() == [0, 0, 0]
    assert Layout([*halls, zone(Region((2, 2, 2)), "box", (4, 1, 2))]).parents.tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("middle", "size", "expected"),
    [
        ((-2, 0.5, 0), (1, 1, 1), {"west"}),  # on the floor, and so on the region's side
        ((0, 1, 0), (0.05, 2, 1), {"west", "east"}),  # a door
        ((0.1, 1, 0), (0.2, 2, 1), {"west", "east"}),  # a wall wholly on one side
        ((-2, 1.5, -1.9), (3, 3, 0.2), {"west", "the outdoors"}),  # likewise
        ((-2, 0.1, 0), (3, 0.2, 3), {"west", "the outdoors"}),  # a floor
        ((9, 1, 0), (1, 1, 1), {"the outdoors"}),
        ((np.nan, 1, 0), (1, 1, 1), {"west", "east", "the outdoors"}),
    ],
)
def test_things_belong_by_their_bounds(middle, size, expected):
    assert regions_of(Layout([WEST, EAST]), middle, size) == expected


def test_a_gap_as_thin_as_a_wall_is_not_the_outdoors_but_an_alley_is():
    def beside(gap):
        layout = Layout([WEST, zone(ROOM, "east", (2 + gap, 1.5, 0))])
        return regions_of(layout, (0.05, 1, 0), (0.1, 1, 1))

    assert (beside(0.3), beside(1)) == ({"west", "east"}, {"west", "the outdoors"})


def test_mistakes_are_named():
    faults = dict(Layout([WEST, EAST, zone(DOOR, "door", (-2, 1, 0))]).faults())
    assert faults["door"].startswith("it joins nothing")
    assert faults["west"] == faults["east"]
    assert faults["west"].startswith("it is sealed")
    assert Layout([WEST]).faults() == Layout([zone(DOOR, "door")]).faults() == []


def test_what_is_scaled_to_nothing_is_left_out():
    flat = EAST._replace(matrix=EAST.matrix * (1, 0, 1, 1))
    assert [each.path for each in Layout([WEST, flat]).regions] == ["west"]
