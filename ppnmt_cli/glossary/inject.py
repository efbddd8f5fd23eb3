"""Writing terms into a source sentence, and taking annotations out of an output."""

import re
from collections.abc import Callable, Sequence

from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.languages.frequencies import frequency
from ppnmt_cli.languages.language import language
from ppnmt_cli.segments import MARKER, Range
from ppnmt_cli.thresholds import TERMS

_TITLED = re.compile(r"\b[A-Z][a-z]+\b")
OPEN_TAG, CLOSE_TAG = "<def>", "</def>"
# A vocabulary without "<" gives the tags back without it, or with a sign for the unknown piece in its place.
_BRACKET = r"(?:<unk>|&lt;|[<⁇])"
_OPEN = rf"(?:{_BRACKET} ?|\b)def ?(?:>|&gt;)"
_CLOSE = rf"(?:{_BRACKET} ?)?/ ?def ?(?:>|&gt;)"
_ANNOTATION = re.compile(rf" ?(?:{_CLOSE}|{_OPEN}(?:(?:(?!{_OPEN}).)*?{_CLOSE})?|</?def$)", re.IGNORECASE)


def replace_terms(sentence: str, matches: Sequence[TermMatch], choice: int = 0) -> str:
    """Put each match's target number `choice`, or its last, in the place of its source."""

    def rewrite(match: TermMatch) -> str:
        target = _fitted(match.targets[min(choice, len(match.targets) - 1)], match, sentence)
        codes = "".join(MARKER.findall(match.source))
        before, after = sentence[: match.start][-1:], sentence[match.end :][:1]
        stop = "." if match.source.endswith(".") and not after and not target.endswith(".") else ""
        return _joint(before, match.source[0]) + target + codes + _joint(match.source[-1], after) + stop

    return _inject(sentence, matches, rewrite)


def places_in(source: str, sentence: str, matches: Sequence[TermMatch]) -> list[Range | None]:
    """Where each match, or what was injected for it, stands in `source`, which was made from `sentence`."""
    source, sentence = _uncased(source), _uncased(sentence)
    if source == sentence:
        return [(match.start, match.end) for match in matches]
    places: list[Range | None] = []
    done = gap_start = 0
    for match, following in zip(matches, [*matches[1:], None], strict=False):
        # The text between the matches is the same in both.
        start = source.find(gap := sentence[gap_start : match.start], done) + len(gap)
        after = sentence[match.end : following.start if following else None]
        shortest = min(map(len, (match.source, *match.targets))) - 2
        end = source.find(after, start + max(shortest, 1)) if following else len(source) - len(after)
        places.append((start, end) if done + len(gap) <= start < end else None)
        done, gap_start = max(end, done), match.end
    return places


def without_title_case(source: str, sentence: str, matches: Sequence[TermMatch], is_whole: bool, lang: str) -> str:
    """A model copies an English heading as it would a name, and the "Based" of "Auslöser-Based" too.

    `source` is `sentence` with terms in it, which keep their capitals. Unless `is_whole`, only such endings change.
    """
    if not (endings := language(lang).title_case_endings):
        return source
    terms = [span for span in places_in(source, sentence, matches) if span]

    def lowered(word: re.Match[str]) -> str:
        is_ending = word[0].endswith(endings) and any(source[end : word.start()] == "-" for _, end in terms)
        is_term = any(start <= word.start() < end for start, end in terms)
        is_common = frequency(word[0], lang) > TERMS.rare
        return word[0].lower() if is_common and word.start() and not is_term and (is_whole or is_ending) else word[0]

    return _TITLED.sub(lowered, source)


def append_terms(sentence: str, matches: Sequence[TermMatch]) -> str:
    """Write all of a match's targets after it, as `word <def>a, b</def>`."""
    return _inject(sentence, matches, lambda match: f"{match.source} {OPEN_TAG}{', '.join(match.targets)}{CLOSE_TAG}")


def strip_annotations(output: str) -> str:
    """Remove whole annotations and stray tags. Words after a tag that is never closed stay, and so do codes."""
    stripped, count = _ANNOTATION.subn(lambda found: _residue(found, output), output)
    return strip_annotations(stripped.strip(" ")) if count else output


def _uncased(text: str) -> str:
    return re.sub("[A-Z]", lambda letter: letter[0].lower(), text)


def _residue(found: re.Match[str], output: str) -> str:
    parts_words = output[found.end() :][:1].isalnum() and output[: found.start()][-1:] not in ("", " ", "(")
    return "".join(MARKER.findall(found[0])) + " " * parts_words


def _inject(sentence: str, matches: Sequence[TermMatch], rewrite: Callable[[TermMatch], str]) -> str:
    text, done = "", 0
    for match in matches:
        text += sentence[done : match.start] + (rewrite(match) if match.targets else match.source)
        done = match.end
    return text + sentence[done:]


def _fitted(target: str, match: TermMatch, sentence: str) -> str:
    """The glossary's spelling, with a capital at the start of a sentence unless it has capitals of its own (iPhone)."""
    if target.lower() == match.headword.lower() and match.source.lower() == f"{target.lower()}s":
        target += "s"  # a loan word keeps its plural
    opens = not any(char.isalnum() for char in sentence[: match.start])
    if opens and match.source[0].isupper() and target.split(" ")[0].islower() and target != match.headword:
        return target[0].upper() + target[1:]
    return target


def _joint(left: str, right: str) -> str:
    """A hyphen where a term was only a part of a word, in a script that has case and so has spaces."""
    return "-" if left.isalnum() and right.isalnum() and (left + right).lower() != (left + right).upper() else ""
