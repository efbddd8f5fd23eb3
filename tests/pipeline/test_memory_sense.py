"""A memory changes wording and never sense, and its terms reach sentences that are unlike its own."""

from dataclasses import replace

import pytest

from ppnmt_cli.languages.words import WORD
from ppnmt_cli.models.model import Align, Alignment, Scores, Write
from ppnmt_cli.settings import Profile
from ppnmt_cli.translator import Translator
from ppnmt_cli.workbench import Options, Workbench
from tests.scripted_model import ScriptedModel

GERMAN = Profile("en", "de")
UNIT = "Close the old valve before the test."
OWN, CLIENTS = "Schließen Sie das alte Ventil vor der Prüfung.", "Schließen Sie das alte Ventil vor dem Probelauf."
SOURCES = {"übliche": "usual", "hohe": "high", "dosis": "dose", "menge": "dose", "schnell": "quickly"}
SOURCES |= {"schalten": "Turn", "starten": "Turn", "aus": "off"}


class PromptedModel(ScriptedModel):
    is_prompted = True


class SearchingModel(ScriptedModel):
    """It finds all wordings equally likely, and aligns by a word list."""

    can_score = can_align = True

    def answer(self, requests, listener):
        super().answer([each for each in requests if isinstance(each, Write)], listener)
        for request in (each for each in requests if not isinstance(each, Write)):
            ours, theirs = (list(WORD.finditer(text)) for text in (request.source, request.target))
            shares = [[float(SOURCES.get(word[0].lower(), word[0]) == own[0]) for own in ours] for word in theirs]
            spans = [[word.span() for word in side] for side in (ours, theirs)]
            answer = Alignment(*spans, shares) if isinstance(request, Align) else Scores(spans[1], [0.0] * len(theirs))
            listener.answered(request, answer)


def scripted(write, units, source, script, model=PromptedModel):
    bench = Workbench(cache=False)
    bench.add_model(model(script))
    memory = write("past.tsv", "en\tde\n" + "".join(f"{one}\t{other}\n" for one, other in units))
    (translation,) = bench.translate(source, replace(GERMAN, memories=(memory,)), Options("scripted"))
    return translation


def with_examples(write, source, plain, steered):
    def script(request):
        return steered if request.examples else {source: plain, UNIT: OWN}[request.source]

    return scripted(write, [(UNIT, CLIENTS)], source, script)


@pytest.mark.parametrize(
    ("source", "plain"),
    [
        ("Close the old valve after the test.", "Schließen Sie das alte Ventil nach der Prüfung."),
        ("Open the old valve before the test.", "Öffnen Sie das alte Ventil vor der Prüfung."),
        ("Close the valve before the test.", "Schließen Sie das Ventil vor der Prüfung."),
        ("Close the old red valve before the test.", "Schließen Sie das alte rote Ventil vor der Prüfung."),
    ],
)
def test_a_prompted_model_may_not_copy_its_example_against_the_source(write, source, plain):
    translation = with_examples(write, source, plain, CLIENTS)
    assert (translation.target, translation.sentences[0].causes) == (plain, ())


def test_a_prompted_model_keeps_what_it_rightly_borrowed_and_the_cause_shows_it(write):
    plain, steered = (text.replace("alte", "neue") for text in (OWN, CLIENTS))
    translation = with_examples(write, UNIT.replace("old", "new"), plain, steered)
    (cause,) = translation.sentences[0].causes
    assert (translation.target, cause.words, cause.match.source) == (steered, ("dem Probelauf",), UNIT)
    assert 0.8 < cause.match.similarity < 1


@pytest.mark.parametrize(
    ("unit", "source", "plain", "answer"),
    [
        (
            ("could not open the file", "konnte Datei nicht öffnen"),
            "could not open the archive",
            "Das Archiv ließ sich nicht aufmachen",
            "konnte Archiv nicht öffnen",
        ),
        (
            ("the server must be started as a service user", "der Server muss als Dienstbenutzer gestartet werden"),
            "only a service user can remove old tables",
            "Nur ein Nutzer des Service ist in der Lage, alte Tische zu entfernen",
            "nur Dienstbenutzer können alte Tabellen löschen",
        ),
    ],
)
def test_a_prompted_model_s_answer_stands_however_unlike_its_plain_draft(write, unit, source, plain, answer):
    def script(request):
        return (
            answer if request.examples else {source: plain}.get(request.source, "Die Datei ließ sich nicht aufmachen")
        )

    translation = scripted(write, [unit], source, script)
    assert (translation.target.lower(), translation.findings) == (answer.lower(), ())


