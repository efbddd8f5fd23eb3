"""A person keeps the gender that the profile, the sentence or the sentences before it give.

The bundled gender bags propose the forms. Each proposal is traced to a person of the source, and is taken only if that
person has the bag's gender.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

import regex

from ppnmt_cli.bags.bag import Bags, WeightedBag
from ppnmt_cli.bags.matching import match_bag
from ppnmt_cli.bags.syntax import Bag, read_bag
from ppnmt_cli.checks.review import Reviewer
from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.languages.language import language
from ppnmt_cli.languages.mentions import Person, gender_of_name
from ppnmt_cli.languages.words import WORD, fold
from ppnmt_cli.models.model import Model
from ppnmt_cli.paths import bundled_dir
from ppnmt_cli.pipeline.bags.leftovers import mend_leftovers
from ppnmt_cli.pipeline.bags.pairs import Offer, rewrite
from ppnmt_cli.pipeline.terms.enforcement import Terms
from ppnmt_cli.pipeline.writer import Draft
from ppnmt_cli.protect.sentences import split_sentences
from ppnmt_cli.runtime.tasks import Task
from ppnmt_cli.segments import Cause, Check, Finding, Pair, Range
from ppnmt_cli.settings import Profile

_FORMS = {"f": "feminine", "m": "masculine"}
_PEOPLE = {"f": "a woman", "m": "a man"}
_PRONOUN = r"(?i)\b(?:(?P<f>(?&she))|(?P<m>(?&he)))\b"
_GENDERED = r"(?i)\b(?:(?P<f>(?&she)|(?&woman)|(?&female))|(?P<m>(?&he)|(?&man)|(?&male)))\b"
_NAME = regex.compile(r"\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)*")


class _Known(NamedTuple):
    gender: str = ""
    is_listed: bool = False
    """Whether the profile's `people` states it."""
    is_presumed: bool = False
    """Nothing says that "the director" is the "she" of the sentence before, although a reader takes it so."""


@cache
def _bag(gender: str, source_lang: str, target_lang: str) -> Bag | None:
    path = bundled_dir("bags") / f"{_FORMS[gender]}-{base_language(target_lang)}.txt"
    bag = read_bag(path) if path.is_file() else None
    return bag if bag and bag.source_lang == base_language(source_lang) else None


def described(people: Sequence[tuple[str, str]]) -> str:
    """The profile's `people`, for a language model."""
    return " ".join(f'"{who}" is {_PEOPLE[gender[0]]}.' for who, gender in people)


def sparing_people(reviewer: Reviewer, profile: Profile, source: str, before: Sequence[Pair]) -> Reviewer:
    """For finished work. As in a draft, a gender bag does not judge where somebody may have the other gender."""
    if not reviewer.bags.with_pairs:
        return reviewer
    text = "\n".join(pair.source for pair in before)
    sentences = [text[start:end] for start, end in split_sentences(text, profile.source)]
    people = People(profile, source, sentences[-profile.context :] if profile.context else ())
    return replace(reviewer, bags=reviewer.bags.without(people.overriding(reviewer.bags).values()))


