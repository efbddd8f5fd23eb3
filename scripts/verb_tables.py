"""Rebuild ppnmt_cli/languages/verbs from ablaut's conjugations. languages/conjugation.py describes the tables.

pip install ablaut==0.11.0
python scripts/verb_tables.py

ablaut cannot be a dependency: it has no wheel for Linux on ARM, or for a glibc before 2.34.
"""

import gzip
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import ablaut
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from ppnmt_cli.languages.conjugation import OTHER_FORMS, Paradigm
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.language import language

DATA = Path(__file__).parents[1] / "ppnmt_cli/languages/verbs"
COMMON_WORDS = 100_000
Row = tuple[str, ...]
"""Its first cell is the letters that it takes off a word."""
NO_VERB: Row = ("",)


def words_of(lang: str) -> set[str]:
    """Words that are no verbs count too: they keep a strong verb's pattern from spreading to its rhymes."""
    lemmas = {lemma for lemma in DefaultDictionaryFactory().get_dictionary(lang).values() if lemma.islower()}
    if lang == "es":
        lemmas |= {f"{lemma}se" for lemma in lemmas if lemma.endswith(("ar", "er", "ir", "ír"))}
    return set(filter(str.isalpha, lemmas | set(islice(word_frequencies(lang, "best"), COMMON_WORDS))))


def conjugated(word: str, lang: str) -> Paradigm:
    try:
        verb = ablaut.conjugate(word, lang=lang)
    except ValueError:
        return {}
    rows = {tense: getattr(verb, tense, None) or "" for tense in (*language(lang).tenses, *OTHER_FORMS)}
    rows = {tense: [row] if isinstance(row, str) else row for tense, row in rows.items()}
    return {tense: ["" if form in (None, "—") else form for form in row] for tense, row in rows.items()}


def ending_row(verb: str, forms: Paradigm) -> Row:
    if not forms:
        return NO_VERB
    stem = verb
    for form in (form for row in forms.values() for form in row if form):
        while stem not in form.rpartition(" ")[2]:
            stem = stem[:-1]

    def pattern(form: str) -> str:
        before, gap, word = form.rpartition(" ")  # "zu" or a pronoun
        marked = "ge~" + word[2 + len(stem) :] if word.startswith(f"ge{stem}") else word.replace(stem, "~", 1)
        return form and before + gap + marked

    return verb[len(stem) :], *("/".join(map(pattern, row)) for row in forms.values())


def german_rows(words: set[str]) -> tuple[dict[str, Row], dict[str, Row]]:
    """Each word's beginning, and the ending of the verb that is left without its particle."""
    beginnings, endings = {}, {}
    for word in sorted(words):
        if not (forms := conjugated(word, "de")):
            endings.setdefault(word, NO_VERB)
            continue
        particle = forms["present"][0].partition(" ")[2]
        particle = particle if word.startswith(particle) else ""
        verb = word.removeprefix(particle)
        forms = {tense: [without(particle, tense, form) for form in row] for tense, row in forms.items()}
        forms["zu_infinitive"] = [f"zu {verb}"]
        (participle,) = forms["past_participle"]
        has_ge = participle.startswith("geg" if verb.startswith("ge") else "ge")
        drops_ge = not has_ge and not verb.endswith("ieren")
        forms["past_participle"] = ["ge" * drops_ge + participle]
        beginnings[word] = particle, "-" if drops_ge else "ge"
        # The verb's own forms outrank those that it has after a particle.
        if not particle or verb not in endings:
            endings[verb] = ending_row(verb, forms)
    return beginnings, endings


def without(particle: str, tense: str, form: str) -> str:
    return form.partition(" ")[0] if tense in (*language("de").tenses, "imperative") else form.removeprefix(particle)


def shortest_keys(rows: dict[str, Row], usual: Row, key: str = "") -> Iterator[tuple[str, Row]]:
    """Beginnings such that each word's longest one has that word's row. All of `rows` begin with `key`."""
    votes = Counter(row for row in rows.values() if len(row[0]) <= len(key))
    best = max(votes, key=lambda row: (votes[row], row == usual, row), default=usual)
    if key and best != usual:
        yield key, (usual := best)
    if all(row == usual for row in rows.values()):
        return
    branches: dict[str, dict[str, Row]] = defaultdict(dict)
    for word, row in rows.items():
        branches[word[: len(key) + 1]][word] = row
    for longer in sorted(branches):
        yield from shortest_keys(branches[longer], usual, longer)


def write(name: str, rows: Iterator[tuple[str, Row]]) -> None:
    text = "".join("\t".join((key, *row)) + "\n" for key, row in rows)
    (DATA / f"{name}.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def build(lang: str, words: set[str]) -> None:
    if lang == "de":
        beginnings, endings = german_rows(words)
        write("de-beginnings", shortest_keys({f"{word}$": row for word, row in beginnings.items()}, ("", "ge")))
    else:
        endings = {word: ending_row(word, conjugated(word, lang)) for word in words}
    backwards = {f"^{word}"[::-1]: row for word, row in endings.items()}
    write(lang, ((key[::-1], row) for key, row in shortest_keys(backwards, NO_VERB)))


if __name__ == "__main__":
    for code in "de", "fr", "es", "it":
        build(code, words_of(code))
