"""What the columns of the kernels' tables hold. A vector's name is that of the first of three."""

# Of each point mass.
RADIUS, INVERSE_MASS, BOUNCE, FRICTION = range(4)
GROUP = 4  # the rank of its node. Touches within one swarm are too many to note
IS_CRAMPED = 5  # whether its overlaps come from how it started, and so must not throw it
TRAITS = 6

# Of each point mass, within a tick.
MOVE = 0  # its way through this substep
PULL = 3  # the acceleration that the fields give it
STRENGTH = 6  # the size of that
STRUCK = 7  # in which round of this substep it was last struck
IS_RESTING = 8  # whether something has held it up in this substep
MELT = 9  # a further way out of overlaps, which no neighbour takes for a speed
WORK = 12

# Of each convex piece of a collider: a triangle's corners, or a box that may be rounded.
CORNERS = 0
CENTRE, AXES, HALF_SIZE, ROUNDING = 0, 3, 12, 15
TRIANGLE = -1.0  # in place of the rounding
PIECE = 16

# Of each height field. Its grid's axes are the column, the height and the row.
FIRST_HEIGHT, ROWS, COLUMNS, COLLIDER = range(4)
FROM_GRID, TO_GRID = 4, 16  # the top three rows of each matrix
FIELD = 28

# Of each collider. `BOUNCE` and `FRICTION` are as above.
BODY = 0
SURFACE = 4

# Of each thing that colliders move with. The first stands still.
VELOCITY, SPIN, PIVOT = 0, 3, 6
OFFSET = 9  # from where its pieces are
MOBILITY, TURNABILITY = 12, 13  # the inverses of its mass and its inertia
IMPULSE, TWIST = 14, 17  # what the point masses have given it in this tick
CARRIER = 20

# Of each touch.
POINT, NORMAL, BLOW = 0, 3, 6
TOUCH = 7
