import os

import pytest

from ppnmt_cli.memory import stored_index
from ppnmt_cli.memory.recall import Memory
from ppnmt_cli.paths import cache_dir
from ppnmt_cli.segments import Segment


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(stored_index, "WORTH_STORING_BYTES", 0)
    (tmp_path / "past.tsv").write_text("en\tde\nThe dog is old.\tDer Hund ist alt.\n")
    return tmp_path / "past.tsv"


def recalled(path, store=True):
    return Memory.load([path], "en", "de", store).exact(Segment.build(["The dog is old."])).target


def test_a_stored_index_spares_reading_the_memory(path, monkeypatch):
    recalled(path)
    monkeypatch.setattr(stored_index, "read_entries", None)
    assert recalled(path) == "Der Hund ist alt."


def test_a_change_that_keeps_size_and_date_is_noticed_and_the_old_text_goes(path):
    recalled(path)
    before = path.stat()
    path.write_text(path.read_text().replace("Hund", "Rüd"), "utf-8")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert recalled(path) == "Der Rüd ist alt."
    assert len(list(cache_dir().glob("derived/memories/*/"))) == 1


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[::-1]], ids=["emptied", "scrambled"])
def test_an_index_with_any_file_damaged_is_built_again(path, damage):
    recalled(path)
    count = len(list(cache_dir().glob("derived/memories/*/*")))
    for place in range(count):
        file = sorted(cache_dir().glob("derived/memories/*/*"))[place]
        data = damage(file.read_bytes())
        file.unlink()  # This process may still have the old file mapped.
        file.write_bytes(data)
        assert recalled(path) == "Der Hund ist alt."


def test_without_the_cache_nothing_is_stored(path, home):
    assert recalled(path, store=False) == "Der Hund ist alt."
    assert not home.exists()


def test_a_memory_that_changes_while_it_is_read_is_not_stored_under_either_version(path, monkeypatch):
    old, read = path.read_text(), stored_index.read_entries

    def after_a_change(*arguments):
        path.write_text(old.replace("Hund", "Köter"), "utf-8")
        return read(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(stored_index, "read_entries", after_a_change)
        assert recalled(path) == "Der Köter ist alt."
    path.write_text(old)
    assert recalled(path) == "Der Hund ist alt."


def test_the_index_is_stored_where_a_folder_in_use_cannot_be_renamed(path, monkeypatch):
    def refuse(*arguments):
        raise PermissionError(13, "Access is denied")

    monkeypatch.setattr(os, "rename", refuse)
    monkeypatch.setattr(os, "replace", refuse)
    recalled(path)
    monkeypatch.setattr(stored_index, "read_entries", None)
    assert recalled(path) == "Der Hund ist alt."
