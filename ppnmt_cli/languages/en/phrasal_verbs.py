"""English verbs whose particle may follow their object: "switch the device off", "logs you out"."""

from collections.abc import Iterator

from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.tagging import tag
from ppnmt_cli.languages.words import Word

# HanTa's English tags, from the British National Corpus.
_IN_OBJECT = ("AT0", "DPS", "DT0", "AJ", "CRD", "ORD", "NN", "NP", "PNP", "PNI", "PNX", "POS", "UNC")
_OPENS_PHRASE = (*_IN_OBJECT, "VVG", "VVN", "DTQ", "PUQ")
_SAY_WHEN = frozenset({"every", "each", "once", "twice", "first", "again", "now", "today", "tomorrow", "daily"})
_LONGEST_OBJECT = 5


def particles_after_object(text: str, verb_end: int) -> Iterator[str]:
    """Not the "up" of "set the ladder up the hill", which has a noun of its own."""
    later = [word for word in tag(text, "en") if word.start >= verb_end]
    for at, word in enumerate(later[: _LONGEST_OBJECT + 1]):
        if at and word.text.lower() in language("en").particles and not _opens_phrase(later[at + 1 :]):
            yield word.text.lower()
        is_second_object = at > 0 and word.tag in ("AT0", "DPS", "PNP") and later[at - 1].tag != "DT0"
        if not word.tag.startswith(_IN_OBJECT) or is_second_object:
            return


def _opens_phrase(words: list[Word]) -> bool:
    """Or joins a second particle, which shares the verb: "on and off"."""
    following = [word.text.lower() for word in words[:3]]
    if not words or following[0] in _SAY_WHEN:
        return False
    if following[0] in ("and", "or"):
        return next((word for word in following[1:] if word != "then"), "") in language("en").particles
    return words[0].tag.startswith(_OPENS_PHRASE) or following[0] in ("as", "more", "most", "too", "very")
