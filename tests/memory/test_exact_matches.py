import pytest
from lxml import etree

from ppnmt_cli.errors import UserError
from ppnmt_cli.formats.tmx.writer import export_tmx
from ppnmt_cli.memory.recall import Memory
from ppnmt_cli.segments import Code, Segment, SentenceResult, Translation
from tests.formats.documents import marked, opened

BOLD = '<bpt i="{0}" x="{0}">&lt;b&gt;</bpt>{1}<ept i="{0}">&lt;/b&gt;</ept>'


@pytest.fixture
def tmx(tmp_path):
    def write(*pairs, name="past.tmx", dates=(), encoding="utf-8"):
        units = "".join(
            f'<tu changedate="{date}"><tuv xml:lang="EN-GB"><seg>{source}</seg></tuv>'
            f'<tuv lang="de_CH"><seg>{target}</seg></tuv></tu>'
            for (source, target), date in zip(pairs, dates or [""] * len(pairs), strict=True)
        )
        (tmp_path / name).write_text(f'<tmx><header srclang="EN-GB"/><body>{units}</body></tmx>', encoding)
        return tmp_path / name

    return write


def load(*paths):
    return Memory.load(paths, "en", "de")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_an_exact_match_keeps_the_margins_and_names_its_memory(tmx, encoding):
    found = load(tmx(("The tap drips.", "Der Hahn tropft."), encoding=encoding)).exact(Segment("  The  tap drips. "))
    assert (found.text, found.origin, found.memory_match.memory) == ("  Der Hahn tropft. ", "memory", "past.tmx")


@pytest.mark.parametrize("text", ["Tap 3 drips.", "tap 2 drips.", "Tap 2 drips!"])
def test_any_difference_makes_a_match_only_close(tmx, text):
    memory = load(tmx(("Tap 2 drips.", "Hahn 2 tropft."), ("Lamps glow.", "Lampen leuchten.")))
    assert memory.exact(Segment(text)) is None
    match = memory.closest(Segment(text))
    assert match.target == "Hahn 2 tropft."
    assert 0.9 < match.similarity < 1
    assert memory.closest(Segment("Nobody came.")) is None


def test_the_first_file_and_the_newest_unit_win(tmx):
    own = tmx(("Yes", "neu"), ("Yes", "alt"), dates=["20240101T000000Z", "20200101T000000Z"])
    assert load(own, tmx(("Yes", "fremd"), name="other.tmx")).exact(Segment("Yes")).text == "neu"


def test_a_paragraph_matches_sentence_by_sentence(tmx):
    memory = load(tmx(("It rains.", "Es regnet."), ("We stay in.", "Wir bleiben da.")))
    assert memory.exact(Segment("We stay in.  It rains.")).text == "Wir bleiben da.  Es regnet."
    partly = Segment("Nobody knows what the morning will bring. It rained.")
    assert memory.exact(partly) is None
    assert memory.closest(partly).source == "It rains."


def test_the_document_s_own_codes_take_the_stored_ones_places(tmx):
    stored = (
        f"{BOLD.format(1, 'Ann')} sees {BOLD.format(2, 'Bo')}",
        f"{BOLD.format(2, 'Bo')} von {BOLD.format(1, 'Ann')}",
    )
    [segment] = opened("*Ann* sees [Bo](u)", "a.md").segments
    assert load(tmx(stored)).exact(segment).target == "[Bo](u) von *Ann*"


def test_codes_match_the_same_markup_written_as_text(tmx):
    memory = load(tmx((f"A {BOLD.format(1, 'cat')}", f"Eine {BOLD.format(1, 'Katze')}"), ("%s has %d", "%d bei %s")))
    assert memory.exact(Segment("A <b>cat</b>")).text == "Eine <b>Katze</b>"
    segment = Segment.build([Code("%s"), " has ", Code("%d")])
    assert memory.exact(segment).text == marked(segment, "%d bei %s")


@pytest.mark.parametrize("stored", [("A cat", "Eine Katze"), (f"A {BOLD.format(1, 'cat')}", "Eine Katze")])
def test_a_match_that_would_lose_a_code_is_only_close(tmx, stored):
    [segment] = opened("A *cat*", "a.md").segments
    memory = load(tmx(stored))
    assert memory.exact(segment) is None
    assert memory.closest(segment).similarity == 0.99


def test_a_memory_is_read_in_either_direction_but_not_for_another_pair(tmx):
    path = tmx(("Yes", "Ja"))
    assert Memory.load([path], "de", "en").exact(Segment("Ja")).text == "Yes"
    with pytest.raises(UserError, match=r"past\.tmx: the memory has no text in fr"):
        Memory.load([path], "en", "fr")


def test_an_export_is_tmx_14_and_matches_its_own_run_once_reviewed(tmp_path):
    [tagged] = opened("A <b>cat</b> &amp; <img src=a> dog", "a.html").segments
    sentences = SentenceResult("It rains.", "Es regnet."), SentenceResult("Go home.", "Geh heim.")
    run = [
        Translation(tagged, marked(tagged, "Hund <image> & <b>Katze</b>")),
        *[Translation(Segment("It rains. Go home."), "Es regnet. Geh heim.", sentences)] * 2,
        Translation(Segment("17"), "17", origin="copy"),
    ]
    (path := tmp_path / "run.tmx").write_bytes(export_tmx(run, "en", "de"))
    root = etree.parse(path).getroot()
    required = {"creationtool", "creationtoolversion", "segtype", "o-tmf", "adminlang", "srclang", "datatype"}
    assert set(root.find("header").attrib) == required
    assert root.xpath("//tu/@creationid") == ["MT!"] * 3
    assert root.xpath("//bpt/@i") == root.xpath("//ept/@i") == ["1", "1"]
    assert len(load(path)) == 0
    path.write_bytes(path.read_bytes().replace(b'"MT!"', b'"Ann"'))
    assert [load(path).exact(each.segment).text for each in run[:2]] == [each.text for each in run[:2]]
