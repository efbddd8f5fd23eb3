"""What adaptation changed in a sentence, word by word, and why."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import regex
from rapidfuzz.distance import LCSseq, Levenshtein, Postfix, Prefix

from ppnmt_cli.formats.jobs.writer import is_close
from ppnmt_cli.languages.words import WORD_OR_SIGN
from ppnmt_cli.segments import Cause, SentenceResult

# The longest common subsequence reads best, but needs memory in proportion to the product of the lengths.
MAX_LCS_CELLS = 10**8


@dataclass(frozen=True)
class DiffSpan:
    """A stretch of the unadapted text and what stands for it in the adapted one. Unchanged if they are equal."""

    old: str
    new: str

    @property
    def wording(self) -> str:
        old, new = self.old.strip(), self.new.strip()
        if old and new:
            return f"{old} → {new}"
        if old:
            return f"“{old}” dropped"
        return f"“{new}” added" if new else "spacing"


@dataclass(frozen=True)
class Change(DiffSpan):
    """A changed span, with the bags, terms or memories that caused it."""

    causes: tuple[Cause, ...]
    direct: bool
    """False where no cause lists these words: they moved along with others, as a verb follows its pronoun."""

    @property
    def is_guess(self) -> bool:
        """Whether nothing but a weak match of a memory is behind it."""
        return bool(self.causes) and all(cause.match and not is_close(cause.match) for cause in self.causes)

    @property
    def reason(self) -> str:
        names = ", ".join(dict.fromkeys(map(cause_label, self.causes)))
        if self.direct:
            return names
        return f"follows from {names}" if names else "reworded"


def cause_label(cause: Cause) -> str:
    """A term goes by its source side, because the change itself shows the target."""
    return f"{cause.kind} {cause.name.partition(' → ')[0]}"


def edits(old: str, new: str) -> list[DiffSpan]:
    """Unchanged and changed stretches in turn, which add up to exactly `old` and `new`."""
    if old == new:
        return [DiffSpan(old, new)] if old else []
    small: list[DiffSpan] = []
    old_at = new_at = 0
    for before, after in shared_tokens(old, new):
        small += [*split_gap(old[old_at : before.start()], new[new_at : after.start()]), DiffSpan(before[0], after[0])]
        old_at, new_at = before.end(), after.end()
    small += split_gap(old[old_at:], new[new_at:])
    filled = [edit for edit in small if edit.old or edit.new]
    runs = [list(run) for _, run in groupby(filled, lambda edit: edit.old == edit.new)]
    return [DiffSpan("".join(edit.old for edit in run), "".join(edit.new for edit in run)) for run in runs]


def shared_tokens(old: str, new: str) -> Iterator[tuple[regex.Match[str], regex.Match[str]]]:
    before, after = list(WORD_OR_SIGN.finditer(old)), list(WORD_OR_SIGN.finditer(new))
    numbers: dict[str, int] = {}
    sides = [[numbers.setdefault(token[0], len(numbers)) for token in side] for side in (before, after)]
    align = LCSseq.opcodes if len(before) * len(after) <= MAX_LCS_CELLS else Levenshtein.opcodes
    for block in align(sides[0], sides[1]).as_matching_blocks():
        yield from zip(before[block.a : block.a + block.size], after[block.b : block.b + block.size], strict=True)


def split_gap(old: str, new: str) -> list[DiffSpan]:
    """Keep the white space that both sides start or end with out of the change."""
    lead = new[: Prefix.similarity(old.removesuffix(old.lstrip()), new)]
    old, new = old.removeprefix(lead), new.removeprefix(lead)
    tail = new[len(new) - Postfix.similarity(old.removeprefix(old.rstrip()), new) :]
    return [DiffSpan(lead, lead), DiffSpan(old.removesuffix(tail), new.removesuffix(tail)), DiffSpan(tail, tail)]


def marked(old: str, new: str) -> str:
    """The difference as `git diff --word-diff` writes it."""
    return "".join(
        edit.new if edit.old == edit.new else (edit.old and f"[-{edit.old}-]") + (edit.new and f"{{+{edit.new}+}}")
        for edit in edits(old, new)
    )


def sentence_edits(sentence: SentenceResult) -> list[DiffSpan]:
    return edits(sentence.target if sentence.unadapted is None else sentence.unadapted, sentence.target)


def is_changed(sentence: SentenceResult) -> bool:
    return sentence.unadapted not in (None, sentence.target)


def changes(sentence: SentenceResult) -> list[Change]:
    found = []
    for edit in sentence_edits(sentence):
        if edit.old != edit.new:
            words = words_of(f"{edit.old} {edit.new}")
            direct = tuple(cause for cause in sentence.causes if words & words_of(" ".join(cause.words)))
            found.append(Change(edit.old, edit.new, direct or sentence.causes, bool(direct)))
    return found


def words_of(text: str) -> set[str]:
    return {token.casefold() for token in WORD_OR_SIGN.findall(text) if token[0].isalnum()}
