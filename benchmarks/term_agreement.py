"""Whether German terms get the form and the article that a reference gives them. Prints each miss, then the shares.

python benchmarks/term_agreement.py MODEL SET.jsonl...

A case is a term that its row's reference holds in another form than the glossary's, or after an article.

- "put back": the term is set back to its dictionary form in the reference, and its article to another form of that
  article, drawn at random. Fitting must restore the reference.
- "translated": the source is translated with the term. The output is compared where it has the reference's
  construction: the same preposition or none, and the same kind of article or none.
- "left alone": the check of agreement reads each reference with its terms, and must not report it.
"""

import argparse
import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from simplemma import lemmatize

from ppnmt_cli.checks.term_use import term_findings
from ppnmt_cli.evaluation.testsets import PLAIN, Row, read_rows
from ppnmt_cli.files.cache import Cache
from ppnmt_cli.glossary.inject import replace_terms
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.glossary.verify import find_terms
from ppnmt_cli.languages.de.determiners import CONTRACTIONS, PREPOSITIONS
from ppnmt_cli.models.model import Brief
from ppnmt_cli.models.opening import open_model
from ppnmt_cli.pipeline.terms.fitting import decline_copy
from ppnmt_cli.pipeline.writer import Draft, Setup
from ppnmt_cli.protect.prepare import Preparer
from ppnmt_cli.protect.restore import Sentence
from ppnmt_cli.runtime.engine import Engine
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.segments import Check, Segment
from ppnmt_cli.settings import Profile
from ppnmt_cli.workbench.bench import Workbench

GERMAN = Profile("en", "de")
ARTICLES = {"der": "der die das den dem des".split(), "ein": "ein eine einen einem einer eines".split()}  # noqa: SIM905
KINDS = {form: kind for kind, forms in ARTICLES.items() for form in forms}


class Use(NamedTuple):
    start: int
    end: int
    form: str
    article: str
    preposition: str

    @property
    def construction(self) -> tuple[str, str | None]:
        return self.preposition, KINDS.get(self.article)


class Case(NamedTuple):
    row: Row
    term: tuple[str, str]
    wanted: Use


def is_form(word: str, base: str) -> bool:
    """By a lemmatiser and plain endings, so that the grammar under test does not choose its own cases."""
    stem = re.sub("e[rs]?$", "", base) if base.islower() else base
    has_ending = re.fullmatch(rf"{re.escape(stem)}(?:e?[mnrs]?|ern)", word)
    return bool(has_ending) or lemmatize(word, "de") == base


def use_of(term: str, text: str) -> Use | None:
    """None unless the term stands there once, as whole words."""
    words, parts = list(re.finditer(r"[\w-]+|\S", text)), term.split()
    starts = [
        at
        for at in range(len(words) - len(parts) + 1)
        if all(is_form(word[0], part) for word, part in zip(words[at:], parts, strict=False))
    ]
    if len(starts) != 1:
        return None
    (at,) = starts
    before = [word[0].lower() for word in words[:at]]
    while before and re.search("e[mnrs]?$", before[-1]) and words[len(before) - 1][0].islower():
        if before[-1] in KINDS or before[-1] in PREPOSITIONS or lemmatize(before[-1], "de").endswith("n"):
            break
        before.pop()  # An adjective.
    before = " ".join(CONTRACTIONS.get(word, word) for word in before).split()
    article = before.pop() if before and before[-1] in KINDS else ""
    preposition = before[-1] if before and before[-1] in PREPOSITIONS else ""
    start, end = words[at].start(), words[at + len(parts) - 1].end()
    return Use(start, end, text[start:end], article, preposition)


def cases_of(rows: list[Row]) -> Iterator[Case]:
    for row in rows:
        for term in row.terms:
            is_noun = any(map(str.isupper, term[1]))
            if is_noun and (use := use_of(term[1], row.references[PLAIN])) and (use.article or use.form != term[1]):
                yield Case(row, term, use)


def spoiled(case: Case, chance: random.Random) -> str:
    reference, use = case.row.references[PLAIN], case.wanted
    before = reference[: use.start]
    if use.article and (written := re.search(rf"(?i)\b{use.article} $", before)):
        other = chance.choice([form for form in ARTICLES[KINDS[use.article]] if form != use.article])
        before = f"{before[: written.start()]}{other if written[0].islower() else other.capitalize()} "
    return before + case.term[1] + reference[use.end :]


def put_back(bench: Workbench, model: str, cases: list[Case]) -> Iterator[tuple[bool, str]]:
    checkpoint, chance = bench.checkpoint(GERMAN, model), random.Random(0)
    engine = Engine(open_model(checkpoint), Cache())
    preparer = Preparer("en", "de", engine.model.vocabulary, GERMAN.protect, None)
    shared = Setup(engine.model, Brief("en", "de"), preparer, GERMAN.decoding)

    def sentences(case: Case) -> Sequence[Sentence]:
        return preparer.prepare(Segment.build([case.row.source])).sentences

    def fit(case: Case, text: str) -> Task[str]:
        (sentence,) = sentences(case)
        matches = Glossary().match(sentence.text, [case.term])[:1]
        draft = Draft(text, replace_terms(sentence.text, matches), 0.0)
        for match, found in zip(matches, find_terms(matches, text, "de"), strict=True):
            draft = (yield from decline_copy(shared.writer(sentence), draft, match, found)) if found else draft
        return draft.text

    whole = (case for case in cases if len(sentences(case)) == 1)
    tries = [(case, text) for case in whole if (text := spoiled(case, chance)) != case.row.references[PLAIN]]
    outputs = engine.complete(together(fit(*each) for each in tries))
    for (case, text), output in zip(tries, outputs, strict=True):
        yield output == case.row.references[PLAIN], f"{case.row.references[PLAIN]}\n  {text}\n  {output}"


def translated(bench: Workbench, model: str, cases: list[Case]) -> Iterator[tuple[bool, str]]:
    segments = [Segment.build([case.row.source], terms=case.row.terms) for case in cases]
    for case, translation in zip(cases, bench.pipeline(GERMAN, model).translate(segments), strict=True):
        use, wanted = use_of(case.term[1], translation.target), case.wanted
        if use and use.construction == wanted.construction:
            is_right = (use.article, use.form) == (wanted.article, wanted.form)
            yield is_right, f"{case.row.references[PLAIN]}\n  {translation.target}"


def left_alone(bench: Workbench, model: str, cases: list[Case]) -> Iterator[tuple[bool, str]]:
    for case in cases:
        reference, matches = case.row.references[PLAIN], Glossary().match(case.row.source, [case.term])
        findings = term_findings(Glossary(), matches, reference)
        alarms = [finding.message for finding in findings if finding.check is Check.AGREEMENT]
        yield not alarms, f"{reference}\n  {alarms}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("sets", type=Path, nargs="+")
    options = parser.parse_args()
    bench, cases = Workbench(), [case for path in options.sets for case in cases_of(read_rows([path]))]
    for test in put_back, translated, left_alone:
        counts = Counter[bool]()
        for is_right, shown in test(bench, options.model, cases):
            counts[is_right] += 1
            if not is_right:
                print(shown)
        print(f"{test.__name__}: {counts[True]} of {counts.total()} right, from {len(cases)} cases", flush=True)


if __name__ == "__main__":
    main()