def test_only_the_leak_in_a_prompted_model_s_answer_is_taken_back(write):
    source, plain = f"Now c{UNIT[1:]}".replace("old", "new"), OWN.replace("das alte", "jetzt das neue")
    translation = with_examples(write, source, plain, CLIENTS.replace("Sie", "Sie jetzt"))
    assert translation.target == CLIENTS.replace("das alte", "jetzt das neue")


def test_a_prompted_model_is_told_the_client_s_term(write):
    units = [
        ("The eavesdropper waits.", "Der Lauscher wartet."),
        ("An eavesdropper reads everything.", "Ein Lauscher liest alles."),
        ("Beware of the eavesdropper.", "Vorsicht vor dem Lauscher."),
    ]

    def script(request):
        return f"Der {dict(request.brief.terms).get('eavesdropper', 'Abhörer')} hat den Schlüssel gestohlen."

    translation = scripted(write, units, "The eavesdropper has stolen the key.", script)
    assert translation.target == "Der Lauscher hat den Schlüssel gestohlen."
    assert [(cause.kind, cause.words) for cause in translation.sentences[0].causes] == [("memory", ("Lauscher",))]


def test_a_match_keeps_its_frame_where_only_the_number_before_it_is_skipped(write):
    def script(request):
        return CLIENTS if request.examples else request.source.replace(UNIT, OWN)

    assert scripted(write, [(f"22 {UNIT}", f"22 {CLIENTS}")], f"82 {UNIT}", script).target == f"82 {CLIENTS}"


DOSES = [
    ("Turn on the pump at night.", "Starten Sie die Pumpe nachts."),
    ("The usual dose works slowly.", "Die empfohlene Menge wirkt langsam."),
    *((f"Take the usual tablet {n}.", f"Nehmen Sie die übliche Tablette {n}.") for n in range(8)),
    *((f"Use the recommended needle {n}.", f"Verwenden Sie die empfohlene Nadel {n}.") for n in range(8)),
]


@pytest.mark.parametrize(
    ("source", "plain", "steered", "wanted"),
    [
        pytest.param(
            "Ask whether a usual dose is too much for the night.",
            "Fragen Sie, ob eine übliche Dosis für die Nacht zu viel ist.",
            "Fragen Sie, ob eine empfohlene Dosis für die Nacht zu viel ist.",
            "Fragen Sie, ob eine übliche Dosis für die Nacht zu viel ist.",
            id="one free unit is outvoted",
        ),
        pytest.param(
            "The high dose works quickly.",
            "Die hohe Dosis wirkt schnell.",
            "Die hohe Menge wirkt rasant.",
            "Die hohe Menge wirkt schnell.",
            id="a word that no unit has is the search's own",
        ),
        pytest.param(
            "The high dose works quickly.",
            "Die hohe Dosis wirkt schnell.",
            "Die Menge wirkt schnell.",
            "Die hohe Dosis wirkt schnell.",
            id="one word does not stand for two",
        ),
        pytest.param(
            "The high dose works quickly.",
            "Die hohe Dosis wirkt schnell.",
            "Die hohe Mengentafel wirkt schnell.",
            "Die hohe Dosis wirkt schnell.",
            id="a compound has no invented part",
        ),
        pytest.param(
            "The needle dose works slowly.",
            "Die Nadelmenge wirkt langsam.",
            "Die Nadel Menge wirkt langsam.",
            "Die Nadelmenge wirkt langsam.",
            id="a compound does not fall apart",
        ),
        pytest.param(
            "Turn off the pump at night.",
            "Schalten Sie die Pumpe nachts aus.",
            "Starten Sie die Pumpe nachts.",
            "Schalten Sie die Pumpe nachts aus.",
            id="a verb does not change without its particle",
        ),
        pytest.param(
            "The dose works in HIV patients.",
            "Die Dosis wirkt bei HIV-Patienten.",
            "Die Menge wirkt bei HIV Patienten.",
            "Die Menge wirkt bei HIV-Patienten.",
            id="a hyphen does not go for no reason",
        ),
    ],
)
def test_a_search_s_change_needs_ground_in_the_memory(write, source, plain, steered, wanted):
    translation = scripted(write, DOSES, source, lambda request: steered if request.examples else plain, SearchingModel)
    assert translation.target == wanted


