"""Going on from what a translator has typed. The passes write the sentence from there, and no edit may touch it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from rapidfuzz.distance import Levenshtein

from ppnmt_cli.languages.words import WORD
from ppnmt_cli.pipeline.passes import Passes
from ppnmt_cli.pipeline.writer import Typed
from ppnmt_cli.protect.alphabet import PLAIN_FORMS
from ppnmt_cli.protect.prepare import Prepared
from ppnmt_cli.protect.restore import Sentence
from ppnmt_cli.protect.sentences import sentence_pieces
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import MARKER, Pair, Segment

_WIDEST_BEAM = 2
"""Somebody waits for each answer."""
_PLAIN = str.maketrans({**PLAIN_FORMS, "\u00a0": " ", "\u202f": " "})
_LAST_WORD = re.compile(r"\S*\s*\Z")


def complete(
    passes: Passes,
    segment: Segment,
    prepared: Prepared,
    contexts: Sequence[tuple[Pair, ...]],
    typed: str,
    avoided: tuple[str, ...] = (),
) -> Task[str]:
    """The rest of the sentence that `typed` ends in, with the codes that it still lacks. Empty if there is none."""
    if not prepared.sentences or prepared.messages:
        return ""
    starts = sentence_starts(segment, typed + "A", passes.profile.target)[: len(prepared.sentences)]
    number, begun = len(starts) - 1, typed[starts[-1] :]
    sentence = prepared.sentences[number]
    before, after = _frame_around(prepared, number)
    opening = _as_model_text(begun, sentence, before)
    setup, passes = passes.setup, passes.after(contexts[number])
    quick = replace(setup.settings, beam=min(setup.settings.beam or setup.model.default_beam, _WIDEST_BEAM))
    bound = replace(passes, setup=replace(passes.setup, settings=quick, typed=Typed(opening, avoided)))
    # A sentence that nobody has begun may be mended in any way.
    outcome = yield from (bound.write_on(sentence) if opening or avoided else passes.translate(sentence))
    rest = rest_after(begun, before + outcome.text + after)
    return MARKER.sub(lambda marker: "" if marker[0] in typed else marker[0], rest)


def sentence_starts(segment: Segment, text: str, lang: str) -> list[int]:
    """Where the sentences of a translation begin, each with the codes and the list marker before it."""
    pieces = list(sentence_pieces(replace(segment, text=text), lang))
    ends = list(accumulate(len(piece) for piece, _ in pieces))
    gaps = [(end, pieces[at + 1][0]) for at, end in enumerate(ends) if pieces[at][1]][:-1]
    return [0, *(end + (space.end() if (space := re.search(r"\s+", gap)) else 0) for end, gap in gaps)]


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
