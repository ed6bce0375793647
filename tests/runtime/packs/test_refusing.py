import hashlib
import shutil
import stat
import tracemalloc
import zipfile
import zlib

import pytest

from support.packs import damaged, forged, head_of, members_of, packed, project, sealed
from wirework.runtime.packs import PackError, open_pack

NOTE = b"note"
NOTE_HASH = hashlib.sha256(NOTE).hexdigest()


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    return packed(project(tmp_path_factory.mktemp("sound") / "game"))


def refusal(file):
    with pytest.raises(PackError) as caught:
        open_pack(file)
    assert str(caught.value).startswith(f"{file}: ")
    return str(caught.value)


def with_files(sound, *paths):
    entries = [{"path": path, "content": NOTE_HASH} for path in paths]
    return forged(sound, lambda head: head["files"].extend(entries), NOTE)


def test_a_pack_with_any_byte_altered_or_cut_anywhere_is_refused(sound, tmp_path):
    copy = shutil.copy(sound, tmp_path / "copy.wwpack")
    assert open_pack(copy).game().level == "main.scene.toml"
    reasons = [refusal(each).removeprefix(f"{copy}: ") for each in damaged(copy)]
    assert len(reasons) == 2 * sound.stat().st_size + 1
    assert {each.partition(".")[0] for each in reasons} == {
        "this pack has been cut short or altered",
        "this is not a pack",
    }


def test_a_forgery_with_a_harmless_path_opens(sound):
    pack = open_pack(with_files(sound, "données/console.txt"))
    assert (pack.folder / "données/console.txt").read_bytes() == NOTE


@pytest.mark.parametrize(
    ("paths", "reason"),
    [
        (["../note"], "outside"),
        (["a/../../note"], "outside"),
        (["/note"], "outside"),
        (["//host/share/note"], "outside"),
        (["C:/note"], "outside"),
        (["c:note"], "outside"),
        (["..\\note"], "Windows forbids"),
        (["note:stream"], "Windows forbids"),
        (["no\0te"], "Windows forbids"),
        (["NUL"], "device"),
        (["a/com1.txt"], "device"),
        (["aux .tar.gz"], "device"),
        (["CONOUT$"], "device"),
        ([""], "empty"),
        (["a//note"], "empty"),
        (["./note"], "dot"),
        ([".. /note"], "space"),
        (["n" * 201], "longer"),
        (["note", "note"], "twice"),
        (["note", "note/inner"], "twice"),
        (["note/inner", "note"], "twice"),
        (["note", "Note"], "same as 'note'"),
        (["Build/note"], "same as 'build'"),
        (["caf\u00e9", "cafe\u0301"], "same as"),
    ],
)
def test_a_path_that_escapes_or_clashes_is_refused(sound, paths, reason):
    assert reason in refusal(with_files(sound, *paths))


def test_a_zip_with_a_stray_member_a_link_or_a_duplicate_is_refused(sound, tmp_path):
    *members, (name, content) = members_of(sound).items()
    link, squeezed = zipfile.ZipInfo(name), zipfile.ZipInfo(name)
    link.external_attr, squeezed.compress_type = stat.S_IFLNK << 16, zipfile.ZIP_DEFLATED
    for last, reason in [
        ([name, "../note"], "'../note', which is no object"),
        ([name, name], "twice"),
        ([link], "a link"),
        ([squeezed], "compressed"),
        ([], "not those that it lists"),
    ]:
        file = sealed(tmp_path / "odd.wwpack", [*members, *((each, content) for each in last)])
        assert reason in refusal(file)


def test_a_pack_that_would_unpack_to_something_huge_is_refused(sound, tmp_path):
    def claim(size, copies):
        def change(head):
            head["objects"][NOTE_HASH] = size
            head["files"] += [{"path": f"n{n}", "content": NOTE_HASH} for n in range(copies)]

        return forged(sound, change, NOTE)

    assert "limit of 1 GiB" in refusal(claim(2**30 + 1, 1))
    assert "limit of 8 GiB" in refusal(claim(2**30, 9))
    members = members_of(claim(len(NOTE), 1))
    members[f"objects/{NOTE_HASH}"] = zlib.compress(NOTE + bytes(20 << 20), 1)
    liar = sealed(tmp_path / "liar.wwpack", members.items())
    tracemalloc.start()
    try:
        assert "not what its name and size say" in refusal(liar)
        assert tracemalloc.get_traced_memory()[1] < 5 << 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"format": 2, "levels": 7}, "has format 2, and this Wirework reads up to format 1"),
        ({"wirework": "99.1"}, 'pip install "wirework>=99.1"'),
        ({"node_packs": {"absent-nodes": "1.2"}}, "absent-nodes 1.2 or later (none is installed)"),
        ({"node_packs": {"a; echo": "1"}}, "malformed"),
        ({"levels": []}, "malformed"),
        ({"package": "json"}, "can't be imported as 'json'"),
        ({"settings": "../settings.py"}, "nothing for the command"),
        ({"levels": [{"name": "a", "commands": [["sky", "assets/a.obj"]]}]}, "nothing for"),
    ],
)
def test_a_manifest_that_this_runtime_cannot_follow_is_refused(sound, change, reason):
    assert reason in refusal(forged(sound, lambda head: head.update(change)))


def test_a_pack_of_an_earlier_release_opens(sound):
    assert head_of(sound)["wirework"] != "0.0.9"
    assert open_pack(forged(sound, lambda head: head.update(wirework="0.0.9"))).game().world


def test_other_files_are_named_for_what_they_are(sound, tmp_path):
    assert "doesn't exist" in refusal(tmp_path / "none")
    assert "not a file" in refusal(tmp_path)
    assert "this is not a pack" in refusal(sound.with_name("game") / "wirework.toml")
    assert "a patch, not a pack" in refusal(sealed(tmp_path / "p", [("patch.json", "{}")], "patch"))
