"""A translator's plurals and ICU messages, in `check` and in a memory."""

import json
from pathlib import Path

import pytest

from ppnmt_cli.runtime.engine import Engine
from ppnmt_cli.workbench import Workbench
from tests.scripted_model import ScriptedModel

FILES = "{n, plural, one{Delete one file from {folder}?} other{Delete # files from {folder}?}}"
LIKED = "{gender, select, male{He} female{She} other{They}} liked your photo."
RUSSIAN = {"one": "файл", "few": "файла", "many": "файлов", "other": "файла"}
DELETE = "{n, plural, " + " ".join(f"{a}{{Удалить # {b} из {{folder}}?}}" for a, b in RUSSIAN.items()) + "}"
ARABIC = {"zero": "لا ملاحظات", "one": "ملاحظة واحدة", "two": "ملاحظتان", "few": "%d ملاحظات", "many": "%d ملاحظة"}
ARABIC["other"] = "%d ملاحظة"


def findings(result):
    return [each["check"] for line in result.stdout.splitlines() for each in json.loads(line)["findings"]]


def plurals(path, key, forms):
    items = "".join(f'<item quantity="{form}">{text}</item>' for form, text in forms.items())
    Path(path).write_text(f'<resources><plurals name="{key}">{items}</plurals></resources>', "utf-8")


@pytest.fixture(autouse=True)
def model(monkeypatch):
    engine = Engine(ScriptedModel(lambda request: "ملاحظة"))
    monkeypatch.setattr(Workbench, "engine", lambda *arguments, **options: engine)


@pytest.fixture
def check(ppnmt):
    def run(source, target, lang):
        return findings(ppnmt("check", source, "--translation", target, "-s", "en", "-t", lang, "--no-model", "--json"))

    return run


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        (FILES, DELETE, []),
        (LIKED, "{gender, select, male{Ему} female{Ей} other{Им}} понравилось ваше фото.", []),
        (FILES, DELETE.replace("файлов из {folder}", "файлов из папки"), ["placeholder"]),
        (FILES, DELETE.replace("Удалить # файлов", "Не удалять # файлов"), ["negation"]),
    ],
)
def test_an_icu_message_is_checked_branch_by_branch(check, source, target, expected):
    for name, text in ("a.arb", source), ("b.arb", target):
        Path(name).write_text(json.dumps({"a": text}))
    assert check("a.arb", "b.arb", "ru") == expected


def test_a_message_with_more_branches_comes_back_from_a_memory_unflagged(ppnmt):
    for name, text in ("a.arb", FILES), ("b.arb", DELETE):
        Path(name).write_text(json.dumps({"a": text}))
    ppnmt("memory", "add", "m.tmx", "--from", "a.arb", "--translation", "b.arb", "-s", "en", "-t", "ru")
    result = ppnmt("translate", "a.arb", "--memory", "m.tmx", "-s", "en", "-t", "ru", "--json")
    assert json.loads(result.stdout)["translation"] == DELETE
    assert findings(result) == []


def test_only_a_form_for_one_number_may_leave_out_its_count(check):
    plurals("en.xml", "notes", {"one": "%d note", "other": "%d notes"})
    plurals("ar.xml", "notes", ARABIC)
    assert check("en.xml", "ar.xml", "ar") == []
    plurals("ar.xml", "notes", ARABIC | {"few": "ملاحظات"})
    assert check("en.xml", "ar.xml", "ar") == ["placeholder"]


def test_a_memory_gives_each_form_its_own_wording_under_another_key(ppnmt):
    for name, key in ("en.xml", "notes"), ("new.xml", "memos"):
        plurals(name, key, {"one": "%d note", "other": "%d notes"})
    plurals("ar.xml", "notes", ARABIC)
    ppnmt("memory", "add", "m.tmx", "--from", "en.xml", "--translation", "ar.xml", "-s", "en", "-t", "ar")
    result = ppnmt("translate", "new.xml", "--memory", "m.tmx", "-s", "en", "-t", "ar", "--json")
    assert [json.loads(line)["translation"] for line in result.stdout.splitlines()] == list(ARABIC.values())
    assert findings(result) == []
