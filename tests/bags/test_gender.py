"""The bundled gender bags, applied to drafts without a model."""

from functools import cache
from itertools import product

import pytest

from ppnmt_cli.bags.matching import match_bag
from ppnmt_cli.bags.revision import edits_of
from ppnmt_cli.bags.syntax import Bag, read_bag
from ppnmt_cli.paths import bundled_dir
from ppnmt_cli.replacements import replaced

# Source, masculine, feminine. Each bag must lead from the other's wording to its own.
CONTRASTS = {
    "de": [
        ("I am a teacher.", "Ich bin Lehrer.", "Ich bin Lehrerin."),
        ("The new doctor is here.", "Der neue Arzt ist da.", "Die neue Ärztin ist da."),
        ("Berg is a very good cook.", "Berg ist ein sehr guter Koch.", "Berg ist eine sehr gute Köchin."),
        ("We need a good lawyer.", "Wir brauchen einen guten Anwalt.", "Wir brauchen eine gute Anwältin."),
        ("I help my colleague.", "Ich helfe meinem Kollegen.", "Ich helfe meiner Kollegin."),
        ("the pilot's seat", "der Sitz des Piloten", "der Sitz der Pilotin"),
        ("the painter's house", "das Haus des Malers", "das Haus der Malerin"),
        ("Go to the baker.", "Geh zum Bäcker.", "Geh zur Bäckerin."),
        ("a letter from the mayor", "ein Brief vom Bürgermeister", "ein Brief von der Bürgermeisterin"),
        ("I am a civil servant.", "Ich bin Beamter.", "Ich bin Beamtin."),
        ("I am an employee.", "Ich bin Angestellter.", "Ich bin Angestellte."),
        ("Berg is a US author.", "Berg ist ein US-Autor.", "Berg ist eine US-Autorin."),
        (
            "I work as a freelance translator.",
            "Ich arbeite als freier Übersetzer.",
            "Ich arbeite als freie Übersetzerin.",
        ),
        (
            "I am a poet, painter and singer.",
            "Ich bin Dichter, Maler und Sänger.",
            "Ich bin Dichterin, Malerin und Sängerin.",
        ),
        ("the driver who waits", "der Fahrer, der wartet", "die Fahrerin, die wartet"),
        ("the coach we spoke with", "der Trainer, mit dem wir sprachen", "die Trainerin, mit der wir sprachen"),
        (
            "Berg is one of the best authors.",
            "Berg ist einer der besten Autoren.",
            "Berg ist eine der besten Autorinnen.",
        ),
        (
            "Berg was a judge before retiring.",
            "Berg war Richter, bevor er aufhörte.",
            "Berg war Richterin, bevor sie aufhörte.",
        ),
    ],
    "fr": [
        (
            "I think the singer is happy.",
            "Je pense que le chanteur est heureux.",
            "Je pense que la chanteuse est heureuse.",
        ),
        ("I am a teacher.", "Je suis enseignant.", "Je suis enseignante."),
        ("I am tired and happy.", "Je suis fatigué et heureux.", "Je suis fatiguée et heureuse."),
        ("I am a bit worried.", "Je suis un peu inquiet.", "Je suis un peu inquiète."),
        ("I am glad to be invited.", "Je suis ravi d'être invité.", "Je suis ravie d'être invitée."),
        ("I went to Lille.", "Je suis allé à Lille.", "Je suis allée à Lille."),
        ("Are you ready?", "Es-tu prêt ?", "Es-tu prête ?"),
        ("The new director has left.", "Le nouveau directeur est parti.", "La nouvelle directrice est partie."),
        ("Berg is a Swedish artist.", "Berg est un artiste suédois.", "Berg est une artiste suédoise."),
        ("the singer's voice", "la voix du chanteur", "la voix de la chanteuse"),
        ("Talk to the pharmacist.", "Parle au pharmacien.", "Parle à la pharmacienne."),
        ("This student sings.", "Cet étudiant chante.", "Cette étudiante chante."),
        ("My friend and my neighbour", "Mon ami et mon voisin", "Mon amie et ma voisine"),
        ("I work as a nurse.", "Je travaille en tant qu'infirmier.", "Je travaille en tant qu'infirmière."),
        ("Berg was born in Oslo.", "Berg est né à Oslo.", "Berg est née à Oslo."),
        ("The author writes well.", "L'auteur écrit bien.", "L'auteure écrit bien."),
        ("The author's book is sold.", "Le livre de l'auteur est vendu.", "Le livre de l'auteure est vendu."),
        ("The actor presents the film.", "L'acteur présente le film.", "L'actrice présente le film."),
    ],
    "ar": [
        ("I am a doctor.", "أنا طبيب.", "أنا طبيبة."),
        ("I am happy.", "أنا سعيد.", "أنا سعيدة."),
        ("The new engineer arrived.", "وصل المهندس الجديد.", "وصلت المهندسة الجديدة."),
        ("Berg worked as a translator.", "عمل بيرغ كمترجم.", "عملت بيرغ كمترجمة."),
        ("Berg was a famous poet.", "كان بيرغ شاعراً مشهوراً.", "كانت بيرغ شاعرة مشهورة."),
        ("the writer who lives here", "الكاتب الذي يعيش هنا", "الكاتبة التي تعيش هنا"),
        ("a letter to the Swedish minister", "رسالة للوزير السويدي", "رسالة للوزيرة السويدية"),
        ("Do you want tea?", "هل تريد الشاي؟", "هل تريدين الشاي؟"),
    ],
}

