"""Register, gender, domain and term quality, and what each part of the steering adds. Prints Markdown rows.

python benchmarks/quality.py MODEL DATA [--rows N] [--only NAME...] [--save DIR]
"""

import argparse
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from simplemma import lemmatize

from ppnmt_cli.bags.bag import Bags
from ppnmt_cli.bags.building import bag_text, contrastive, tfidf
from ppnmt_cli.bags.registers import forms_of_address
from ppnmt_cli.evaluation.comparison import Comparison, Result
from ppnmt_cli.evaluation.testsets import Row, read_rows
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.settings import PRESETS, BagRef, Decoding, LexiconRef, Perturbation, Profile
from ppnmt_cli.workbench.bench import Workbench

FREEDICT = Path("/usr/share/dictd/freedict-eng-deu.index")
DOMAINS = ("medical", "software", "news")
NO_PERTURBATION = Perturbation(iterations=0)
ABLATIONS = {
    "thesis preset": PRESETS["thesis"],
    "default": Decoding(),
    "greedy": Decoding(beam=1),
    "no perturbation": Decoding(perturbation=NO_PERTURBATION),
    "no shift": Decoding(shift=False),
    "no verification": Decoding(verify=False),
    "no pairs": Decoding(pairs=False),
    "no pairs, no perturbation": Decoding(pairs=False, perturbation=NO_PERTURBATION),
}


