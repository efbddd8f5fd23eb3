"""What a style's examples say that a word may become. No model is asked."""

import pytest

from ppnmt_cli.models.model import Contrast
from ppnmt_cli.pipeline.styles.objections import LearnedStyle
from ppnmt_cli.styles.exchanges import Exchanges, counterparts, whole_words
from ppnmt_cli.styles.forms import in_letters_of, spelled_like
from ppnmt_cli.styles.scope import Scope

INFORMAL = (
    ("Are you going?", "Gehst du?", "Gehen Sie?"),
    ("Do you know that?", "Weißt du das?", "Wissen Sie das?"),
    ("You are here.", "Du bist da.", "Sie sind da."),
    ("Your dog barks.", "Dein Hund bellt.", "Ihr Hund bellt."),
    ("Ask Anna.", "Frag Anna.", "Fragen Sie Anna."),
)
FEMININE = (
    ("The teacher is here.", "Die Lehrerin ist da.", "Der Lehrer ist da."),
    ("Kim was a painter.", "Kim war Malerin.", "Kim war Maler."),
)
ROMANIAN = (
    ("Do you sing?", "Cânți?", "Cântați?"),
    ("You work.", "Lucrezi.", "Lucrați."),
    ("You read.", "Citești.", "Citiți."),
)


def exchanges(rows, lang="de"):
    return Exchanges([Contrast(*row) for row in rows], "en", lang)


def offered(rows, text, source="Do you?", lang="de"):
    """For the last word of the text."""
    return [each.text for each in exchanges(rows, lang).wordings(whole_words(text)[-1], source)]


@pytest.mark.parametrize(
    ("text", "form"),
    [("wo sind", "bist"), ("Ihr", "Dein"), ("ist Ihr", "dein"), ("Wissen", "Weißt"), ("Sie geben", "gibst")],
)
def test_a_word_takes_the_form_that_the_examples_show_for_it_or_for_its_like(text, form):
    assert offered(INFORMAL, text)[0] == form


def test_a_verb_keeps_its_tense():
    assert offered(INFORMAL, "Sie wussten")[0] == "wusstest"


def test_a_source_without_the_usual_cue_follows_the_examples_that_lack_it():
    assert [offered(INFORMAL, text, "Do you say it?")[0] for text in ("Sagen", "Sagen Sie")] == ["Sagst", "du"]
    assert [offered(INFORMAL, text, "Say it.")[0] for text in ("Sagen", "Sagen Sie")] == ["Sag", ""]


@pytest.mark.parametrize(
    ("word", "forms"),
    [
        ("Fahrer", ["Fahrerin"]),
        ("Zeppelinfahrer", ["Zeppelinfahrerin"]),
        ("Autosammler", ["Autosammlerin"]),
        ("Tisch", []),
    ],
)
def test_an_ending_must_make_a_word_in_use(word, forms):
    assert offered(FEMININE, word) == forms


def test_a_language_with_no_tables_goes_by_endings():
    assert offered(ROMANIAN, "vorbiți", lang="ro")[0] == "vorbești"
    assert offered([("You go.", "Wena uhamba.", "Nina nihamba.")], "Nina", lang="zu") == ["Wena"]


def test_a_form_is_spelled_as_its_word_and_its_draft_are():
    assert spelled_like("Große", "grosser", "de") == "Großer"
    assert spelled_like("έχετε", "έχεισ", "el") == "έχεις"
    assert in_letters_of("Aveţi timp?", "poți", "ro") == "poţi"


@pytest.mark.parametrize(
    ("old", "new", "is_allowed"),
    [
        ("verstehen", "verstehst", True),
        ("Ihrem", "deinem", True),
        ("verstehen", "weißt", False),
        ("nehmen", "nehmsst", False),
        ("Hund", "", False),
    ],
)
def test_the_model_may_write_only_a_form_of_the_word_or_of_one_that_the_examples_bring_in(old, new, is_allowed):
    assert exchanges(INFORMAL).allows(old, new) == is_allowed


@pytest.mark.parametrize(
    ("old", "new", "paired"),
    [
        ("Sie gehen heute.", "Du gehst heute.", {"Sie": "Du", "gehen": "gehst"}),
        ("Gehen Sie heute.", "Geh heute.", {"Gehen": "Geh", "Sie": ""}),
        ("Warten Sie hier.", "Warten Sie bitte hier.", {"hier": "bitte hier"}),
        ("Casa dvs. este mare.", "Casa ta este mare.", {"dvs.": "ta"}),
        ("Es kam vom Lehrer.", "Es kam von der Lehrerin.", {"vom": "von der", "Lehrer": "Lehrerin"}),
        ("Sagen Sie Ihrem Sohn", "Sag deinem Sohn", {"Sagen": "Sag"}),
    ],
)
def test_changed_words_are_paired_where_that_is_clear(old, new, paired):
    assert {word.text: text for word, text in counterparts(old, new, "de").items()} == paired


def test_a_style_that_moves_words_may_still_lose_none():
    moving = exchanges([("Open the file.", "Die Datei öffnen.", "Öffnen Sie die Datei.")])
    assert moving.moves_words and not exchanges(INFORMAL).moves_words
    assert moving.keeps_words("Schließen Sie die Tür.", "Die Tür schließen.")
    assert not moving.keeps_words("Schließen Sie die Tür.", "Die Datei schließen.")


