"""Each format of keyed strings, read back by a parser that is not ours where there is one."""

import json
import re
from xml.sax.saxutils import escape

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from ppnmt_cli.errors import UserError
from ppnmt_cli.segments import Translation
from tests.formats.documents import opened, sources, translated


def android(body):
    return f'<resources xmlns:xliff="urn:x">{body}</resources>'


def resx(value, comment=""):
    return f'<root><data name="a"><value>{value}</value><comment>{comment}</comment></data></root>'


def qt(body, language=""):
    return f"<TS{language}><context><name>Main</name>{body}</context></TS>"


def upper(source, name, lang="de", **options):
    """Capitals for every word that is no placeholder."""

    def shout(text):
        return re.sub(r"%?\{+\w+\}+|%[\d$l]*\w|(\w+)", lambda found: found[1].upper() if found[1] else found[0], text)

    return translated(source, name, shout, lang, source_lang="en", target_lang=lang, **options)


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("a.xml", android(r'<string name="a">it\'s\n&amp; go</string>'), r"IT\'S\n&amp; GO"),
        ("a.xml", android('<string name="a">"it\'s  so "</string>'), r">IT\'S \u0020SO\u0020<"),
        ("a.xml", android('<string name="a">a <b>b</b> <xliff:g>c</xliff:g></string>'), "A <b>B</b> <xliff:g>c<"),
        ("a.xml", android('<string name="a"><![CDATA[a & b]]></string>'), "<![CDATA[A & B]]>"),
        (
            "a.xml",
            android('<string-array name="a"><item>@string/b</item><item>c</item></string-array>'),
            "b</item><item>C",
        ),
        ("a.xml", android('<string name="a" translatable="false">b</string><string name="c"/>'), ">b<"),
        ("a.xml", '<!DOCTYPE r [<!ENTITY n "<b>x</b>">]>' + android('<string name="a">a &n;</string>'), "A &n;"),
        ("a.xml", '<?xml version="1.0" encoding="latin1"?>' + android('<string name="a">a</string>'), '"UTF-8"'),
        ("a.strings", '"a b";\n"12";', '"a b" = "A B";\n"12";'),
        ("a.strings", '/* c; */ "a" = "b \\"c\\";"; // d\ne = f;', '/* c; */ "a" = "B \\"C\\";"; // d\ne = "F";'),
        ("a.properties", "# c\r\na\\ b : c \\\r\n  \\u00e9\r\n", "# c\r\na\\ b : C \\u00c9\r\n"),
        ("a.properties", "a=é\n#_skip\nb=c\n# NOI18N\nd=e\nf=true", "a=É\n#_skip\nb=c\n# NOI18N\nd=e\nf=true"),
        (
            "a.yml",
            "en:\n  a: &x b # c\n  d: *x\n  e: [f, :g, 1, ~]\n",
            "de:\n  a: &x B # c\n  d: *x\n  e: [F, :g, 1, ~]\n",
        ),
        (
            "a.yml",
            "a: |\n  b\n  c\n\nd: >-\n  e\n  f\ng: 'h'\ni: '%d %b'",
            "a: |\n  B\n  C\n\nd: >-\n  E F\ng: 'H'\ni: '%d %b'",
        ),
        ("a.yml", "a: Yes\nb: true", 'a: "YES"\nb: true'),
        ("a.resx", resx("&amp;open word", '{Locked="word"}'), "&amp;OPEN word"),
        ("a.resx", resx("open", "{Locked}"), "open"),
        ("a.json", '{"en": {"a": "b"}}', '{"de": {"a": "B"}}'),
        ("a.json", '{"id": {"a": "b"}}', '{"id": {"a": "B"}}'),
    ],
)
def test_only_the_text_changes(name, source, expected):
    assert expected in upper(source, name)
    assert translated(source, name, str) == source


