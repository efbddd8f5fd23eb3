"""Going on from what a translator has typed. The passes write the sentence from there, and no edit may touch it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from rapidfuzz.distance import Levenshtein

from ppnmt_cli.languages.words import WORD
from ppnmt_cli.pipeline.passes import Passes
from ppnmt_cli.pipeline.writer import Typed
from ppnmt_cli.protect.alphabet import PLAIN_FORMS
from ppnmt_cli.protect.prepare import Prepared
from ppnmt_cli.protect.restore import Sentence
from ppnmt_cli.protect.sentences import sentence_starts
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import MARKER, Pair, Segment

_WIDEST_BEAM = 2
"""Somebody waits for each answer."""
_REACH = 5
_WHOLE_WORDS = re.compile(r"(?:(?:[^\W\d_]|-)+,? )+")
"""What needs no restoring: no mask, number or quotation mark."""
_PLAIN = str.maketrans({**PLAIN_FORMS, "\u00a0": " ", "\u202f": " "})
_LAST_WORD = re.compile(r"\S*\s*\Z")


@dataclass(frozen=True)
class Completion:
    """The sentence that a typed beginning of a segment's translation ends in."""

    passes: Passes
    prepared: Prepared
    number: int
    typed: str
    begun: str
    """What is typed of this sentence."""

    @classmethod
    def of(
        cls, passes: Passes, segment: Segment, prepared: Prepared, contexts: Sequence[tuple[Pair, ...]], typed: str
    ) -> "Completion | None":
        if not prepared.sentences or prepared.messages:
            return None
        starts = sentence_starts(segment, typed + "A", passes.profile.target)[: len(prepared.sentences)]
        return cls(passes.after(contexts[len(starts) - 1]), prepared, len(starts) - 1, typed, typed[starts[-1] :])

    @property
    def _sentence(self) -> Sentence:
        return self.prepared.sentences[self.number]

    @property
    def _opening(self) -> str:
        return _as_model_text(self.begun, self._sentence, _frame_around(self.prepared, self.number)[0])

    def rest(self, avoided: tuple[str, ...] = ()) -> Task[str]:
        """With the codes that it still lacks. Empty if there is none."""
        if self._opening or avoided:
            outcome = yield from self._bound(Typed(self._opening, avoided)).write_on(self._sentence)
        else:  # A sentence that nobody has begun may be mended in any way.
            outcome = yield from self.passes.translate(self._sentence)
        before, after = _frame_around(self.prepared, self.number)
        rest = rest_after(self.begun, before + outcome.text + after)
        return MARKER.sub(lambda marker: "" if marker[0] in self.typed else marker[0], rest)

    def next_words(self, known: Sequence[str]) -> Task[str]:
        """A word or two, which come several times sooner than the rest.

        Terms and bags need the whole sentence. Where they have a say, a word must therefore be a term's, or be in one
        of the `known` wordings, or have been begun by the translator.
        """
        sentence, opening = self._sentence, self._opening
        is_tag_due = any(marker not in self.typed for tag in sentence.tags for marker in tag.opening + tag.closing)
        if not (opening and self.passes.setup.model.can_steer) or is_tag_due or sentence.all_caps:
            return ""
        text, matches = yield from self._bound(Typed(opening, reach=_REACH)).next_words(sentence)
        if not text.startswith(opening):
            return ""
        stem = opening.rpartition(" ")[2]
        words = _WHOLE_WORDS.match(text, len(opening) - len(stem))
        found = words[0].split(" ")[:-1] if words else []
        if matches or self.passes.reviewer.bags.all:
            terms = [word for match in matches if match.binding for target in match.targets for word in target.split()]
            term = next((word for word in terms if stem and word.startswith(stem) and word != stem), "")
            if term and not "".join(found[:1]).startswith(term):
                return term[len(stem) :]
            vouched = {word for each in (*known, *terms) for word in WORD.findall(each)}
            begun = found[: bool(stem)]
            found = [*begun, *takewhile(lambda word: word.rstrip(",") in vouched, found[len(begun) :])]
        return "".join(f"{word} " for word in found)[len(stem) :]

    def _bound(self, typed: Typed) -> Passes:
        setup = self.passes.setup
        quick = replace(setup.settings, beam=min(setup.settings.beam or setup.model.default_beam, _WIDEST_BEAM))
        return replace(self.passes, setup=replace(setup, settings=quick, typed=typed))


def rest_after(typed: str, wording: str) -> str:
    """What follows `typed` in a whole wording, which may begin somewhat otherwise. Empty if its last word is not there.

    A code that the wording has earlier, and that was not typed, comes as soon as it can.
    """
    if wording.startswith(typed):
        return wording[len(typed) :]
    places = [at for at, char in enumerate(wording) if not MARKER.match(char)]
    own, other = _comparable(typed), _comparable(wording)
    last = found[0] if (found := _LAST_WORD.search(own)) else ""
    # A sign or a separator in a number may have been put into the locale's form.
    pattern = "".join(char if char.isalnum() else r"\W{0,2}?" if char != " " else " " for char in last)
    cuts = [each.end() for each in re.finditer(rf"(?<!\w){pattern}", other)] if own else [0]
    cuts += [cut + 1 for cut in cuts if last and not last[-1].isalnum() and last[-1] != " "]
    if not cuts:
        return ""
    cut = min(cuts, key=lambda cut: Levenshtein.distance(own, other[:cut]))
    end = places[min(cut, len(places)) - 1] + 1 if cut and places else 0
    late = "".join(marker for marker in MARKER.findall(wording, 0, end) if marker not in typed)
    rest = MARKER.sub(lambda marker: "" if marker[0] in typed else marker[0], wording[end:])
    word_end = word.end() if own[-1:].strip() and (word := WORD.match(rest)) else 0
    return rest[:word_end] + late + rest[word_end:]


def _comparable(text: str) -> str:
    """One character for each that is no code."""
    return "".join(char.translate(_PLAIN).lower()[:1] or char for char in MARKER.sub("", text))


def _frame_around(prepared: Prepared, number: int) -> tuple[str, str]:
    """What is copied before a sentence, and after it. A gap between two is cut after its first space."""
    texts = [""]
    for piece in prepared.frame:
        if isinstance(piece, int):
            texts.append("")
        else:
            texts[-1] += piece
    before, after = texts[number], texts[number + 1]
    if number:
        before = re.split(r"\s+", before, maxsplit=1)[-1] if re.search(r"\s", before) else ""
    if number + 1 < len(prepared.sentences):
        after = re.split(r"\s", after, maxsplit=1)[0]
    return before, after


def _as_model_text(typed: str, sentence: Sentence, lead: str) -> str:
    """As the model would have written it: with masks, and without tags, the list marker or typography."""
    for mask in sorted(sentence.masks, key=lambda mask: -len(mask.original)):
        edges = (r"(?<!\w)" if mask.original[0].isalnum() else ""), (r"\b" if mask.original[-1].isalnum() else "")
        typed = re.sub(re.escape(mask.original).join(edges), mask.name, typed, count=1)
    text = re.sub(r"\s+", " ", MARKER.sub("", typed)).lstrip()
    lead = " ".join(MARKER.sub("", lead).split())
    text = "" if lead.startswith(text) else text.removeprefix(lead).lstrip()
    return (text.title() if sentence.all_caps else text).translate(_PLAIN)
