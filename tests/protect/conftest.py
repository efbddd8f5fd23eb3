import string
import unicodedata

import pytest

from ppnmt_cli.models.seq2seq.splitters import Side
from ppnmt_cli.models.seq2seq.vocabulary import Vocabulary, load_vocabulary
from ppnmt_cli.models.store import choose_model
from ppnmt_cli.protect.prepare import Preparer


def _side(characters):
    def split(text):
        return list("▁" + "▁".join(unicodedata.normalize("NFKC", text).split())) if text.strip() else []

    ids = {piece: index for index, piece in enumerate(["</s>", "<unk>", "▁", *characters])}
    return Side(split, ids, own=ids)


@pytest.fixture(scope="session")
def t5_vocabulary(t5_small):
    return load_vocabulary(choose_model([t5_small]))


@pytest.fixture(scope="session")
def marian_vocabulary():
    """As in Opus-MT: the two sides differ, and neither has curly quotes, "|" or emoji. One piece to a character."""
    shared = string.ascii_letters + string.digits + "".join(set(string.punctuation) - set("|")) + "é€°"
    vocabulary = Vocabulary(_side(shared + "ñ"), _side(shared + "äüßÄÜö"), eos=0, added_tokens={})
    vocabulary.max_source_tokens = 400
    return vocabulary


@pytest.fixture(scope="session", params=["t5", "marian"])
def vocabulary(request):
    return request.getfixturevalue(f"{request.param}_vocabulary")


@pytest.fixture(scope="session")
def preparer(vocabulary):
    return Preparer("en", "de", vocabulary)
