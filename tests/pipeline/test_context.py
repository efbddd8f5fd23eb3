"""What context changes in the draft of a model that reads one sentence at a time."""

from dataclasses import replace

import docx
import pptx
import pytest

from ppnmt_cli.errors import UserError
from ppnmt_cli.languages.words import WORD
from ppnmt_cli.models.model import Align, Alignment, Write
from ppnmt_cli.pipeline.context.history import History
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.report.changes import changes
from ppnmt_cli.segments import Check, Pair, Segment
from ppnmt_cli.settings import LexiconRef, Profile
from ppnmt_cli.workbench import Options, Workbench
from tests.scripted_model import ScriptedModel

GERMAN, FRENCH = Profile("en", "de"), Profile("en", "fr")
SCRIPTED = Options("scripted")
DRAFTS = {
    "She leads the lab.": "Sie leitet das Labor.",
    "He wrote a book.": "Er schrieb ein Buch.",
    "She called the director.": "Sie rief den Direktor.",
    "She called Peter.": "Sie rief Peter.",
    "Maria Keller joined us.": "Maria Keller kam zu uns.",
    "The director signs every report.": "Der Direktor unterschreibt jeden Bericht.",
    "The author lives here.": "Der Autor lebt hier.",
    "The teacher is tired.": "Die Lehrerin ist müde.",
    "Keller is a teacher.": "Keller ist ein Lehrer.",
    "X1 is a teacher.": "X1 ist ein Lehrer.",
    "Mr Keller is a teacher.": "Herr Keller ist ein Lehrer.",
    "A teacher, Keller lives here.": "Ein Lehrer, Keller, lebt hier.",
    "Peter is a teacher.": "Peter ist ein Lehrer.",
    "I am a teacher.": "Ich bin ein Lehrer.",
    "A teacher came.": "Ein Lehrer kam.",
    "Her teacher came.": "Ihr Lehrer kam.",
    "He is the director.": "Er ist der Direktor.",
    "He thanked the director.": "Er dankte dem Direktor.",
    "The teacher met the engineer Luigi Rossi.": "Der Lehrer traf den Ingenieur Luigi Rossi.",
    "Remove the key.": "Entfernen Sie den Schlüssel.",
    "It is under the cover.": "Es ist unter der Abdeckung.",
    "Do not lose it.": "Verlieren Sie es nicht.",
    "We bought a pump.": "Wir kauften eine Pumpe.",
    "We bought a pump for the garden.": "Wir kauften eine Pumpe für den Garten.",
    "They are all full.": "Ils sont tous pleins.",
    "They come every day.": "Ils viennent tous les jours.",
    "It is loud.": "Es ist laut.",
    "It is raining.": "Es regnet.",
    "It is a gift.": "Es ist ein Geschenk.",
    "It is hard to say.": "Es ist schwer zu sagen.",
    "The house is old, and it is loud.": "Das Haus ist alt, und es ist laut.",
    "The sky is blue.": "Der Himmel ist blau.",
    "They are full.": "Ils sont pleins.",
    "I kept them.": "Je les ai gardés.",
    "Anna is new here.": "Anna ist neu hier.",
    "We went to Florence.": "Wir fuhren nach Florenz.",
    "My aunt is new here.": "Meine Tante ist neu hier.",
    "We met a female author.": "Wir trafen eine Autorin.",
    "A letter from the author came.": "Ein Brief des Autors kam.",
    "The author is a teacher.": "Der Autor ist ein Lehrer.",
    "When she was six, Keller moved.": "Als sie sechs war, zog Keller um.",
    "Young was a teacher.": "Young war ein Lehrer.",
    "Keller was made a teacher.": "Keller wurde ein Lehrer.",
    "Keller is the child of a farmer and a teacher.": "Keller ist das Kind eines Bauern und eines Lehrers.",
    "Download the app.": "Laden Sie die App herunter.",
    "It has a garden.": "Es gibt einen Garten.",
    "It is ten o'clock.": "Es ist zehn Uhr.",
    "The teacher visits him.": "Die Lehrerin besucht ihn.",
    "It was all clean.": "Es war alles sauber.",
    "It surprised us.": "Es überraschte uns.",
    "I read the information.": "Ich las die Informationen.",
    "We sold the houses.": "Nous avons vendu les maisons.",
}
WORDS = """director Direktor, author Autor, teacher Lehrer Lehrerin, engineer Ingenieur, key Schlüssel,
pump Pumpe Verdichter,
author Autors, teacher Lehrers, app App, information Informationen, password mot passe, pump pompe,
farmer Bauern, cable câble, It Il Elle, it il elle,
garden Garten, cover Abdeckung, house Haus, houses maisons, it es Es, It es Es, They Ils, them les"""
LINKS = {(source, target) for source, *targets in map(str.split, WORDS.split(",")) for target in targets}


