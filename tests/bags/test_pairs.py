import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ppnmt_cli.bags.matching import match_bag
from ppnmt_cli.bags.revision import edits_of
from ppnmt_cli.edits import Edit, Wording


def found(bag, text, source=""):
    return [text[hit.start : hit.end] for hit in match_bag(bag, source, text, "de").hits]


@pytest.mark.parametrize(
    ("lines", "text", "words"),
    [
        ("du", "Du duschst, sagst du.", ["Du", "du"]),
        ("Sie", "Kennen Sie sie?", ["Sie"]),
        ("vor Ort", "vor dem Ort, vor Ort", ["vor Ort"]),
        ("*drucker", "Ein Laserdrucker und ein Drucker", ["Laserdrucker", "Drucker"]),
        ("t'", "Il t’aime, a-t-il dit.", ["t’"]),
        ("@ignore-case\nuser", "Der User", ["User"]),
        ("Sie\n@keep Sie hat", "Sie hat, was Sie haben.", ["Sie"]),
        ("gut\n@hold er\n@resume ich", "gut, er gut, ich gut", ["gut", "gut"]),
    ],
)
def test_entries_match_whole_words(bag_of, lines, text, words):
    assert found(bag_of(lines), text) == words


def test_conditions_look_at_the_source(bag_of):
    bag = bag_of("@when phone\nHandy\n@unless phone\nGerät\n@always\nAkku")
    assert found(bag, "Handy Gerät Akku", "A Phone") == ["Handy", "Akku"]
    assert found(bag, "Handy Gerät Akku", "A radio") == ["Gerät", "Akku"]


@pytest.mark.parametrize(
    ("lines", "draft", "expected"),
    [
        ("Handy -> Telefon | Gerät", "Mein Handy.", ["Mein Telefon.", "Mein Gerät."]),
        ("zum Download -> online", "Es steht zum Download bereit", ["Es steht online bereit"]),
        ("E-Mail -> Nachricht", "Eine E-Mail kam", ["Eine Nachricht kam"]),
        ("a -> b\na -> c\nb -> d", "x a", ["x b"]),
        ("a -> b | =", "x a", ["x b", "x a"]),
        ("a ... b -> c = d", "a x b, a, b", ["c x d, a, b"]),
        ("^ a -> b", "A a, a", ["B a, b"]),
        ("^^ a -> b", "A, a: A", ["B, a: B"]),
        ("^^^ a -> b", "„A: A“", ["„B: A“"]),
        ("a $ -> b", "x a a, a", ["x a b, b"]),
        ("bitte -> _", "Bitte geh bitte jetzt bitte", ["Geh jetzt"]),
        ("vous aime -> t' =", "Il vous aime", ["Il t'aime"]),
        ("t' -> vous", "Il t'aime", ["Il vous aime"]),
        ("@set v: geh -> gehen\n{v} -> {v}_Sie", "Geh!", ["Gehen Sie!"]),
        ("@set v: a -> b\n{~v} -> {~v}", "x b", ["x a"]),
        ("@set v: a -> b\n@set w: {v}\n{w} -> {w}", "x a", ["x b"]),
        ("@set v: a\n@set w: * !{v} !x\n@keep {w}\na/b -> c", "x a b", ["x c b"]),
        ("@set v\nal+\na -> b\n@end\n{~v} -> {~v}", "x alb b", ["x ala a"]),
    ],
)
def test_pairs_offer_revisions(bag_of, revisions, lines, draft, expected):
    assert revisions(bag_of(lines), draft) == expected


@pytest.mark.parametrize(
    ("pairs", "expected"),
    [
        ("*en -> *st | *est", "x lachst öffnest blubbzen"),
        ("*en -> *st!", "x lachst öffnst blubbzst"),
        ("*en -> *x (*st)", "x lachx öffnen blubbzen"),
    ],
)
def test_endings_are_checked_in_the_dictionary(bag_of, revisions, pairs, expected):
    assert revisions(bag_of(f"@set v: {pairs}\n{{v}} -> {{v}}"), "x lachen öffnen blubbzen") == [expected]


def test_an_edit_carries_the_words_to_judge_and_the_price_of_keeping(bag_of):
    draft = "Voici votre clé."
    reading = match_bag(bag_of("votre -> ton(son) | ta(sa)"), "", draft, "fr")
    wordings = Wording("ton", 0.0, "son"), Wording("ta", 0.0, "sa"), Wording("votre", 3.0)
    assert edits_of(draft, reading.words, reading.choices, 3.0) == [Edit(6, 11, wordings)]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["vous", "Vous", "avez", "-", "votre", "l'", "ami", "ne", ",", " ", " "]), max_size=12))
def test_the_draft_stays_on_offer_and_no_wording_is_empty(bundled_bag, parts):
    draft = " ".join("".join(parts).split())
    reading = match_bag(bundled_bag("informal-fr"), "you", draft, "fr")
    for edit in edits_of(draft, reading.words, reading.choices, 1.0):
        assert draft[edit.start : edit.end] in [each.text for each in edit.wordings]
        assert all(each.text for each in edit.wordings)


@pytest.mark.parametrize(("draft", "result"), [("Sie kommen", "du kommen"), ("Magst es", "Mögen es")])
def test_only_a_polite_pronoun_loses_its_capital_in_a_fragment(bag_of, revisions, draft, result):
    assert revisions(bag_of("Sie -> du\nmagst -> mögen"), draft, "in lower case") == [result]
