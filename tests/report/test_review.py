"""The terminal, the page and the JSON show a user's text as text."""

import io
import json

import lxml.html
import pytest
from rich.console import Console

from ppnmt_cli.report.json_lines import json_line
from ppnmt_cli.report.page import ReviewPage
from ppnmt_cli.report.summary import Summary
from ppnmt_cli.report.terminal import show_file_name, show_translation
from ppnmt_cli.segments import (
    Cause,
    Check,
    DoubtfulWord,
    Finding,
    MemoryMatch,
    Segment,
    SentenceResult,
    TermUse,
    Translation,
)
from ppnmt_cli.settings import Profile

MARKUP = ["[bold]x[/red]", ":smile:", "<script>alert(1)</script>", '"><img src=x>', "$rows &amp;", "\\[x]\\"]
CONTROLS = ["\x1b[2J", "\x1b]0;title\x07", "\x9b31m", "a\rb", "\u202eabc", "\u2028"]


def everywhere(text):
    """A translation with `text` in every field that a user's files can fill."""
    sentence = SentenceResult(
        f"source {text}",
        f"new {text}",
        f"old {text}",
        (Cause("bag", text, ("new",)),),
        (TermUse(text, text, text), TermUse(text, text, None)),
        (Finding(Check.TERM, text),),
        (text,),
        doubt=0.9,
        doubtful_words=(DoubtfulWord(text, 4, 4 + len(text)),),
    )
    segment = Segment(sentence.source, location=text)
    return Translation(segment, sentence.target, (sentence,), memory_match=MemoryMatch(text, text, 0.8, text))


def on_terminal(translation, name="in.txt", width=200):
    console = Console(file=io.StringIO(), width=width)
    show_file_name(console, name)
    show_translation(console, translation)
    return console.file.getvalue()


def as_page(translations, name="in.txt", target="de"):
    page, summary, profile = ReviewPage(), Summary(), Profile("en", target, name)
    page.start_file(name, profile, name)
    for translation in translations:
        page.add(translation, profile)
        summary.add(name, translation)
    return lxml.html.fromstring(page.render(summary, [name]))


def plain(source, target, **more):
    return Translation(Segment(source, location="line 1"), target, (SentenceResult(source, target, **more),))


@pytest.mark.parametrize("text", MARKUP)
def test_markup_stays_text(text):
    shown = on_terminal(everywhere(text), text)
    assert shown.startswith(text)
    assert f"source {text}" in shown
    assert f"or: {text}" in shown
    page = as_page([everywhere(text)], text)
    assert not page.xpath("//script | //img | //*[@src] | //@href[not(starts-with(., '#'))]")
    assert page.findtext(".//title") == f"Review of {text}"
    assert page.xpath("string(//p[@lang='en'])") == f"source {text}"


@pytest.mark.parametrize("text", CONTROLS)
def test_control_characters_never_reach_the_screen(text):
    line = json_line(text, everywhere(text))
    for shown in (on_terminal(everywhere(text), text), line):
        assert shown.replace("\n", "").isprintable()
    assert json.loads(line)["source"] == f"source {text}"


def test_the_review_reads_without_colour():
    causes, terms = (Cause("bag", "informal", ("dein",)),), (TermUse("dog", "Köter", "Köter"),)
    translation = plain("Your dog", "Dein Köter", unadapted="Ihr Köter", causes=causes, terms=terms)
    narrow, wide = (
        [" ".join(line.split()) for line in on_terminal(translation, width=width).splitlines()[1:-1]]
        for width in (80, 120)
    )
    assert narrow == ["line 1 Your dog", "[-Ihr-]{+Dein+} ⟦Köter⟧", "~ bag informal: Ihr → Dein"]
    assert wide == ["line 1 Your dog [-Ihr-]{+Dein+} ⟦Köter⟧", "~ bag informal: Ihr → Dein"]


def test_a_rewritten_sentence_stays_readable():
    shown = on_terminal(plain("x", "A b C d E f G", unadapted="a b c d e f g"))
    assert "{+A+} b {+C+} d {+E+} f {+G+}" in shown
    assert "unadapted: a b c d e f g" in shown


def test_the_page_opens_with_the_worst_and_folds_the_rest():
    term = plain("Term", "x", findings=(Finding(Check.TERM, "wrong term"),))
    negation = plain("Not", "x", findings=(Finding(Check.REGISTER, "formal"), Finding(Check.NEGATION, "lost")))
    clean = plain("A dog", "Ein Köter", terms=(TermUse("dog", "Köter", "Köter"),))
    page = as_page([clean, term, clean, clean, negation])
    assert page.xpath("//ol//b//text()") == ["negation", "register", "term"]
    rows = [page.get_element_by_id(link[1:]) for link in page.xpath("//ol//@href")]
    assert [row.find("td").text_content() for row in rows] == ["Not", "Term"]
    assert page.xpath("//tr[not(ancestor::details)]") == rows[::-1]
    assert page.xpath("//li[@class='term']") == page.xpath("//td/details//li") != []
    assert not as_page([clean]).xpath("//ol | //details//tr")


