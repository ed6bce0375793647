"""The world matrices of a few objects. The world's own would all be brought up to date."""

from typing import Any

from ..crowds.kernels import kernel


@kernel
def place(matrices: Any, rows: Any, poses: Any, parents: Any) -> None:
    """Fills (n, 4, 4), by carrying each object's three axes and origin up through its ancestors."""
    for n in range(len(rows)):
        for column in range(4):
            is_point, row = 1.0 * (column == 3), rows[n]
            x, y, z = 1.0 * (column == 0), 1.0 * (column == 1), 1.0 * (column == 2)
            while row >= 0:
                x, y, z = x * poses[row, 7], y * poses[row, 8], z * poses[row, 9]
                i, j, k, w = poses[row, 3], poses[row, 4], poses[row, 5], poses[row, 6]
                a, b, c = 2 * (j * z - k * y), 2 * (k * x - i * z), 2 * (i * y - j * x)
                x += w * a + j * c - k * b + poses[row, 0] * is_point
                y += w * b + k * a - i * c + poses[row, 1] * is_point
                z += w * c + i * b - j * a + poses[row, 2] * is_point
                row = parents[row]
            matrices[n, 0, column], matrices[n, 1, column] = x, y
            matrices[n, 2, column], matrices[n, 3, column] = z, is_point