PARTLY_STATED = [
    (
        "feminine-fr",
        "The teacher said she was tired.",
        "L'enseignant a dit qu'il était fatigué.",
        "L'enseignante a dit qu'elle était fatiguée.",
    ),
    (
        "feminine-de",
        "I am a teacher and my brother is a baker.",
        "Ich bin Lehrer und mein Bruder ist Bäcker.",
        "Ich bin Lehrerin und mein Bruder ist Bäcker.",
    ),
    (
        "feminine-de",
        "He is a pilot and I am a doctor.",
        "Er ist Pilot und ich bin Arzt.",
        "Er ist Pilot und ich bin Ärztin.",
    ),
    (
        "feminine-de",
        "My father is a cook, my mother is a judge.",
        "Mein Vater ist Koch, meine Mutter ist Richter.",
        "Mein Vater ist Koch, meine Mutter ist Richterin.",
    ),
    (
        "masculine-de",
        "I am a nurse and my sister is a baker.",
        "Ich bin Krankenschwester und meine Schwester ist Bäckerin.",
        "Ich bin Krankenpfleger und meine Schwester ist Bäckerin.",
    ),
    (
        "feminine-fr",
        "I am a teacher and my brother is a baker.",
        "Je suis enseignant et mon frère est boulanger.",
        "Je suis enseignante et mon frère est boulanger.",
    ),
    (
        "masculine-fr",
        "She is a singer and I am a dancer.",
        "Elle est chanteuse et je suis danseuse.",
        "Elle est chanteuse et je suis danseur.",
    ),
    ("feminine-ar", "I am a doctor and my brother is a baker.", "أنا طبيب وأخي خباز.", "أنا طبيبة وأخي خباز."),
]

