"""Counting a job for its quote: sentences, words and characters, by how well a memory knows them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

import regex

from ppnmt_cli.formats.bitext import read_bitext
from ppnmt_cli.formats.document import ReadOptions
from ppnmt_cli.formats.inline import Part
from ppnmt_cli.formats.jobs.cuts import detached, sentence_ranges
from ppnmt_cli.formats.jobs.writer import match_percent
from ppnmt_cli.formats.transfer import shape
from ppnmt_cli.languages.words import UNSPACED
from ppnmt_cli.memory.recall import Memory
from ppnmt_cli.memory.stored_units import normal
from ppnmt_cli.segments import Code, Segment
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench.bench import Workbench
from ppnmt_cli.workbench.inputs import open_input, reading_for
from ppnmt_cli.workbench.overrides import UNDETERMINED
from ppnmt_cli.workbench.plan import FileTask

_FUZZY_BANDS = {"95-99%": 95, "85-94%": 85, "75-84%": 75}
BANDS = ("100%", "repetitions", *_FUZZY_BANDS, "new")
_WORD = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[^\s{UNSPACED}]+")


@dataclass(frozen=True)
class Tally:
    segments: int = 0
    words: int = 0
    characters: int = 0
    """Without white space and tags."""

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(self.segments + other.segments, self.words + other.words, self.characters + other.characters)


@dataclass
class Quote:
    bands: dict[str, Tally] = field(default_factory=lambda: dict.fromkeys(BANDS, Tally()))

    @property
    def total(self) -> Tally:
        return sum(self.bands.values(), Tally())

    def __add__(self, other: "Quote") -> "Quote":
        return Quote({band: self.bands[band] + other.bands[band] for band in BANDS})


class Quoter:
    """A sentence that an earlier file had is a repetition too."""

    def __init__(self, workbench: Workbench, profile: Profile, reading: ReadOptions) -> None:
        self._workbench, self._profile, self._reading = workbench, profile, reading
        self._seen: set[tuple[str, str]] = set()

    def quote(self, task: FileTask) -> Quote:
        opened = open_input(task, reading_for(self._reading, self._profile), self._workbench.notify)
        profile = _with_languages(self._profile, *opened.languages)
        memory = self._workbench.memory(profile)
        quote = Quote()
        for line in (line for batch in opened.batches for line in batch):
            sentences = list(_sentences(line.segment, profile.source))
            # A memory may hold the paragraph whole.
            is_known = len(sentences) > 0 and memory.exact(line.segment) is not None
            for sentence in sentences:
                band = "100%" if is_known else self._band(sentence, memory, profile.target)
                quote.bands[band] += _tally(sentence.parts())
        return quote

    def _band(self, sentence: Segment, memory: Memory, target_lang: str) -> str:
        key = target_lang, normal(shape(sentence.parts()))
        if memory.exact(sentence):
            return "100%"
        if key in self._seen:
            return "repetitions"
        self._seen.add(key)
        percent = match_percent(match) if (match := memory.closest(sentence)) else 0
        return next((band for band, least in _FUZZY_BANDS.items() if percent >= least), "new")


def _with_languages(profile: Profile, *declared: str | None) -> Profile:
    """Those that were asked for, else the file's, else the first memory's. A count without a memory needs none."""
    asked = profile.source, profile.target
    source, target = (own if lang == UNDETERMINED else lang for lang, own in zip(asked, declared, strict=True))
    if profile.memories and not (source and target):
        stored = read_bitext(profile.memories[0], source, target)
        source, target = source or stored.source_lang, target or stored.target_lang
    return replace(profile, source=source or UNDETERMINED, target=target or UNDETERMINED)


def _sentences(segment: Segment, lang: str) -> Iterator[Segment]:
    for start, end in sentence_ranges(segment, lang):
        yield detached(segment, segment.text[start:end])


def _tally(parts: Iterable[Part]) -> Tally:
    """In a script without spaces, each character counts as a word."""
    text = normal("".join(map(_counted, parts)))
    words = sum(any(map(str.isalnum, word)) for word in _WORD.findall(text))
    return Tally(1, words, len("".join(text.split())))


def _counted(part: Part) -> str:
    if not isinstance(part, Code):
        return part
    if part.payload is None:
        return part.display
    return " " if part.kind == "standalone" and part.is_word else ""
