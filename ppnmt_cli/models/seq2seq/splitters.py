"""Reading a model's tokenizer files, without transformers, which would take seconds to import."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from ppnmt_cli.errors import UserError
from ppnmt_cli.models.checkpoint import M2M100_PIECES, Checkpoint, read_json

_DOWNLOAD_AGAIN = "Download the model again."
_CONTROLS = {"<s>", "</s>", "<pad>", "<mask>"}
_MOST_MISSING = 0.25
"""The share of a SentencePiece model's pieces that may lack an id. In a sound model, a handful do."""


@dataclass(frozen=True)
class Side:
    """The source or the target half of a tokenizer."""

    split: Callable[[str], list[str]]
    ids: Mapping[str, int]
    own: Collection[str]
    """The pieces of this side's language. A joint vocabulary holds the other side's too."""


def read_sides(checkpoint: Checkpoint) -> tuple[Side, Side]:
    folder = checkpoint.path
    if checkpoint.family == "marian":
        joint, separate = read_json(folder / "vocab.json"), folder / "target_vocab.json"
        source = _numbered(folder / "source.spm", joint)
        target = _numbered(folder / "target.spm", read_json(separate) if separate.is_file() else joint)
        return replace(source, own={*source.own, *_rare_letters(source, target)}), target
    if checkpoint.is_m2m100:
        ids = read_json(folder / "vocab.json")
        ids |= {piece: len(ids) + place for place, piece in enumerate(checkpoint.language_pieces.values())}
        side = _numbered(folder / M2M100_PIECES, ids)
    elif (folder / "spiece.model").is_file():
        side = _sentencepiece(folder / "spiece.model")
    else:
        side = _tokenizer_json(folder / "tokenizer.json")
    return side, side


def _rare_letters(source: Side, target: Side) -> list[str]:
    """Letters of the training text that got an id, but were too rare for either SentencePiece model.

    They are the source's if their script is more at home there than in the target.
    """

    def scripts(pieces: Collection[str]) -> dict[str, str]:
        letters = (piece for piece in pieces if len(piece) == 1 and piece.isalpha())
        return {letter: unicodedata.name(letter, "").partition(" ")[0] for letter in letters}

    at_home = Counter(scripts(source.own).values()) - Counter(scripts(target.own).values())
    return [letter for letter, script in scripts(source.ids).items() if at_home[script] and letter not in target.own]


def _numbered(path: Path, ids: Mapping[str, int]) -> Side:
    """A SentencePiece model whose ids come from another file."""
    side = _sentencepiece(path)
    missing = sum(piece not in ids for piece in side.own)
    if missing > _MOST_MISSING * len(side.own):
        cause = f"{missing:,} of its {len(side.own):,} pieces are not in the vocabulary, so it would write nonsense"
        raise UserError(cause, mend="Choose another model: ppnmt model list -s SOURCE -t TARGET", file=path)
    return replace(side, ids=ids)


def _sentencepiece(path: Path) -> Side:
    from sentencepiece import SentencePieceProcessor

    try:
        model = SentencePieceProcessor()
        # On Windows the library cannot open a path with letters beyond ASCII, such as that of a user named Jürgen.
        model.load_from_serialized_proto(path.read_bytes())
        pieces = model.id_to_piece(list(range(len(model))))
    except (OSError, RuntimeError) as error:
        raise UserError("this is not a SentencePiece model", mend=_DOWNLOAD_AGAIN, file=path) from error
    ids = {piece: index for index, piece in enumerate(pieces)}
    return Side(lambda text: model.encode(text, out_type=str), ids, ids)


def _tokenizer_json(path: Path) -> Side:
    from tokenizers import Tokenizer

    try:
        tokenizer = Tokenizer.from_buffer(path.read_bytes())
    except Exception as error:  # The library raises nothing narrower.
        raise UserError("this is not a tokenizer", mend=_DOWNLOAD_AGAIN, file=path) from error
    tokenizer.encode_special_tokens = True
    tokenizer.no_truncation()
    tokenizer.no_padding()

    def split(text: str) -> list[str]:
        # Unlike SentencePiece, this library finds control tokens in plain text.
        pieces = tokenizer.encode(text, add_special_tokens=False).tokens
        return ["<unk>" if piece in _CONTROLS or piece.startswith("<extra_id_") else piece for piece in pieces]

    ids = tokenizer.get_vocab()
    return Side(split, ids, ids)
