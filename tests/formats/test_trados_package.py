import io
import zipfile

import pytest

from ppnmt_cli.errors import UserError
from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.formats.registry import open_document
from ppnmt_cli.segments import Translation
from tests.formats.packages import trados_package


def opened(data, lang):
    return open_document(data, "a.sdlppx", None, ReadOptions(target_lang=lang))


def members(data):
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name) for name in archive.namelist()}


def test_one_language_is_filled_and_the_rest_is_copied():
    data = trados_package("Yes", "de-DE", "fr-FR")
    package = opened(data, "de")
    assert (package.source_lang, package.target_lang) == ("en-US", "de-DE")
    assert [each.location for each in package.segments] == ["a.sdlxliff, segment 1", "b.sdlxliff, segment 1"]
    assert "fr-FR" in package.hints[0]
    translations = list(map(Translation, package.segments, ["Ja", "Doch"]))
    before, after = members(data), members(package.write(translations, "de-DE"))
    assert list(before) == list(after)
    assert [name for name in before if before[name] != after[name]] == [
        "p.sdlproj",
        "de-DE/a.sdlxliff",
        "de-DE/b.sdlxliff",
    ]
    assert b'PackageType="ReturnPackage"' in after["p.sdlproj"]
    assert b'>Doch</mrk></target><sdl:seg-defs><sdl:seg id="1" conf="Draft" origin="mt"' in after["de-DE/b.sdlxliff"]


@pytest.mark.parametrize(
    ("asked", "message"), [(None, "is for de-DE and de-CH. Choose"), ("de", "with -t de-DE"), ("fr", "de-CH, not fr")]
)
def test_the_language_must_be_clear(asked, message):
    data = trados_package("Yes", "de-DE", "de-CH")
    assert opened(data, "de-CH").target_lang == "de-CH"
    with pytest.raises(UserError, match=message):
        opened(data, asked)


@pytest.mark.parametrize(
    ("lost", "message"), [("p.sdlproj", "no project file"), ("de-DE/b.sdlxliff", "lacks its file")]
)
def test_an_incomplete_package_is_refused(lost, message):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in members(trados_package("Yes", "de-DE")).items():
            archive.writestr(name + ".old" * (name == lost), data)
    with pytest.raises(UserError, match=message):
        opened(packed.getvalue(), None)
