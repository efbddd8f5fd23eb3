"""Text to ids and back."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

from ppnmt_cli.errors import UserError
from ppnmt_cli.languages.words import is_alphanumeric, is_unspaced
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.seq2seq.splitters import Side, read_sides
from ppnmt_cli.segments import Range

UNWRITABLE = "\ufffd"
WORD_START = "▁"
_SPECIAL = re.compile(r"</?s>|<(?:pad|unk|mask|extra_id_\d+|2[a-z]{2}\w*)>|>>\w+<<")
_LANGUAGE_TAG = re.compile(r">>(\w+)<< ?")
_BYTE_PIECES = re.compile(r"(?:<0x[0-9A-F]{2}>)+")
_PART_OF_LETTER = re.compile(r"<0x[89A-F][0-9A-F]>")


class Vocabulary:
    max_source_tokens = 150
    """Sentence-level models start to drop clauses long before their position limit."""

    def __init__(
        self, source: Side, target: Side, eos: int, added_tokens: Mapping[str, int], languages: Collection[str] = ()
    ) -> None:
        """`languages` are the pieces that name one. `eos` serves a side that has no </s> of its own."""
        self._source, self._target, self._languages = source, target, frozenset(languages)
        self.eos, self._source_eos = target.ids.get("</s>", eos), source.ids.get("</s>", eos)
        self.unknown = target.ids["<unk>"]
        self.added_tokens = dict(added_tokens)
        self._added = re.compile("(" + ("|".join(map(re.escape, added_tokens)) or "(?!)") + ")")
        self._pieces = {index: piece for piece, index in target.ids.items()}

    def source_pieces(self, text: str) -> list[str]:
        """Language tags count only at the start. `>>deu_Latn<<` is the piece `deu_Latn`, where that is its form."""
        pieces: list[str] = []
        while (tag := _LANGUAGE_TAG.match(text)) and (named := self._languages & {tag[0].strip(), tag[1]}):
            pieces += named
            text = text[tag.end() :]
        for index, stretch in enumerate(self._added.split(text)):
            pieces += [stretch] if index % 2 else _spelled_out(self._source, stretch.strip(), only_own=True)
        return pieces

    def encode_source(self, text: str) -> list[int]:
        ids = self._source.ids
        return [self.added_tokens.get(piece) or ids.get(piece, ids["<unk>"]) for piece in self.source_pieces(text)]

    def count_tokens(self, text: str) -> int:
        return len(self.source_pieces(text))

    def source_ranges(self, text: str) -> list[Range]:
        return _piece_ranges(self.source_pieces(text), text)

    def target_ranges(self, text: str) -> list[Range]:
        return _piece_ranges(self.target_pieces(text), text)

    def encode_input(self, text: str) -> tuple[int, ...]:
        """All that the model is given: the text, after its prefix, and the source side's end mark."""
        return (*self.encode_source(text), self._source_eos)

    def encode_target(self, text: str) -> list[int]:
        return [self._target.ids.get(piece, self.unknown) for piece in self.target_pieces(text)]

    encode_word = encode_target

    def target_pieces(self, text: str) -> list[str]:
        return _spelled_out(self._target, text, only_own=False)

    def encode_glued(self, text: str) -> list[int]:
        """The ids of `text` where no space comes before it, as after a bracket or a hyphen."""
        pieces = self.target_pieces("-" + text)
        if pieces[:2] == [WORD_START, "-"] or pieces[0] == WORD_START + "-":
            rest = pieces[2:] if pieces[0] == WORD_START else pieces[1:]
            return [self._target.ids.get(piece, self.unknown) for piece in rest]
        return self.encode_target(text)

    def decode(self, ids: Iterable[int]) -> str:
        """A letter that the model cannot write comes back as U+FFFD, so that it is never lost unseen."""
        pieces = (UNWRITABLE if i == self.unknown else self._pieces.get(i, "") for i in ids if i != self.eos)
        text = _BYTE_PIECES.sub(_decode_bytes, "".join(pieces))
        return " ".join(text.replace(WORD_START, " ").split())

    def can_read(self, text: str) -> bool:
        """Whether the model has met all of it in source text. A single character must do inside a word too."""
        side, pieces = self._source, self.source_pieces(_in_any_place(text))
        is_known = all(piece in side.own and piece in side.ids and piece != "<unk>" for piece in pieces)
        return is_known and not _SPECIAL.search(text)

    def can_write(self, text: str) -> bool:
        return not _SPECIAL.search(text) and self.unknown not in self.encode_target(_in_any_place(text))

    def carries(self, text: str) -> bool:
        """Whether `text` survives the model unchanged. The tokenizer's normalisation alone turns m² into m2."""
        return self.can_read(text) and self.can_write(text) and self.decode(self.encode_target(text)) == text.strip()

    @cached_property
    def word_breaks(self) -> frozenset[int]:
        """The target ids that end the word before them."""
        return frozenset(i for i, piece in self._pieces.items() if not _is_wordy(piece, 0) and i != self.unknown)

    @cached_property
    def word_openers(self) -> frozenset[int]:
        """The target ids that a word may follow with no space: quotation marks, hyphens, unspaced scripts."""
        return frozenset(i for i, piece in self._pieces.items() if not _is_wordy(piece, -1) or is_unspaced(piece[-1]))

    def never_written(self, size: int) -> list[int]:
        """The ids below `size` that no translation holds: padding, languages, sentinels, annotations, unused rows."""
        special = {i for i, piece in self._pieces.items() if piece[-1:] in "<>" and _SPECIAL.search(piece)}
        special |= {self._target.ids[piece] for piece in self._languages if piece in self._target.ids}
        banned = special | set(self.added_tokens.values()) | (set(range(size)) - set(self._pieces))
        return sorted(i for i in banned - {self.eos, self.unknown} if i < size)


