import pytest

from ppnmt_cli.memory.recall import Memory
from ppnmt_cli.segments import Segment
from tests.formats.documents import opened

PO_HEADER = 'msgid ""\nmsgstr ""\n"Content-Type: text/plain; charset=UTF-8\\n"\n"Language: de\\n"\n\n'


def load(tmp_path, name, text, target="de"):
    (tmp_path / name).write_text(text, "utf-8")
    return Memory.load([tmp_path / name], "en", target)


def tmx(*units):
    return f'<tmx><header srclang="en"/><body>{"".join(units)}</body></tmx>'


def unit(source, target, lang="de", on_unit="", on_target=""):
    return (
        f'<tu {on_unit}><tuv xml:lang="en"><seg>{source}</seg></tuv>'
        f'<tuv xml:lang="{lang}" {on_target}><seg>{target}</seg></tuv></tu>'
    )


def exact(memory, text, *neighbours):
    found = memory.exact(Segment.build([text]), *neighbours)
    return found and found.target


def test_the_unit_with_the_same_context_wins(tmp_path):
    entries = 'msgctxt "button"\nmsgid "Open"\nmsgstr "{}"\n\nmsgctxt "ticket status"\nmsgid "Open"\nmsgstr "{}"\n'
    memory = load(tmp_path, "past.po", PO_HEADER + entries.format("Öffnen", "Offen"))
    segments = opened(PO_HEADER + entries.format("", ""), "new.po").segments
    assert [memory.exact(segment).target for segment in segments] == ["Öffnen", "Offen"]


def test_the_label_with_the_same_neighbours_wins(tmp_path):
    rows = "File\tDatei\nOpen\tÖffnen\nSave\tSpeichern\nStatus\tStatus\nOpen\tOffen\nClosed\tGeschlossen\n"
    memory = load(tmp_path, "past.tsv", "en\tde\n" + rows)
    assert exact(memory, "Open", "File", "Save") == "Öffnen"
    assert exact(memory, "Open", "Status", "Closed") == "Offen"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("ids.csv", 'ID,Context,English,German\n1,Menu,"Hello, Kim.","Hallo, Kim."\n'),
        ("three.csv", 'en,fr,de\n"Hello, Kim.","Bonjour, Kim.","Hallo, Kim."\n'),
        ("quoted.tsv", 'en\tde\n"Hello, Kim."\t"Hallo, Kim."\n'),
    ],
)
def test_a_table_s_columns_are_found(tmp_path, name, text):
    assert exact(load(tmp_path, name, text), "Hello, Kim.") == "Hallo, Kim."


@pytest.mark.parametrize(("target", "wanted"), [("fr-CA", "un courriel"), ("fr-FR", "un e-mail"), ("fr", "un e-mail")])
def test_the_job_s_region_comes_before_the_date(tmp_path, target, wanted):
    canadian = unit("an email", "un courriel", "fr-CA", 'changedate="20240101T000000Z"')
    french = unit("an email", "un e-mail", "fr-FR", 'changedate="20250101T000000Z"')
    assert exact(load(tmp_path, "past.tmx", tmx(canadian, french), target), "an email") == wanted


def test_dates_count_on_a_variant_too(tmp_path):
    new = unit("Close it.", "Mach es zu.", on_target='changedate="20250101T000000Z"')
    old = unit("Close it.", "Schließ es.", on_target='creationdate="20200101T000000Z"')
    assert exact(load(tmp_path, "past.tmx", tmx(new, old)), "Close it.") == "Mach es zu."


def test_machine_output_neither_matches_nor_steers(tmp_path):
    human = unit("Close the door.", "Tür zu.", on_unit='changedate="20200101T000000Z"')
    machine = 'creationid="MT!" changedate="20250101T000000Z"'
    units = human, unit("Close the door.", "Nah die Tür.", on_unit=machine), unit("Close it.", "Nah.", on_unit=machine)
    memory = load(tmp_path, "past.tmx", tmx(*units))
    assert exact(memory, "Close it.") is None
    assert [entry.target for entry in memory.similar("Close the window.")] == ["Tür zu."]


def test_similar_units_cover_the_rare_words_that_the_nearest_lack(tmp_path):
    rows = [f"Please open the {word} window now.\tBitte {word}." for word in "abcdefghijklmnopqrst"]
    memory = load(tmp_path, "past.tsv", "\n".join(["en\tde", *rows, "A tablespace is full.\tEin Tablespace ist voll."]))
    assert "A tablespace is full." in [entry.source for entry in memory.similar("Please open the tablespace window.")]


def test_on_another_subject_only_units_with_a_whole_term_steer(tmp_path):
    rows = [f"The Council shall adopt rule {number} today.\tDer Rat erlässt Regel {number}." for number in range(150)]
    memory = load(tmp_path, "law.tsv", "\n".join(["en\tde", *rows, "Customs duties apply.\tEs gelten Zölle."]))
    assert memory.similar("The Council shall adopt a rule.")
    assert memory.similar("Two puppies found a family to adopt them today.") == []
    found = memory.similar("Angry farmers blocked the motorway over customs duties today.")
    assert [entry.target for entry in found] == ["Es gelten Zölle."]
