import pytest
from hypothesis import given
from lxml import etree

from ppnmt_cli.errors import UserError
from tests.formats.documents import awkward_words, opened, sources, translated

SDL = "http://sdl.com/FileTypes/SdlXliff/1.0"
MACHINE = 'state="needs-review-translation" state-qualifier="leveraged-mt"'


def version1(units, languages='source-language="en" target-language="de"'):
    return (
        f'<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:sdl="{SDL}" xmlns:mq="MQXliff" version="1.2">'
        f'<file original="a" datatype="html" {languages}><body>{units}</body></file></xliff>'
    )


def version2(units):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en">'
        f'<file id="f">{units}</file></xliff>'
    )


def unit(content, attributes=""):
    return f'<trans-unit id="1"{attributes and " " + attributes}>{content}</trans-unit>'


def test_an_empty_target_is_filled_and_marked_and_its_codes_can_move():
    source = version1(unit('<source>Open <g id="1">the <x id="2"/></g> now</source><note>keep</note>'))
    result = translated(source, "a.xlf", ["Jetzt <g1>das <x2/></g1> öffnen"])
    assert f'</source><target {MACHINE}>Jetzt <g id="1">das <x id="2"/></g> öffnen</target><note>keep</note>' in result


def test_a_memory_hit_is_marked_as_an_exact_match():
    result = translated(version1(unit("<source>Yes</source><target/>")), "a.xlf", ["Ja"], origin="memory")
    assert 'state-qualifier="exact-match">Ja</target>' in result


@pytest.mark.parametrize(
    "source",
    [
        version1(unit("<source>Yes</source><target>Ja</target>")),
        version1(unit("<source>OK</source><target>OK</target>")),
        version1(unit("<source>Yes</source>", 'translate="no"')),
        version1(unit("<source>Yes</source>", 'approved="yes"')),
        version1(unit("<source>Yes</source><target/>", 'mq:locked="locked"')),
        version1(unit('<source>Yes</source><target state="final"/>')),
        version1(f'<group translate="no">{unit("<source>Yes</source>")}</group>'),
        version2('<unit id="1" translate="no"><segment><source>Yes</source></segment></unit>'),
        version2('<unit id="1"><segment state="final"><source>Yes</source><target/></segment></unit>'),
    ],
)
def test_finished_and_locked_units_are_left_alone(source):
    assert sources(source, "a.xlf") == []
    assert translated(source, "a.xlf", []) == source


def test_a_copy_of_the_source_that_is_marked_new_is_translated():
    assert sources(version1(unit('<source>Yes</source><target state="new">Yes</target>')), "a.xlf") == ["Yes"]


def test_the_segmentation_is_kept():
    marks = '<mrk mtype="seg" mid="1">{}</mrk> <mrk mtype="seg" mid="2">{}</mrk>'
    source = version1(unit(f"<source>One. Two.</source><seg-source>{marks.format('One.', 'Two.')}</seg-source>"))
    assert f"<target {MACHINE}>{marks.format('Eins.', 'Zwei.')}</target>" in translated(
        source, "a.xlf", ["Eins.", "Zwei."]
    )


def test_trados_segments_become_drafts_unless_locked():
    marks = '<mrk mtype="seg" mid="1">One.</mrk><mrk mtype="seg" mid="2">Two.</mrk>'
    empty = '<mrk mtype="seg" mid="1"/><mrk mtype="seg" mid="2"/>'
    statuses = '<sdl:seg-defs><sdl:seg id="1"/><sdl:seg id="2" locked="true"/></sdl:seg-defs>'
    source = version1(unit(f"<source>x</source><seg-source>{marks}</seg-source><target>{empty}</target>{statuses}"))
    result = translated(source, "a.sdlxliff", ["Eins."])
    assert '<target><mrk mtype="seg" mid="1">Eins.</mrk><mrk mtype="seg" mid="2"/></target>' in result
    assert '<sdl:seg id="1" conf="Draft" origin="mt" origin-system="ppnmt"/><sdl:seg id="2" locked="true"/>' in result


def test_memoq_status_and_native_codes():
    codes = '<bpt id="1">&lt;b&gt;</bpt>{}<ept id="1">&lt;/b&gt;</ept>'
    source = version1(unit(f"<source>A {codes.format('cat')}</source><target/>", 'mq:status="NotStarted"'))
    result = translated(source, "a.mqxliff", ["Eine <b>Katze</b>"])
    assert 'mq:status="MachineTranslated"' in result
    assert f">Eine {codes.format('Katze')}</target>" in result


def test_version_2_gets_a_target_language_and_a_state():
    content = '<pc id="1">{}</pc> <mrk id="m" translate="no">Acme</mrk>'
    source = version2(f'<unit id="1"><segment><source>{content.format("Call")}</source></segment></unit>')
    result = translated(source, "a.xlf", str.upper)
    assert 'trgLang="de"' in result
    assert '<segment state="translated" subState="ppnmt:machine-translation">' in result
    assert f"<target>{content.format('CALL')}</target>" in result


def test_codes_that_may_not_be_reordered_keep_their_order():
    codes = '<ph id="1" canReorder="firstNo"/> {} <ph id="2" canReorder="no"/>'
    source = version2(f'<unit id="1"><segment><source>{codes.format("of")}</source></segment></unit>')
    assert f"<target>{codes.format('von')}</target>" in translated(source, "a.xlf", ["<ph2/> von <ph1/>"])


def test_windows_line_ends_and_utf16_are_read():
    source = '<?xml version="1.0" encoding="UTF-16"?>\n' + version1(unit("<source>Yes</source>"))
    assert ">Ja</target>" in translated(source.encode("utf-16"), "a.xlf", ["Ja"])
    windows = version1("\r\n" + unit("<source>Yes</source>"))
    assert "<body>\r\n" in translated(windows, "a.xlf", ["Ja"])


def test_the_file_supplies_its_languages():
    document = opened(version1(unit("<source>Yes</source>"), 'source-language="en-GB" target-language="fr"'), "a.xlf")
    assert (document.source_lang, document.target_lang) == ("en-GB", "fr")


def test_two_language_pairs_are_refused():
    second = '</body></file>\n<file source-language="en" target-language="fr"><body>'
    with pytest.raises(UserError, match=r"a\.xlf:2: the file mixes language pairs"):
        opened(version1(second.join([unit("<source>Yes</source>")] * 2)), "a.xlf")


@given(awkward_words)
def test_any_translation_stays_text(words):
    result = translated(version1(unit("<source>Yes</source>")), "a.xlf", [words + "\x01"])
    assert etree.fromstring(result.encode()).findtext(".//{*}target") == words + " "
