"""Fitting a noun or an adjective into a French, Spanish or Italian sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from ppnmt_cli.languages.conjugation import in_number
from ppnmt_cli.languages.data_files import word_table
from ppnmt_cli.languages.lemmas import lemma
from ppnmt_cli.languages.placings import Choice, Option, Placing, cased_like, choice, fixed, opens_sentence
from ppnmt_cli.languages.romance.determiners import (
    SLOTS,
    Determiner,
    Slot,
    adjective_before,
    determiners_of,
    opens_with_vowel,
    plain_adjective,
)
from ppnmt_cli.languages.romance.words import (
    COPULAS,
    PREPOSITIONS,
    adjective_forms,
    is_adjective,
    noun_genders,
    plain,
    plural_of,
    precedes_its_noun,
    singular_of,
)
from ppnmt_cli.languages.tagging import tag, words_within
from ppnmt_cli.languages.words import Word

_BEFORE_A_PREDICATE = re.compile(r"ne|n'|pas|plus|très|trop|déjà|toujours|no|muy|se|non|molto|più|\w{4,}mente?")
_ADVERB = re.compile(r"déjà|encore|non|bien|mal|ya|già|\w{4,}mente?")
_JOINERS = (",", "et", "ou", "mais", "y", "pero", "e", "ma", "o")
_LATER_COPULAS = ("été", "être", "sido", "ser", "estar", "essere")
_DEGREES = ("plus", "moins", "très", "trop", "más", "menos", "muy", "più", "meno", "molto")
_SUPERLATIVE = ("le", "la", "les")
_CHANGE_BY_SOUND = ("le", "la", "ce", "cet", "mon", "ton", "son", "ma", "ta", "sa")
_COUNT = re.compile(r"\d+|deux|trois|quatre|cinq|six|sept|huit|dix|douze")
_NEGATIONS = frozenset({"ne", "n'", "no", "non"})
_OPENS_CLAUSE = re.compile(
    r"[,;:]|si|quand|car|mais|où|cas|alors|donc|(?:lors|puis)?qu[e']|cuando|porque|se|quando|che|perché"
)
_CHANGE = 0.5
_DOUBTFUL = 2.0
_PLAINLY_WRONG = 8.0


@dataclass(frozen=True)
class RomanceTerm:
    """ "conditions générales de vente" is a head, the adjectives after it, and a rest that never changes."""

    lang: str
    singular: str
    is_plural: bool
    adjectives: tuple[str, ...]
    rest: tuple[str, ...]

    @classmethod
    def of(cls, term: str, lang: str) -> "RomanceTerm":
        head, *others = term.split(" ")
        count = next((at for at, word in enumerate(others) if not is_adjective(word, lang)), len(others))
        singular = singular_of(head, lang)
        return cls(lang, singular, singular != head, tuple(others[:count]), tuple(others[count:]))

    def genders(self) -> str:
        genders = noun_genders(self.singular, self.lang)
        shown = [
            gender
            for gender in genders
            if all(adjective_forms(word, self.lang)[gender, self.is_plural] == word for word in self.adjectives)
        ]
        return "".join(shown) or genders

    def form(self, slot: Slot) -> str:
        head = plural_of(self.singular, self.lang) if slot[1] else self.singular
        keeps = slot[1] == self.is_plural
        adjectives = (word if keeps else adjective_forms(word, self.lang)[slot] for word in self.adjectives)
        return " ".join([head, *adjectives, *self.rest])


@dataclass
class _Opening:
    """The determiners and adjectives before a noun."""

    start: int
    parts: list[list[Determiner] | str] = field(default_factory=list)
    slots: set[Slot] = field(default_factory=lambda: set(SLOTS))
    first: int = 0

    @classmethod
    def before(cls, text: str, words: Sequence[Word], noun: int, lang: str) -> "_Opening":
        opening, at = cls(words[noun].start, first=noun), noun - 1
        adjectives: list[str] = []
        while at >= 0 and len(adjectives) < 2 and not _determiners(words, at, lang)[1]:
            is_count = adjectives and _COUNT.fullmatch(words[at].text)
            if not is_count and not is_adjective(plain_adjective(words[at].text, lang), lang):
                return opening
            adjectives.insert(0, words[at].text)
            at -= 1
        while at >= 0 and len(opening.parts) < 2 and (found := _determiners(words, at, lang))[1]:
            written, determiners = found
            slots = {slot for each in determiners for slot in each.slots_of(written)}
            if not slots & opening.slots or (opening.parts and written in ("de", "d'")):
                break
            at -= len(written.split())
            opening.parts.insert(0, determiners)
            opening.slots &= slots
            opening.start, opening.first = words[at + 1].start, at + 1
        opening.parts += adjectives if opening.parts else ()
        return opening

    def wordings(self, noun: str, slot: Slot, lang: str, apostrophe: str) -> Iterator[str]:
        for parts in product(*([part] if isinstance(part, str) else part for part in self.parts)):
            wording = noun
            for part in reversed(parts):
                if isinstance(part, Determiner):
                    wording = part.before(wording.split(" ")[0], slot).replace("'", apostrophe) + wording
                elif isinstance(part, str):
                    form = part if _COUNT.fullmatch(part) else adjective_before(part, wording, slot, lang)
                    wording = f"{form} {wording}"
            yield wording


def _determiners(words: Sequence[Word], at: int, lang: str) -> tuple[str, list[Determiner]]:
    """What ends at this word: "de la" before "la"."""
    for first in (at - 1, at) if at else (at,):
        written = " ".join(word.text for word in words[first : at + 1]).lower().replace("’", "'")
        if found := determiners_of(written, lang):
            return written, found
    return "", []


def noun_choices(text: str, placing: Placing, lang: str) -> list[Choice]:
    words = tag(text, lang)
    inside = words_within(words, placing.start, placing.end)
    if not inside:
        return []
    term, opening = RomanceTerm.of(placing.term, lang), _Opening.before(text, words, inside[0], lang)
    plural = term.is_plural if placing.plural is None else placing.plural
    was = opening.slots
    if placing.old:
        old = RomanceTerm.of(placing.old, lang)
        was = was & {(gender, old.is_plural) for gender in old.genders()} or was
    if placing.plural is None and plural_of(term.singular, lang) == term.singular:
        plural = min(slot[1] for slot in was)
    apostrophe = "’" if "’" in text else "'"
    following = _describing(words[inside[-1] + 1 :], was, lang)
    end = following[-1].end if following else placing.end
    options = []
    genders = placing.gender if placing.gender in ("m", "f") else term.genders()
    for gender in genders:
        slot = gender, plural
        adjectives = [_in_slot(word.text, slot, lang) for word in following]
        # What follows "l'état de la base" may describe either noun.
        tails = {"".join(f" {word}" for word in adjectives): 0.0}
        tails.setdefault(text[placing.end : end], _PLAINLY_WRONG if _is_free(words, opening) else _DOUBTFUL)
        for wording, (tail, cost) in product(opening.wordings(term.form(slot), slot, lang, apostrophe), tails.items()):
            if opens_sentence(text, opening.start):
                wording = cased_like(text[opening.start :], wording)
            options.append(Option(wording + tail, cost + _CHANGE * (wording + tail != text[opening.start : end])))
    choices = [choice(opening.start, end, options)]
    after = inside[-1] + 1 + len(following)
    if _is_free(words, opening) and _opens_clause(words, opening.first, after, lang):
        slots = [(gender, plural) for gender in genders]
        choices += predicate_choices(words, after, slots, lang) if was != set(slots) else ()
    return choices


def _opens_clause(words: Sequence[Word], first: int, after: int, lang: str) -> bool:
    """After "et", a phrase may be the second of two subjects. A verb in the singular shows that it is not."""
    if not first or _OPENS_CLAUSE.fullmatch(plain(words[first - 1])):
        return True
    verb = next((word.text for word in words[after : after + 2] if plain(word) not in _NEGATIONS), "")
    return plain(words[first - 1]) in _JOINERS and bool(verb) and in_number(verb, False, lang) == verb


def _in_slot(word: str, slot: Slot, lang: str) -> str:
    if word in _SUPERLATIVE:
        return _SUPERLATIVE[2 if slot[1] else "mf".index(slot[0])]
    return word if _is_adverb(word) else adjective_forms(word, lang)[slot]


def _is_adverb(word: str) -> bool:
    return word in _DEGREES or bool(_ADVERB.fullmatch(word))


def _describing(words: Sequence[Word], slots: set[Slot], lang: str) -> Sequence[Word]:
    """The adjectives with which `words` open, and any "les plus" or "très" among them."""
    count = 0
    for at, word in enumerate(words[:4]):
        is_superlative = word.text in _SUPERLATIVE and any(each.text in _DEGREES[:2] for each in words[at + 1 : at + 2])
        if is_superlative or _is_adverb(word.text):
            continue
        if not _agrees(word.text, slots, lang):
            break
        count = at + 1
    return words[:count]


def discord(text: str, placing: Placing, lang: str) -> tuple[int, int] | None:
    """A noun with its determiner, if that has another gender or number. Only French has a table to be sure by."""
    words = tag(text, lang)
    inside = words_within(words, placing.start, placing.end)
    if lang != "fr" or not inside:
        return None
    term = RomanceTerm.of(text[placing.start : placing.end], lang)
    if not (placing.gender or term.singular.lower() in word_table("fr", "nouns")):
        return None
    opening = _Opening.before(text, words, inside[0], lang)
    numbers = {term.is_plural, plural_of(term.singular, lang) == term.singular or term.is_plural}
    slots = set(product(placing.gender or term.genders(), numbers))
    if not opening.parts or (opening.slots & slots and not _jars_with_noun(words, inside[0], slots)):
        return None
    return opening.start, placing.end


def _jars_with_noun(words: Sequence[Word], noun: int, slots: set[Slot]) -> bool:
    """ "mon commande" and "le outil" have a form that the noun's first sound rules out."""
    written, word = plain(words[noun - 1]), words[noun].text
    is_sure = word.islower() and not word.startswith(("h", "y", "onz", "oui", "un"))
    determiners = determiners_of(written, "fr") if is_sure and written in _CHANGE_BY_SOUND else []
    return any(all(each.before(word, slot) != f"{written} " for slot in slots) for each in determiners)


