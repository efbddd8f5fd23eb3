"""A style that is learned from examples alone, on each kind of model, and beside the other ways to adapt."""

import pytest

from ppnmt_cli.report.changes import changes
from ppnmt_cli.segments import Check
from ppnmt_cli.settings import BagRef, Decoding, LexiconRef, Profile, StyleRef
from ppnmt_cli.styles.exchanges import Exchanges
from ppnmt_cli.workbench.bench import Workbench
from ppnmt_cli.workbench.runs import Options
from tests.scripted_model import ScriptedModel

INFORMAL = {
    "Do you have the printer?": "Hast du den Drucker?",
    "Where is your printer?": "Wo ist dein Drucker?",
    "I give you the printer.": "Ich gebe dir den Drucker.",
}
UNRELATED = "We need the printer.", "The printer is old.", "Good morning."


def written(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


@pytest.mark.parametrize("beam", [1, 4])
@pytest.mark.parametrize("model", ["toy_marian", "toy_m2m100", "toy_llm"])
def test_the_model_writes_the_wanted_side_and_leaves_the_rest_alone(translate, request, model, beam):
    results = translate(*INFORMAL, *UNRELATED, model=request.getfixturevalue(model), decoding=Decoding(beam))
    assert [each.target for each in results[:3]] == list(INFORMAL.values())
    assert all(each.target != each.unadapted for each in results[:3])
    assert all(each.target == each.unadapted and not each.sentences[0].causes for each in results[3:])
    assert not [finding for each in results for finding in each.findings]


@pytest.mark.parametrize("model", ["toy_marian", "toy_llm"])
def test_it_is_learned_through_layers_in_8_bits(informal, request, model):
    from ppnmt_cli.models.linear import can_pack

    if not can_pack():
        pytest.skip("this processor has no int8 kernels")
    bench, profile = (
        Workbench(cache=False, precision="int8"),
        Profile("en", "de", styles=(StyleRef(informal),), context=0),
    )
    results = bench.translate(list(INFORMAL), profile, Options(str(request.getfixturevalue(model))))
    assert [each.target for each in results] == list(INFORMAL.values())


def test_the_diff_names_the_style(translate):
    (result,) = translate("Do you have the printer?")
    assert {change.reason for change in changes(result.sentences[0])} == {"style house"}


def test_strength_scales_it_down_to_nothing(translate):
    for strength in 0, 0.01:
        assert all(each.target == each.unadapted for each in translate(*INFORMAL, strength=strength))


def test_a_sentence_that_stays_on_the_unwanted_side_is_flagged(translate):
    (result,) = translate("Where is your printer?", strength=0.01)
    assert [(finding.check, "“Ihr”" in finding.message) for finding in result.findings] == [(Check.STYLE, True)]


def test_a_negative_weight_asks_for_the_other_side(translate, informal):
    (result,) = translate("Do you have the printer?", styles=(StyleRef(informal, -1),))
    assert (result.target, result.findings) == ("Haben Sie den Drucker?", ())


def test_two_styles_add_up(translate, informal_rows, tmp_path):
    def style(name, *words):
        rows = (row if any(word in row[1] for word in words) else (row[0], row[2], row[2]) for row in informal_rows)
        return StyleRef(written(tmp_path, name, "source\twanted\tunwanted\n" + "\n".join(map("\t".join, rows))))

    styles = style("subjects.tsv", "du", "Du"), style("others.tsv", "dein", "Dein", "dir", "dich")
    (result,) = translate("Do you have the printer? Where is your printer?", styles=styles)
    assert result.target == "Hast du den Drucker? Wo ist dein Drucker?"
    assert [[cause.name for cause in each.causes] for each in result.sentences] == [["subjects"], ["others"]]


def test_terms_and_bags_keep_the_style(translate, tmp_path):
    glossary = LexiconRef(written(tmp_path, "terms.tsv", "en\tde\nprinter\tPlotter\n"))
    (result,) = translate("Do you have the printer?", glossaries=(glossary,))
    assert result.target == "Hast du den Plotter?"
    assert {cause.kind for cause in result.sentences[0].causes} == {"style", "term"}
    bag = BagRef(written(tmp_path, "bag.txt", "Drucker -> Plotter\n"))
    assert translate("Do you have the printer?", bags=(bag,))[0].target == "Hast du den Plotter?"


def test_a_memory_in_the_other_style_does_not_undo_it(translate, tmp_path):
    memory = written(tmp_path, "past.tsv", "en\tde\nDo you need the old printer?\tBrauchen Sie den alten Drucker?\n")
    similar, exact = translate("Do you need the printer?", "Do you need the old printer?", memories=(memory,))
    assert similar.target == "Brauchst du den Drucker?"
    assert exact.origin == "memory" and Check.STYLE in {finding.check for finding in exact.findings}


def test_alternatives_keep_the_style(translate):
    (result,) = translate("Do you have the printer?", alternatives=3)
    assert not any("Haben Sie" in other for other in result.sentences[0].alternatives)


def test_a_model_that_cannot_learn_is_shown_some_examples(informal, informal_rows):
    bench, model = Workbench(cache=False), ScriptedModel(lambda request: "Hast du den Drucker?")
    bench.add_model(model)
    profile = Profile("en", "de", styles=(StyleRef(informal),))
    (result,) = bench.translate("Do you have the printer?", profile, Options("scripted"))
    shown = model.requests[0].brief.style_examples
    assert len(shown) == 4 and set(shown) <= {row[:2] for row in informal_rows if row[1] != row[2]}
    assert [(cause.kind, cause.name) for cause in result.sentences[0].causes] == [("style", "house")]


@pytest.mark.parametrize("lacking", ["order", "forms"])
def test_where_the_examples_show_no_way_the_perturbed_model_writes_it_for_a_finding(translate, monkeypatch, lacking):
    translate("Good morning.")
    if lacking == "order":
        monkeypatch.setattr(Exchanges, "moves_words", property(lambda self: True), raising=False)
    else:
        monkeypatch.setattr(Exchanges, "wordings", lambda *_: [])
    (result,) = translate("Do you have the printer?")
    assert (result.target, [each.check for each in result.findings]) == ("Hast du den Drucker?", [Check.AGREEMENT])