class People:
    """For one sentence. `source` has its names unmasked, and `before` are the sources of its context."""

    def __init__(self, profile: Profile, source: str, before: Sequence[str]) -> None:
        self._profile, self._source, self._before = profile, source, before
        self._grammar, self._langs = language(profile.source), (profile.source, profile.target)
        nearby = self._words(" ".join((*before, source))) if profile.people else frozenset()
        self._listed = [(words, gender[0]) for who, gender in profile.people if (words := self._words(who)) & nearby]

    @cached_property
    def _cues(self) -> set[str]:
        """The genders that anybody here may be known to have."""
        texts = *self._before, self._source
        named = {gender_of_name(word) for text in texts for name in _NAME.findall(text) for word in name.split()}
        said = {gender for text in texts for gender in self._genders(_GENDERED, text)}
        return (named | said | {gender for _, gender in self._listed}) - {""}

    def overriding(self, bags: Bags) -> dict[str, WeightedBag]:
        """The gender bags whose gender somebody here may not have. A bag's words tell, and not its name."""
        found = {}
        for each in (each for each in bags.with_pairs if each.wants_words):
            for gender in (gender for gender in _FORMS if self._cues - {gender}):
                wanted = _wanted(_bag(gender, *self._langs))
                if 2 * len(wanted & _wanted(each.bag)) > len(wanted):
                    found[gender] = each
        return found

    def genders(self, model: Model) -> set[str]:
        """Those that somebody may have to be given."""
        return self._cues if self._edits_by_context(model) else {gender for _, gender in self._listed}

    def _edits_by_context(self, model: Model) -> bool:
        """A language model reads the context itself, and better."""
        return bool(self._profile.context) and not model.is_prompted

    def revise(
        self, terms: Terms, draft: Draft, gender: str, own: WeightedBag | None
    ) -> Task[tuple[Draft, Cause | None]]:
        """The draft with this gender for those who have it. The profile's `own` bag gives it to open people too."""
        lang, uses_context = self._profile.target, self._edits_by_context(terms.writer.model)
        if not (bag := own.bag if own else _bag(gender, *self._langs)):
            return draft, None
        matches = match_bag(bag, *self._unmarked(draft.text), lang)
        if not (offers := list(map(Offer, matches.choices, matches.offered_by))):
            return draft, None
        spans = [matches.words[max(offer.places)][1:3] for offer in offers]
        people = yield from self._people_at(terms, draft, spans)
        roles = {person.role for person in people if person.is_known and not person.name}
        # A predicate's role opens with its subject's: "the scientist is a professor" has one person.
        roles = {role for role in roles if not any(role.startswith(f"{other} ") for other in roles)}
        taken: dict[int, tuple[Person, _Known]] = {}
        for at, person in enumerate(people):
            known = self._known(person)
            known = _Known() if known.is_presumed and len(roles) > 1 else known
            if (known.gender == gender and (uses_context or known.is_listed or own)) or (own and not known.gender):
                taken[at] = person, known
        if not taken:
            return draft, None
        new, refused = yield from rewrite(
            terms, draft, [offers[at] for at in taken], own.keep_cost if own else None, lang
        )
        new = yield from mend_leftovers(terms, bag, matches, draft, new)
        findings: list[str] = []
        facts: list[str] = []
        for at, (person, known) in taken.items():
            role = next((role for role in roles if person.role.startswith(f"{role} ")), person.role)
            who, word = person.name or role or "the subject", draft.text[slice(*spans[at])]
            if offers[at] in refused:
                findings.append(f"“{word}” should be {_FORMS[gender]}, but the change would break the sentence")
            elif known.is_presumed and not own:
                findings.append(f"“{who}” is taken to be {_PEOPLE[gender]}, as the text speaks of one")
            facts.append(f"“{who}” is {_PEOPLE[gender]}")
        cause = Cause("bag", bag.name, ()) if own else Cause("context", ", ".join(dict.fromkeys(facts)), ())
        found = (Finding(Check.AGREEMENT, each) for each in dict.fromkeys(findings))
        return replace(new, findings=(*new.findings, *found)), cause

    def _unmarked(self, text: str) -> tuple[str, str]:
        """A bag spares whoever a pronoun or a first name seems to mark, but the profile's word outranks that."""
        if not self._listed:
            return self._source, text
        listed = {word for words, _ in self._listed for word in words}
        text = WORD.sub(
            lambda word: word[0][:-1] + "x" if fold(word[0]) in listed and gender_of_name(word[0]) else word[0], text
        )
        return self._grammar.pattern(_PRONOUN).sub("", self._source), text

    def _people_at(self, terms: Terms, draft: Draft, spans: Sequence[Range]) -> Task[list[Person]]:
        sentence = terms.writer.sentence
        alignment = yield from terms.writer.align(sentence.text, draft.text)
        before = (sentence.text[: alignment.origin(span, self._profile.source)[0]] for span in spans)
        return [self._grammar.person_at(self._source, len(sentence.unmasked(text))) for text in before]

    def _known(self, person: Person) -> _Known:
        if person.gender:
            return _Known(person.gender)
        if gender := self._listed_name(person.name):
            return _Known(gender, is_listed=True)
        if gender := self._by_first_name(person.name):
            return _Known(gender)
        if gender := _only({gender for who, gender in self._listed if who <= self._words(person.role)}):
            return _Known(gender, is_listed=True)
        return self._from_context(person) if person.is_known and self._profile.context else _Known()

    def _listed_name(self, name: str) -> str:
        """By the whole name, or else by a part that only people of one gender have."""
        words = self._words(name)
        whole = {gender for who, gender in self._listed if who == words}
        return _only(whole or {gender for who, gender in self._listed if words and (who < words or words < who)})

    def _by_first_name(self, name: str) -> str:
        """A name on its own may be a surname, and then the pronouns around it disagree."""
        *first, last = name.split() or [""]
        if first:
            return next(filter(None, map(gender_of_name, first)), "")
        said = {gender for text in (*self._before, self._source) for gender in self._genders(_PRONOUN, text)}
        gender = gender_of_name(last)
        return gender if said <= {gender} or self._is_other(last) else ""

    def _from_context(self, person: Person) -> _Known:
        word = (person.name or person.role).split()[-1]
        for text, at in self._mentions(word):
            earlier = self._grammar.person_at(text, at)
            says_more = " " in earlier.name or earlier.gender or (earlier.name and not person.name)
            if says_more and (gender := self._known(earlier._replace(is_known=False)).gender):
                return _Known(gender)
        if self._is_other(word) or (person.name and gender_of_name(word)):
            return _Known()
        texts = *self._before, self._source
        if person.name:
            # The latest pronouns are about the text's subject, whoever else it names.
            pronouns = [self._genders(_PRONOUN, text) for text in reversed(texts)]
            return _Known(_only(next((each for each in pronouns if each), set())))
        # "My aunt" or "Anna" is seldom called "the tenant" next, unless she is still the one who acts.
        cues = _GENDERED if person.is_subject else _PRONOUN
        said = {gender for text in texts for gender in self._genders(cues, text)}
        named = {self._named(text, name, person) for text in self._before for name in _NAME.finditer(text)}
        return _Known(_only(said or named - {""}), is_presumed=True)

    def _named(self, text: str, name: regex.Match[str], role: Person) -> str:
        """The gender of an earlier name. A first name alone must be a subject, since "Florence" is a city too."""
        earlier = self._grammar.person_at(text, name.start())
        if gender := self._listed_name(name[0]) or (earlier.gender if earlier.name else ""):
            return gender
        return self._by_first_name(name[0]) if " " in name[0] or (earlier.is_known and role.is_subject) else ""

    def _is_other(self, word: str) -> bool:
        """Whether a sentence sets the person against a pronoun, as "She thanked the director" does."""
        for text, at in self._mentions(word, with_own=True):
            if self._grammar.pattern(r" (?&acts_on_another)\b").match(text, at + len(word)):
                return True
            subject = self._grammar.pattern(r"(?i)\b(?&subject_pronoun)\b").search(text, endpos=at)
            # In "When she was six, Berg moved", the pronoun looks ahead.
            looks_ahead = subject and text[: subject.start()].strip() and text[:at].endswith(", ")
            if subject and not looks_ahead and not self._grammar.person_at(text, at).gender:
                return True
        return False

    def _mentions(self, word: str, with_own: bool = False) -> Iterator[tuple[str, int]]:
        for text in reversed((*self._before, *[self._source] * with_own)):
            yield from ((text, each.start()) for each in WORD.finditer(text) if fold(each[0]) == fold(word))

    def _words(self, text: str) -> frozenset[str]:
        """Those that tell one person from another."""
        return frozenset(WORD.findall(fold(self._grammar.pattern(r"(?i)^(?:(?&title)|(?&definite))\b").sub("", text))))

    def _genders(self, pattern: str, text: str) -> set[str]:
        return {"f" if found["f"] else "m" for found in self._grammar.pattern(pattern).finditer(text)}


def _only(genders: set[str]) -> str:
    """Empty unless there is just one."""
    return min(genders) if len(genders) == 1 else ""


def _wanted(bag: Bag | None) -> set[str]:
    return {entry.text for entry in bag.entries if entry.weight > 0} if bag else set()