def test_a_memory_that_steered_shows_what_it_lent_and_folds_its_unit():
    match = MemoryMatch("Turn left.", "Links ab.", 0.8, "past.tmx", (("left", "right"), ("", "now")))
    causes = (Cause("memory", "past.tmx", ("ab",), match),)
    steered = plain("Turn right now.", "Rechts ab.", unadapted="Rechts drehen.", causes=causes)
    assert "borrowed (80% match in past.tmx): ab" in on_terminal(steered)
    assert "{+ab+}" in on_terminal(steered)
    assert "Turn left." not in on_terminal(steered)
    folded = as_page([steered]).xpath("string(//td/details)")
    assert "Turn left. → Links ab." in folded
    assert "its source differs left → right; “now” added" in folded
    [change] = json.loads(json_line("in.txt", steered))["sentences"][0]["changes"]
    assert change["causes"][0]["match"]["differences"] == [["left", "right"], ["", "now"]]


def test_a_change_by_a_weak_match_does_not_look_like_a_sure_one():
    match = MemoryMatch("Turn left.", "Links ab.", 0.4, "past.tmx", (("left", "the page"),))
    causes = (Cause("memory", "past.tmx", ("Blättern",), match),)
    steered = plain("Turn the page.", "Blättern Sie.", unadapted="Drehen Sie.", causes=causes)
    assert "{?Blättern?}" in on_terminal(steered)
    assert "borrowed (weak 40% match in past.tmx): Blättern" in on_terminal(steered)
    assert as_page([steered]).xpath("//td//ins/@class") == ["guess"]
    assert "past.tmx" not in on_terminal(plain("Turn.", "Drehen.", unadapted="Drehen.", causes=causes))


def test_the_summary_counts_a_memorys_sentences_in_a_paragraph_of_drafts():
    recalled = SentenceResult("Go.", "Geh.", causes=(Cause("memory", "past.tmx", ()),))
    summary = Summary()
    summary.add("in.txt", Translation(Segment("Go. Run."), "Geh. Lauf.", (recalled, SentenceResult("Run.", "Lauf."))))
    assert summary.totals() == "2 sentences in 1 segment, 1 from memory."


@pytest.mark.parametrize(
    ("message", "marked"),
    [
        ("“not” is missing: “do not run”", ["do not run"]),
        ("“not” is missing: “do … not”", ["not", "not"]),
        ("check which words “<b>” encloses", ["<b>"]),
    ],
)
def test_what_a_finding_quotes_is_marked(message, marked):
    page = as_page([plain("I do not run, and <b>do</b> not walk.", "x", findings=(Finding(Check.NEGATION, message),))])
    assert page.xpath("//td//mark/text()") == marked


def test_the_page_marks_direction_and_flagged_rows():
    flagged = plain("5 keys", "مفاتيح", findings=(Finding(Check.NUMBER, "5 is missing"),))
    page = as_page([plain("Hello", "مرحبا"), plain("", ""), flagged], target="ar")
    assert page.xpath("//tr[starts-with(@class, 'entry')]/@class") == ["entry", "entry flagged"]
    assert page.xpath("//p[@lang]/@dir") == ["ltr", "rtl"] * 2
    assert "1 finding in 1 segment: 1 number." in page.text_content()


def test_a_close_match_never_reads_as_exact():
    close = Translation(Segment("a"), "b", memory_match=MemoryMatch("a!", "b!", 0.999, "past.tmx"))
    assert "99% match in past.tmx: b!" in on_terminal(close)


def test_the_summary_lists_the_worst_findings_and_counts_the_rest():
    summary = Summary()
    for _ in range(12):
        summary.add("in.txt", plain("5", "x", findings=(Finding(Check.NUMBER, "5 is missing"),)))
    summary.add("in.txt", plain("no", "x", findings=(Finding(Check.NEGATION, "lost"),)))
    assert summary.listing()[:2] == ["in.txt, line 1: negation: lost", "in.txt, line 1: number: 5 is missing"]
    assert summary.listing()[-1].startswith("... and 3 more")


def unsure(target, doubt):
    return plain("Source", target, doubt=doubt, doubtful_words=(DoubtfulWord(target[4:], 4, len(target)),))


def test_findings_come_first_and_then_the_riskiest_with_their_doubtful_words():
    flagged = plain("5", "x", findings=(Finding(Check.TOO_LONG, "too long"),))
    translations = [unsure("Ein Hund", 0.6), unsure("Ein Haus", 0.1), unsure("Ein Boot", 0.8), flagged]
    page = as_page(translations)
    assert page.xpath("//ol/@class") == ["worst", "risky"]
    assert page.xpath("//ol//mark[@class='doubt']/text()") == ["Boot", "Hund"]
    assert "Haus" in page.xpath("string(//details[@class='rest'])")
    summary = Summary()
    for translation in translations:
        summary.add("in.txt", translation)
    listed = summary.closing(quiet=False)[1:3]
    assert listed == ["in.txt, line 1: risk 0.80: Ein ‹Boot›", "in.txt, line 1: risk 0.60: Ein ‹Hund›"]
    assert "risk 0.80: the model is unsure of Boot" in on_terminal(translations[2])


def test_json_places_doubtful_words_in_the_sentence_and_in_the_segment():
    sentences = SentenceResult("Go.", "Geh."), unsure("Ein Boot", 0.8).sentences[0]
    record = json.loads(json_line("in.txt", Translation(Segment("Go. A boat"), "Geh. Ein Boot", sentences)))
    assert [each["risk"] for each in (record, *record["sentences"])] == [0.8, 0, 0.8]
    for each in record, record["sentences"][1]:
        assert [each["translation"][word["start"] : word["end"]] for word in each["doubtful_words"]] == ["Boot"]
