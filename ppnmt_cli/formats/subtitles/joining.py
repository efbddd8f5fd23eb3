"""Which captions are translated together, because a sentence goes on from each to the next."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ppnmt_cli.formats.inline import Part
from ppnmt_cli.formats.subtitles.captions import Caption
from ppnmt_cli.languages.abbreviations import is_title
from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.lemmas import word_forms
from ppnmt_cli.languages.words import is_unspaced
from ppnmt_cli.segments import Segment

_ENDS_SENTENCE = re.compile(r"[.!?…。！？؟।\])][\"'”’»\s]*$")
_BEFORE_STOP = re.compile(r"\b(\w+)\.$")
_OPENING_DOTS = re.compile(r"(?:\.{3}|…) ?(?=\w)")
_CLOSING_DOTS = re.compile(r"(?<=[\w,]) ?(?:\.{3}|…)$")
_WORD = re.compile(r"\w+")
_MAX_CUES, _MAX_PAUSE = 6, 3
"""A sentence runs over no more cues than this, and no longer pause, in seconds."""


def without_continuation_dots(captions: Sequence[Caption]) -> list[Caption]:
    """The dots of "We must call..." and "...it off." belong to the cues, and stay outside the sentence."""
    trimmed = list(captions)
    for index in range(1, len(trimmed)):
        before, caption = trimmed[index - 1 : index + 1]
        opening, closing = _OPENING_DOTS.match(_text(caption, 0)), _CLOSING_DOTS.search(_text(before, -1))
        if not opening or before.cue == caption.cue or not _is_same_speech(before, caption):
            continue
        if _ENDS_SENTENCE.search(before.words[-9:]) and not closing:
            continue
        trimmed[index] = replace(_trimmed(caption, opening.end(), 0), continues=True)
        if closing:
            trimmed[index - 1] = _trimmed(before, 0, len(closing[0]))
    return trimmed


def _text(caption: Caption, end: int) -> str:
    """Its first or last part, unless that is a tag."""
    part = caption.parts[end]
    return part if isinstance(part, str) and not caption.fixed else ""


def _trimmed(caption: Caption, left: int, right: int) -> Caption:
    parts = list(caption.parts)
    parts[0] = _text(caption, 0)[left:] if left else parts[0]
    parts[-1] = str(parts[-1])[:-right] if right else parts[-1]
    span, words = (caption.span[0] + left, caption.span[1] - right), caption.words[left : len(caption.words) - right]
    return replace(caption, parts=parts, span=span, words=words)


def _is_same_speech(caption: Caption, following: Caption) -> bool:
    # Transcripts repeat the speaker's name on every cue, in mid-sentence too.
    is_same_voice = caption.cue != following.cue and following.speaker == caption.speaker != ""
    is_soon = caption.cue.start <= following.cue.start <= max(caption.cue.start, caption.cue.end) + _MAX_PAUSE
    return is_soon and following.kind == caption.kind and (is_same_voice or not following.starts_turn)


def join_captions(captions: Sequence[Caption], lang: str | None) -> Iterator[list[Caption]]:
    speech = [caption for caption in captions if caption.kind == "speech"]
    is_punctuated = sum(bool(_ENDS_SENTENCE.search(caption.words[-9:])) for caption in speech) * 5 > len(speech)
    passage: list[Caption] = []
    cues = 0
    for caption in captions:
        is_new_cue = not passage or passage[-1].cue != caption.cue
        is_full = is_new_cue and cues == _MAX_CUES
        if passage and (is_full or not _goes_on(passage, caption, is_punctuated, lang)):
            yield passage
            passage, cues = [], 0
        cues += is_new_cue or not passage
        passage.append(caption)
    if passage:
        yield passage


def segment_of(passage: Sequence[Caption]) -> Segment:
    parts: list[Part] = list(passage[0].parts)
    for before, caption in pairwise(passage):
        parts += "" if is_unspaced(before.words[-1:]) and is_unspaced(caption.words) else " ", *caption.parts
    return replace(Segment.build(parts, f"line {passage[0].line_index + 1}"), speaker=passage[0].speaker)


def _goes_on(passage: Sequence[Caption], following: Caption, is_punctuated: bool, lang: str | None) -> bool:
    caption = passage[-1]
    end, is_same_cue = caption.words[-9:], caption.cue == following.cue
    if not _is_same_speech(replace(caption, speaker=passage[0].speaker), following):
        return False
    if caption.kind == "sound":
        return is_same_cue
    if following.continues:
        return True
    if following.words[:1].islower() and not end.endswith(("?", "!")):
        # Where sentences begin with capitals, a stop before a small letter is an abbreviation's.
        is_abbreviation = end.endswith(".") and passage[0].words[:1].isupper()
        return is_abbreviation or not _ENDS_SENTENCE.search(end) or end.endswith(("...", "…"))
    if _ENDS_SENTENCE.search(end):
        last = _BEFORE_STOP.search(caption.words[-20:])
        return bool(last and is_title(last[1], lang or "en"))
    if caption.kind == "lyric":
        return False
    return end.endswith(",") or ((is_same_cue or is_punctuated) and _lacks_only_its_end(caption, following, lang))


def _lacks_only_its_end(caption: Caption, following: Caption, lang: str | None) -> bool:
    """Whether a line with no full stop is the start of a sentence, and not a title card or a sign."""
    words, opening = _WORD.findall(caption.words), _WORD.findall(following.words)
    if not words or not opening or not opening[0][0].isupper():
        return not caption.words.isupper()
    if caption.words.isupper() or following.words.isupper():
        return caption.words.isupper() == following.words.isupper()
    if lang is None:
        return caption.cue == following.cue
    if _is_function_word(words[-1], lang):
        return True
    if _is_ordinary_word(opening[0], lang):
        return False
    # A name follows, which may start a sentence or go on with one.
    has_grammar = any(_is_function_word(word, lang) for word in words[1:])
    return caption.cue == following.cue or (has_grammar and words[-1].islower())


def _is_function_word(word: str, lang: str) -> bool:
    return word.islower() and is_function_word(word, lang)


def _is_ordinary_word(word: str, lang: str) -> bool:
    """Whether it has its capital only because it starts a sentence."""
    if (word.isupper() and len(word) > 1) or word.lower() in language(lang).always_capitalised:
        return False
    lemma = word_forms(lang).get(word) or word_forms(lang).get(word.lower(), "")
    return _is_function_word(word.lower(), lang) or lemma.islower()
