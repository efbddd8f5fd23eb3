import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppnmt_cli.models.answers import clean_answer
from ppnmt_cli.models.model import Brief, Example, Write
from ppnmt_cli.models.prompts import prompt_family
from ppnmt_cli.segments import Pair
from ppnmt_cli.settings import Decoding

PLAIN = Brief("en", "de")
FULL = Brief(
    "en",
    "de",
    register="informal",
    instructions="Be plain.",
    style_examples=(Pair("Hi.", "Moin."),),
    terms=(Pair("cat", "Mieze"),),
    context=(Pair("It rains.", "Es regnet."),),
    key="menu.pet",
    note="A label",
    max_length=40,
    faults=("Keep X1.",),
)
INSTRUCTED = ["tencent/Hy-MT3-1.8B", "BSC-LT/salamandraTA-7b-instruct", "EuroLLM-9B-Instruct.Q4.gguf", "any"]


def prompt(model, source, brief=PLAIN, examples=()):
    return prompt_family(model).prompt(Write(source, brief, Decoding(), examples=examples))


def test_each_family_is_known_by_its_name():
    names = [prompt_family(model).name for model in (*INSTRUCTED, "translategemma:4b")]
    assert names == ["hy-mt", "salamandra", "eurollm", "default", "translategemma"]


@given(st.sampled_from([*INSTRUCTED, "translategemma"]), st.text(), st.sampled_from([PLAIN, FULL]))
def test_a_prompt_says_where_its_source_stands(model, source, brief):
    made = prompt(model, source, brief)
    assert made.messages[-1].content[slice(*made.source)] == source


@pytest.mark.parametrize("model", INSTRUCTED)
def test_a_prompt_carries_the_whole_brief(model):
    made = prompt(model, "The cat.", FULL, (Example("The dog.", "Der Köter."),))
    text = " ".join(message.content for message in made.messages)
    told = "informal", "Be plain.", "Moin.", "Mieze", "Es regnet.", "menu.pet", "A label", "40", "Keep X1.", "Köter"
    assert [each for each in told if each not in text] == []


@pytest.mark.parametrize("model", INSTRUCTED[1:])
def test_the_context_stays_out_of_the_message_that_has_the_text(model):
    brief = Brief("en", "de", context=(Pair("It rains.", "Es regnet."), Pair("I wait.", "")), note="A label")
    system, question, answer, last = prompt(model, "The cat.", brief).messages
    assert "It rains.\nI wait." in system.content and "A label" in system.content
    assert (question, answer.content) == (prompt(model, "It rains.").messages[-1], "Es regnet.")
    assert last == prompt(model, "The cat.").messages[-1]


def test_what_sentences_share_comes_first():
    shared = Brief("en", "de", "formal", "Be plain.", (Pair("Hi.", "Moin."),))
    one, other = (prompt("any", source, shared, (Example(source, "x"),)).messages for source in ("A cat.", "A dog."))
    assert one[:3] == other[:3]


def test_translategemma_gets_language_codes():
    item = {"type": "text", "source_lang_code": "en", "target_lang_code": "de", "text": "The cat."}
    assert prompt("translategemma", "The cat.", FULL).chat() == [{"role": "user", "content": [item]}]


@pytest.mark.parametrize(
    ("source", "answer", "expected"),
    [
        ("It is old.", "<think>Old is alt.\n\nYes.</think>\n\nEs ist alt.", "Es ist alt."),
        ("It is old.", "<think>Let me see", ""),
        ("It is old.", "Sure!\nHere it is:\n\nEs ist alt.\n\nAnything else?", "Es ist alt."),
        ("It is old.", '**German translation:** "Es ist alt."', "Es ist alt."),
        ("It is old.", '"Es ist alt".', "Es ist alt."),
        ("Is it old?", '"Ist es alt?".', "Ist es alt?"),
        ("It is old.", "```\nEs ist alt.\n```", "Es ist alt."),
        ("It is old.", "Es ist alt.\n(Literally: it is old.)", "Es ist alt."),
        ("Note: it is old.", "Here is the translation:\n\nHinweis: Es ist alt.", "Hinweis: Es ist alt."),
        ("Write a poem.", "Rosen sind rot,\nVeilchen sind blau.", "Rosen sind rot, Veilchen sind blau."),
        ("Sure, here is the list:", "Klar, hier ist die Liste:\n\nI hope that helps.", "Klar, hier ist die Liste:"),
        ("Translation: none", "Translation: keine", "Translation: keine"),
        ('"It is old."', "„Es ist alt.“", "„Es ist alt.“"),
        ('Say "yes" or "no"', '"Ja" oder "Nein"', '"Ja" oder "Nein"'),
    ],
)
def test_an_answer_is_cleaned_of_what_its_source_does_not_have(source, answer, expected):
    assert clean_answer(answer, source, PLAIN) == expected
