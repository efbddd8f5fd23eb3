"""The article's distractor analysis: does an inline-trained model use true candidates, and ignore random ones?"""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

import regex

from benchmarks.papers.experiment import report
from benchmarks.papers.lexicon_study import BareModel, Study, study_options
from ppnmt_cli.glossary.inject import append_terms
from ppnmt_cli.glossary.matches import TermMatch
from ppnmt_cli.training.recipe import LexiconMode

MAX_DISTRACTOR_WORDS = 4
Candidates = tuple[str, ...]
MIXES: dict[str, Callable[[Candidates, Candidates], Candidates]] = {
    "true": lambda true, false: true,
    "replaced": lambda true, false: false,
    "random first": lambda true, false: false + true,
    "random last": lambda true, false: true + false,
}


def draw(match: TermMatch, pool: Sequence[Candidates], chance: random.Random) -> Candidates:
    """Another headword's candidates. The article matches the part of speech; a capital tells a German noun."""
    others = [candidates for candidates in pool if set(candidates).isdisjoint(match.targets)]
    alike = [candidates for candidates in others if candidates[0][0].isupper() == match.targets[0][0].isupper()]
    return chance.choice(alike or others or [()])


def count_used(outputs: Sequence[str], candidates: Sequence[Sequence[Candidates]]) -> int:
    """How many annotations have a candidate in their row's output, at the start of a word and in any case."""
    return sum(
        any(regex.search(rf"(?<!\w){regex.escape(candidate)}", output, regex.IGNORECASE) for candidate in annotation)
        for output, row in zip(outputs, candidates, strict=True)
        for annotation in row
    )


def main(argv: Sequence[str] | None = None) -> None:
    args = study_options(__doc__).parse_args(argv)
    study, chance = Study(args), random.Random(args.seed)
    elsewhere = [domain for domain in study.tests if domain != args.train_on] or list(study.tests)
    sources = [row.source for domain in elsewhere for row in study.tests[domain]]
    annotated = {source: matches for source in sources if (matches := study.annotator.matches(source))}
    true = [[match.targets for match in matches] for matches in annotated.values()]
    short = (tuple(c for c in each if len(c.split()) <= MAX_DISTRACTOR_WORDS) for row in true for each in row)
    pool = sorted(set(filter(None, short)))
    false = [[draw(match, pool, chance) for match in matches] for matches in annotated.values()]

    outputs = {"baseline, not annotated": BareModel(study.train(None), args).translate(list(annotated))}
    inline = BareModel(study.train(LexiconMode.INLINE), args)
    outputs["inline, not annotated"] = inline.translate(list(annotated))
    for name, mix in MIXES.items():
        texts = []
        for (source, matches), drawn in zip(annotated.items(), false, strict=True):
            mixed = [replace(m, targets=mix(m.targets, other)) for m, other in zip(matches, drawn, strict=True)]
            texts.append(append_terms(source, mixed))
        outputs[f"inline, {name}"] = inline.translate(texts)

    results = [
        {"system": name, "true": count_used(texts, true), "random": count_used(texts, false), "outputs": texts}
        for name, texts in outputs.items()
    ]
    table = [[result["system"], result["true"], result["random"]] for result in results]
    report(args, "distractors", ["model and annotations", "true candidate used", "random one used"], table, results)
    print(f"\nOf {sum(map(len, true)):,} annotations in {len(annotated):,} rows of {', '.join(elsewhere)}.")


if __name__ == "__main__":
    main()