@dataclass(frozen=True)
class Bench:
    model: str
    data: Path
    size: int | None
    save: Path | None

    def rows(self, name: str) -> list[Row]:
        """Evenly spaced, since the sets are ordered by topic."""
        rows = read_rows([self.data / f"{name}.jsonl"])
        size = min(self.size or len(rows), len(rows))
        return [rows[index * len(rows) // size] for index in range(size)]

    def measure(self, label: str, rows: Sequence[Row], profile: Profile, reference: str, terms: bool = True) -> str:
        comparison = Comparison(rows, terms=terms)
        before = comparison.measure_unadapted(profile, reference, self.model)
        after = comparison.measure(profile, reference, self.model)
        if self.save:
            triples = zip(rows, before.outputs, after.outputs, strict=True)
            text = "".join(f"{row.source}\n{old}\n{new}\n\n" for row, old, new in triples)
            (self.save / f"{label}.txt").write_text(text, encoding="utf-8")
        cells = (f"{old} → {new}" for old, new in zip(figures(before), figures(after), strict=True))
        return f"| {label} | {len(rows)} | {' | '.join(cells)} |"


def figures(result: Result) -> list[str]:
    """Accuracy and coverage, or the term rate, where they apply; then BLEU, chrF and flagged rows."""
    scores = result.scores
    sides = scores.register or scores.gender
    shares = [sides.accuracy, sides.coverage] if sides else [scores.term_rate] if scores.term_rate else []
    return [
        *(f"{share or 0:.3f}" for share in shares),
        *(f"{metric.score:.1f}" for metric in (scores.bleu, scores.chrf)),
        str(result.flagged),
    ]


def contrasts(folder: str, *sides: str) -> Callable[[Bench], Iterator[str]]:
    def run(bench: Bench) -> Iterator[str]:
        for lang in ("de", "fr"):
            for side in sides:
                name = f"{side}-{lang}"
                yield bench.measure(name, bench.rows(f"{folder}/test.en-{lang}"), load_profile(name), side)

    return run


def domains(bench: Bench) -> Iterator[str]:
    for domain in ("medical", "software"):
        rows = bench.rows(f"domain/{domain}.test.en-de")
        yield bench.measure(f"{domain}-de", rows, load_profile(f"{domain}-de"), "reference")


def terms(bench: Bench) -> Iterator[str]:
    for name, lang in (("wmt25", "de"), ("iate414", "de"), ("tico19", "fr")):
        yield bench.measure(name, bench.rows(f"terms/{name}.en-{lang}"), Profile("en", lang), "reference")


def one_glossary(bench: Bench) -> Iterator[str]:
    """Every wmt25 term that has one translation throughout the set. Only those are counted."""
    targets: dict[str, dict[str, tuple[str, str]]] = defaultdict(dict)
    for row in replace(bench, size=None).rows("terms/wmt25.en-de"):
        for source, target in row.terms:
            targets[source.lower()].setdefault(target.lower(), (source, target))
    entries = {source: next(iter(found.values())) for source, found in targets.items() if len(found) == 1}
    rows = bench.rows("terms/wmt25.en-de")
    rows = [replace(row, terms=tuple(term for term in row.terms if term[0].lower() in entries)) for row in rows]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "wmt25.tsv")
        path.write_text("".join(f"{source}\t{target}\n" for source, target in entries.values()), encoding="utf-8")
        profile = Profile("en", "de", glossaries=(LexiconRef(path),))
        yield bench.measure("wmt25 as one glossary", rows, profile, "reference", terms=False)
        outputs = Comparison(rows, terms=False).measure(profile, "reference", bench.model).outputs
    found = [
        target.lower() in output.lower() or stands_in(output, target, "de")
        for row, output in zip(rows, outputs, strict=True)
        for source, target in row.terms
        if stands_in(row.source, source, "en")
    ]
    yield f"In any form, of those that stand as words: {sum(found)} of {len(found)}, {sum(found) / len(found):.3f}"


def stands_in(text: str, term: str, lang: str) -> bool:
    """By a lemmatiser alone, so that the product's own matching is not its judge."""

    def readings(text: str) -> list[set[str]]:
        words = re.findall(r"\w+", text)
        return [{word.lower(), word.lower().removesuffix("s"), lemmatize(word, lang).lower()} for word in words]

    words, parts = readings(text), readings(term)
    starts = range(len(words) - len(parts) + 1)
    return any(all(word & part for word, part in zip(words[at:], parts, strict=False)) for at in starts)


def dictionary(bench: Bench) -> Iterator[str]:
    profile = Profile("en", "de", glossaries=(LexiconRef(FREEDICT, binding=False),))
    yield bench.measure("advisory FreeDict", bench.rows("domain/medical.test.en-de"), profile, "reference")


def good_drafts(bench: Bench) -> Iterator[str]:
    """How many drafts with no informal word a formal profile changes, in greedy search."""
    rows = [row for domain in DOMAINS for row in bench.rows(f"domain/{domain}.test.en-de")]
    for lang in ("de", "fr"):
        profile = replace(load_profile(f"formal-{lang}"), decoding=Decoding(beam=1))
        informal = Bags(profile.bags, 1.0, lang)
        made = Workbench().pipeline(profile, bench.model).translate([row.source for row in rows], unadapted=True)
        texts = [(row.source, each.unadapted or "", each.target) for row, each in zip(rows, made, strict=True)]
        good = [(source, draft, result) for source, draft, result in texts if not informal.unwanted(source, draft)]
        changed = [(source, draft, result) for source, draft, result in good if result != draft]
        if bench.save:
            text = "".join(f"{source}\n{draft}\n{result}\n\n" for source, draft, result in changed)
            (bench.save / f"changed-{lang}.txt").write_text(text, encoding="utf-8")
        yield f"| {profile.name} | {len(good)} | {len(changed)} |"


def built_bags(bench: Bench) -> Iterator[str]:
    """Bags as `bag build` makes them from each domain's training text, on that domain and on news, in greedy search."""
    texts = {
        domain: [row.references["reference"] for row in read_rows([bench.data / f"domain/{domain}.train.en-de.jsonl"])]
        for domain in ("medical", "software")
    }
    built = {
        "medical": tfidf(texts["medical"], [], "de", 30),
        "software": contrastive(texts["software"], [texts["medical"]], "de", 30),
    }
    with tempfile.TemporaryDirectory() as folder:
        for domain, weights in built.items():
            path = Path(folder, f"{domain}.txt")
            path.write_text(bag_text(weights, domain, forms_of_address("de")), encoding="utf-8")
            profile = Profile("en", "de", bags=(BagRef(path),), decoding=Decoding(beam=1))
            for name in (domain, "news"):
                yield bench.measure(
                    f"{domain} bag on {name}", bench.rows(f"domain/{name}.test.en-de"), profile, "reference"
                )


def ablation(bench: Bench) -> Iterator[str]:
    for label, decoding in ABLATIONS.items():
        profile = replace(load_profile("informal-de"), decoding=decoding)
        yield bench.measure(label, bench.rows("formality/test.en-de"), profile, "informal")


PARTS = {
    "register": contrasts("formality", "informal", "formal"),
    "gender": contrasts("gender", "feminine", "masculine"),
    "domains": domains,
    "good-drafts": good_drafts,
    "built-bags": built_bags,
    "terms": terms,
    "one-glossary": one_glossary,
    "dictionary": dictionary,
    "ablation": ablation,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, help="use this many rows of each set")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--save", type=Path, help="write each source, unadapted and adapted text to this folder")
    options = parser.parse_args()
    if options.save:
        options.save.mkdir(parents=True, exist_ok=True)
    for part in options.only:
        for line in PARTS[part](Bench(options.model, options.data, options.rows, options.save)):
            print(line, flush=True)


if __name__ == "__main__":
    main()