def real(model, write, rows, sources, lang="de"):
    profile = Profile("en", lang, memories=(write("past.tsv", f"en\t{lang}\n{rows}"),))
    return list(Translator(profile, model=model, cache=False).translate(sources, unadapted=True))


def test_a_real_model_loses_no_word_to_a_match(t5_small, write):
    rows = "show the changes\tÄnderungen anzeigen\nshow the warnings\tWarnungen anzeigen\n"
    (translation,) = real(t5_small, write, rows, ["show the staged changes"])
    assert "zeig" in translation.target.lower()


def test_a_weak_match_lends_neither_its_frame_nor_its_english(t5_small, write):
    rows = (
        "See the security design for details.\tEinzelheiten stehen unter security design.\n"
        "If you close your laptop before the files are sent, the service stops.\t"
        "Solltest du deinen Laptop vorher zuklappen, wird der Dienst beendet.\n"
        "If you use a messenger, nothing is stored.\tSolltest du einen Messenger nutzen, wird nichts gespeichert.\n"
    )
    sources = "Security Design", "If sent insecurely, a stranger can tell that the service is being used."
    heading, sentence = real(t5_small, write, rows, sources)
    assert heading.target == heading.unadapted
    assert "Solltest" not in sentence.target


def test_a_real_model_uses_the_client_s_terms_in_unlike_sentences(t5_small, write):
    rows = (
        "An eavesdropper waits.\tEin Lauscher wartet.\n"
        "The eavesdropper cannot read the files.\tDer Lauscher kann die Dateien nicht lesen.\n"
        "Start the onion service.\tStarte den Onion-Dienst.\n"
        "This onion service is private.\tDieser Onion-Dienst ist privat.\n"
    )
    sources = "Yesterday my sister met a clever eavesdropper.", "Our library has never paid for an onion service."
    first, second = real(t5_small, write, rows, sources)
    assert "Lauscher" in first.target
    assert "Onion-Dienst" in second.target


def test_a_near_match_in_the_singular_leaves_a_plural(t5_small, write):
    rows = "The owner pays the fee.\tDer Inhaber zahlt die Gebühr.\n"
    (translation,) = real(t5_small, write, rows, ["The owners pay the fee."])
    assert translation.target.startswith("Die Inhaber ")


def test_a_word_for_a_verb_with_its_particle_is_lent_only_to_both(t5_small, write):
    rows = "Switch the alarm on at night.\tAktivieren Sie nachts den Alarm.\n"
    off, on = real(t5_small, write, rows, ["Switch the alarm off at night.", "Switch the camera on at night."])
    assert (off.target, on.target.split()[0]) == (off.unadapted, "Aktivieren")


def test_a_rare_word_s_correction_does_not_take_in_its_neighbour(t5_small, write):
    rows = "The eavesdropper reads the message.\tL'espion lit le message.\n"
    (translation,) = real(t5_small, write, rows, ["Nobody knew that the baker was an eavesdropper."], "fr")
    assert translation.target.endswith(" espion.")


def test_a_correction_replaces_the_model_s_sign(t5_small, write):
    rows = "Notice must be given under Section 5.2.\tDie Mitteilung muss gemäß Ziffer 5.2 erfolgen.\n"
    (translation,) = real(t5_small, write, rows, ["Notices must be sent to the other party under Section 7.1."])
    assert "Ziffer 7.1" in translation.target


def test_a_negator_is_not_lost_beside_a_word_that_half_negates(t5_small, write):
    rows = (
        "You must use it only if it looks like water.\tSie dürfen es nur dann anwenden, wenn es wie Wasser aussieht.\n"
    )
    (translation,) = real(t5_small, write, rows, ["You must not use it only if it looks like water."])
    assert "nicht" in translation.target
