"""The names and terms that a job translates in several ways."""

import pytest

from ppnmt_cli.checks.variants import JobTerms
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
