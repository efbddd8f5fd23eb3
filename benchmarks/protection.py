"""How much survives translation when real strings are salted with placeholders, and what protection costs in BLEU.

python benchmarks/protection.py MODEL DATA [--split train] [--rows 320] [--news 500] [--labels 750] [--outputs FILE]
"""

import argparse
import json
import random
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import sacrebleu

from ppnmt_cli.files.cache import Cache
from ppnmt_cli.models.model import Brief, Write
from ppnmt_cli.models.opening import open_model
from ppnmt_cli.models.store import choose_model
from ppnmt_cli.runtime.engine import Engine
from ppnmt_cli.settings import Profile
from ppnmt_cli.translator import Translator

PROFILE = Profile("en", "de")
SENTENCES = {"train": "formality/train.en-de.jsonl", "test": "domain/news.test.en-de.jsonl"}
SALT = {
    "printf": ["%s", "%1$d", "%(name)s", "%.2f", "%@"],
    "braces": ["{0}", "{folder}", "{{user}}", "{total, number}"],
    "shell": ["$HOME", "${PREFIX}", "%TEMP%"],
    "shortcode": [":smile:", ":warning:"],
    "address": ["https://example.org/a?b=1&c=2", "help@example.org", "www.example.net/faq"],
    "path": ["/etc/app/main.conf", "C:\\Data\\report.docx", "~/notes.txt"],
    "code": ["KT-4409127", "v2.14.3", "0x1F4A", "max_retry_count"],
    "number": ["7,204,118.35", "90417", "0.075"],
    "emoji": ["📦", "✅", "👍🏽", "🇨🇭"],
    "letters": ["Łódź", "Škoda", "東京", "Ελλάδα"],
    "symbol": ["<", "≥", "±", "§", "m²"],
    "special token": ["</s>", "<pad>", "<extra_id_0>"],
    "tags": ["<b> </b>", '<a href="/x?y=1"> </a>', "<em> </em>"],
}
LABELS = "domain/software.test.en-de.jsonl", "memory/postgres.test.en-de.jsonl"
_EDGE_DASH = re.compile(r"^[-–]|[-–]\.?$")
_ARTICLES = {"the", "a", "an", "this", "your", "to", "of", "in", "for", "with", "from"}


def read_rows(path, count):
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    return random.Random(0).sample(rows, min(count, len(rows)))


def salt(text, chance):
    """The text with one to three items, each after an article or preposition if there is one, and those items."""
    words = text.split()
    items = {kind: chance.choice(SALT[kind]) for kind in chance.sample(list(SALT), chance.randint(1, 3))}
    if "tags" in items:
        at = chance.choice([at for at, word in enumerate(words) if word.isalpha()] or [0])
        words[at] = words[at].join(items["tags"].rsplit(" ", 1))
    for item in (item for kind, item in items.items() if kind != "tags"):
        places = [at + 1 for at, word in enumerate(words) if word.lower() in _ARTICLES]
        words.insert(chance.choice(places or range(len(words) + 1)), item)
    return " ".join(words), items


def is_kept(kind, item, source, target):
    """By plain comparison, with none of the product's own patterns or checks."""
    if kind == "tags":
        opening, closing = item.rsplit(" ", 1)
        patterns = re.escape(opening), re.escape(closing), rf"{re.escape(opening)}.*\w.*{re.escape(closing)}"
        is_ordered = target.find(opening) < target.rfind(closing)
        return is_ordered and all(len(re.findall(each, target)) == len(re.findall(each, source)) for each in patterns)
    # A number may take the target language's separators.
    pattern = r"[.,\s]".join(re.split("[.,]", item)) if kind == "number" else re.escape(item)
    pattern = rf"{pattern}(?![^\W_])" if item[-1].isalnum() else pattern
    # A link that runs into a compound, "example.org/faq-Seite", is broken.
    pattern = rf"{pattern}(?!-\w)" if kind in ("address", "path") else pattern
    return len(re.findall(pattern, target)) == len(re.findall(pattern, source))


def translate_unprotected(model, texts):
    """The same model and search, given each line as it is."""
    engine = Engine(open_model(choose_model([model])), Cache())

    def task():
        return (yield [Write(text, Brief(PROFILE.source, PROFILE.target), PROFILE.decoding) for text in texts])

    return [best.text.replace("\ufffd", "") for best, *_ in engine.complete(task())]


