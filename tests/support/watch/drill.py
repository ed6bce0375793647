"""Python that names things in the graphs, which a rename must list."""

from pathlib import Path

from wirework.compiler import load, load_game

PROJECT = Path(__file__).parent


def drill():
    guard = load(PROJECT / "graphs/guard.graph.toml")()
    guard.send("dismissed")
    assert guard.states == ["resting"]
    guard.send("alarm")
    return load_game(PROJECT).graphs["guard/brain"]
