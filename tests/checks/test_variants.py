"""The names and terms that a job translates in several ways."""

import json

import pytest
from typer.testing import CliRunner

from ppnmt_cli.checks.variants import JobTerms
from ppnmt_cli.cli.app import app
from ppnmt_cli.report.page import variant_list
from ppnmt_cli.report.summary import Summary
from ppnmt_cli.segments import Segment, SentenceResult, Translation
from ppnmt_cli.settings import Profile

GASKETS = {
    "The gasket must be dry.": "Die Dichtung muss trocken sein.",
    "Worn gaskets cause leaks.": "Alte Dichtungen verursachen Lecks.",
    "Replace the gasket.": "Ersetzen Sie die Dichtung.",
}
HARBOUR = {
    "Guests love Blue Harbor.": "Gäste lieben den Blauen Hafen.",
    "We visited Blue Harbor.": "Wir besuchten den Blauen Hafen.",
    "Blue Harbor has forty rooms.": "Der Blaue Hafen hat vierzig Zimmer.",
    "Buses serve Blue Harbor.": "Busse bedienen Blue Harbor.",
}


def summary_of(*files, uses_cache=False):
    summary = Summary(job_terms=JobTerms(uses_cache))
    for number, pairs in enumerate(files):
        summary.job_terms.start_file(str(number), Profile("en", "de"))
        for source, target in pairs.items():
            summary.add(str(number), Translation(Segment(source), target, (SentenceResult(source, target),)))
    return summary


def test_the_forms_of_one_translation_are_no_variants():
    summary = summary_of(GASKETS)
    assert (summary.variant_listing(), variant_list(summary)) == ([], "")


@pytest.mark.parametrize("uses_cache", [False, True])
def test_variants_are_counted_across_a_jobs_files(uses_cache):
    for _ in range(2):
        summary = summary_of(GASKETS, {"Check the gasket.": "Prüfen Sie die Scheibe."}, uses_cache=uses_cache)
        assert summary.variant_listing() == ["several translations: gasket → Dichtung (3), Scheibe (1)"]
    assert "1 term with several translations" in summary.totals()
    assert "Dichtung (3), Scheibe (1)" in variant_list(summary)


def test_a_name_is_listed_whole_and_once():
    assert summary_of(HARBOUR).job_terms.variants == [("Blue Harbor", (("Blaue Hafen", 3), ("Blue Harbor", 1)))]


def test_an_article_a_verb_or_a_compound_is_no_variant():
    others = {
        "Clean your gasket.": "Reinigen Sie Ihre Dichtung.",
        "Order a gasket kit.": "Bestellen Sie einen Dichtungssatz.",
        "The lid needs no gasket.": "Der Deckel muss nicht abgedichtet werden.",
    }
    assert summary_of(GASKETS, others).job_terms.variants == []


def test_the_last_json_record_has_the_variants(tmp_path):
    pairs = {"en": "de", **GASKETS, "Check the gasket.": "Prüfen Sie die Scheibe."}
    (tmp_path / "a.tsv").write_text("".join(f"{source}\t{target}\n" for source, target in pairs.items()), "utf-8")
    output = CliRunner().invoke(app, ["check", str(tmp_path / "a.tsv"), "--no-model", "--json"]).stdout
    *others, last = (json.loads(line)["variants"] for line in output.splitlines())
    counts = [{"translation": "Dichtung", "count": 3}, {"translation": "Scheibe", "count": 1}]
    assert (others, last) == ([None] * 3, [{"source": "gasket", "translations": counts}])


@pytest.mark.parametrize(
    ("lang", "targets"),
    [
        ("ja", ["ガスケットは乾いていること。", "古いガスケットは漏れます。", "ガスケットを交換します。"]),
        ("ru", ["Прокладка должна быть сухой.", "Течь вызвана прокладками.", "Замените прокладку."]),
        ("fr", ["Le joint doit être sec.", "Les joints usés causent des fuites.", "Remplacez le joint."]),
    ],
)
def test_one_translation_is_one_in_any_language(lang, targets):
    terms = JobTerms()
    terms.start_file("a", Profile("en", lang))
    for source, target in zip(GASKETS, targets, strict=True):
        terms.add(Translation(Segment(source), target, (SentenceResult(source, target),)))
    assert terms.variants == []
