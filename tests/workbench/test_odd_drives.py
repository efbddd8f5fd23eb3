"""Drives that give every file the inode 0 (WebDAV, sshfs), and folders that refuse new files as Windows does."""

import os
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from ppnmt_cli.cli.app import app
from ppnmt_cli.errors import UserError
from ppnmt_cli.files.identity import is_redirected, stream_identity
from ppnmt_cli.files.safeguards import check_outputs, check_writable
from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.training.outputs import Outputs
from ppnmt_cli.training.recipe import Recipe
from ppnmt_cli.workbench.inputs import arriving_lines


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


def test_a_new_profile_extends_one_on_another_drive(tmp_path, monkeypatch):
    def as_across_drives(*_):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    base, new = tmp_path / "base.yaml", tmp_path / "clients" / "acme.yaml"
    base.write_text("source: en\ntarget: fi\n")
    with monkeypatch.context() as patched:
        patched.setattr(os.path, "relpath", as_across_drives)
        CliRunner().invoke(app, ["profile", "init", str(new), "--extends", str(base)], catch_exceptions=False)
    assert load_profile(new).target == "fi"


@pytest.mark.parametrize(("platform", "keys"), [("win32", "Ctrl-Z"), ("linux", "Ctrl-D")])
def test_typed_input_names_the_keys_that_end_it(monkeypatch, tmp_path, platform, keys):
    messages = []
    (tmp_path / "empty").touch()
    with (tmp_path / "empty").open("rb") as typed, monkeypatch.context() as patched:
        patched.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True, buffer=typed))
        patched.setattr(sys, "platform", platform)
        list(arriving_lines("<stdin>", ReadOptions(), messages.append))
    assert keys in messages[0]
