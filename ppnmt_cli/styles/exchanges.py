"""What a style's examples make of each unwanted word, and so what may become of a word that they do not have."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache, cached_property
from itertools import pairwise

import regex

from ppnmt_cli.edits import Edit, Wording
from ppnmt_cli.languages.frequencies import is_function_word
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.tokens import tokenize
from ppnmt_cli.languages.words import WORD, Token, capitalised, skeleton
from ppnmt_cli.models.model import Contrast
from ppnmt_cli.styles.forms import are_forms, is_in_use, is_one_word, look_alike, plain_letters, share_a_lemma
from ppnmt_cli.styles.inflections import Inflections
from ppnmt_cli.styles.leaders import Leaders
from ppnmt_cli.styles.markers import Markers
from ppnmt_cli.styles.scope import cue_of
from ppnmt_cli.thresholds import STYLES

_MANY = 30
"""Among so many examples of a word, a wording that only one of them has is a slip, or a rewording."""
_GOES_ON = regex.compile(r"\.(?:[,;:?!]| \p{Ll})")
_SPARE_SPACE = regex.compile(r" (?=[-,.])|(?<=[-']) ")


class _Table:
    """What some examples make of words."""

    def __init__(self, pairs: Iterable[tuple[str, str]], lang: str) -> None:
        self._lang = lang
        self.made: dict[str, Counter[str]] = defaultdict(Counter)
        """For each unwanted word, what stands in its place. That is empty where the word is dropped."""
        for old, new in pairs:
            self.made[_key(old, lang)][new] += 1
        for old, made in self.made.items():
            if made.total() >= _MANY:
                self.made[old] = Counter({new: count for new, count in made.items() if count > 1}) or made

    @cached_property
    def inflections(self) -> Inflections:
        changed = {(old, _key(new, self._lang)) for old, made in self.made.items() for new in made if is_one_word(new)}
        return Inflections(sorted((old, new) for old, new in changed if old != new), self._lang)

    def wordings(self, word: Token) -> list[Wording]:
        made = self.made.get(_key(word.text, self._lang), Counter())
        wordings = [
            Wording(
                _cased(new, word),
                STYLES.by_count * math.log(max(made.values()) / count) + STYLES.dropped * (not new),
            )
            for new, count in made.items()
        ]
        is_replaced = bool(made) and not any(look_alike(word.text, new) for new in made if new)
        if is_replaced and made.total() < _MANY:
            # Few examples of "dvs." show "ta", and those of "dumneavoastră" show "tău" as well.
            kin = (other for other in self.made.values() if (other.keys() & made.keys()) - {""})
            wordings += [
                Wording(_cased(new, word), STYLES.borrowed + STYLES.dropped * (not new))
                for other in kin
                for new in other
            ]
        # Articles and pronouns are so common that the examples show all their ways.
        if not (is_replaced or (made and is_function_word(word.text, self._lang))):
            inflected = self.inflections.of(word.text)
            wordings += [each._replace(cost=each.cost + STYLES.by_analogy * bool(made)) for each in inflected]
        return wordings


class Exchanges:
    def __init__(self, examples: Sequence[Contrast], source_lang: str, lang: str) -> None:
        contrasts = [each for each in examples if each.wanted != each.unwanted]
        inner = {word.text for each in contrasts for word in tokenize(each.wanted) if not word.opens_sentence}
        changes = {each: dict(_changes(each, inner, lang)) for each in contrasts}
        pairs = {each: [(word.text, new) for word, new in own.items()] for each, own in changes.items()}
        self._lang, self._cue = lang, cue_of(contrasts, source_lang)
        self._all = _Table((pair for own in pairs.values() for pair in own), lang)
        self._source, self._pairs = language(source_lang), pairs
        self._uncued = self._table_of(self.lacks_cue)
        self.changed = sorted({(old, new) for own in pairs.values() for old, new in own if is_one_word(new)})
        """Each unwanted word with each wanted word that stands for it."""
        come = ((old, word) for own in pairs.values() for old, new in own for word in WORD.findall(new))
        self._brought = {_key(word, lang) for old, word in come if not look_alike(old, word)}
        """The words that are no form of the one whose place they take."""
        used = (word for each in examples for word in whole_words(each.unwanted))
        self.markers = Markers(used, (word for each in contrasts for word in changes[each]), lang)
        self._leaders = Leaders({each.unwanted: own for each, own in changes.items()}, cache(self.replaces), lang)
        self.moves_words = sum(map(_moves_a_word, contrasts)) > STYLES.moving * len(contrasts)
        """Whether it changes the order of words, so that it cannot be applied word by word."""

    def _table_of(self, is_of_kind: Callable[[str], bool]) -> _Table:
        """From the examples with one kind of source."""
        return _Table(
            (pair for each, own in self._pairs.items() if is_of_kind(each.source) for pair in own), self._lang
        )

    @cached_property
    def _orders(self) -> _Table:
        return self._table_of(self._is_order)

    def _is_order(self, source: str) -> bool:
        """An order has no "you", and drops its "Sie"."""
        return self.lacks_cue(source) and bool(self._source.address_starts(source, "order"))

    def lacks_cue(self, source: str) -> bool:
        """Whether a source is without the word that most of the examples' sources have."""
        return bool(self._cue) and self._cue not in WORD.findall(source.lower())

    def lacks_all_forms_of_cue(self, source: str) -> bool:
        """Whether it has no "your" either."""
        return bool(self._cue) and not any(word.startswith(self._cue) for word in WORD.findall(source.lower()))

    def guesses(self, old: str, new: str) -> bool:
        """Whether only an ending made the new form, where the examples' verbs are in the language's tables."""
        return not self.shows(old) and self._all.inflections.is_guess(old, new)

    def has_no_leader(self, text: str, word: Token) -> bool:
        """Whether a word could only follow another, which its clause lacks: the verb of "die es brauchen"."""
        if not self._leaders.are_missing(text, word):
            return False
        if not self.replaces(word.text):
            return True
        # "Sind" follows as other verbs do. "Vos" has the lemma of "tes", and needs no "vous".
        made = self._all.made.get(_key(word.text, self._lang), ())
        is_irregular = any(share_a_lemma(word.text, new, self._lang) for new in made if new)
        return is_irregular and word.text.lower() not in self._leaders.unled

    def shows(self, word: str) -> bool:
        """Whether the examples change this very word."""
        return _key(word, self._lang) in self._all.made

    def wordings(self, word: Token, source: str) -> list[Wording]:
        """What a word may become, the likeliest first: what the examples make of it, and of words like it."""
        wordings = self._all.wordings(word)
        own = self._orders.wordings(word) if wordings and self._is_order(source) else []
        if own := own or (self._uncued.wordings(word) if self.lacks_cue(source) else []):
            least = min(each.cost for each in own)
            wordings = [each._replace(cost=each.cost + STYLES.other_sources) for each in wordings]
            wordings += [each._replace(cost=each.cost - least) for each in own]
        return list(Edit.of(word.start, word.end, wordings).wordings)

    def replaces(self, old: str) -> bool:
        """Whether they give this word, or one like it, a wording that begins otherwise: "Sie", "sind", "Ihrem"."""
        key, made = _key(old, self._lang), self._all.made
        alike = [key] if key in made else [other for other in made if look_alike(key, other)]
        return any(skeleton(new)[:1] != skeleton(other)[:1] for other in alike for new, _ in made[other].most_common(1))

    def allows(self, old: str, new: str) -> bool:
        """Whether `new` has only forms of `old` and of the words that the examples bring in.

        A perturbation also favours the verbs of its examples, and would turn "Sie verstehen" into "du weißt".
        """
        words = [word.text for word in tokenize(new) if word.text[0].isalpha()]
        own = [word for word in words if are_forms(old, word, self._lang)]
        if not own and not (self.replaces(old) and words):
            return False
        is_new_word = not is_in_use(old, self._lang)
        return all(
            (is_new_word or is_in_use(word, self._lang))
            and (word in own or any(look_alike(word, other) for other in self._brought))
            for word in words
        )

    def keeps_words(self, old: str, new: str) -> bool:
        """Whether two sentences have the same words in some form, but for those that the examples drop or bring in."""
        before, after = (Counter(WORD.findall(text.lower())) for text in (old, new))
        gone, come = before - after, after - before
        lost = (word for word in gone if not any(are_forms(word, other, self._lang) for other in come))
        added = (word for word in come if not any(are_forms(word, other, self._lang) for other in gone))
        return all(map(self.replaces, lost)) and all(_key(word, self._lang) in self._brought for word in added)


