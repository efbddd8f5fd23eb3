"""Fitting a noun or a verb into a French, Spanish or Italian sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.grammar.conjugation import Cell, cells_of, in_number, infinitive_of, verb_table
from ppnmt_cli.languages.grammar.placings import Choice, Option, Placing, cased_like, choice, fixed, opens_sentence
from ppnmt_cli.languages.grammar.romance_determiners import (
    SLOTS,
    Determiner,
    Slot,
    adjective_before,
    determiners_of,
    opens_with_vowel,
    plain_adjective,
)
from ppnmt_cli.languages.grammar.romance_words import (
    adjective_forms,
    noun_genders,
    plural_of,
    precedes_its_noun,
    singular_of,
)
from ppnmt_cli.languages.grammar.tagging import Word, tag, words_within
from ppnmt_cli.languages.grammar.word_tables import word_table
from ppnmt_cli.languages.lemmas import lemma

_COPULAS = frozenset({"être", "rester", "devenir", "ser", "estar", "quedar", "essere", "restare", "venire"})
_BEFORE_A_PREDICATE = re.compile(r"ne|n'|pas|plus|très|trop|déjà|toujours|no|muy|se|non|molto|più|\w{4,}mente?")
_ADVERB = re.compile(r"déjà|encore|non|bien|mal|ya|già|\w{4,}mente?")
_JOINERS = (",", "et", "ou", "mais", "y", "pero", "e", "ma", "o")
_LATER_COPULAS = ("été", "être", "sido", "ser", "estar", "essere")
_DEGREES = ("plus", "moins", "très", "trop", "más", "menos", "muy", "più", "meno", "molto")
_SUPERLATIVE = ("le", "la", "les")
_COMMON_ADJECTIVES = ("même", "mêmes", "autre", "autres")
_CHANGE_BY_SOUND = ("le", "la", "ce", "cet", "mon", "ton", "son", "ma", "ta", "sa")
_COUNT = re.compile(r"\d+|deux|trois|quatre|cinq|six|sept|huit|dix|douze")
_NEGATIONS = frozenset({"ne", "n'", "no", "non"})
_PREPOSITIONS = re.compile(r"d[eu'’]|des|à|au|en|sur|pour|par|del?|al?|con|por|para|di|da|per|in|su|del+[aeo'’]|dei")
_OPENS_CLAUSE = re.compile(r"[,;:]|si|quand|car|mais|où|(?:lors|puis)?qu[e']|cuando|porque|se|quando|che|perché")
_OBJECT_PREPOSITION = re.compile(r" (?:avec|sur|à|con)(?= )")
_LIGHT_VERB = re.compile(r"(?i)met(?:s|t\w*)?|mis|pren\w+|pris|fai(?:t|s|re|tes|s\w+)|font|tenir|tient|tenu")
_REFLEXIVE = re.compile(r"^(?:se |s['’])")
_FUNCTION_WORD = 1.5e-3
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
        count = next((at for at, word in enumerate(others) if not _is_adjective(word, lang)), len(others))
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


def _is_adjective(word: str, lang: str) -> bool:
    is_common = word_frequencies(lang).get(word.lower(), 0.0) > _FUNCTION_WORD and word not in _COMMON_ADJECTIVES
    return not is_common and not _PREPOSITIONS.fullmatch(word) and bool(adjective_forms(word, lang))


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
            if not is_count and not _is_adjective(plain_adjective(words[at].text, lang), lang):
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
    if _is_free(words, opening) and (not opening.first or _OPENS_CLAUSE.fullmatch(_plain(words[opening.first - 1]))):
        slots = [(gender, plural) for gender in genders]
        choices += predicate_choices(words, inside[-1] + 1 + len(following), slots, lang) if was != set(slots) else ()
    return choices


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
    if not (placing.gender or term.singular.lower() in word_table("fr-nouns")):
        return None
    opening = _Opening.before(text, words, inside[0], lang)
    numbers = {term.is_plural, plural_of(term.singular, lang) == term.singular or term.is_plural}
    slots = set(product(placing.gender or term.genders(), numbers))
    if not opening.parts or (opening.slots & slots and not _jars_with_noun(words, inside[0], slots)):
        return None
    return opening.start, placing.end


def _jars_with_noun(words: Sequence[Word], noun: int, slots: set[Slot]) -> bool:
    """ "mon commande" and "le outil" have a form that the noun's first sound rules out."""
    written, word = _plain(words[noun - 1]), words[noun].text
    is_sure = word.islower() and not word.startswith(("h", "y", "onz", "oui", "un"))
    determiners = determiners_of(written, "fr") if is_sure and written in _CHANGE_BY_SOUND else []
    return any(all(each.before(word, slot) != f"{written} " for slot in slots) for each in determiners)


def _agrees(word: str, slots: set[Slot], lang: str) -> bool:
    return _is_adjective(word, lang) and any(adjective_forms(word, lang)[slot] == word for slot in slots)


def _is_free(words: Sequence[Word], opening: _Opening) -> bool:
    """Whether no preposition ties the phrase to an earlier noun."""
    return not any(_PREPOSITIONS.fullmatch(word.text) for word in words[max(opening.first - 1, 0) : opening.first + 1])