def _agrees(word: str, slots: set[Slot], lang: str) -> bool:
    return is_adjective(word, lang) and any(adjective_forms(word, lang)[slot] == word for slot in slots)


def _is_free(words: Sequence[Word], opening: _Opening) -> bool:
    """Whether no preposition ties the phrase to an earlier noun."""
    return not any(PREPOSITIONS.fullmatch(word.text) for word in words[max(opening.first - 1, 0) : opening.first + 1])


def predicate_choices(words: Sequence[Word], at: int, slots: list[Slot], lang: str) -> Iterator[Choice]:
    """The verb straight after a subject, and the adjective or participle that a copula joins to it."""
    at += at < len(words) and plain(words[at]) in _NEGATIONS
    if at >= len(words) or not (form := in_number(words[at].text, slots[0][1], lang)):
        return
    verb = words[at]
    if form != verb.text:
        start = words[at - 1].start if plain(words[at - 1]) in ("ne", "n'") else verb.start
        negation = "" if start == verb.start else "n'" if opens_with_vowel(form, lang) else "ne "
        yield fixed(start, verb.end, negation + form)
    is_copula = lemma(verb.text, lang) in COPULAS
    is_open = True
    for index, word in enumerate(words[at + 1 :], at + 1):
        if word.text in _JOINERS and not is_open:
            is_open = True
        elif is_open and (_BEFORE_A_PREDICATE.fullmatch(plain(word)) or word.text in _LATER_COPULAS):
            is_copula = is_copula or word.text in _LATER_COPULAS
        elif is_open and is_copula and is_adjective(word.text, lang):
            yield choice(word.start, word.end, [Option(adjective_forms(word.text, lang)[slot]) for slot in slots])
            is_open = False
        elif is_open and words[index - 1].text in _JOINERS and _precedes_copula(words, index):
            yield from predicate_choices(words, index, slots, lang)
            return
        else:
            yield from () if is_open else _parallel_participles(words, index, slots, lang)
            return


