import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ppnmt_cli.errors import UserError
from ppnmt_cli.glossary.audit import audit
from ppnmt_cli.glossary.glossary_files import read_terms
from ppnmt_cli.glossary.tsv import to_tsv
from ppnmt_cli.paths import bundled_dir

CLEAN = [("valve", ("Ventil",)), ("door", ("Tür",)), ("size", ("Größe",))]
ROWS = "valve;Ventil\ndoor;Tür\nsize;Größe\n"
REVERSED = "Ventil;valve\nTür;door\nGröße;size\n"


def pairs(path, *languages, **options):
    return [entry[:2] for entry in read_terms(path, *(languages or ("en", "de")), **options).entries]


@pytest.mark.parametrize(
    "headings",
    [
        "en;de",
        "EN-US;DE_de",
        "eng;ger",
        " English ; GERMAN ",
        "Englisch;Deutsch",
        "English (US);German (Germany)",
        "English - United States;German - Germany",
        "English_United_States;German_Germany",
        "en-US English;de-DE German",
        "English;Deutsch / German",
        "Term [en];Term [de]",
        "term_en;term_de",
        "Source term;Target term",
        "Term;Translation",
        "Term;German",
        "Ausgangssprache (EN);Zielsprache (DE)",
    ],
)
def test_columns_are_found_in_either_order(save, headings):
    assert pairs(save(f"{headings}\n{ROWS}")) == CLEAN
    assert pairs(save(";".join(headings.split(";")[::-1]) + f"\n{REVERSED}")) == CLEAN


@pytest.mark.parametrize(
    "text",
    [
        ROWS,
        f"en;de\n{ROWS}".replace(";", ","),
        f"en;de\n{ROWS}".replace(";", "\t"),
        f"en;de\n{ROWS}".replace("\n", "\r\n"),
        f"en;de\n{ROWS}".replace("\n", "\r"),
        f"en;de\n{ROWS}".replace("\n", "\n;\n\n"),
        f"sep=;\nen;de\n{ROWS}",
        f"Client terms, spring;\nVersion;2\n\nen;de\n{ROWS}",
        f"# made by hand\n{ROWS}# the end",
        f"en;de\n{ROWS}en;de\n",
        'en,de\n"valve", "Ventil"\n door ,Tu\u0308r\nsize,Grö\u00adße (f)\n',
        "ID;French;German;German notes;English\n1;vanne;Ventil;x;valve\n2;porte;Tür;;door\n3;;Größe;;size\n",
        "Term;Definition;fr;de\nvalve;;vanne;Ventil\ndoor;;;Tür\nsize;;;Größe\n",
        "valve,Ventil,en,de\nvalve,vanne,en,fr\nTür,door,de,en\nsize,Größe,EN,DE\n",
        "source,target,tgt_lng\nvalve,Ventil,de\nvalve,vanne,fr\ndoor,Tür,de\nsize,Größe,\n",
    ],
)
def test_layouts_give_the_same_entries(save, text):
    assert pairs(save(text)) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings_give_the_same_entries(save, encoding):
    assert pairs(save(f"en;de\n{ROWS}", encoding=encoding)) == CLEAN


