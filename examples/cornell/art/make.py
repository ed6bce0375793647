"""Makes the models and the sky: `python art/make.py [FOLDER]`, or in assets/."""

import sys
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

PAINTS = {
    "white": "Kd 0.76 0.75 0.72",
    "red": "Kd 0.7 0.05 0.04",
    "green": "Kd 0.09 0.5 0.11",
    "lamp": "Kd 0 0 0\nKe 21 19 15.5",
    "mirror": "Kd 0.92 0.92 0.92",
    "glass": "Kd 1 1 1",
}
X, Y, Z = np.eye(3)


class Model:
    """The text of an OBJ file."""

    def __init__(self) -> None:
        self.lines, self.count = ["mtllib paints.mtl"], 0

    def add(self, paint: str, points: ArrayLike, normals: ArrayLike, faces: ArrayLike) -> None:
        for word, rows in (("v", points), ("vn", normals)):
            rounded = np.round(np.asarray(rows, float), 4) + 0.0  # with no -0
            self.lines += [f"{word} {x:g} {y:g} {z:g}" for x, y, z in rounded]
        self.lines.append(f"usemtl {paint}")
        for face in np.asarray(faces) + self.count + 1:
            self.lines.append("f " + " ".join(f"{each}//{each}" for each in face))
        self.count += len(np.asarray(points))

    def sheet(self, paint: str, middle: NDArray, right: NDArray, up: NDArray) -> None:
        """A rectangle that reaches so far each way, as seen from its front."""
        corners = [middle + a * right + b * up for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
        normal = np.cross(right, up)
        self.add(paint, corners, [normal / np.linalg.norm(normal)] * 4, [range(4)])

    def block(self, x: float, z: float, width: float, height: float, yaw: float) -> None:
        """It stands on the floor, and so has no bottom."""
        middle, up = np.array([x, height / 2, z]), Y * height / 2
        turns = np.radians(yaw + 90 * np.arange(4))
        sides = [(np.sin(turn) * X + np.cos(turn) * Z) * width / 2 for turn in turns]
        for out in sides:
            self.sheet("white", middle + out, np.cross(Y, out), up)
        self.sheet("white", middle + up, sides[0], sides[1])

    def ball(self, paint: str, middle: ArrayLike, radius: float, rows: int = 20) -> None:
        columns = 2 * rows
        ways = directions(np.arange(1, rows) / rows, np.arange(columns) / columns).reshape(-1, 3)
        rings = np.arange(len(ways)).reshape(-1, columns)
        grid = np.vstack([[len(ways)] * columns, rings, [len(ways) + 1] * columns])
        beside = np.roll(grid, -1, axis=1)
        upper = np.dstack([grid[:-1], beside[:-1], grid[1:]])[1:]
        lower = np.dstack([beside[:-1], beside[1:], grid[1:]])[:-1]
        ways = np.vstack([ways, Y, -Y])
        faces = np.vstack([upper, lower]).reshape(-1, 3)
        self.add(paint, np.add(middle, radius * ways), ways, faces)

    def walls(self) -> None:
        """Those of a room 2 m each way, with its floor, and open at the front."""
        self.sheet("white", 0 * Y, X, -Z)
        self.sheet("white", Y - Z, X, Y)
        self.sheet("red", Y - X, -Z, Y)
        self.sheet("green", Y + X, Z, Y)

    def blocks(self) -> None:
        self.block(-0.36, -0.32, 0.56, 1.2, 20)
        self.block(0.38, 0.32, 0.56, 0.56, -18)

    def save(self, path: Path) -> None:
        path.write_text("\n".join(self.lines) + "\n", "utf-8", newline="\n")


def directions(down: NDArray, around: NDArray) -> NDArray:
    """For each row and column of a panorama, given as shares of its height and width."""
    tilt, turn = np.meshgrid(np.pi * down, 2 * np.pi * (around - 0.5), indexing="ij")
    return np.dstack([np.sin(tilt) * np.sin(turn), np.cos(tilt), -np.sin(tilt) * np.cos(turn)])


def sky(height: int = 64) -> bytes:
    """A Radiance picture of a blue dusk with one broad, warm light, behind the camera."""
    down, around = ((np.arange(count) + 0.5) / count for count in (height, 2 * height))
    ways = directions(down, around)
    rise = ways[..., 1:2].clip(0, 1) ** 0.5
    west = (0.5 + ways[..., 2:] / 2) ** 2
    horizon = west * [0.8, 0.33, 0.12] + (1 - west) * [0.14, 0.2, 0.36]
    light = (1 - rise) * horizon + rise * [0.1, 0.16, 0.32]
    light *= np.where(ways[..., 1:2] > 0, 1, 0.2)  # the ground
    light += np.exp(7 * (ways @ [0, 0.77, 0.64] - 1))[..., None] * [4.6, 3.6, 2.3]
    exponent = np.frexp(light.max(axis=2, keepdims=True))[1]
    pixels = np.dstack([256 * light / 2.0**exponent, exponent + 128]).astype(np.uint8)
    header = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {height} +X {2 * height}\n"
    return header.encode() + pixels.tobytes()


def main(folder: Path) -> None:
    models = {name: Model() for name in ("room", "blocks", "yard", "balls", "orb")}
    room, blocks, yard, balls, orb = models.values()
    room.walls()
    room.sheet("white", 2 * Y, X, Z)
    room.sheet("lamp", 1.99 * Y, 0.28 * X, 0.24 * Z)
    blocks.blocks()
    yard.walls()  # one model, since transfer knows only a model's own shadows
    yard.blocks()
    balls.ball("mirror", (-0.42, 0.42, -0.35), 0.42)
    balls.ball("glass", (0.42, 0.52, 0.15), 0.35)
    orb.ball("white", (0, 0, 0), 0.19, rows=12)
    for name, model in models.items():
        model.save(folder / f"{name}.obj")
    paints = "".join(f"newmtl {name}\n{text}\nPr 1\n\n" for name, text in PAINTS.items())
    (folder / "paints.mtl").write_text(paints[:-1], "utf-8", newline="\n")
    (folder / "dusk.hdr").write_bytes(sky())


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parents[1] / "assets")