def _precedes_copula(words: Sequence[Word], at: int) -> bool:
    """The "doit" of "est grave et doit être résolu"."""
    return any(word.text in _LATER_COPULAS for word in words[at + 1 : at + 2])


def _parallel_participles(words: Sequence[Word], link: int, slots: list[Slot], lang: str) -> Iterator[Choice]:
    """The "réparés" of "abîmés par l'usage ou réparés par un tiers". A second verb of the subject has one too."""
    for joiner, word, following in zip(words[link:], words[link + 1 :], words[link + 2 :], strict=False):
        if not joiner.text[0].isalnum():
            return
        if joiner.text in _JOINERS and lemma(word.text, lang) in COPULAS:
            yield from predicate_choices(words, words.index(word), slots, lang)
            return
        if joiner.text in _JOINERS and following.text == words[link].text == "par" and is_adjective(word.text, lang):
            yield choice(word.start, word.end, [Option(adjective_forms(word.text, lang)[slot]) for slot in slots])


def adjective_choices(text: str, placing: Placing, lang: str) -> list[Choice]:
    """The form of the adjective that it replaces, or else whichever the model prefers."""
    old = text[placing.start : placing.end]
    forms = adjective_forms(placing.term, lang)
    slots = [slot for slot, form in adjective_forms(old, lang).items() if form == old] if placing.old else []
    if placing.old and _cannot_stand_there(text, placing, lang):
        return []
    options = [Option(cased_like(old, forms[slot])) for slot in slots or SLOTS if forms]
    return [choice(placing.start, placing.end, options)] if options else []


def _cannot_stand_there(text: str, placing: Placing, lang: str) -> bool:
    """Few French adjectives precede their noun, and the "nouveau" of "de nouveau" is none."""
    words = tag(text, lang)
    before = [plain(word) for word in words if word.end <= placing.start][-1:]
    if lang != "fr" or not before or not determiners_of(before[0], lang):
        return False
    after = [word.text for word in words if word.start >= placing.end][:1]
    precedes_noun = any(singular_of(word, lang) in word_table("fr", "nouns") for word in after)
    return not precedes_its_noun(placing.term) if precedes_noun else before == ["de"]
