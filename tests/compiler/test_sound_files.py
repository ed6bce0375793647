"""Sound files as assets: checks, uses, moves and packs."""

import os
import tracemalloc
import zlib

import numpy as np
import pytest

from support.packs import packed, put
from support.sounding import act, chunk, emitter, game_in, heard, names, orders, project, tell, wav
from wirework.compiler import load_game
from wirework.compiler.assets.uses import Uses
from wirework.compiler.refactoring import carry_out, move_files
from wirework.compiler.workspace import Workspace
from wirework.graphs import GraphError
from wirework.runtime.assets import AssetError
from wirework.runtime.assets.media import open_media
from wirework.runtime.packs import open_pack
from wirework.runtime.packs.streams import BLOCK, flat_size, laid_flat

MARKS = {"sfx/one.wav.import.toml": "marks = { beat = 0.5 }"}


def listening(*events):
    return "".join(
        f'[nodes.ear{n}]\ntype = "on.event"\nevent = "{each}"\nthen = {{ to = "hush" }}\n'
        for n, each in enumerate(events)
    )


def test_check_names_each_slip(tmp_path, cli):
    brain = orders(
        hush=act("stop", name="humm"),
        say=act("play", file="sfx/one.wav", name="line", marks=[{"event": "late", "at": 2}]),
        none=act("play", near=60),
        gone=act("play", files=["sfx/too.wav", "sfx/bad.wav"]),
    )
    brain += listening("beat", "late", "sound.ended.hum", "sound.ended.lime")
    files = {"sfx/bad.wav": "?", "sfx/one.wav.import.toml": "marks = { beat = [0.5, 7] }"}
    result = cli("check", project(tmp_path, brain, {"hum": emitter()}, files))
    expected = [
        "no sound is named 'humm'. Did you mean 'hum'?",
        "'late' is at 2 s, and the file lasts only 1 s.",
        "node 'none': warning: it plays nothing.",
        "`near` is 60 m, which is beyond its `range` of 50 m.",
        "node 'gone': warning: there is no file 'sfx/too.wav'.",
        "too.wav:1: the file does not exist",
        "bad.wav:1: it is damaged, or is not WAV",
        "'beat' is at 7 s, and the sound lasts only 1 s.",
        "nobody sends 'sound.ended.lime'. Did you mean 'sound.ended.line'?",
    ]
    assert [each for each in expected if each not in result.err] == []
    assert (result.code, len(result.err.splitlines())) == (1, len(expected))
    with pytest.raises(GraphError, match=r"(?s)bad\.wav' can't be packed.*too\.wav' can't be"):
        packed(tmp_path)


def test_a_game_finds_a_file_that_turns_up(tmp_path):
    game = game_in(
        tmp_path, orders(ring=act("start")), {"bell": emitter("sfx/new.wav")}, {}, ["bell"]
    )
    assert names(game) == []
    put(tmp_path, {"sfx/new.wav": wav(1)})
    tell(game, "ring")
    assert names(game) == names(load_game(tmp_path)) == ["new"]


def test_a_move_takes_the_marks_along_and_mends_each_use(tmp_path):
    brain = orders(step=act("play", files=["sfx/a.wav", "sfx/one.wav"]))
    uses = Uses(Workspace(project(tmp_path, brain, {"hum": emitter()}, MARKS)))
    assert [(e.node, e.port) for e in uses.of(tmp_path / "sfx/one.wav")] == [
        ("step", "files"),
        ("hum", "file"),
    ]
    assert [each.name for each in uses.unused()] == ["b.wav", "c.wav", "two.wav"]
    carry_out(move_files(Workspace(tmp_path), {tmp_path / "sfx/one.wav": tmp_path / "sfx/uno.wav"}))
    assert names(load_game(tmp_path)) == ["uno"] and (tmp_path / "sfx/uno.wav.import.toml").exists()
    assert "uno" in (tmp_path / "brain.graph.toml").read_text()


@pytest.mark.parametrize("size", [0, 1, BLOCK, BLOCK + 1, 2 * BLOCK])
def test_what_is_laid_flat_is_a_zlib_stream(size):
    content = np.random.default_rng(0).bytes(size)
    assert zlib.decompress(flat := laid_flat(content)) == content and len(flat) == flat_size(size)


def test_a_long_file_streams_from_a_pack(tmp_path):
    random = np.random.default_rng(0)
    content = wav(1, chunk(b"JUNK", random.bytes(2_000_000)))
    brain = orders(beat=act("play", file="sfx/two.wav"))
    files = MARKS | {"sfx/one.wav": content}
    pack = open_pack(packed(project(tmp_path / "p", brain, {"hum": emitter()}, files)))
    (game := pack.game()).advance(0.5)
    assert names(game) == ["one", "two"]
    path = game.soundscape().path_of(heard(game)[0])
    tracemalloc.start()
    with open_media(path) as file, open_media(path) as other:
        for at in BLOCK - 1, len(content) - 5, len(content) + 9, *random.integers(2e6, size=20):
            file.seek(at)
            assert file.read(70_000) == content[at : at + 70_000]
        assert other.read(4) == b"RIFF" and other.seek(0, os.SEEK_END) == len(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300_000 and not path.exists()
    with pytest.raises(AssetError, match=r"'sfx/a\.wav' was left out of the pack"):
        open_media(path.with_name("a.wav"))
    os.utime(pack.path, ns=(0, 0))
    with pytest.raises(AssetError, match="has changed in play"):
        open_media(path)