def _changes(example: Contrast, inner: Container[str], lang: str) -> Iterator[tuple[Token, str]]:
    """Its changed words with their new wordings. `inner` are the words that wanted sentences have after their first."""
    for word, new in counterparts(example.unwanted, example.wanted, lang).items():
        if word.opens_sentence and (new not in inner or _lowered(new) in inner):
            new = _lowered(new)
        is_recased = not word.opens_sentence and new[:1].isupper() != word.text[0].isupper()
        if is_recased or _key(new, lang) != _key(word.text, lang):
            yield word, new


def _key(text: str, lang: str) -> str:
    return plain_letters(text.removesuffix(".") or text, lang)


def _cased(new: str, word: Token) -> str:
    """Another form of the word keeps its case. Another word has its own, unless it opens the sentence."""
    if new and look_alike(word.text, new) and new.lower() != word.text.lower():
        return capitalised(new) if word.text[0].isupper() else _lowered(new)
    return capitalised(new) if word.opens_sentence and word.text[0].isupper() else new


def whole_words(text: str) -> list[Token]:
    """Words and signs. An abbreviation within the sentence has its full stop."""
    words: list[Token] = []
    for word in tokenize(text):
        if words and words[-1].end == word.start and _GOES_ON.match(text, word.start):
            words[-1] = words[-1]._replace(text=words[-1].text + ".", end=word.end)
        else:
            is_inner = bool(words) and len(words[-1].text) > 1 and words[-1].text.endswith(".")
            words.append(word._replace(opens_sentence=word.opens_sentence and not is_inner))
    return words