class AligningModel(ScriptedModel):
    can_align = True

    def __init__(self, script):
        super().__init__(script)
        self.batches = []

    def heeded(self, request):
        return replace(request, brief=None)

    def answer(self, requests, listener):
        self.batches.append(requests)
        super().answer([each for each in requests if not isinstance(each, Align)], listener)
        for request in (each for each in requests if isinstance(each, Align)):
            sides = [list(WORD.finditer(text)) for text in (request.source, request.target)]
            shares = [[float((ours[0], theirs[0]) in LINKS) for ours in sides[0]] for theirs in sides[1]]
            listener.answered(request, Alignment(*([word.span() for word in side] for side in sides), shares))


def bench_with(script=DRAFTS, cache=False, kind=AligningModel):
    bench, model = Workbench(cache=cache), kind(script)
    bench.add_model(model)
    return bench, model


def last(lines, profile=GERMAN, script=DRAFTS, **options):
    return list(bench_with(script)[0].translate(lines, profile, replace(SCRIPTED, **options)))[-1]


@pytest.mark.parametrize(
    ("before", "source", "expected"),
    [
        ("She leads the lab.", "The director signs every report.", "Die Direktorin unterschreibt jeden Bericht."),
        ("Maria Keller joined us.", "Keller is a teacher.", "Keller ist eine Lehrerin."),
        ("She leads the lab.", "Keller is a teacher.", "Keller ist eine Lehrerin."),
        ("She leads the lab.", "A teacher, Keller lives here.", "Eine Lehrerin, Keller, lebt hier."),
        ("He wrote a book.", "The teacher is tired.", "Der Lehrer ist müde."),
        ("Remove the key.", "It is loud.", "Er ist laut."),
        ("Remove the key.", "Do not lose it.", "Verlieren Sie ihn nicht."),
        ("We bought a pump.", "It is loud.", "Sie ist laut."),
        ("Download the app.", "It is loud.", "Sie ist laut."),
        ("When she was six, Keller moved.", "Keller is a teacher.", "Keller ist eine Lehrerin."),
        ("She leads the lab.", "Young was a teacher.", "Young war eine Lehrerin."),
        ("She leads the lab.", "Keller was made a teacher.", "Keller wurde eine Lehrerin."),
        ("Anna is new here.", "The author lives here.", "Die Autorin lebt hier."),
        ("We met a female author.", "The author lives here.", "Die Autorin lebt hier."),
        ("She leads the lab.", "The author is a teacher.", "Die Autorin ist eine Lehrerin."),
    ],
)
def test_a_person_or_pronoun_takes_the_gender_of_the_sentence_before(before, source, expected):
    translation = last([before, source], unadapted=True)
    assert (translation.target, translation.unadapted) == (expected, DRAFTS[source])
    assert {(cause.kind, each.direct) for each in changes(translation.sentences[0]) for cause in each.causes} == {
        ("context", True)
    }
    assert last([before, source], replace(GERMAN, context=0)).target == DRAFTS[source]