@pytest.mark.parametrize(
    ("source", "is_open"),
    [
        ("The driver stopped.", True),
        ("She is a driver.", True),
        ("He is a driver.", False),
        ("My brother drives.", False),
        ("Steven Miller is a driver.", False),
    ],
)
def test_only_a_style_of_gender_spares_people_whose_gender_is_stated(source, is_open):
    assert Scope(exchanges(FEMININE).changed, "en", "de").includes(source) == is_open
    assert Scope(exchanges(INFORMAL).changed, "en", "de").includes(source)


@pytest.mark.parametrize(
    ("source", "words", "is_thing"),
    [
        ("Greece has its own province.", ["seine"], True),
        ("The driver lost it.", ["Der", "Fahrer"], False),
        ("Kim studied before starting work.", ["er"], False),
    ],
)
def test_a_style_of_gender_leaves_the_pronouns_of_things(source, words, is_thing):
    assert Scope(exchanges(FEMININE).changed, "en", "de").is_about_a_thing(source, words) == is_thing
    assert not Scope(exchanges(INFORMAL).changed, "en", "de").is_about_a_thing(source, words)


def test_an_ending_that_the_examples_always_change_marks_other_words():
    rows = [
        ("You do.", f"Tu {stem}es chez Anne.", f"Vous {stem}ez chez Anne.") for stem in ("parl", "vol", "coll", "fil")
    ]
    markers = exchanges(rows, "fr").markers
    assert [markers.has_ending_of(word) for word in whole_words("roulez chez nous")] == [True, False, False]


def test_a_word_that_the_examples_always_change_is_marked_with_its_capital():
    rows = [("Your things.", f"Sind das deine {noun}?", f"Sind das Ihre {noun}?") for noun in "ABCD"]
    markers = exchanges(rows).markers
    assert [markers.has(word) for word in whole_words("Ihre ihre Ihre")] == [False, False, True]
    assert [markers.needs_capital(word) for word in whole_words("Ihre ihre seine")] == [True, True, False]


def test_a_style_may_change_only_a_capital():
    rows = [("Do you come?", "Kommst Du?", "Kommst du?")]
    assert offered(rows, "Gehst du")[0] == "Du"


def test_words_with_one_part_to_play_share_their_wordings():
    rows = (
        ("Your house.", "Casa ta e aici.", "Casa dvs. e aici."),
        ("Your mother.", "Mama ta e aici.", "Mama voastră e aici."),
        ("For you.", "Pentru tine.", "Pentru voastră."),
    )
    assert offered(rows, "pentru dvs", "Your turn.", "ro") == ["ta", "tine"]


def test_an_order_in_e_teaches_no_third_person():
    rows = (*INFORMAL, ("Switch it on.", "Schalte es ein.", "Schalten Sie es ein."))
    assert "loggt" not in offered(rows, "Bitte loggen", "Please log in.")


def test_an_ending_may_have_a_gender_sign():
    rows = [("Teachers help.", "Lehrer:innen helfen.", "Lehrer helfen.")]
    assert offered(rows, "die Forscher") == ["Forscher:innen"]


@pytest.mark.parametrize(
    ("source", "draft", "is_mistaken"),
    [
        ("They have time.", "Sie haben Zeit.", True),
        ("You know them.", "Sie kennen sie.", False),
        ("Your friends like it.", "Ihre Freunde mögen es.", False),
        ("Take it.", "Nehmen Sie es.", False),
    ],
)
def test_a_first_word_may_owe_its_capital_to_its_place(source, draft, is_mistaken):
    own = exchanges(INFORMAL)
    style = LearnedStyle("du", None, 0.0, 0.0, own, Scope(own.changed, "en", "de"))
    assert style.mistakes(source, whole_words(draft)[:2]) == is_mistaken


def test_a_verb_follows_only_where_its_clause_has_the_word_that_led_it_in_the_examples():
    stems = "geh", "komm", "spiel", "sing", "lach", "wohn", "such", "kauf", "frag", "zahl"
    own = exchanges([*INFORMAL, *(("Do you?", f"Ob du {stem}st?", f"Ob Sie {stem}en?") for stem in stems)])
    assert [own.has_no_leader("Was sind Ihr", word) for word in whole_words("Was sind Ihr")[1:]] == [True, False]
    text = "Sie kennen Leute, die Hilfe brauchen"
    words = whole_words(text)
    assert [own.has_no_leader(text, words[at]) for at in (1, -1)] == [False, True]
    assert not exchanges(FEMININE).has_no_leader(text, words[-1])


def test_an_order_follows_the_examples_that_are_orders():
    chat = [("Any idea?", f"Weißt du {what}?", f"Wissen Sie {what}?") for what in ("das", "was", "es")]
    rows = (*INFORMAL * 3, *chat, *((f"Do you {n}?", f"Du hast {n}.", f"Sie haben {n}.") for n in range(9)))
    assert offered(rows, "Sagen Sie", "Tell Anna.")[0] == ""


def test_a_word_that_the_examples_change_alone_needs_no_leader():
    stems = "parl", "vol", "coll", "fil", "chant", "dans", "jou", "pens", "rest", "mont"
    rows = [("You do.", f"Tu {stem}es.", f"Vous {stem}ez.") for stem in stems]
    own = exchanges([*rows, ("Your friends.", "Voici tes amis.", "Voici vos amis.")], "fr")
    assert not own.has_no_leader("Voici vos films.", whole_words("Voici vos films.")[1])
