"""The register bags with no model, on human translations. Prints Markdown rows.

python benchmarks/register_rules.py DATA [--split test] [--languages es it] [--only contrast harm] [--show]

Where a bag offers several wordings, the first is taken.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from ppnmt_cli.bags.matching import match_bag
from ppnmt_cli.bags.revision import edits_of
from ppnmt_cli.bags.syntax import Bag, read_bag
from ppnmt_cli.edits import apply_cheapest
from ppnmt_cli.evaluation.measures import Label, register_label, strip_marks
from ppnmt_cli.evaluation.testsets import OPPOSITES, PLAIN, read_rows
from ppnmt_cli.languages.tokens import plain_spelling
from ppnmt_cli.paths import bundled_dir

LANGUAGES = ("de", "fr", "es", "it", "hi")
PLAIN_TEXTS = {"de": "domain/*.en-de.jsonl", "fr": "terms/tico19.en-fr.jsonl"}


def revised(bag: Bag, source: str, text: str, lang: str) -> str:
    reading = match_bag(bag, source, text, lang)
    return apply_cheapest(text, edits_of(text, reading.words, reading.choices))


def contrast(options: argparse.Namespace) -> Iterator[str]:
    """Shares of the rows: those that come out in the wanted register alone; those whose wanted reference is in it
    alone, since the rule misses a word that touches a punctuation mark; the first among the second; and those that
    come out as that reference word for word."""
    spelling = plain_spelling if options.mend_typos else str
    for lang in options.languages:
        rows = read_rows([options.data / f"formality/{options.split}.en-{lang}.jsonl"])
        for side in ("informal", "formal"):
            bag = read_bag(bundled_dir("bags") / f"{side}-{lang}.txt")
            reached = ceiling = both = exact = 0
            for row in rows:
                wanted, other = (spelling(row.references[each]) for each in (side, OPPOSITES[side]))
                output = revised(bag, row.source, strip_marks(other), lang)
                is_reached = register_label(output, wanted, other) is Label.WANTED
                is_reachable = register_label(strip_marks(wanted), wanted, other) is Label.WANTED
                reached += is_reached
                ceiling += is_reachable
                both += is_reached and is_reachable
                exact += output.lower().split() == strip_marks(wanted).lower().split()
                if options.show and is_reachable and not is_reached:
                    yield f"{row.source}\n{output}\n{wanted}\n"
            shares = reached / len(rows), ceiling / len(rows), both / ceiling, exact / len(rows)
            yield f"| `{side}-{lang}` | {len(rows)} | {' | '.join(f'{share:.3f}' for share in shares)} |"


def harm(options: argparse.Namespace) -> Iterator[str]:
    """How many human translations with no informal word a formal bag changes."""
    for lang in (lang for lang in options.languages if lang in PLAIN_TEXTS):
        formal, informal = (read_bag(bundled_dir("bags") / f"{side}-{lang}.txt") for side in ("formal", "informal"))
        rows = [row for path in sorted(options.data.glob(PLAIN_TEXTS[lang])) for row in read_rows([path])]
        pairs = [(row.source, row.references[PLAIN]) for row in rows]
        pairs = [pair for pair in pairs if not match_bag(informal, *pair, lang, use_pairs=False).hits]
        changed = [(source, old, new) for source, old in pairs if (new := revised(formal, source, old, lang)) != old]
        if options.show:
            yield from ("".join(f"{text}\n" for text in texts) for texts in changed)
        yield f"| `formal-{lang}` | {len(pairs)} | {len(changed)} |"


PARTS = {"contrast": contrast, "harm": harm}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("train", "test"), default="test")
    parser.add_argument("--languages", nargs="+", choices=LANGUAGES, default=LANGUAGES)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--mend-typos", action="store_true", help="drop Hindi references' doubled marks and joiners")
    parser.add_argument("--show", action="store_true", help="print the rows that fail")
    options = parser.parse_args()
    for part in options.only:
        for line in PARTS[part](options):
            print(line, flush=True)


if __name__ == "__main__":
    main()
