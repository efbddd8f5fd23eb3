"""What the model makes of the words around a bag's change, on a model whose only knowledge is a table."""

import pytest

from ppnmt_cli.languages.words import WORD_OR_SIGN
from ppnmt_cli.models.model import Score, Scores, Write, Written
from ppnmt_cli.segments import Check
from ppnmt_cli.settings import BagRef, Profile
from ppnmt_cli.workbench.bench import Workbench
from tests.scripted_model import ScriptedModel

BAG = "@set verb: <3pl> -> <2sg>\n^ Sie {verb} -> du {verb}\n"
DRAFT = "Sie zahlen heute, bleiben hier."


class TableModel(ScriptedModel):
    """`costs` has the nats that a word costs in a sentence which opens with another."""

    can_score = True

    def __init__(self, draft, costs):
        self.draft, self.costs = draft, costs

    def answer(self, requests, listener):
        for request in requests:
            if isinstance(request, Write):
                listener.answered(request, [Written(self.draft)])
            elif isinstance(request, Score):
                words = list(WORD_OR_SIGN.finditer(request.target))
                scores = [-self.costs.get((words[0][0], word[0]), 0.0) for word in words]
                listener.answered(request, Scores([word.span() for word in words], scores))
            else:
                listener.answered(request, (0,) * len(request.slots))


@pytest.fixture
def translated(write):
    def run(bag, draft, costs, lang="de"):
        workbench = Workbench(cache=False)
        workbench.add_model(TableModel(draft, costs))
        profile = Profile("en", lang, bags=(BagRef(write("own.txt", bag)),))
        (translation,) = workbench.pipeline(profile, "scripted").translate("You pay today, and stay here.")
        return translation.target, [finding.check for finding in translation.findings]

    return run


@pytest.mark.parametrize(
    ("costs", "verb", "findings"),
    [
        ({("Du", "bleiben"): 5.0, ("Sie", "bleibst"): 5.0}, "bleibst", []),
        ({("Du", "bleiben"): 2.0, ("Du", "bleibst"): 2.5}, "bleiben", [Check.AGREEMENT]),
        ({("Du", "bleiben"): 2.0, ("Du", "bleibst"): 8.0}, "bleiben", []),
        ({}, "bleiben", []),
    ],
    ids=["sure that it follows", "unsure", "sure that it stays", "no less likely"],
)
def test_a_verb_that_the_patterns_missed(translated, costs, verb, findings):
    assert translated(BAG, DRAFT, costs) == (f"Du zahlst heute, {verb} hier.", findings)


def test_a_spared_word_is_flagged_and_not_changed(translated):
    result = translated(f"@keep bleiben\n{BAG}", DRAFT, {("Du", "bleiben"): 5.0})
    assert result == ("Du zahlst heute, bleiben hier.", [Check.AGREEMENT])


@pytest.mark.parametrize(("price", "findings"), [(3.0, []), (14.0, [Check.REGISTER])])
def test_a_common_word_that_the_model_finds_far_fetched_may_have_another_sense(translated, price, findings):
    result = translated("laufen -> rennen", "Das Programm läuft heute hier.", {("Das", "rennt"): price})
    assert result == ("Das Programm rennt heute hier.", findings)


def test_an_order_that_is_spelled_like_another_word_is_not_refused(translated):
    bag = "@set order: <polite-order> -> <order>\n^ {order} -> {order}\n"
    assert translated(bag, "Entrez le code ici.", {("Entre", "code"): 12.0}, "fr") == ("Entre le code ici.", [])
