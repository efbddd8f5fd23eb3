"""Text to ids and back, straight from the model's tokenizer files: importing transformers would cost seconds."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from pathlib import Path

from ppnmt_cli.errors import UserError
from ppnmt_cli.languages.words import is_unspaced
from ppnmt_cli.models.checkpoint import Checkpoint, read_json

UNWRITABLE = "\ufffd"
WORD_START = "▁"
_SPECIAL = re.compile(r"</?s>|<(?:pad|unk|extra_id_\d+)>|>>\w+<<")
_LANGUAGE_TAG = re.compile(r">>\w+<<")
_BYTE_PIECES = re.compile(r"(?:<0x[0-9A-F]{2}>)+")

Splitter = Callable[[str], list[str]]


class Vocabulary:
    max_source_tokens = 150
    """Sentence-level models start to drop clauses long before their position limit."""

    def __init__(
        self,
        source: tuple[Splitter, Mapping[str, int]],
        target: tuple[Splitter, Mapping[str, int]],
        eos: int,
        added_tokens: Mapping[str, int],
    ) -> None:
        self._split_source, self._source_ids = source
        self._split_target, self._target_ids = target
        self.eos = eos
        self.unknown = self._target_ids["<unk>"]
        self.added_tokens = dict(added_tokens)
        self._added = re.compile("(" + ("|".join(map(re.escape, added_tokens)) or "(?!)") + ")")
        self._pieces = {index: piece for piece, index in self._target_ids.items()}

    def source_pieces(self, text: str) -> list[str]:
        pieces = []
        if (tag := _LANGUAGE_TAG.match(text)) and tag[0] in self._source_ids:
            pieces, text = [tag[0]], text[tag.end() :]
        for index, stretch in enumerate(self._added.split(text)):
            pieces += [stretch] if index % 2 else self._split_source(stretch.strip())
        return pieces

    def encode_source(self, text: str) -> list[int]:
        unknown = self._source_ids["<unk>"]
        return [self.added_tokens.get(p) or self._source_ids.get(p, unknown) for p in self.source_pieces(text)]

    def encode_target(self, text: str) -> list[int]:
        return [self._target_ids.get(piece, self.unknown) for piece in self._split_target(text)]

    def target_pieces(self, text: str) -> list[str]:
        return self._split_target(text)

    def encode_glued(self, text: str) -> list[int]:
        """The ids of `text` where no space comes before it, as after a bracket or a hyphen."""
        pieces = self._split_target("-" + text)
        if pieces[:2] == [WORD_START, "-"] or pieces[0] == WORD_START + "-":
            rest = pieces[2:] if pieces[0] == WORD_START else pieces[1:]
            return [self._target_ids.get(piece, self.unknown) for piece in rest]
        return self.encode_target(text)

    def decode(self, ids: Iterable[int]) -> str:
        """A letter that the model cannot write comes back as U+FFFD, so that it is never lost unseen."""
        pieces = (UNWRITABLE if i == self.unknown else self._pieces.get(i, "") for i in ids if i != self.eos)
        text = _BYTE_PIECES.sub(_decode_bytes, "".join(pieces))
        return " ".join(text.replace(WORD_START, " ").split())

    def can_read(self, text: str) -> bool:
        return not _SPECIAL.search(text) and all(piece in self._source_ids for piece in self.source_pieces(text))

    def can_write(self, text: str) -> bool:
        return not _SPECIAL.search(text) and self.unknown not in self.encode_target(text)

    def carries(self, text: str) -> bool:
        """Whether `text` survives the model unchanged. The tokenizer's normalisation alone turns m² into m2."""
        return self.can_read(text) and self.can_write(text) and self.decode(self.encode_target(text)) == text.strip()

    @cached_property
    def word_breaks(self) -> frozenset[int]:
        """The target ids that end the word before them."""
        return frozenset(i for i, piece in self._pieces.items() if not piece[:1].isalnum() and i != self.unknown)

    @cached_property
    def word_openers(self) -> frozenset[int]:
        """The target ids that a word may follow with no space: quotation marks, hyphens, unspaced scripts."""
        return frozenset(i for i, piece in self._pieces.items() if not piece[-1:].isalnum() or is_unspaced(piece[-1]))

    def never_written(self, size: int) -> list[int]:
        """The ids below `size` that no translation holds: padding, sentinels, annotations and unused rows."""
        special = {i for i, piece in self._pieces.items() if piece[-1:] in "<>" and _SPECIAL.search(piece)}
        banned = special | set(self.added_tokens.values()) | (set(range(size)) - set(self._pieces))
        return sorted(i for i in banned - {self.eos, self.unknown} if i < size)


def load_vocabulary(checkpoint: Checkpoint, added_tokens: Mapping[str, int] | None = None) -> Vocabulary:
    folder = checkpoint.path
    if checkpoint.family == "marian":
        source_ids = read_json(folder / "vocab.json")
        separate = folder / "target_vocab.json"
        source = _sentencepiece(folder / "source.spm")[0], source_ids
        target = _sentencepiece(folder / "target.spm")[0], read_json(separate) if separate.is_file() else source_ids
    elif (folder / "spiece.model").is_file():
        split, list_pieces = _sentencepiece(folder / "spiece.model")
        source = target = split, {piece: index for index, piece in enumerate(list_pieces())}
    else:
        source = target = _tokenizer_json(folder / "tokenizer.json")
    added = {**checkpoint.config.get("ppnmt_added_tokens", {}), **(added_tokens or {})}
    if not isinstance(eos := checkpoint.config.get("eos_token_id"), int):
        raise UserError("eos_token_id is not a number", mend="Download the model again.", file=folder / "config.json")
    if "<unk>" not in source[1] or "<unk>" not in target[1]:
        raise UserError("the vocabulary lacks <unk>", mend="Download the model again.", file=folder)
    return Vocabulary(source, target, eos, added)


def _decode_bytes(pieces: re.Match[str]) -> str:
    """mT5 spells a rare character as its bytes."""
    return bytes.fromhex(pieces[0].replace("<0x", "").replace(">", "")).decode(errors="replace")


def _sentencepiece(path: Path) -> tuple[Splitter, Callable[[], list[str]]]:
    from sentencepiece import SentencePieceProcessor

    try:
        model = SentencePieceProcessor(model_file=str(path))
    except (OSError, RuntimeError) as error:
        raise UserError("this is not a SentencePiece model", mend="Download the model again.", file=path) from error
    return (lambda text: model.encode(text, out_type=str)), (lambda: model.id_to_piece(list(range(len(model)))))


def _tokenizer_json(path: Path) -> tuple[Splitter, dict[str, int]]:
    from tokenizers import Tokenizer

    try:
        tokenizer = Tokenizer.from_file(str(path))
    except Exception as error:  # The library raises nothing narrower.
        raise UserError("this is not a tokenizer", mend="Download the model again.", file=path) from error
    tokenizer.encode_special_tokens = True

    def split(text: str) -> list[str]:
        # Unlike SentencePiece, this library finds special tokens in plain text.
        pieces = tokenizer.encode(text, add_special_tokens=False).tokens
        return ["<unk>" if _SPECIAL.fullmatch(piece) else piece for piece in pieces]

    return split, tokenizer.get_vocab()
