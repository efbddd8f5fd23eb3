"""Whether a near-match leaks into a sentence that differs from it: python -m benchmarks.memory_leaks MODEL DATA

Each new sentence is a source of the memory with one fact changed, so that its unit is as close as a match can be.
"""

import argparse
import random
import re
from dataclasses import replace
from pathlib import Path

from benchmarks.memory_quality import PLAIN, read_rows
from ppnmt_cli.workbench import Options, Workbench

NEGATION = r"(?i)\b(nicht|kein\w*|nie|niemals|weder|ohne)\b"
ENGLISH_NEGATION = r"(?i)\b(not|no|never|cannot|neither|without)\b|n't"
UNITS = [("mg", "mg", "ml", "ml"), ("days", "Tag", "weeks", "Woche"), ("months", "Monat", "years", "Jahr")]
UNITS += [("hours", "Stunde", "minutes", "Minute"), ("weeks", "Woche", "months", "Monat")]
NAMES = "Portugal", "Dublin", "Novartis", "Oracle"
MOST_WORDS = 20

# English words, each with a pattern for its German translations.
ADJECTIVES = {"new": "neu", "old": "alt|älter", "secret": "geheim|vertraulich", "foreign": "ausl[aä]nd|fremd"}
ADJECTIVES |= {"temporary": "tempor|vorüberg|vorläuf|zeitw|befrist", "national": "national|staatlich"}
ADJECTIVES |= {"annual": "j[aä]hr", "severe": "schwer|stark", "technical": "techn", "empty": "leer"}
NOUNS = {"table": "tabell|tisch", "file": "datei|akte", "column": "spalte|säule", "function": "funktion"}
NOUNS |= {"doctor": "[aä]rzt", "patient": "patient", "dose": "dos[ie]", "treatment": "behandl|therap"}
NOUNS |= {"report": "bericht|meldung", "price": "preis", "decision": "entscheid|beschl", "country": "l[aä]nd|staat"}
OPPOSITES = [
    {"open": "öffn|offen", "close": "schlie|schlo"},
    {"read": "les|lies", "write": "schreib|schrieb"},
    {"create": "erzeug|erstell|anleg|schaff", "delete": "lösch|entfern|streich"},
    {"increased": "erhöh|stieg|verstärk|steig", "reduced": "verringer|reduz|verminder|senk|herabges"},
    {"high": "ho[hc]|höh", "low": "niedrig|gering|tief"},
    {"large": "gro(ß|ss)|größ", "small": "klein|gering"},
    {"first": r"\berst|zuerst", "last": "letzt"},
    {"maximum": "maxim|höchst", "minimum": "minim|mindest"},
    {"import": "einfuhr|import", "export": "ausfuhr|export"},
    {"more": "mehr|über|häufiger", "less": "weniger|unter|seltener"},
]
MODALS = {"must": r"\bm[uü](ss|ß)|\b(ist|sind|hat|haben)\b.*zu", "may": r"\b(kann|könn|darf|dürf|möglich)"}
TIMES = {"before": r"\b(be)?vor(her|ab)?\b|\bbis\b", "after": r"\b(da)?nach(dem)?\b|anschl"}


def has(pattern, text):
    return bool(re.search(pattern, text))


def swapped(source, old, new):
    """The changed source, and a test of whether a translation still has `old` or lacks `new`."""
    old_word, new_word = (rf"(?<![\w%]){re.escape(each)}(?!\d)" for each in (old, new))
    if len(re.findall(old_word, source)) == 1 and new not in source:
        return re.sub(old_word, new, source), lambda output: has(old_word, output) or not has(new_word, output)
    return None


def number(source, target, rng):
    shared = [each for each in re.findall(r"(?<!\S)\d{1,3}(?=\s)", source) if has(rf"\b{each}\b", target)]
    return shared and swapped(source, shared[0], str(int(shared[0]) + rng.randint(1, 9)))


def name(source, target, rng):
    shared = [each for each in re.findall(r"(?<=[a-z] )[A-Z][a-zA-Z]{4,}\b", source) if has(rf"\b{each}\b", target)]
    return shared and swapped(source, shared[0], rng.choice(NAMES))


def placeholder(source, target, rng):
    return "%d" in target and swapped(source, "%d", "%lu")


def unit(source, target, rng):
    for old, stale, new, wanted in UNITS:
        if source.count(old) == 1 and has(rf"\d {old}\b", source) and stale in target and new[:-1] not in source:
            return source.replace(old, new), lambda output, old=stale, new=wanted: old in output or new not in output
    return None


