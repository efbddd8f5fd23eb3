"""Documents out to XLIFF and back, with scripted translations."""

import re
from pathlib import Path
from xml.dom import minidom

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.formats.jobs.cuts import by_sentence, sentence_ranges
from ppnmt_cli.formats.jobs.merging import Merger
from ppnmt_cli.formats.jobs.provenance import Provenance
from ppnmt_cli.formats.jobs.reader import read_job
from ppnmt_cli.formats.jobs.writer import write_job
from ppnmt_cli.formats.registry import open_document
from ppnmt_cli.segments import Check, Finding, MemoryMatch, Segment, SentenceResult, Translation
from tests.formats.documents import opened

# Debian's php-symfony-translation installs the schemas of OASIS here.
SCHEMAS = Path("/usr/share/php/Symfony/Component/Translation/Resources/schemas")
PAGE = (
    "<h1>Safety</h1><p>1. <b>Read this.</b> Press <a href=a>the <i>red</i></a> <u>button</u>. Wait.</p>"
    "<p>It is re<u>al</u> <em>wide. It is</em> new (<b>very</b>).</p><p>Wait.</p>"
)
VERSIONS = ["1.2", "2.0"]


def shouted(segment, change=str.upper):
    """A translation sentence by sentence, as the pipeline makes one."""
    text, results, done = "", [], 0
    for start, end in sentence_ranges(segment, "en"):
        source = segment.text[start:end]
        text, done = text + segment.text[done:start] + change(source), end
        results.append(SentenceResult(segment.display(source), segment.display(change(source))))
    return Translation(segment, text + segment.text[done:], tuple(results))


def job_of(translations, version="1.2", provenance=None):
    provenance = provenance or Provenance("a.html", "html", ReadOptions())
    return write_job(translations, ("en", "de"), provenance, version).decode()


def drafted(source=PAGE, version="1.2"):
    return job_of(list(map(shouted, opened(source, "a.html").segments)), version)


def merged(job, source=PAGE, **options):
    merger = Merger(opened(source, "a.html"), read_job(job.encode(), "job.xlf").units, **options)
    return [each.target for each in merger.translations], [f"{each.place}: {each.message}" for each in merger.problems]


DIRECT = [shouted(segment).target for segment in opened(PAGE, "a.html").segments]


def edited(job, old, new):
    assert old in job
    return job.replace(old, new, 1)


@pytest.mark.parametrize("version", VERSIONS)
def test_each_sentence_is_a_unit(version):
    root = etree.fromstring(drafted(version=version).encode())
    assert ["".join(source.itertext()) for source in root.iter("{*}source")] == [
        "Safety",
        "1. Read this.",
        "Press the red button.",
        "Wait.",
        "It is real wide.",
        "It is new (very).",
        "Wait.",
    ]


def full_job(version):
    finding, match = Finding(Check.NUMBER, "5 is missing"), MemoryMatch("Take 6.", "Nimm 6.", 0.87, "past.tmx")
    flagged = Translation(
        Segment("Take 5\x1b."),
        "Nimm\x1b.",
        (SentenceResult("Take 5\x1b.", "Nimm\x1b.", findings=(finding,)),),
        memory_match=match,
    )
    exact = Translation(
        Segment("Yes", context="ok"), "Ja", origin="memory", memory_match=MemoryMatch("Yes", "Ja", 1, "past.tmx")
    )
    provenance = Provenance("stdin", "html", ReadOptions(unwrap=True), b"<p>")
    return job_of([flagged, exact, *map(shouted, opened(PAGE, "a.html").segments)], version, provenance)


def test_states_match_rates_and_findings():
    one, two = (etree.fromstring(full_job(version).encode()) for version in VERSIONS)
    assert one.xpath("//@state-qualifier")[:2] == ["leveraged-mt", "exact-match"]
    assert two.xpath("//@subState")[:2] == ["ppnmt:machine-translation", "ppnmt:exact-match"]
    assert (one.xpath("//@match-quality"), two.xpath("//@similarity")) == (["87%", "100%"], ["87", "100"])
    assert one.findtext(".//{*}trans-unit/{*}note") == two.findtext(".//{*}unit//{*}note") == "number: 5 is missing"


@pytest.mark.parametrize(
    ("version", "name"),
    [("1.2", "xliff-core-1.2-strict.xsd"), ("2.0", "xliff-core-2.0.xsd")],
)
def test_a_job_is_valid(version, name):
    if not (SCHEMAS / name).exists():
        pytest.skip("the schema is not installed")
    text = re.sub(
        r'schemaLocation="[^"]*xml\.xsd"', f'schemaLocation="{SCHEMAS}/xml.xsd"', (SCHEMAS / name).read_text()
    )
    schema = etree.XMLSchema(etree.fromstring(text.encode()))
    for job in (full_job(version), job_of([], version)):
        schema.assertValid(etree.fromstring(job.encode()))


@pytest.mark.parametrize("version", VERSIONS)
def test_the_job_says_how_its_original_was_read(version):
    provenance = Provenance("stdin", "text", ReadOptions("cp1252", unwrap=True, source_lang="en"), b"caf\xe9")
    assert read_job(job_of([], version, provenance).encode(), "job.xlf").provenance == provenance