@pytest.mark.parametrize(
    ("before", "source"),
    [
        ("She called the director.", "The director signs every report."),
        ("She called Peter.", "Peter is a teacher."),
        ("She leads the lab.", "I am a teacher."),
        ("She leads the lab.", "A teacher came."),
        ("She leads the lab.", "Her teacher came."),
        ("She leads the lab.", "He is the director."),
        ("We went to Florence.", "The author lives here."),
        ("She leads the lab.", "Keller is the child of a farmer and a teacher."),
        ("My aunt is new here.", "A letter from the author came."),
        ("We bought a pump.", "It has a garden."),
        ("We bought a pump.", "It surprised us."),
        ("We bought a pump.", "It was all clean."),
        ("We bought a pump.", "It is ten o'clock."),
        ("He wrote a book.", "The teacher visits him."),
        ("We bought a pump.", "It is raining."),
        ("We bought a pump.", "It is a gift."),
        ("We bought a pump.", "It is hard to say."),
        ("We bought a pump.", "The house is old, and it is loud."),
    ],
)
def test_somebody_or_something_else_stays(before, source):
    translation = last([before, source])
    assert (translation.target, translation.findings) == (DRAFTS[source], ())


def test_a_guess_has_a_finding_and_a_certainty_has_none():
    for lines, is_guess in [
        (["She leads the lab.", "The director signs every report."], True),
        (["Maria Keller joined us.", "Keller is a teacher."], False),
        (["We bought a pump for the garden.", "It is loud."], True),
        (["She leads the lab.", "The author is a teacher."], True),
        (["I read the information.", "It is loud."], True),
        (["We bought a pump.", "It is loud."], False),
    ]:
        assert [finding.check for finding in last(lines).findings] == [Check.AGREEMENT] * is_guess


def test_a_pronoun_carries_its_noun_on():
    assert last(["Remove the key. It is under the cover. Do not lose it."]).target == (
        "Entfernen Sie den Schlüssel. Er ist unter der Abdeckung. Verlieren Sie ihn nicht."
    )


def test_a_pronoun_follows_the_glossary_and_a_known_translation(write):
    script = DRAFTS | {"We bought a Verdichter.": "Wir kauften einen Verdichter."}
    profile = replace(GERMAN, glossaries=(LexiconRef(write("terms.tsv", "pump\tVerdichter\n")),))
    assert last(["We bought a pump.", "It is loud."], profile, script).target == "Er ist laut."
    known = Segment("It is loud.", background=(Pair("We bought a pump.", "Wir kauften einen Verdichter."),))
    assert last([known]).target == "Er ist laut."


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("They are full.", "Elles sont pleines."),
        ("I kept them.", "Je les ai gardées."),
        ("They are all full.", "Elles sont toutes pleines."),
        ("They come every day.", "Elles viennent tous les jours."),
    ],
)
def test_french_words_agree_with_their_pronoun(source, expected):
    assert last(["We sold the houses.", source], FRENCH).target == expected


@pytest.mark.parametrize(
    ("before", "source", "draft", "expected"),
    [
        ("Check the pump.", "Stop if it is full.", "Arrêtez s'il est plein.", "Arrêtez si elle est pleine."),
        ("Check the cable.", "Stop if it is full.", "Arrêtez si elle est pleine.", "Arrêtez s'il est plein."),
        ("Check the pump.", "It was cheap.", "Il était bon marché.", "Elle était bon marché."),
        ("Check the pump.", "It will take an hour.", "Il faudra une heure.", "Il faudra une heure."),
        ("Check the password.", "It is long.", "Elle est longue.", "Il est long."),
    ],
)
def test_a_french_pronoun_leaves_good_french(before, source, draft, expected):
    script = {
        "Check the pump.": "Vérifiez la pompe.",
        "Check the cable.": "Vérifiez le câble.",
        "Check the password.": "Vérifiez le mot de passe.",
    }
    assert last([before, source], FRENCH, script | {source: draft}).target == expected