def counterparts(old: str, new: str, lang: str) -> dict[Token, str]:
    """The words of `old` that `new` changes, each with what stands in its place, where that is clear.

    A word that is added goes with the one after it.
    """
    before, after = whole_words(old), whole_words(new)
    texts = [word.text for word in before], [word.text for word in after]
    found: dict[Token, str] = {}
    for kind, first, last, start, end in SequenceMatcher(None, *texts, autojunk=False).get_opcodes():
        if kind == "insert" and first < len(before):
            last, end = last + 1, end + 1
        if kind != "equal":
            found |= _paired(before[first:last], texts[1][start:end], lang)
    return found


def _paired(old: Sequence[Token], new: Sequence[str], lang: str) -> Iterator[tuple[Token, str]]:
    """In their order if they are equally many, and otherwise by their forms first."""
    if len(old) == len(new):
        yield from zip(old, new, strict=True)
        return
    if len(old) == 1:
        yield old[0], _SPARE_SPACE.sub("", " ".join(new))
        return
    left, others, forms = [], list(new), {}
    for word in old:
        if form := next((each for each in others if are_forms(word.text, each, lang)), None):
            others.remove(form)
            forms[word] = form
        else:
            left.append(word)
    for word, form in forms.items():
        # A contraction comes apart: "vom" is "von der" before a woman.
        is_added_to = not left and len(others) == 1 and (form, others[0]) in pairwise(new)
        is_split = is_added_to and is_function_word(word.text, lang)
        yield word, " ".join([form, *others]) if is_split else form
    if len(left) == len(others) or not others:
        yield from zip(left, others or [""] * len(left), strict=True)


def _moves_a_word(example: Contrast) -> bool:
    old, new = ([word.text.lower() for word in tokenize(text)] for text in (example.unwanted, example.wanted))
    in_place = sum(block.size for block in SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks())
    return (Counter(old) & Counter(new)).total() > in_place


def _lowered(text: str) -> str:
    return text[:1].lower() + text[1:]
