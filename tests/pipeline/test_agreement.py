"""The model's part in agreement, on one whose likes and dislikes a test states."""

import re

import pytest

from ppnmt_cli.models.model import Choose, Score, Scores, Written
from ppnmt_cli.segments import Check
from ppnmt_cli.settings import BagRef, Profile
from ppnmt_cli.workbench import Workbench
from tests.scripted_model import ScriptedModel


class OpinionatedModel(ScriptedModel):
    """The word in which a pattern of `dislikes` ends costs that many nats."""

    can_score = can_steer = True

    def __init__(self, draft, dislikes):
        self.draft, self.dislikes = draft, dislikes

    def answer(self, requests, listener):
        for request in requests:
            if isinstance(request, Score):
                words = [word.span() for word in re.finditer(r"\w+|\S", request.target)]
                answer = Scores(words, [-self.cost(request.target[:end]) for _, end in words])
            elif isinstance(request, Choose):
                answer = (0,) * len(request.slots)
            else:
                answer = [Written(self.draft)]
            listener.answered(request, answer)

    def cost(self, text):
        return sum(nats for pattern, nats in self.dislikes.items() if re.search(f"{pattern}$", text))


@pytest.fixture
def revised(write):
    def run(pair, source, draft, dislikes, lang="de"):
        workbench = Workbench(cache=False)
        workbench.add_model(OpinionatedModel(draft, dislikes))
        profile = Profile("en", lang, bags=(BagRef(write("own.txt", pair)),))
        (translation,) = workbench.pipeline(profile, "scripted").translate(source)
        return translation.target, [finding.check for finding in translation.findings]

    return run


@pytest.mark.parametrize(
    ("dislikes", "pronoun", "findings"),
    [
        ({"Design.* sie": 4, "Gestaltung.* es": 4}, "sie", []),
        ({" sie": 9}, "es", []),
        ({}, "es", [Check.AGREEMENT]),
    ],
    ids=["follows the noun", "stands for no noun", "unsure"],
)
def test_the_model_says_whether_a_pronoun_follows_the_new_noun(revised, dislikes, pronoun, findings):
    result = revised(
        "Design -> Gestaltung", "We like the design, as it is new.", "Das Design gefällt, da es neu ist.", dislikes
    )
    assert result == (f"Die Gestaltung gefällt, da {pronoun} neu ist.", findings)


@pytest.mark.parametrize(
    ("source", "draft"),
    [
        ("The user must enter his password.", "Der Benutzer muss sein Passwort eingeben."),
        ("The user is older than the one you met.", "Der Benutzer ist älter als der, den Sie trafen."),
    ],
)
def test_what_the_source_may_contradict_gets_a_finding(revised, source, draft):
    assert Check.AGREEMENT in revised("Benutzer -> Nutzer*in", source, draft, {"Nutzer.* sein": 9})[1]


def test_a_word_that_breaks_its_clause_is_refused(revised):
    dislikes = {"harren den": 12, r"(harren|erwarten) (dem|an|am|auf|über|mit|vom|zum)": 30}
    draft = "Wir erwarten den Zug."
    assert revised("erwarten -> harren", "We await the train.", draft, dislikes) == (draft, [Check.REGISTER])


@pytest.mark.parametrize(
    ("lang", "pair", "draft", "dislikes", "result"),
    [
        (
            "de",
            "stornieren -> zurücktreten",
            "Sie müssen die Reise stornieren.",
            "müssen (?!von).* zurücktreten",
            "Sie müssen von der Reise zurücktreten.",
        ),
        ("fr", "suivre -> obéir", "Il faut suivre les règles.", "obéir (?!aux).* règles", "Il faut obéir aux règles."),
        ("fr", "discuter -> aborder", "Il faut discuter du plan.", "aborder (?!le).* plan", "Il faut aborder le plan."),
    ],
)
def test_the_model_says_how_a_new_verb_takes_its_object(revised, lang, pair, draft, dislikes, result):
    assert revised(pair, "You must do that now.", draft, {dislikes: 7}, lang=lang) == (result, [])


def test_a_passive_that_the_new_verb_may_not_have_stays_with_a_finding(revised):
    result = revised("billigen -> zustimmen", "The plan was approved.", "Der Plan wurde gebilligt.", {"sein|hatte": 9})
    assert result == ("Der Plan wurde gebilligt.", [Check.REGISTER])


@pytest.mark.parametrize(
    ("dislikes", "result"),
    [
        ({}, ("Il a inséré que tout va bien.", [])),
        ({"inséré que": 2}, ("Il a ajouté que tout va bien.", [Check.REGISTER])),
    ],
    ids=["the clause fits", "the clause was the old verb's"],
)
def test_a_verb_stays_if_the_words_after_it_do_not_fit_the_new_one(revised, dislikes, result):
    source, draft = "He added that all is well.", "Il a ajouté que tout va bien."
    assert revised("ajouter -> insérer", source, draft, {"Il est": 9} | dislikes, "fr") == result


def test_the_model_gives_the_gender_of_a_noun_that_only_ends_like_a_rare_one(revised):
    dislikes = {"[Dd](ie|as) Abgleich": 6}
    result = revised("Anpassung -> Abgleich", "The adjustment is missing.", "Die Anpassung fehlt.", dislikes)
    assert result[0] == "Der Abgleich fehlt."


def test_a_reflexive_pronoun_goes_with_the_old_verb(revised):
    dislikes = {"se survient": 5, "survenu": 5}
    result = revised("produire -> survenir", "It happens often.", "Cela se produit souvent.", dislikes, "fr")
    assert result == ("Cela survient souvent.", [])


def test_an_object_that_the_new_verb_has_no_place_for_gets_a_finding(revised):
    source, draft = "Ask the doctor about the dose.", "Fragen Sie den Arzt nach der Dosis."
    assert revised("fragen -> sich erkundigen", source, draft, {})[1]


def test_a_common_word_that_the_model_will_not_have_is_not_swapped_in(revised):
    result = revised("erhalten -> bekommen", "It is well preserved.", "Es ist gut erhalten.", {"bekommen": 12})
    assert result == ("Es ist gut erhalten.", [Check.REGISTER])