def test_workbook_with_a_cover_sheet_and_a_title(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Terms")
    for row in [["Client terms"], [], [None, "German", "English"], [None, "Ventil", "valve"], [None, 404, 404]]:
        sheet.append(row)
    book.save(tmp_path / "terms.xlsx")
    terms = read_terms(tmp_path / "terms.xlsx")
    assert [(entry.source, entry.targets, entry.line) for entry in terms.entries] == [
        ("valve", ("Ventil",), 4),
        ("404", ("404",), 5),
    ]
    assert (terms.source_lang, terms.target_lang) == ("en", "de")


def test_omegat_comments_and_quotation_marks(save):
    terms = read_terms(save('"open\tauf\t0.8\n5" disk\t5-Zoll-Diskette\nsource\tQuelle\nlid\t\n', "glossary.txt"))
    assert [entry[:2] for entry in terms.entries] == [
        ('"open', ("auf",)),
        ('5" disk', ("5-Zoll-Diskette",)),
        ("source", ("Quelle",)),
    ]
    assert terms.entries[0].note == "0.8"
    assert [problem.line for problem in terms.skipped] == [4]


@pytest.mark.parametrize(
    ("row", "targets"),
    [
        ("car\tAuto | Wagen", ("Auto", "Wagen")),
        ("car\tAuto; Wagen", ("Auto", "Wagen")),
        ("car\tAuto, Wagen", ("Auto", "Wagen")),
        ("car\tAuto / Wagen", ("Auto", "Wagen")),
        ("car\tAuto\\, Wagen", ("Auto, Wagen",)),
        ("small screw\tSchraube, klein", ("Schraube, klein",)),
        ("on / off\tEin / Aus", ("Ein / Aus",)),
        ("health and safety\tGesundheit, Sicherheit", ("Gesundheit, Sicherheit",)),
        ("Acme\tDNT", ("Acme",)),
        ("Acme\t\tDo not translate", ("Acme",)),
        ("Acme\t\tDNT: a product", ("Acme",)),
        ("ban\tVerbot\tsomething that is forbidden", ("Verbot",)),
    ],
)
def test_translations_in_a_cell(save, row, targets):
    assert pairs(save(f"en\tde\tnote\n{row}\n"))[0][1] == targets


@pytest.mark.parametrize(
    "text",
    [
        "en;de;Status\ntenant;Mietpartei;Approved\ntenant;Mieter;DEPRECATED\n",
        "en;de;Forbidden\ntenant;Mietpartei;no\ntenant;Mieter;x\n",
        "en;de;Do not use\ntenant;Mietpartei;Mieter\n",
        "en;de;German (forbidden)\ntenant;Mietpartei;Mieter\n",
        "tenant\tMietpartei\ntenant\tMieter\tforbidden\n",
    ],
)
def test_ways_to_forbid_a_term(save, text):
    entries = read_terms(save(text), "en", "de").entries
    assert [term for entry in entries for term in entry.targets] == ["Mietpartei"]
    assert [term for entry in entries for term in entry.forbidden] == ["Mieter"]


def test_the_region_and_the_stated_direction_are_followed(save):
    assert pairs(save("en;de-DE;de-CH\nsize;Größe;Grösse\n"), "en", "de-CH") == [("size", ("Grösse",))]
    assert pairs(save("Source (de);Target (en)\nTür;door\n"), None, None) == [("Tür", ("door",))]


@pytest.mark.parametrize("columns", [("Ours", "theirs"), ("3", "1")])
def test_named_columns(save, columns):
    assert pairs(save("Theirs;x;Ours\nVentil;y;valve\n"), columns=columns)[-1] == CLEAN[0]


@pytest.mark.parametrize(
    ("content", "name", "target", "message"),
    [
        ("en;fr\nvalve;vanne\n", "a.csv", "de", "no German terms, only en, fr"),
        ("en;de;fr\nvalve;Ventil;vanne\n", "a.csv", None, "cannot tell the target language"),
        ("en;de-DE;de-CH\nsize;Größe;Grösse\n", "a.csv", "de", "could mean either"),
        ("1;valve;Ventil\n2;door;Tür\n", "a.csv", "de", "a.csv:1: cannot tell the source and target columns"),
        (REVERSED, "a.csv", "de", "a.csv:1: there is no header, and the first column looks like German"),
        ("valve\ndoor\n", "a.txt", "de", "a.txt:1: no usable entry"),
        (bytes(range(256)) * 4, "a.csv", "de", "Save it as xlsx or as UTF-8"),
        (b"PK\3\4 cut short", "a.xlsx", "de", "not a readable"),
        (b"", "a.xls", "de", "Export it as xlsx"),
    ],
)
def test_unclear_files_are_refused(save, content, name, target, message):
    with pytest.raises(UserError, match=message):
        read_terms(save(content, name), "en", target)


def test_audit_gives_lines(save):
    text = "en;de;status\nvalve;Ventil\n\nValve;Ventil\nvalve;Klappe\nlid;\nvalve;Ventil;forbidden\n"
    problems = audit(read_terms(save(text)))
    assert list(dict.fromkeys(problem[:2] for problem in problems)) == [
        (4, "duplicate"),
        (5, "conflict"),
        (6, "skipped"),
        (7, "conflict"),
    ]


@pytest.mark.parametrize("path", sorted(bundled_dir("lexicons").glob("*.tsv")), ids=lambda path: path.name)
def test_bundled_lexicons_are_clean_and_labelled(path):
    terms = read_terms(path)
    assert len(terms.entries) > 100
    assert audit(terms) == []
    assert "Model-written" in path.read_text(encoding="utf-8")


CELLS = st.lists(st.sampled_from(["Tor", "ab", "c", " ", ", ", " / ", "|", ";", '"', "=", "#", "-"]), max_size=6)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(CELLS, CELLS, st.sampled_from(["", "dnt", "case-sensitive", "forbidden"])), max_size=4))
def test_written_tsv_reads_back_the_same(save, rows):
    quoted = [['"' + "".join(cell).replace('"', '""') + '"' for cell in row] for row in rows]
    first = read_terms(save("en\tde\tstatus\ndoor\tTür\n" + "".join("\t".join(row) + "\n" for row in quoted)))
    text = to_tsv(first)
    assert [entry[:4] for entry in read_terms(save(text)).entries] == [entry[:4] for entry in first.entries]
    assert not any(cell.startswith(("=", "-")) for line in text.splitlines() for cell in line.split("\t"))


@pytest.mark.parametrize("languages", [("en", "de"), ("de", "en")])
def test_a_kept_name_may_be_listed_under_either_language(save, languages):
    path = save("en;de;status\nAcme Cloud;;do not translate\n")
    assert pairs(path, *languages) == [("Acme Cloud", ("Acme Cloud",))]


def test_notes_in_the_place_of_a_translation_are_skipped(save):
    rows = "en;de\ndoor;n/a\nsize;TBD\nlid;[t.b.d.]\nnot applicable;k. A.\ntuberculosis;TBC\n"
    terms = read_terms(save(rows), "en", "de")
    assert [entry.targets for entry in terms.entries] == [("k. A.",), ("TBC",)]
    assert [problem.line for problem in terms.skipped] == [2, 3, 4]


@pytest.mark.parametrize(
    "header", ["Übersetzung (DE);Begriff (EN)", "Traduction [de];Terme [en]", "Zieltext DE;Wort EN"]
)
def test_a_heading_may_name_a_role_and_a_language(save, header):
    (entry,) = read_terms(save(f"{header};Kommentar\nVentil;valve;x\n"), "en", "de").entries
    assert (entry.source, entry.targets) == ("valve", ("Ventil",))


def test_word_classes_survive_conversion(save):
    terms = read_terms(save("en;de;Wortart\nbook;Buch;Substantiv\nbook;buchen;Verb\nup;oben;\n"), "en", "de")
    again = read_terms(save(to_tsv(terms), "again.tsv"), "en", "de")
    assert [entry.word_class for entry in again.entries] == ["noun", "verb", None]