def indented(job):
    root = etree.fromstring(job.encode())
    etree.indent(root, "\t")
    return etree.tostring(root).decode()


def one_word_a_line(job):
    return re.sub(r">([^<]*\S[^<]*)<", lambda found: ">\r\n  " + "\r\n  ".join(found[1].split()) + "\r\n<", job)


def prefixed(job):
    return re.sub(r"<(/?)(?=[\w-]+[ />])", r"<\1xl:", job).replace(' xmlns="', ' xmlns:xl="')


def with_own_attributes(job):
    return re.sub(r"<((?:trans-)?unit|target|g|pc) ", r'<\1 xmlns:t="urn:tool" t:seen="yes" ', job)


def with_flat_tags(job):
    flat = {
        "g": '<bpt id="{0}">&lt;b&gt;</bpt>{1}<ept id="{0}">&lt;/b&gt;</ept>',
        "pc": '<sc id="{0}"/>{1}<ec startRef="{0}"/>',
    }
    return re.sub(r'<(g|pc) id="(\d+)"[^>]*>([^<]*)</\1>', lambda found: flat[found[1]].format(found[2], found[3]), job)


def with_comments(job):
    return edited(job, "WAIT.", '<mrk mtype="x-comment" id="m">WA<!-- sure? -->IT</mrk>.')


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize(
    "save",
    [
        str,
        indented,
        lambda job: minidom.parseString(job).toprettyxml("  "),
        one_word_a_line,
        prefixed,
        with_own_attributes,
        with_flat_tags,
        with_comments,
        lambda job: re.sub(r'unit id="(\d+)"', r'unit id="tu-\1-x"', job),
    ],
)
def test_however_a_tool_saves_it_the_merge_equals_the_direct_translation(version, save):
    assert merged(save(drafted(version=version))) == (DIRECT, [])


def by_hand(*units, version="1.2"):
    if version == "2.0":
        body = "".join(f'<unit id="{number}">{unit}</unit>' for number, unit in enumerate(units, 1))
        return f'<xliff version="2.0" srcLang="en" trgLang="de"><file id="f">{body}</file></xliff>'
    body = "".join(f'<trans-unit id="{number}">{unit}</trans-unit>' for number, unit in enumerate(units, 1))
    return f'<xliff version="1.2"><file target-language="de"><body>{body}</body></file></xliff>'


def both(source, target):
    return f"<source>{source}</source><target>{target}</target>"


def marks(*texts):
    return "".join(f'<mrk mtype="seg" mid="{number}">{text}</mrk>' for number, text in enumerate(texts, 1))


def segmented(*targets):
    return both("Go on. Stop.", marks(*targets)) + f"<seg-source>{marks('Go on. ', 'Stop.')}</seg-source>"


@pytest.mark.parametrize(
    "job",
    [
        by_hand(both("Go on. Stop.", "Geh weiter. Halt.")),
        by_hand(both("Go on. Stop.", "Geh weiter. Halt."), both("", "")),
        by_hand(both("Go", "Geh"), both("on.", "weiter."), both("Stop.", "Halt.")),
        by_hand(both("Stop.", "Halt."), both("Go on.", "Geh weiter.")),
        by_hand(segmented("Geh weiter.", "Halt.")),
        by_hand(segmented("Geh weiter. Halt.")),
        by_hand(
            '<segment><source>Go on.</source><target order="3">Halt.</target></segment>'
            "<ignorable><source> </source></ignorable>"
            '<segment><source>Stop.</source><target order="1">Geh weiter.</target></segment>',
            version="2.0",
        ),
    ],
)
def test_segments_may_be_joined_and_split(job):
    assert merged(job, "<p>Go on. Stop.</p>") == (["Geh weiter. Halt."], [])


def test_paragraphs_that_were_joined_are_named():
    targets, [note] = merged(by_hand(both("Go on.", "Geh weiter.")), "<p>Go</p>\n<p>on.</p>")
    assert targets == ["Geh weiter.", ""]
    assert note.startswith("unit 1 (line 1): it is joined with line 2")


def test_a_tag_may_move_to_the_next_sentence():
    job = by_hand(both('Go <g id="1">on</g>.', "Geh."), both("Stop.", '<g id="1">Halt</g>.'))
    assert merged(job, "<p>Go <b>on</b>. Stop.</p>") == (["Geh. <b>Halt</b>."], [])


@pytest.mark.parametrize(
    ("target", "problem", "forced"),
    [
        ("Geh weiter.", "tag 1 (<b>) is missing", "Geh weiter.<b></b>"),
        (
            '<g id="1">Geh</g> <g id="1">weiter</g>.',
            "tag 1 (<b>) is in the target more than once",
            "Geh weiter.<b></b>",
        ),
        ('Geh <g id="1">weiter</g><x id="9"/>.', "the target has a tag 9", "Geh <b>weiter</b>."),
        ('<ex id="1"/>Geh <bx id="1"/>weiter.', "a pair of tags overlaps another, or closes", "Geh weiter.<b></b>"),
        ("", "the target is empty: “Go on.”", "Go <b>on</b>."),
        (' <g id="1"/>\n', "the target is empty", "Go <b>on</b>."),
    ],
)
def test_a_broken_target_is_named_and_loses_nothing(target, problem, forced):
    targets, [named] = merged(by_hand(both('Go <g id="1">on</g>.', target)), "<p>Go <b>on</b>.</p>")
    assert named.startswith(f"unit 1 (line 1): {problem}")
    assert targets == [forced]