def test_a_file_keeps_its_encoding():
    for name, source, encoding in ("a.strings", '\ufeff"a" = "é";', "utf-16-be"), ("a.properties", "a=é", "latin-1"):
        document = opened(source.encode(encoding), name, source_lang="fr")
        written = document.write([Translation(document.segments[0], "äł")], "pl").decode(encoding)
        assert written == source.replace("é", "äł" if name == "a.strings" else "ä\\u0142")


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.xml", android('\n<!-- A verb [CHAR LIMIT=9] -->\n<string name="a">Open</string>')),
        ("a.strings", '/* A verb, max length: 9 */\n"a" = "Open";'),
        ("a.properties", "# Licence\n\n# A verb, max-length=9\na=Open"),
        ("a.yml", "en:\n  # A verb\n  a: Open # max length: 9"),
        ("a.resx", resx("Open", "A verb {MaxLength=9}")),
        ("a.arb", '{"a": "Open", "@a": {"description": "A verb, max length: 9"}}'),
    ],
)
def test_key_note_and_limit_go_with_the_segment(name, source):
    (segment,) = opened(source, name).segments
    assert (segment.context, segment.note[:6], segment.max_length, segment.is_software) == ("a", "A verb", 9, True)


def android_forms(text):
    return {item.get("quantity"): item.text for item in etree.fromstring(text).iter("item")}


PLURALS = {
    "a.xml": (
        android(
            '<plurals name="n">\n<item quantity="one">a file</item>\n<item quantity="other">%d files</item></plurals>'
        ),
        android_forms,
    ),
    "a.yml": ("n:\n  one: a file # c\n  other: '%d files'\nm: b\n", lambda text: yaml.safe_load(text)["n"]),
    "b.yml": ("n: {other: '%d files', one: a file}", lambda text: yaml.safe_load(text)["n"]),
    "a.json": (
        '{"n_other": "%d files",\n"m": "b",\n"n_one": "a file"}',
        lambda text: {key[2:]: value for key, value in json.loads(text).items() if key != "m"},
    ),
}


@pytest.mark.parametrize("name", PLURALS)
@pytest.mark.parametrize(
    ("lang", "expected"),
    [
        ("ja", {"other": "%d FILES"}),
        ("pl", {"one": "A FILE", "few": "%d FILES", "many": "%d FILES", "other": "%d FILES"}),
        ("ru", {"one": "%d FILE", "few": "%d FILES", "many": "%d FILES", "other": "%d FILES"}),
    ],
)
def test_a_plural_has_the_forms_of_the_target_language(name, lang, expected):
    source, forms = PLURALS[name]
    assert forms(upper(source, name, lang)) == expected


def test_keys_that_only_look_like_plural_forms_stay():
    source = '{"step_one": "a", "step_two": "b", "step_other": "c"}'
    assert json.loads(upper(source, "a.json", "ja")).keys() == json.loads(source).keys()


@pytest.mark.parametrize(
    ("text", "forms", "expected"),
    [
        ("{n} minute ago|{n} minutes ago", 2, "{n} MINUTE AGO|{n} MINUTES AGO"),
        ("{0} No guests|[1,19] Some|[20,Inf] Many", 3, "{0} NO GUESTS|[1,19] SOME|[20,Inf] MANY"),
        ("{0} file | {0} files", 2, "{0} FILE | {0} FILES"),
        ("Hi {name|upper} || b", 1, "HI {NAME|UPPER} || B"),
    ],
)
def test_forms_between_bars_are_translated_alone(text, forms, expected):
    source = json.dumps({"a": text})
    assert len(sources(source, "a.json")) == forms
    assert not any("[" in each for each in sources(source, "a.json"))
    assert json.loads(upper(source, "a.json")) == {"a": expected}


QT = qt(
    '<message><source>Open</source><translation type="unfinished"/></message>'
    '<message numerus="yes"><source>%n file(s)</source></message>'
    '<message><source>Old</source><translation type="vanished"/></message>'
)


@pytest.mark.parametrize(
    ("lang", "forms"), [("pl", "FILE FILES FILES"), ("ja", "FILES"), ("pt-BR", "FILE FILES"), ("tr", "FILES")]
)
def test_qt_gets_its_language_and_its_number_of_forms(lang, forms):
    root = etree.fromstring(upper(QT, "a.ts", lang))
    assert root.get("language") == lang.replace("-", "_")
    assert [(each.text, each.get("type")) for each in root.iter("translation")][::2] == [
        ("OPEN", "unfinished"),
        (None, "vanished"),
    ]
    assert [each.text for each in root.iter("numerusform")] == [f"%n {form}" for form in forms.split()]


