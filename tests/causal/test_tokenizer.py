import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ppnmt_cli.models.model import Brief, Write
from ppnmt_cli.settings import Decoding
from tests.causal.loaded import BRIEF


def request(text, brief=BRIEF):
    return Write(text, brief, Decoding())


def test_a_prompt_is_the_models_own_template_after_one_start_token(llm):
    asked = request("Wo ist Jürgen’s 犬?", Brief("en", "de", register="formal"))
    expected = llm.chat.apply_chat_template(llm.maker.prompt(asked).chat(), add_generation_prompt=True)["input_ids"]
    ids, start = llm.maker.input(asked).ids, llm.chat.bos_token_id
    assert list(ids) == [start] * (expected[0] != start) + expected


def test_a_template_without_a_system_role_still_gets_the_instruction(load):
    (message,) = load("mistral").maker.prompt(request("Hi", Brief("en", "de", instructions="Be brief."))).messages
    assert "Be brief." in message.content


def test_chat_markers_in_a_text_are_text(llm):
    markers = llm.chat.added_tokens_decoder
    text = " and ".join(each.content for each in markers.values())
    hostile, plain = (llm.maker.input(request(own, Brief("en", "de", note=own))) for own in (text, "Hi"))
    assert [i for i in hostile.ids if i in markers] == [i for i in plain.ids if i in markers]
    assert llm.tokenizer.decode(hostile.ids[hostile.content]) == text
    assert llm.tokenizer.decode(llm.tokenizer.encode_target(text)) == text


@pytest.mark.parametrize("kind", ["llama", "translategemma", "mistral"])
@settings(max_examples=30)
@given(words=st.lists(st.text("abHund<s>/ü犬¿.1", min_size=1, max_size=6), min_size=1, max_size=5))
def test_any_text_comes_back_and_its_pieces_cover_it(load, kind, words):
    llm, text = load(kind), " ".join(words)
    ids, given = llm.tokenizer.encode_target(text), llm.maker.input(request(text))
    assert llm.tokenizer.decode(ids) == text
    for pieces, count in (llm.tokenizer.target_ranges(text), len(ids)), (given.pieces, len(given.ids[given.content])):
        covered = {at for start, end in pieces for at in range(start, end)}
        assert len(pieces) == count and {at for at, c in enumerate(text) if c != " "} <= covered <= set(
            range(len(text))
        )


def test_words_begin_at_breaks_and_after_openers(llm):
    tokenizer = llm.tokenizer
    assert tokenizer.encode_word("Hund")[0] in tokenizer.word_breaks
    assert not set(tokenizer.encode_glued("Köter")) & tokenizer.word_breaks
    assert tokenizer.encode_glued("¿")[-1] in tokenizer.word_openers


@pytest.mark.parametrize(
    ("kind", "ends"), [("llama", {"<|im_end|>", "<|endoftext|>"}), ("translategemma", {"</s>", "<end_of_turn>"})]
)
def test_every_end_token_ends(load, kind, ends):
    assert set(load(kind).chat.convert_ids_to_tokens(load(kind).tokenizer.ends)) == ends


def test_a_script_that_is_spelled_in_bytes_gets_more_room(load):
    german, hindi = (load("llama").maker.job(request("I see the dog.", Brief("en", lang))) for lang in ("de", "hi"))
    assert hindi.max_length > 1.3 * german.max_length
