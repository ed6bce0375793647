"""Models that change on disk, or that come from a node pack."""

import shutil

import pytest

from support.debugging import SQUARE
from wirework.runtime import node_packs

TALL = SQUARE.replace(" 1 0", " 9 0")


def test_a_half_written_model_is_refused_and_a_whole_one_gives_a_new_game(builder, start):
    model = builder.root / "square.obj"
    client = start(builder.first | {"assets": {str(model): "first"}})
    game = client.play(3).debugger.game
    try:
        model.write_text(SQUARE.replace("3 4", "3 40"))
        client.send(builder.load() | {"assets": {str(model): "half"}})
        assert "square.obj" in client.told("loaded")["failure"] and client.debugger.game is game
        model.write_text(TALL)
        client.send(builder.load() | {"assets": {str(model): "whole"}})
        assert not client.told("loaded")["failure"] and client.debugger.game is not game
        assert client.tick == 3
        assert client.do("choose", at=[0.75, 0.1]).debug["chosen"] == "bob"
    finally:
        model.write_text(SQUARE)


def test_a_click_finds_a_model_of_a_node_pack(builder, start, tmp_path, monkeypatch):
    pack = node_packs.NodePack("props", "1.0", "props", tmp_path, is_copy=True)
    shutil.copy(builder.root / "square.obj", tmp_path / "slab.obj")
    monkeypatch.setattr(node_packs, "node_packs", lambda: {"props": pack})
    client = start()
    models = client.debugger.game.world.model_ids
    models["props:slab.obj"] = models.pop("square.obj")
    marker = client.do("choose", at=[0.75, 0.5]).debug["agent"]["marker"]
    assert marker == pytest.approx([0.7, 0.45, 0.8, 0.55])