@pytest.mark.parametrize("kind", [AligningModel, ScriptedModel])
@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["He wrote a book.", "The author lives here."], "Der Autor lebt hier."),
        (["He wrote a book.", "I am a teacher."], "Ich bin eine Lehrerin."),
        (["The teacher met the engineer Luigi Rossi."], "Die Lehrerin traf den Ingenieur Luigi Rossi."),
    ],
)
def test_a_gender_profile_changes_only_open_people(lines, expected, kind):
    *_, translation = bench_with(kind=kind)[0].translate(lines, load_profile("feminine-de"), SCRIPTED)
    assert (translation.target, translation.findings) == (expected, ())


@pytest.mark.parametrize(
    ("people", "source", "expected"),
    [
        ("people: {Anna Keller: female}", "Keller is a teacher.", "Keller ist eine Lehrerin."),
        ("people: {Keller: female}\nprotect: [Keller]", "Keller is a teacher.", "Keller ist eine Lehrerin."),
        ("people: {Anna Keller: female, Tom Keller: male}", "Keller is a teacher.", "Keller ist ein Lehrer."),
        ("people: {Keller: female}", "Mr Keller is a teacher.", "Herr Keller ist ein Lehrer."),
        ("people: {Peter: female}", "Peter is a teacher.", "Peter ist eine Lehrerin."),
        ("people: {the director: female}", "He thanked the director.", "Er dankte der Direktorin."),
        ("people: {director: female}", "He is the director.", "Er ist der Direktor."),
        ("people: {author: male}\nextends: feminine-de", "The author lives here.", "Der Autor lebt hier."),
    ],
)
def test_a_profile_states_a_gender_even_without_context(write, people, source, expected):
    profile = load_profile(write("p.yaml", f"{people}\ncontext: 0\n"), source="en", target="de")
    translation = last([source], profile)
    assert (translation.target, translation.findings) == (expected, ())


@pytest.mark.parametrize("people", ["people: [Kim]", "people: {Kim: woman}", "people: {Kim: }"])
def test_people_that_cannot_be_read_are_refused_with_their_line(write, people):
    with pytest.raises(UserError) as raised:
        load_profile(write("p.yaml", f"source: en\ntarget: de\n{people}\n"))
    assert raised.value.line == 3


def test_a_language_model_is_told_of_the_people():
    bench, model = bench_with(kind=type("Prompted", (ScriptedModel,), {"is_prompted": True}))
    list(bench.translate("Keller is a teacher.", replace(GERMAN, people=(("Keller", "female"),)), SCRIPTED))
    assert model.requests[0].brief.instructions == '"Keller" is a woman.'


STORY = ["We bought a pump.", "It is loud.", "She leads the lab.", "The director signs every report."]


def test_a_text_in_parts_is_the_whole_text():
    whole = [each.target for each in bench_with()[0].translate(STORY, GERMAN, SCRIPTED)]
    pipeline, history = bench_with()[0].pipeline(GERMAN, "scripted"), History()
    assert [each.target for line in STORY for each in pipeline.translate([line], history=history)] == whole
    assert whole != [DRAFTS[line] for line in STORY]


def test_context_crosses_no_file_and_no_request(write, tmp_path):
    bench = bench_with(cache=True)[0]
    files = [write(f"{number}.txt", f"{line}\n") for number, line in enumerate(STORY)]
    results = bench.translate_files(files, GERMAN, tmp_path / "out", SCRIPTED)
    assert [result.translations[0].target for result in results] == [DRAFTS[line] for line in STORY]
    unrelated = bench.pipeline(GERMAN, "scripted").translate(STORY)
    assert [each.target for each in unrelated] == [DRAFTS[line] for line in STORY]


