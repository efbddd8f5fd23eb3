from hypothesis import given
from hypothesis import strategies as st

from ppnmt_cli.checks.coverage import best_run, check_own
from ppnmt_cli.checks.model_view import Pieces, Reading
from ppnmt_cli.checks.review import check_sentence
from ppnmt_cli.languages.words import WORD

SOURCE = "Drivers deliver parcels before sunrise unless heavy snowfall closes mountain roads"
WHOLE = "Fahrer liefern Pakete vor Sonnenaufgang sofern starker Schneefall keine Bergstraßen sperrt"


def reading(target, looks_at):
    """Each target word attends to one source word, and is likely. With None it attends to all, and is not."""
    source_words, target_words = ([word.span() for word in WORD.finditer(text)] for text in (SOURCE, target))
    count = len(source_words)
    attention = [[0.02 if place is None else 0.9 if at == place else 0.01 for at in range(count)] for place in looks_at]
    log_probs = [-3.0 if place is None else -0.1 for place in looks_at]
    return Reading(Pieces(SOURCE, source_words), Pieces(target, target_words), attention, log_probs)


def test_a_translation_that_attends_to_every_word_passes():
    assert list(check_own(reading(WHOLE, range(11)))) == []


def test_the_words_that_nothing_attends_to_are_named():
    (finding,) = check_own(reading("Fahrer liefern Pakete vor Sonnenaufgang", range(5)))
    assert finding.check == "omission"
    assert "“unless heavy snowfall closes mountain roads”" in finding.message


def test_words_that_attend_to_nothing_are_an_addition_unless_a_memory_taught_them():
    extra = "gemäß unseren allgemeinen Bedingungen für Kunden"
    padded = reading(f"{WHOLE} {extra}", [*range(11), *[None] * 6])
    (finding,) = check_own(padded)
    assert finding.check == "addition"
    assert extra in finding.message
    assert list(check_own(padded, [f"Wir liefern {extra}."])) == []


def test_a_translation_that_ends_on_a_conjunction_breaks_off():
    source = "The duty applies to goods from China and from Peru."
    (finding,) = check_sentence(source, "Der Zoll gilt für alle diese Waren aus China und.", "en", "de")
    assert finding.check == "omission"
    assert check_sentence(source, "Auf Waren aus China und Peru fällt der Zoll an.", "en", "de") == []


@given(st.lists(st.integers(-5, 5), max_size=12))
def test_the_best_run_has_the_highest_sum(values):
    run, places = best_run(values), range(len(values) + 1)
    assert run.total == sum(values[run.start : run.end]) == max(sum(values[a:b]) for a in places for b in places)
