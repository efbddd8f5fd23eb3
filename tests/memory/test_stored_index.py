import os

import pytest

from ppnmt_cli.memory import stored_index
from ppnmt_cli.memory.recall import Memory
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
    assert len(list(stored_index.memory_index_dir().iterdir())) == 1


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[::-1]], ids=["emptied", "scrambled"])
def test_an_index_with_any_file_damaged_is_built_again(path, damage):
    recalled(path)
    count = len(list(stored_index.memory_index_dir().glob("*/*")))
    for place in range(count):
        file = sorted(stored_index.memory_index_dir().glob("*/*"))[place]
        data = damage(file.read_bytes())
        file.unlink()  # This process may still have the old file mapped.
        file.write_bytes(data)
        assert recalled(path) == "Der Hund ist alt."


def test_without_the_cache_nothing_is_stored(path, home):
    assert recalled(path, store=False) == "Der Hund ist alt."
    assert not home.exists()