def test_an_edit_decodes_only_itself_and_its_pronouns_follow():
    list(bench_with(cache=True)[0].translate(STORY, GERMAN, SCRIPTED))
    bench, model = bench_with(cache=True)
    targets = [each.target for each in bench.translate(["Remove the key.", *STORY[1:]], GERMAN, SCRIPTED)]
    assert [request.source for request in model.requests] == ["Remove the key."]
    assert targets[1] == "Er ist laut."


def test_each_sentence_is_decoded_once_and_all_in_one_batch():
    bench, model = bench_with()
    list(bench.translate(STORY * 3, GERMAN, SCRIPTED))
    written = [[each.source for each in batch if isinstance(each, Write)] for batch in model.batches]
    assert list(filter(None, written)) == [STORY]


def test_a_sentence_with_no_pronoun_or_person_costs_nothing():
    asked = []
    for size in 0, 2:
        bench, model = bench_with()
        list(bench.translate(["She leads the lab.", "The sky is blue."], replace(GERMAN, context=size), SCRIPTED))
        asked.append([[model.heeded(request) for request in batch] for batch in model.batches])
    assert asked[0] == asked[1]


@pytest.mark.parametrize(
    ("profile", "source", "draft", "expected"),
    [
        ("informal-de", "Add files", "Fügen Sie Dateien hinzu", "Dateien hinzufügen"),
        ("informal-de", "Add files…", "Füge Dateien hinzu…", "Dateien hinzufügen…"),
        ("formal-de", "Stop Sharing", "Stoppt Freigabe", "Freigabe stoppen"),
        ("informal-de", "Sign in", "Melden Sie sich an", "Anmelden"),
        ("informal-de", "Save and close", "Speichern Sie und schließen Sie", "Speichern und schließen"),
        ("informal-de", "Save changes", "Änderungen speichern", "Änderungen speichern"),
        ("informal-de", "Copy link", "Kopieren Sie den Link", "Link kopieren"),
        ("informal-de", "Search results", "Suchergebnisse", "Suchergebnisse"),
        ("informal-de", "Add files.", "Fügen Sie Dateien hinzu.", "Füge Dateien hinzu."),
        ("informal-de", "Please enter a name", "Geben Sie einen Namen ein", "Gib einen Namen ein"),
        ("informal-de", "Delete your account", "Löschen Sie Ihr Konto", "Dein Konto löschen"),
        ("informal-de", "Open with…", "Öffnen Sie mit…", "Öffnen mit…"),
        ("informal-de", "Save as", "Speichern Sie als", "Speichern als"),
        ("informal-fr", "Download the report", "Téléchargez le rapport", "Télécharger le rapport"),
        ("informal-fr", "Add files", "Ajoutez des fichiers", "Ajouter des fichiers"),
        ("informal-fr", "Sign in", "Connectez-vous", "Se connecter"),
        ("formal-fr", "Do not show", "N'affichez pas", "Ne pas afficher"),
    ],
)
def test_a_button_has_the_infinitive(profile, source, draft, expected):
    assert last([Segment(source, is_software=True)], load_profile(profile), {source: draft}).target == expected