def test_an_empty_segment_within_a_unit_is_named():
    [problem] = merged(by_hand(segmented("Geh weiter.", "")), "<p>Go on. Stop.</p>")[1]
    assert "a segment of the target is empty" in problem


def test_empty_targets_can_be_meant():
    job = by_hand(both("Go on.", "Geh, und halt."), both("Stop.", ""))
    assert merged(job, "<p>Go on. Stop.</p>", allows_empty=True) == (
        ["Geh, und halt."],
        ["unit 2 (line 1): left empty: “Stop.”"],
    )


def test_a_lost_placeholder_is_named():
    assert "the placeholder %s is missing" in merged(by_hand(both("Open %s", "Öffnen")), "<p>Open %s</p>")[1][0]


@pytest.mark.parametrize(
    ("old", "new", "problems"),
    [
        ("Safety", "Danger", ["unit 1: “Safety” is not in the original", "line 1: the original has “Danger”"]),
        (" Wait.", "", ["unit 4: “Wait.” is not in the original"]),
        ("<h1>", "<p>New text.</p><h1>", ["line 1: the original has “New text.”"]),
        ("1. ", "2. ", ["unit 2: “1. Read this.” is not", "line 1: the original has “2. <b>Read this.</b>”"]),
        ("<u>button</u>", "button", ["unit 3: “Press the red button.” is not", "line 1: the original has “Press"]),
    ],
)
def test_a_changed_original_is_named(old, new, problems):
    named = merged(drafted(), edited(PAGE, old, new))[1]
    assert len(named) == len(problems)
    assert all(map(str.startswith, named, problems))


def test_only_edited_or_confirmed_targets_count_as_reviewed():
    job = edited(edited(drafted(), "SAFETY", "Sicherheit"), ">WAIT.", ">Warte.")
    merger = Merger(opened(PAGE, "a.html"), read_job(job.encode(), "job.xlf").units)
    assert [each.origin for each in merger.translations] == ["file", "model", "model", "model"]


def test_spaces_between_sentences_follow_the_target_script():
    assert merged(by_hand(both("Go.", "走。"), both("Stop.", "停。")), "<p>Go. Stop.</p>")[0] == ["走。停。"]
    assert merged(by_hand(both("走。", "Geh."), both("停。", "Halt.")), "<p>走。停。</p>")[0] == ["Geh. Halt."]


PIECES = [
    "Go on. ",
    "Stop",
    ". ",
    "(a) ",
    "\n",
    "\t",
    " ",
    "<b>",
    "</b>",
    "<i>No. ",
    "</i>",
    "<img>",
    "走。",
    "17",
    "\x1b",
    "\xa0",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from(["a.html", "a.txt"]), st.sampled_from(VERSIONS))
def test_any_unedited_job_merges_to_its_translations(pieces, name, version):
    document = open_document(f"Go. {''.join(pieces)}".encode(), name, None, ReadOptions("utf-8"))
    translations = [shouted(each, lambda text: text.upper().replace("N.", "N。")) for each in document.segments]
    merger = Merger(document, read_job(job_of(translations, version).encode(), "job.xlf").units)
    assert [each.text for each in merger.translations] == [each.text for each in translations]
    assert not [problem for problem in merger.problems if problem.kind != "note"]


def test_a_memory_gets_sentences_with_their_own_codes():
    segments = opened(PAGE, "a.html").segments
    sentences = [each for segment in segments[1:3] for each in by_sentence(shouted(segment), "en")]
    assert [each.target for each in sentences] == [
        "READ THIS.",
        "PRESS <a href=a>THE <i>RED</i></a> <u>BUTTON</u>.",
        "WAIT.",
        "IT IS RE<u>AL</u> <em>WIDE.",
        "IT IS</em> NEW (<b>VERY</b>).",
    ]
    assert all(each.segment.has_whole_pairs(each.text) for each in sentences)


@pytest.mark.parametrize("version", VERSIONS)
def test_a_redone_unit_has_only_its_new_findings(version):
    job = open_document(full_job(version).encode(), "job.xlf", None, ReadOptions(redo=True))
    flagged = SentenceResult("", "", findings=(Finding(Check.TERM, "new"),))
    again = [Translation(each, each.text, (flagged,) * (each.text == "Safety")) for each in job.segments]
    root = etree.fromstring(job.write(again, "de"))
    assert [note.text for note in root.iterfind(".//{*}group//{*}note")] == ["term: new"]
    assert [code.is_word for each in job.segments for code in each.codes if code.kind == "standalone"] == [False] * 3
