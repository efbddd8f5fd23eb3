import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ppnmt_cli
from ppnmt_cli.files import cache, stamps
from ppnmt_cli.files.cache import CacheEntry, FileCache, clear_cache, entry_sizes


def entry(name="acme", **options):
    return CacheEntry("styles", name, **{"enabled": True} | options)


def test_a_blob_is_made_once_for_its_files_and_inputs(tmp_path):
    file = tmp_path / "past.tsv"
    file.write_text("old")
    assert entry(files=[file]).blob(file.read_bytes) == b"old"
    file.touch()
    assert entry(files=[file]).read() == b"old"
    assert entry("gamma", files=[file]).read() is None
    assert entry(files=[file], inputs="another model").read() is None
    file.write_text("new")
    assert entry(files=[file]).blob(file.read_bytes) == b"new"
    file.write_text("old")
    assert entry(files=[file]).read() is None


def test_without_the_cache_nothing_is_read_or_written(home):
    assert entry(enabled=False).blob(lambda: b"made") == b"made"
    assert entry(enabled=False).folder(pytest.fail) is None
    assert not home.exists()
    entry().write(b"stored")
    assert entry(enabled=False).read() is None


def test_a_build_that_fails_leaves_nothing():
    def build(folder):
        (folder / "half").write_text("client text")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        entry().folder(build)
    assert entry_sizes() == {"styles": 0}


def test_the_oldest_go_at_the_cap_but_none_that_this_run_uses(monkeypatch):
    monkeypatch.setenv("PPNMT_CACHE_MB", "1")
    for age, name in enumerate("abc"):
        entry(name).write(bytes(400_000))
        os.utime(entry(name).folder(pytest.fail) / "manifest.json", (age + 1, age + 1))
    assert entry_sizes()["styles"] > 1_200_000
    monkeypatch.setattr(cache, "_used_entries", set())
    entry("d").write(bytes(400_000))
    assert [name for name in "abcd" if entry(name).read()] == ["c", "d"]
    clear_cache()
    assert entry_sizes() == {}


def test_what_a_killed_build_left_is_not_used_and_goes(monkeypatch):
    folder = entry().folder(lambda folder: (folder / "half").write_text("client text"))
    (folder / "manifest.json").unlink()
    monkeypatch.setattr(cache, "_used_entries", set())
    entry("gamma").write(b"other")
    assert not folder.exists()


@pytest.mark.parametrize("size", [1, 2**19], ids=["small", "large"])
def test_a_change_with_the_same_size_and_time_is_noticed(tmp_path, monkeypatch, size):
    monkeypatch.setattr(stamps, "_CLOCK_STEP_SECONDS", 0 if size == 1 else 2)
    file, made = tmp_path / "terms.tsv", FileCache()
    file.write_bytes(b"a" * size)
    before = file.stat()
    assert made.get("key", [file], file.read_bytes) is made.get("key", [file], pytest.fail)
    file.write_bytes(b"b" * size)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert made.get("key", [file], file.read_bytes) == b"b" * size


def test_any_file_of_the_package_changes_its_version(tmp_path):
    package = tmp_path / "ppnmt_cli"
    shutil.copytree(Path(ppnmt_cli.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))

    def version():
        script = "from ppnmt_cli.files.stamps import code_version; print(code_version())"
        return subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, check=True).stdout

    first = version()
    assert version() == first
    (package / "languages" / "new.toml").write_text("words = 'a'")
    assert version() != first