def measure_salted(model, texts):
    chance = random.Random(0)
    sources, salts = zip(*(salt(text, chance) for text in texts), strict=True)
    translations = list(Translator(PROFILE, model=model).translate(sources))
    bare = translate_unprotected(model, sources)
    shares, lost = Counter(), Counter()
    for source, items, translation, unprotected in zip(sources, salts, translations, bare, strict=True):
        missing = [kind for kind, item in items.items() if not is_kept(kind, item, source, translation.target)]
        flagged = any(finding.check in ("placeholder", "number", "letter") for finding in translation.findings)
        lost.update(missing)
        shares["kept without protection"] += all(is_kept(*each, source, unprotected) for each in items.items())
        shares["kept"] += not missing
        shares["kept, and not flagged"] += not missing and not flagged
        shares["kept or flagged"] += not missing or flagged
    print(f"{len(sources)} salted strings, {sum(map(len, salts))} items. Strings with every item")
    for name, count in shares.items():
        print(f"  {name:<26}{count / len(sources):.1%}")
    print(f"  items lost: {dict(lost) or 'none'}")
    return translations


def measure_news(model, rows):
    sources, references = [row["source"] for row in rows], [[row["reference"] for row in rows]]
    translations = list(Translator(PROFILE, model=model).translate(sources))
    unstyled = Translator(replace(PROFILE, typography=False), model=model).translate(sources)
    print(f"{len(rows)} plain news sentences")
    for name, outputs in (
        ("without protection", translate_unprotected(model, sources)),
        ("with protection", [translation.target for translation in unstyled]),
        ("and typography", [translation.target for translation in translations]),
    ):
        bleu, chrf = sacrebleu.corpus_bleu(outputs, references), sacrebleu.corpus_chrf(outputs, references)
        # sacreBLEU counts a straight quotation mark as a word, and „ as part of one. The references have both.
        straight = sacrebleu.corpus_bleu(straightened(outputs), [straightened(references[0])])
        print(f"  {name:<26}BLEU {bleu.score:.2f}  chrF {chrf.score:.2f}  BLEU, marks straight {straight.score:.2f}")
    findings = Counter(finding.check.value for translation in translations for finding in translation.findings)
    print(f"  findings: {dict(findings) or 'none'}")
    return translations


def straightened(texts):
    return [re.sub("[„“”]", '"', text) for text in texts]


def measure_labels(model, sources):
    translations = list(Translator(PROFILE, model=model).translate(sources))
    print(f"{len(sources)} interface strings")
    for name, outputs in (
        ("without protection", translate_unprotected(model, sources)),
        ("with protection", [translation.target for translation in translations]),
    ):
        pairs = list(zip(sources, outputs, strict=True))
        stops = sum(output.endswith(".") and not source.endswith(".") for source, output in pairs)
        dashes = sum(bool(_EDGE_DASH.search(output)) and not _EDGE_DASH.search(source) for source, output in pairs)
        print(f"  {name:<26}{stops} added full stops, {dashes} stray dashes")
    return translations


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model")
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=list(SENTENCES), default="test")
    parser.add_argument("--rows", type=int, default=320, help="half interface strings, half sentences")
    parser.add_argument("--news", type=int, default=500, help="0 leaves out the BLEU comparison")
    parser.add_argument("--labels", type=int, default=750, help="0 leaves out the endings of interface strings")
    parser.add_argument("--outputs", type=Path, help="where to write each source, translation and its findings")
    options = parser.parse_args()

    files = f"domain/software.{options.split}.en-de.jsonl", SENTENCES[options.split]
    texts = [row["source"] for name in files for row in read_rows(options.data / name, options.rows // 2)]
    translations = measure_salted(options.model, texts)
    if options.news:
        translations += measure_news(options.model, read_rows(options.data / SENTENCES["test"], options.news))
    if options.labels:
        labels = [row["source"] for name in LABELS for row in read_rows(options.data / name, options.labels)]
        translations += measure_labels(options.model, labels[: options.labels])
    if options.outputs:
        records = (
            [each.segment.display(), each.target, *(f"{found.check}: {found.message}" for found in each.findings)]
            for each in translations
        )
        options.outputs.write_text("".join("\n".join(record) + "\n\n" for record in records), encoding="utf-8")


if __name__ == "__main__":
    main()