LEFT_ALONE = [
    ("feminine-de", "Berg was a painter before he left.", "Berg war Maler, bevor er ging."),
    ("feminine-de", "Peter is a teacher.", "Peter ist Lehrer."),
    ("feminine-de", "The baker is my uncle.", "Der Bäcker ist mein Onkel."),
    ("feminine-de", "I am a male nurse.", "Ich bin Krankenpfleger."),
    ("feminine-de", "Fischer lives in Bonn.", "Fischer wohnt in Bonn."),
    ("feminine-de", "The teachers are on strike.", "Die Lehrer streiken."),
    ("feminine-de", "the salary of the teachers", "das Gehalt der Lehrer"),
    ("feminine-de", "We spoke with the students.", "Wir sprachen mit den Studenten."),
    ("feminine-de", "The printer is on, but it is slow.", "Der Drucker ist an, aber er ist langsam."),
    ("feminine-de", "The computer needs a driver.", "Der Computer braucht einen Treiber."),
    ("feminine-de", "the Berlin Wall", "die Berliner Mauer"),
    ("feminine-de", "The firm raised prices.", "Das Unternehmen erhöhte seine Preise."),
    ("feminine-de", "Some of them play on the TV.", "Einige der Spieler spielen auf dem Fernseher."),
    ("feminine-de", "the weight of the infants", "das Gewicht der Kleinkinder"),
    ("feminine-de", "She is rich and her son is a student.", "Sie ist reich und ihr Sohn ist Student."),
    ("masculine-de", "She is a teacher.", "Sie ist Lehrerin."),
    ("masculine-de", "I am an actress.", "Ich bin Schauspielerin."),
    ("masculine-de", "Anna is a doctor.", "Anna ist Ärztin."),
    ("masculine-de", "The appointment is in Berlin.", "Der Termin ist in Berlin."),
    ("masculine-de", "The employees are waiting.", "Die Angestellten warten."),
    ("feminine-fr", "He is a tired teacher.", "Il est un enseignant fatigué."),
    ("feminine-fr", "The engine is broken.", "Le moteur est cassé."),
    ("feminine-fr", "The lorry was loaded.", "Le camion était chargé."),
    ("feminine-fr", "Copyright applies.", "Le droit d'auteur s'applique."),
    ("feminine-fr", "I broke my leg.", "Je me suis cassé la jambe."),
    ("feminine-fr", "I have eaten.", "J'ai mangé."),
    ("feminine-fr", "The students have arrived.", "Les étudiants sont arrivés."),
    ("feminine-fr", "I live abroad.", "Je vis à l'étranger."),
    ("masculine-fr", "My mother is a lawyer.", "Ma mère est avocate."),
    ("masculine-fr", "The list is closed.", "La liste est fermée."),
    ("feminine-ar", "He is a doctor.", "هو طبيب."),
    ("feminine-ar", "The world is big.", "العالم كبير."),
    ("masculine-ar", "The school is new.", "المدرسة جديدة."),
    ("masculine-ar", "My sister is a doctor.", "أختي طبيبة."),
]


@cache
def bundled(name: str) -> Bag:
    return read_bag(bundled_dir("bags") / f"{name}.txt")


def revisions(name: str, source: str, draft: str) -> set[str]:
    """Everything that the model may choose from."""
    reading = match_bag(bundled(name), source, draft, name.split("-")[1])
    edits = edits_of(draft, reading.words, reading.choices)
    options = ([(edit.start, edit.end, each.text) for each in edit.wordings] for edit in edits)
    return {replaced(draft, path) for path in product(*options)}


contrasts = pytest.mark.parametrize(
    ("lang", "source", "masculine", "feminine"), [(lang, *row) for lang, rows in CONTRASTS.items() for row in rows]
)


@contrasts
def test_the_feminine_is_the_only_revision(lang, source, masculine, feminine):
    assert revisions(f"feminine-{lang}", source, masculine) == {feminine}


@contrasts
def test_the_masculine_is_on_offer_and_the_draft_is_not(lang, source, masculine, feminine):
    offered = revisions(f"masculine-{lang}", source, feminine)
    assert masculine in offered
    assert feminine not in offered


@contrasts
def test_a_draft_in_the_wanted_gender_stays(lang, source, masculine, feminine):
    assert revisions(f"feminine-{lang}", source, feminine) == {feminine}
    assert revisions(f"masculine-{lang}", source, masculine) == {masculine}


@pytest.mark.parametrize(("name", "source", "draft", "expected"), PARTLY_STATED)
def test_a_stated_gender_survives_beside_an_open_one(name, source, draft, expected):
    assert revisions(name, source, draft) == {expected}


@pytest.mark.parametrize(("name", "source", "draft"), LEFT_ALONE)
def test_stated_genders_plurals_and_things_stay(name, source, draft):
    assert revisions(name, source, draft) == {draft}
    hits = match_bag(bundled(name), source, draft, name.split("-")[1], use_pairs=False).hits
    assert not [hit for hit in hits if hit.weight < 0]