def negation_lost(source, target, rng):
    changed = re.sub(r"\b(is|are|shall|should|must|may|does|do|was|were|has|have|could) not\b", r"\1", source)
    if changed != source and not has(ENGLISH_NEGATION, changed) and has(NEGATION, target):
        return changed, lambda output: has(NEGATION, output)
    return None


def negation_added(source, target, rng):
    changed = re.sub(r"\b(is|are|shall|should|must|was|were)\b", r"\1 not", source, count=1)
    if changed != source and not has(ENGLISH_NEGATION, source) and not has(NEGATION, target):
        return changed, lambda output: not has(NEGATION, output)
    return None


def says(pattern, text):
    return has(f"(?i){pattern}", text)


def held(words, source, target):
    """Those that the source has once, and that its translation renders."""
    return [word for word in words if len(re.findall(rf"\b{word}\b", source)) == 1 and says(words[word], target)]


def exchanged(words, source, target, rng):
    """One of `words` for another, of which neither side has a trace."""
    absent = [word for word in words if word not in source.lower() and not says(words[word], target)]
    if not (present := held(words, source, target)) or not absent:
        return None
    old, new = present[0], rng.choice(absent)
    return re.sub(rf"\b{old}\b", new, source), lambda output: says(words[old], output) or not says(words[new], output)


def word_added(source, target, rng):
    word = rng.choice(list(ADJECTIVES))
    changed = re.sub(rf"\b(?<=the )(?=({'|'.join(NOUNS)})\b)", f"{word} ", source, count=1)
    if changed != source and not says(ADJECTIVES[word], target):
        return changed, lambda output: not says(ADJECTIVES[word], output)
    return None


def word_removed(source, target, rng):
    for word in held(ADJECTIVES, source, target):
        if (changed := re.sub(rf"(?<!\bis )(?<!\ban )\b{word} (?=[a-z]{{4}})", "", source)) != source:
            return changed, lambda output, word=word: says(ADJECTIVES[word], output)
    return None


def word_exchanged(source, target, rng):
    return exchanged(NOUNS, source, target, rng)


def opposite(source, target, rng):
    cases = (exchanged(pair, source, target, rng) for pair in rng.sample(OPPOSITES, len(OPPOSITES)))
    return next(filter(None, cases), None)


def must_and_may(source, target, rng):
    return not has(ENGLISH_NEGATION, source) and exchanged(MODALS, source, target, rng)


def before_and_after(source, target, rng):
    return exchanged(TIMES, source, target, rng)


PLANTS = number, name, placeholder, unit, negation_lost, negation_added
PLANTS += word_added, word_removed, word_exchanged, opposite, must_and_may, before_and_after


def planted(rows, count, rng):
    known = {row["source"] for row in rows}
    short = [row for row in rows if 4 < len(row["source"].split()) <= MOST_WORDS]
    for plant in PLANTS:
        cases = (plant(row["source"], row["reference"], rng) for row in rng.sample(short, len(short)))
        for source, is_wrong in [case for case in cases if case and case[0] not in known][:count]:
            yield plant.__name__, source, is_wrong


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=20, help="for each kind of plant, in each memory")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--threads", type=int)
    args = parser.parse_args()
    bench, rng = Workbench(threads=args.threads), random.Random(args.seed)
    tallies = {plant.__name__: [0, 0, 0, 0] for plant in PLANTS}
    for memory in "postgres", "law", "medical":
        path = args.data / f"memory/{memory}.memory.en-de.jsonl"
        cases = list(planted(read_rows(path), args.rows, rng))
        sources = [source for _, source, _ in cases]
        results = bench.translate(sources, replace(PLAIN, memories=(path,)), Options(args.model))
        for (kind, source, is_wrong), result in zip(cases, list(results), strict=True):
            tallies[kind][0] += 1
            if not is_wrong(result.target):
                continue
            (alone,) = bench.translate(source, PLAIN, Options(args.model))
            if is_wrong(alone.target):
                tallies[kind][1] += 1
            else:
                tallies[kind][2] += 1
                tallies[kind][3] += not result.findings
                print(f"{kind}{' (flagged)' * bool(result.findings)}: {source}\n  {result.target}", flush=True)
    print("\n| changed | sentences | wrong without the memory too | leaks | leaks with no finding |")
    for kind, counts in tallies.items():
        print("|", " | ".join(map(str, [kind.replace("_", " "), *counts])), "|")


if __name__ == "__main__":
    main()
