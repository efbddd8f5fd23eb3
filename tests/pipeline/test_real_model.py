import pytest

from ppnmt_cli.profiles import load_profile
from ppnmt_cli.segments import Segment
from ppnmt_cli.settings import BagRef, Profile
from ppnmt_cli.translator import Translator


@pytest.fixture(scope="module")
def translate(t5_small):
    translator = Translator(load_profile("informal-de"), model=t5_small, cache=False)
    return lambda text, *terms: next(translator.translate([Segment.build([text], terms=terms)])).target


def test_the_register_changes_with_its_verbs_and_she_survives(translate):
    assert translate("Who is your favorite singer?") == "Wer ist dein Lieblingssänger?"
    assert translate("Open your profile. Can you see it? She has the key.") == (
        "Öffne dein Profil. Kannst du es sehen? Sie hat den Schlüssel."
    )


def test_a_term_gets_its_article_and_number(translate):
    target = translate("The tenant may keep the keys. We wrote to both tenants.", ("tenant", "Mietpartei"))
    assert target.startswith("Die Mietpartei ")
    assert "Mietparteien" in target


@pytest.mark.parametrize(
    ("source", "marked"),
    [
        ("Press the <b>red</b> button.", "<b>rote"),
        ("This is an <b>important</b> note.", " <b>wichtige"),
        ("The lamp is on the <i>left</i> side.", " <i>linken</i> "),
    ],
)
def test_tags_follow_their_words(translate, source, marked):
    assert marked in translate(source)


@pytest.mark.parametrize(
    ("source", "order"),
    [("Enter your password.", "Entre "), ("Choose a colour.", "Choisis "), ("Read the leaflet carefully.", "Lis ")],
)
def test_an_order_that_is_spelled_like_another_word_is_not_refused(t5_small, source, order):
    translator = Translator(load_profile("informal-fr"), model=t5_small, cache=False)
    result = next(translator.translate([source]))
    assert result.target.startswith(order)
    assert not result.findings


def test_a_pronoun_that_a_bag_leaves_without_its_verb_is_flagged(t5_small, tmp_path):
    (tmp_path / "own.txt").write_text("^ Wenn Sie -> = du\n", encoding="utf-8")
    translator = Translator(Profile("en", "de", bags=(BagRef(tmp_path / "own.txt"),)), model=t5_small, cache=False)
    result = next(translator.translate(["If you have questions, we will help."]))
    assert result.target.startswith("Wenn du Fragen haben")
    assert [finding.check for finding in result.findings] == ["agreement"]
