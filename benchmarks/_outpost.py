"""The outpost as most benchmarks use it: the fight, with no valley round it."""

from pathlib import Path


def start_in_arena(project: Path) -> None:
    """Changes a copy of the example."""
    settings = project / "wirework.toml"
    settings.write_bytes(settings.read_bytes().replace(b"/valley.scene", b"/arena.scene"))