def test_redo_leaves_an_unfinished_translation_that_a_person_edited():
    drafted = upper(QT, "a.ts", "ja")
    assert not opened(drafted, "a.ts").segments
    assert [each.text for each in opened(drafted.replace("OPEN", "開く"), "a.ts", redo=True).segments] == ["%n files"]
    assert upper(drafted, "a.ts", "ja", redo=True) == drafted


def unit(value, state="translated"):
    return {"stringUnit": {"state": state, "value": value}}


def xcode(strings):
    return json.dumps({"sourceLanguage": "en", "strings": strings}, indent=2, separators=(",", " : "), sort_keys=True)


def test_a_string_catalogue_gains_one_language_in_xcodes_layout():
    files = {"argNum": 1, "variations": {"plural": {"one": unit("%arg file"), "other": unit("%arg files")}}}
    strings = {
        "Open": {},
        "Name": {"shouldTranslate": False},
        "Done": {"localizations": {"ja": unit("完了")}},
        "Save": {"comment": "A verb", "localizations": {"zh-Hans": unit("x")}},
        "n": {"localizations": {"en": unit("%#@files@") | {"substitutions": {"files": files}}}},
    }
    result = upper(xcode(strings), "a.xcstrings", "ja")
    strings["Open"]["localizations"] = {"ja": unit("OPEN", "needs_review")}
    strings["Save"]["localizations"]["ja"] = unit("SAVE", "needs_review")
    files = {"argNum": 1, "variations": {"plural": {"other": unit("%arg FILES", "needs_review")}}}
    strings["n"]["localizations"]["ja"] = unit("%#@files@") | {"substitutions": {"files": files}}
    assert result == xcode(strings)
    units = opened(result, "a.xcstrings", target_lang="ja").bitext().units
    assert [(each.context, each.target) for each in units if not each.is_machine][:1] == [("Done", ["完了"])]


