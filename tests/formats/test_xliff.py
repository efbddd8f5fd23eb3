import pytest
from hypothesis import given
from lxml import etree

from ppnmt_cli.errors import UserError
from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.formats.registry import open_document
from ppnmt_cli.segments import Translation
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


PHRASE = 'xmlns:m="http://www.memsource.com/mxlf/2.0"'
SEGMENTED = (
    '<seg-source><mrk mtype="seg" mid="1">Yes</mrk></seg-source><target><mrk mtype="seg" mid="1">Ja</mrk></target>'
)


def redone(source):
    return [each.display() for each in open_document(source.encode(), "a.xlf", None, ReadOptions(redo=True)).segments]


def pair(target="Ja", state="", attributes=""):
    return version1(unit(f"<source>Yes</source><target {state}>{target}</target>", attributes))


def trados(status):
    return version1(unit(f'<source>Yes</source>{SEGMENTED}<sdl:seg-defs><sdl:seg id="1" {status}/></sdl:seg-defs>'))


def test_phrase_tags_are_codes():
    source = version1(unit("<source>{1&gt;Do not&lt;1} open {2} or {b&gt;it&lt;b}{3}</source><target/>", PHRASE))
    [segment] = opened(source, "a.mxliff").segments
    assert [part for part in segment.parts() if isinstance(part, str)] == ["Do not", " open ", " or ", "it"]
    assert [code.is_word for code in segment.codes if code.kind == "standalone"] == [True, False]
    result = etree.fromstring(translated(source, "a.mxliff", ["<b>Es</b>{3} oder {2} <t1>nicht</t1> öffnen"]).encode())
    assert result.findtext(".//{*}target") == "{b>Es<b}{3} oder {2} {1>nicht<1} öffnen"
    assert result.xpath("//@*[local-name() = 'trans-origin']") == ["mt"]


@pytest.mark.parametrize("state", ["needs-translation", "new"])
def test_a_target_that_the_file_calls_outdated_is_translated(state):
    assert sources(pair("Nein", f'state="{state}"'), "a.xlf") == ["Yes"]


@pytest.mark.parametrize(
    "source",
    [
        pair(state=MACHINE),
        pair(state='state="needs-review-translation" state-qualifier="fuzzy-match"'),
        pair("Yes"),
        pair(attributes='mq:status="MachineTranslated"'),
        pair(attributes='mq:status="PreTranslated" mq:percent="85"'),
        pair(attributes=f'{PHRASE} m:confirmed="0" m:trans-origin="mt"'),
        trados('conf="Draft" origin="nmt"'),
        trados('conf="Draft" origin="tm" percent="80"'),
    ],
)
def test_unreviewed_drafts_wait_for_redo(source):
    assert (sources(source, "a.xlf"), redone(source)) == ([], ["Yes"])
    assert "--redo" in opened(source, "a.xlf").hints[0]


@pytest.mark.parametrize(
    "source",
    [
        pair(),
        pair(state='state="needs-review-translation"'),
        pair(state='state="translated" state-qualifier="leveraged-mt"'),
        pair(state='state="needs-review-translation" state-qualifier="exact-match"'),
        pair("Yes", 'state="translated"'),
        pair(state=MACHINE, attributes='mq:status="PartiallyEdited"'),
        pair(state=MACHINE, attributes=f'{PHRASE} m:confirmed="1" m:trans-origin="mt"'),
        trados('conf="Translated" origin="mt"'),
        trados('conf="Draft" origin="interactive"'),
    ],
)
def test_redo_leaves_human_work_alone(source):
    assert redone(source) == []


@pytest.mark.parametrize(
    "source",
    [version1(unit("<source>Yes</source>")), version2('<unit id="1"><segment><source>Yes</source></segment></unit>')],
)
def test_a_correction_is_human_work_though_the_editor_left_the_state(source):
    draft = translated(source, "a.xlf", ["Ja gut"])
    assert redone(draft) == redone(draft.replace("Ja gut", "\n  Ja gut\n")) == ["Yes"]
    assert redone(draft.replace("Ja gut", "Ja, gut")) == []


@pytest.mark.parametrize(
    ("attributes", "messages"),
    [
        ('maxwidth="4" size-unit="char"', ["5 characters, where the file allows 4"]),
        ('maxwidth="5" size-unit="char"', []),
        ('maxwidth="4" size-unit="pixel"', []),
        ('maxbytes="5"', ["7 bytes, where the file allows 5"]),
        ('maxwidth="wide"', []),
    ],
)
def test_a_limit_on_length_is_checked(attributes, messages):
    document = opened(version1(unit("<source>Size</source>", attributes)), "a.xlf")
    assert [found.message for found in document.check([Translation(document.segments[0], "Größe")])] == messages


def test_the_context_is_the_resource_name_or_else_the_id():
    units = unit("<source>Open</source>", 'resname="menu.open"') + unit("<source>Open</source>")
    assert [segment.context for segment in opened(version1(units), "a.xlf").segments] == ["menu.open", "1"]
