"""Drives that give every file the inode 0 (WebDAV, sshfs), and folders that refuse new files as Windows does."""

import os
from pathlib import Path

import pytest

from ppnmt_cli.errors import UserError
from ppnmt_cli.files.identity import is_redirected, stream_identity
from ppnmt_cli.files.safeguards import check_outputs, check_writable
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.training.outputs import Outputs
from ppnmt_cli.training.recipe import Recipe


@pytest.fixture
def no_inodes(monkeypatch):
    def without_inode(function):
        def status(*arguments, **options):
            mode, _, *rest = function(*arguments, **options)
            return os.stat_result((mode, 0, *rest))

        return status

    monkeypatch.setattr(os, "stat", without_inode(os.stat))
    monkeypatch.setattr(os, "fstat", without_inode(os.fstat))


def test_files_without_inodes_are_told_apart_by_their_paths(tmp_path, no_inodes):
    source, output, link = tmp_path / "in.txt", tmp_path / "out.txt", tmp_path / "link.txt"
    source.touch()
    output.touch()
    link.symlink_to(source)
    check_outputs([output], [source])
    with pytest.raises(UserError, match="would overwrite an input"):
        check_outputs([link], [source])
    with source.open() as stream:
        assert stream_identity(stream) is None
        assert is_redirected(stream)


def test_profiles_without_inodes_are_no_circle(tmp_path, no_inodes):
    (tmp_path / "base.yaml").write_text("source: en\ntarget: de\n")
    (tmp_path / "heir.yaml").write_text("extends: [base]\n")
    (tmp_path / "loop.yaml").write_text("extends: [./loop.yaml]\n")
    assert load_profile(tmp_path / "heir.yaml").name == "heir"
    with pytest.raises(UserError, match="circle"):
        load_profile(tmp_path / "loop.yaml")


def test_a_training_result_without_an_inode_is_not_taken_for_its_input(tmp_path, no_inodes):
    (tmp_path / "past.tmx").touch()
    (tmp_path / "new.yaml").write_text("source: en\n")
    with pytest.raises(UserError, match="not an earlier result"):
        Outputs(tmp_path / "new.yaml", Recipe()).check([tmp_path / "past.tmx"])


@pytest.mark.parametrize("check", [check_writable, lambda path: Outputs(path, Recipe()).check([])])
def test_a_folder_that_refuses_is_asked_once(tmp_path, monkeypatch, check):
    tries = []

    def refuse(path, *arguments, **options):
        if Path(path) == tmp_path:
            raise FileExistsError
        tries.append(path)
        raise PermissionError(13, "Access is denied")

    with monkeypatch.context() as patch, pytest.raises(UserError, match="Access is denied"):
        patch.setattr(os, "open", refuse)
        patch.setattr(os, "mkdir", refuse)
        check(tmp_path / "new.yaml")
    assert [Path(path).name[:7] for path in tries] == [".ppnmt-"]