def test_yaml_aliases_are_not_expanded():
    levels = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30))
    assert sources(f"a0: &a0 [word]\n{levels}", "a.yml") == ["word"]


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("a.xml", "<LinearLayout/>", "not a file of Android string resources: it starts with <LinearLayout>"),
        ("a.ts", "export const a = 1;", "not a Qt Linguist file"),
        ("a.resx", "<root>\n<data></root>", r"a\.resx:2: not well-formed"),
        ("a.xml", android("<b>" * 220 + "</b>" * 220), "deep"),
        ("a.yml", "[" * 300, "deep"),
        ("a.yml", "a: b\nc: d: e", r"a\.yml:2: not valid YAML"),
        ("a.strings", '"a" = "b";\n"c" = "d"', r"a\.strings:2: not a valid"),
        ("a.properties", "a=b\nc=C:\\users", r"a\.properties:2: .*hex digits"),
        ("a.xcstrings", '{"strings": []}', "not a string catalogue"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_file_gets_a_message(name, source, message):
    with pytest.raises(UserError, match=message):
        opened(source, name)


texts = st.text(" \n\t\\\"'@?#:=-&<>]{},%*/!u0é😀", max_size=8).flatmap(lambda signs: st.permutations([*signs, "a"]))
READERS = {
    "a.xml": (android('<string name="a">b</string>'), None),
    "b.xml": (android('<string name="a"><![CDATA[b]]></string>'), None),
    "a.strings": ('"a" = "b";', lambda text: json.loads(text[6:-1])),
    "a.properties": ("a b", None),
    "a.resx": (resx("b"), lambda text: etree.fromstring(text).findtext(".//value")),
    "a.ts": (
        qt("<message><source>b</source></message>"),
        lambda text: etree.fromstring(text).findtext(".//translation"),
    ),
    **{
        f"{index}.yml": (f"a:\n  b: {value}\nz: 1\n", lambda text: yaml.safe_load(text)["a"]["b"])
        for index, value in enumerate(["c", "'c'", "|\n    c\n", ">-\n    c", "|+\n    c\n"])
    },
    "flow.yml": ("a: [b]", lambda text: yaml.safe_load(text)["a"][0]),
}


@pytest.mark.parametrize("name", READERS)
@settings(max_examples=40, derandomize=True)
@given(texts.map("".join))
def test_any_translation_is_read_back(name, text):
    source, read = READERS[name]
    written = translated(source, name, lambda _: text)
    assert (read(written) if read else opened(written, name).entries[0].text) == text


@given(texts.map("".join))
@settings(max_examples=30, derandomize=True)
def test_xml_text_is_read_as_lxml_reads_it(text):
    assert sources(resx(escape(text)), "a.resx") == [text]


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("DO NOT TRANSLATE: a preference's key", "get Acme now"),
        ("The app's name. Don't translate it.", "get Acme now"),
        ("Do not localize - brand name", "get Acme now"),
        ("A slogan (not translatable)", "get Acme now"),
        ("This string should not be translated", "get Acme now"),
        ("@Invariant", "get Acme now"),
        ('A title. Do not translate "Acme".', "GET Acme NOW"),
        ("Do not translate: Acme", "GET Acme NOW"),
        ("'Acme' is a brand and should not be translated", "GET Acme NOW"),
        ('{Locked="Acme","now"}', "GET Acme now"),
        ("%s is a product, do not translate it.", "GET ACME NOW"),
        ("Acme is our brand. Do not translate.", "GET ACME NOW"),
        ("Do not translate literally", "GET ACME NOW"),
        ("Placeholders should not be translated.", "GET ACME NOW"),
        ('Beside the button "now". Do not translate the variable', "GET ACME NOW"),
    ],
)
def test_a_comment_keeps_a_string_or_some_of_its_words(note, expected):
    assert expected in upper(resx("get Acme now", note), "a.resx")
    assert expected in upper(f'/* {note} */ "a" = "get Acme now";', "a.strings")


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.xml", android('<string-array name="sort_values"><item>newest</item></string-array>')),
        ("a.xml", android('<string name="pref_key_sort">order</string>')),
        (
            "a.properties",
            "# START NON-TRANSLATABLE\na=b c\n# END NON-TRANSLATABLE\nopen.icon=open\nsave.stroke=control S",
        ),
        ("a.resx", '<root><data name="a.HorizontalAlignment"><value>Left</value></data></root>'),
        ("a.yml", "direction: ltr"),
    ],
)
def test_a_value_that_the_program_parses_stays(name, source):
    assert not sources(source, name)


def test_every_value_of_an_arb_file_is_a_message():
    assert sources('{"type": "kind", "@type": {"type": "text"}}', "a.arb") == ["kind"]


def test_a_link_in_cdata_keeps_its_quotation_marks():
    source = android('<string name="a"><![CDATA[<a href="https://a.org">terms</a>]]></string>')
    assert translated(source, "a.xml", lambda text: text.replace("terms", "AGB")) == source.replace("terms", "AGB")


def test_new_plural_forms_stand_in_their_order():
    source = android('<plurals name="a"><item quantity="one">%d a</item><item quantity="other">%d b</item></plurals>')
    assert " ".join(re.findall(r'quantity="(\w+)', upper(source, "a.xml", "ar"))) == "zero one two few many other"


def test_a_phrase_that_the_system_inflects_is_translated():
    assert "^[%lld NOTE](inflect: true)" in upper('a = "see ^[%lld note](inflect: true)";', "a.strings")


def test_the_phrases_of_a_shortcut_are_translated_once():
    phrases = {"en": {"stringSet": {"state": "new", "values": ["open notes", "show notes"]}}}
    after = upper(json.dumps({"sourceLanguage": "en", "strings": {"a": {"localizations": phrases}}}), "a.xcstrings")
    german = json.loads(after)["strings"]["a"]["localizations"]["de"]
    assert german == {"stringSet": {"state": "needs_review", "values": ["OPEN NOTES", "SHOW NOTES"]}}
    assert not opened(after.replace('"OPEN NOTES",', ""), "a.xcstrings").segments