@pytest.mark.parametrize(
    ("source", "key", "note", "expected"),
    [
        ("Add files", "errors.emptyHint", "", "Fügen Sie Dateien hinzu"),
        ("Share", "", "", "Teilnahme"),
        ("Share", "shareButton", "", "Teilen"),
        ("Share", "", "Button in the toolbar", "Teilen"),
        ("Help", "menu.help", "", "Hilfe"),
        ("Cancel", "", "", "Abbrechen"),
        ("Copy link", "", "", "Kopierlink"),
        ("Copy link", "btn_link", "", "Link kopieren"),
        ("Delete account", "", "", "Konto löschen"),
        ("Print preview", "menu.preview", "", "Druckvorschau"),
    ],
)
def test_a_key_or_a_note_says_what_a_string_is(source, key, note, expected):
    script = {
        "Add files": "Fügen Sie Dateien hinzu",
        "Share": "Teilnahme",
        "Please share.": "Bitte teilen.",
        "Help": "Hilfe",
        "Cancel": "Abbruch",
        "Please cancel.": "Bitte abbrechen.",
        "Copy link": "Kopierlink",
        "Please copy link.": "Bitte kopieren Sie den Link.",
        "Delete account": "Löschen des Kontos",
        "Please delete account.": "Bitte löschen Sie das Konto.",
        "Print preview": "Druckvorschau",
    }
    assert last([Segment(source, is_software=True, context=key, note=note)], script=script).target == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "## Add files\n\nAdd files\n"),
        ("a.html", "<h2 id='a'>Add files</h2><p>Add files</p>"),
        ("a.html", "<button><i class='x'></i> Add files</button><p>Add files</p>"),
        ("a.html", "<li><a href='x'>Add files</a></li><p>Add files</p>"),
        ("a.html", '<input type="submit" value="Add files"><p>Add files</p>'),
    ],
)
def test_a_heading_is_a_label_and_a_paragraph_is_none(write, tmp_path, name, content):
    bench = bench_with({"Add files": "Fügen Sie Dateien hinzu"})[0]
    (result,) = bench.translate_files([write(name, content)], GERMAN, tmp_path / "out", SCRIPTED)
    assert [each.target.split(">")[-1].strip() for each in result.translations] == [
        "Dateien hinzufügen",
        "Fügen Sie Dateien hinzu",
    ]
    assert not any(each.findings for each in result.translations)


def test_office_headings_are_labels(tmp_path):
    document, slides = docx.Document(), pptx.Presentation()
    document.add_heading("Add files", 2)
    document.add_paragraph("Add files")
    document.save(tmp_path / "a.docx")
    for shape in slides.slides.add_slide(slides.slide_layouts[1]).placeholders:
        shape.text = "Add files"
    slides.save(tmp_path / "a.pptx")
    bench = bench_with({"Add files": "Fügen Sie Dateien hinzu"})[0]
    for result in bench.translate_files(sorted(tmp_path.glob("a.*")), GERMAN, tmp_path / "out", SCRIPTED):
        assert [each.target for each in result.translations][:2] == ["Dateien hinzufügen", "Fügen Sie Dateien hinzu"]


def test_a_completion_heeds_the_profiles_people():
    pipeline = bench_with()[0].pipeline(replace(GERMAN, people=(("Keller", "female"),)), "scripted")
    assert pipeline.complete(Segment("Keller is a teacher."), "Keller ist ") == "eine Lehrerin."


def test_a_completions_pronoun_has_the_gender_of_its_noun():
    script = {"We bought a pump.": "Wir kauften eine Pumpe.", "Do not lose it.": "Verlieren Sie es nicht."}
    bench, model = bench_with(script)
    segment = Segment("We bought a pump. Do not lose it.")
    assert (
        bench.pipeline(GERMAN, "scripted").complete(segment, "Wir kauften eine Pumpe. Verlieren ") == "Sie sie nicht."
    )
    assert not any(request.opening for request in model.requests if request.source == "We bought a pump.")


@pytest.mark.parametrize(("earlier", "is_flagged"), [("He wrote a book.", False), ("It is raining.", True)])
def test_check_and_a_memory_leave_a_stated_man_to_a_feminine_profile(tmp_path, earlier, is_flagged):
    path = tmp_path / "work.tsv"
    path.write_text(f"en\tde\n{earlier}\tSo war es damals.\nThe author lives here.\tDer Autor wohnt hier.\n", "utf-8")
    bench, profile = Workbench(cache=False), load_profile("feminine-de")
    bench.add_model(ScriptedModel(lambda request: ""))
    _, checked = bench.check(path, profile, use_model=False).translations
    text = [earlier, "The author lives here."]
    _, recalled = bench.translate(text, replace(profile, memories=(path,)), Options("scripted"))
    assert checked.findings == recalled.findings
    assert [finding.check for finding in checked.findings] == [Check.REGISTER] * is_flagged