def predicate_choices(words: Sequence[Word], at: int, slots: list[Slot], lang: str) -> Iterator[Choice]:
    """The verb straight after a subject, and the adjective or participle that a copula joins to it."""
    at += at < len(words) and _plain(words[at]) in _NEGATIONS
    if at >= len(words) or not (form := in_number(words[at].text, slots[0][1], lang)):
        return
    verb = words[at]
    if form != verb.text:
        start = words[at - 1].start if _plain(words[at - 1]) in ("ne", "n'") else verb.start
        negation = "" if start == verb.start else "n'" if opens_with_vowel(form, lang) else "ne "
        yield fixed(start, verb.end, negation + form)
    is_copula = lemma(verb.text, lang) in _COPULAS
    is_open = True
    for index, word in enumerate(words[at + 1 :], at + 1):
        if word.text in _JOINERS and not is_open:
            is_open = True
        elif is_open and (_BEFORE_A_PREDICATE.fullmatch(_plain(word)) or word.text in _LATER_COPULAS):
            is_copula = is_copula or word.text in _LATER_COPULAS
        elif is_open and is_copula and _is_adjective(word.text, lang):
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
        if joiner.text in _JOINERS and lemma(word.text, lang) in _COPULAS:
            yield from predicate_choices(words, words.index(word), slots, lang)
            return
        if joiner.text in _JOINERS and following.text == words[link].text == "par" and _is_adjective(word.text, lang):
            yield choice(word.start, word.end, [Option(adjective_forms(word.text, lang)[slot]) for slot in slots])


def _plain(word: Word) -> str:
    return word.text.lower().replace("’", "'")


def verb_choices(text: str, placing: Placing, lang: str) -> list[Choice]:
    """Empty if the word in the place is no form of a verb, or the term is reflexive and the sentence is not."""
    old, words = text[placing.start : placing.end], tag(text, lang)
    before = next((word for word in reversed(words) if word.end <= placing.start), None)
    verb, _, rest = _REFLEXIVE.sub("", placing.term).partition(" ")
    is_reflexive = before is not None and _plain(before) in ("se", "s'", "me", "m'", "te", "t'", "vous", "nous")
    table, infinitive = verb_table(verb.lower(), lang), infinitive_of(old, lang)
    if placing.old and _has_own_construction(old, [_plain(word) for word in words if word.start >= placing.end], lang):
        return []
    participles = _participles(infinitive, lang)
    own = _participles(verb.lower(), lang)
    forms = [own[slot] for slot, form in participles.items() if form == old and own]
    if placing.term.startswith(verb) or is_reflexive:
        forms = [table[cell] for cell in cells_of(old, infinitive, lang) if cell in table] + forms
    elif not before or lemma(before.text, lang) not in _COPULAS:
        return []  # Only the participle of "sont identifiés" does without its pronoun.
    forms = [f"{cased_like(old, form)} {rest}".strip() for form in forms]
    elided = before and lang == "fr" and re.fullmatch(r"(?i)(?:[djlmnts]|qu)[e'’]|la", before.text)
    start = placing.start
    if before and elided and text[before.end : placing.start] in ("", " "):
        start, forms = before.start, [each for form in forms for each in _after_clitic(before.text, form)]
    link = _OBJECT_PREPOSITION.match(text, placing.end) if placing.old and not placing.role.has_preposition else None
    # The old verb's preposition may be out of place: "communiquer avec", but "contacter".
    tails = {link[0]: 0.0, "": _DOUBTFUL} if link else {"": 0.0}
    options = [Option(form + tail, cost) for form in forms for tail, cost in tails.items()]
    return [choice(start, link.end() if link else placing.end, options)] if forms else []


def _participles(infinitive: str, lang: str) -> dict[Slot, str]:
    plain = verb_table(infinitive, lang).get(Cell("past_participle"), "")
    if not plain or lang != "fr":
        return adjective_forms(plain or "?", lang)
    regular = plain, plain + "e", plain.removesuffix("s") + "s", plain + "es"
    return adjective_forms(plain, lang) or dict(zip(SLOTS, regular, strict=True))


def _has_own_construction(verb: str, later: Sequence[str], lang: str) -> bool:
    """Another verb cannot simply stand in "mettre fin" or in "aider à choisir"."""
    if lang != "fr" or not later:
        return False
    is_bare_noun = later[0] in word_table("fr-nouns") and word_frequencies(lang).get(later[0], 0.0) < _FUNCTION_WORD
    if is_bare_noun and _LIGHT_VERB.fullmatch(verb):
        return True
    return later[0] in ("à", "de", "d'") and any(_is_infinitive(word) for word in later[1:2])


def _is_infinitive(word: str) -> bool:
    is_other_word = word in word_table("fr-nouns") or _is_adjective(word, "fr") or determiners_of(word, "fr")
    return word.endswith(("er", "ir", "re")) and not is_other_word


def _after_clitic(clitic: str, verb: str) -> list[str]:
    """The "l'" of "l'annuler" does not show whether it is "le" or "la"."""
    stem = clitic[:-1]
    if opens_with_vowel(verb, "fr"):
        return [f"{stem}'{verb}"]
    vowels = clitic[-1] if clitic.isalpha() else "ea" if stem in "lL" else "e"
    return [f"{stem}{vowel} {verb}" for vowel in vowels]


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
    before = [_plain(word) for word in words if word.end <= placing.start][-1:]
    if lang != "fr" or not before or not determiners_of(before[0], lang):
        return False
    after = [word.text for word in words if word.start >= placing.end][:1]
    precedes_noun = any(singular_of(word, lang) in word_table("fr-nouns") for word in after)
    return not precedes_its_noun(placing.term) if precedes_noun else before == ["de"]


def verb_term_forms(term: str, lang: str) -> list[str]:
    verb, _, rest = _REFLEXIVE.sub("", term.lower()).partition(" ")
    table = verb_table(verb, lang)
    participles = _participles(verb.lower(), lang)
    return [f"{form} {rest}".strip() for form in (*table.values(), *participles.values())]