def load_vocabulary(checkpoint: Checkpoint, added_tokens: Mapping[str, int] | None = None) -> Vocabulary:
    source, target = read_sides(checkpoint)
    folder = checkpoint.path
    added = {**checkpoint.config.get("ppnmt_added_tokens", {}), **(added_tokens or {})}
    if not isinstance(eos := checkpoint.config.get("eos_token_id"), int):
        raise UserError("eos_token_id is not a number", mend="Download the model again.", file=folder / "config.json")
    if "<unk>" not in source.ids or "<unk>" not in target.ids:
        raise UserError("the vocabulary lacks <unk>", mend="Download the model again.", file=folder)
    return Vocabulary(source, target, eos, added, checkpoint.language_pieces.values())


def _spelled_out(side: Side, text: str, only_own: bool) -> list[str]:
    """A piece that has no id is given letter by letter, where the letters have ids."""
    pieces: list[str] = []
    for piece in side.split(text):
        is_own = piece in side.own or all(letter in side.own for letter in piece)
        can_spell = piece not in side.ids and (is_own or not only_own)
        pieces += piece if can_spell and all(letter in side.ids for letter in piece) else [piece]
    return pieces


def _piece_ranges(pieces: Sequence[str], text: str) -> list[Range]:
    """Where each of a tokenizer's pieces lies in `text`. One that normalisation changed takes what is left over."""
    starts, cursor = [], 0
    for piece in pieces:
        letters = piece.replace(WORD_START, "")
        cursor += text.startswith(" ", cursor)
        found = text.find(letters, cursor, cursor + len(letters) + 8)
        starts.append(max(found, cursor))
        cursor = found + len(letters) if found >= 0 else cursor
    spans = pairwise([*starts, len(text)])
    return [(start, max(start + 1, start + len(text[start:end].rstrip()))) for start, end in spans]


def _in_any_place(text: str) -> str:
    """A vocabulary may have a character after a space and nowhere else, as Opus-MT's large models have the dash."""
    return f"{text} {text}{text}" if len(text) == 1 else text


def _is_wordy(piece: str, end: int) -> bool:
    return bool(piece) and (is_alphanumeric(piece[end]) or bool(_PART_OF_LETTER.fullmatch(piece)))


def _decode_bytes(pieces: re.Match[str]) -> str:
    """mT5 and MADLAD spell a rare character as its bytes."""
    return bytes.fromhex(pieces[0].replace("<0x", "").replace(">", "")).decode(errors="replace")
