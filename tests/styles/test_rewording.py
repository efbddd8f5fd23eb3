"""Putting a style's words into a draft, with a model that has its preferences from a script."""

from dataclasses import dataclass

import pytest

from ppnmt_cli.edits import Wording
from ppnmt_cli.models.model import Brief, Scores
from ppnmt_cli.pipeline.styles.rewording import Rewording
from ppnmt_cli.pipeline.writer import Draft
from ppnmt_cli.styles.exchanges import whole_words


@dataclass
class Liking:
    """A scorer to which a text is worth 3 nats more for each of these phrases."""

    brief: Brief
    phrases: tuple[str, ...]

    def score(self, source, target):
        yield from ()
        return Scores([(0, len(target))], [3.0 * sum(phrase in target for phrase in self.phrases)])


def reworded(text, lang, forms, *liked):
    words = whole_words(text)
    offers = {word: list(map(Wording, forms[word.text])) for word in words if word.text in forms}
    leading = frozenset(word for word in offers if word.text in ("Sie", "vous"))
    scorer = Liking(Brief("en", lang), liked)
    with pytest.raises(StopIteration) as finished:
        next(Rewording(Draft(text, "", 0.0), words, offers, leading, lang).chosen(scorer, scorer))
    return finished.value.value


@pytest.mark.parametrize(
    ("text", "forms", "result"),
    [
        ("Ils vous accompagnent.", {"vous": ["te"]}, "Ils t'accompagnent."),
        ("à votre époque", {"votre": ["ta"]}, "à ton époque"),
        ("Vous n'allez pas.", {"Vous": ["Tu"], "allez": ["vas"]}, "Tu ne vas pas."),
        ("Dites-le à Anne", {"Dites": ["Dis"]}, "Dis-le à Anne"),
        ("Il t’aide ici", {"t'": ["vous"]}, "Il vous aide ici"),
    ],
)
def test_elision_follows_the_new_words(text, forms, result):
    assert reworded(text, "fr", forms) == (result, [])


@pytest.mark.parametrize(
    ("text", "forms", "result"),
    [
        ("Warten Sie hier.", {"Warten": ["Warte"], "Sie": [""]}, "Warte hier."),
        ("Warten Sie!", {"Warten": ["Warte"], "Sie": [""]}, "Warte!"),
        ("Bitte warten.", {"Bitte": [""]}, "Warten."),
    ],
)
def test_a_dropped_word_leaves_no_gap(text, forms, result):
    assert reworded(text, "de", forms) == (result, [])


def test_the_model_chooses_and_a_close_choice_is_named():
    forms = {"Sie": ["dich", "dir"]}
    assert reworded("Ich rufe Sie an.", "de", forms, "rufe dich") == ("Ich rufe dich an.", [])
    assert reworded("Ich rufe Sie an.", "de", forms)[1] in (["dich"], ["dir"])


def test_grammar_that_the_language_knows_outweighs_a_slight_liking():
    assert reworded("dans votre ville", "fr", {"votre": ["ton", "ta"]}, "ton") == ("dans ta ville", [])
    forms = {"vous": ["tu"], "passez": ["passe", "passes"]}
    assert reworded("si vous passez ici", "fr", forms, "passe ici") == ("si tu passes ici", [])


def test_a_fault_that_no_wording_mends_is_named():
    assert reworded("si vous passez ici", "fr", {"vous": ["tu"]}) == ("si tu passez ici", ["tu"])


def test_of_two_verbs_side_by_side_only_one_follows_the_subject():
    forms = {"Sie": ["du"], "gehen": ["gehst", "gehen"], "sollten": ["solltest"]}
    assert reworded("ob Sie gehen sollten", "de", forms, "gehst")[0] == "ob du gehen solltest"
