"""What the experiments share: their options, training, and the files that they leave."""

import hashlib
import json
import random
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ppnmt_cli.evaluation.measures import strip_marks
from ppnmt_cli.evaluation.testsets import PLAIN, Row, read_rows
from ppnmt_cli.models.store import choose_model
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.settings import Profile
from ppnmt_cli.training.examples import Pair
from ppnmt_cli.training.outputs import Outputs
from ppnmt_cli.training.recipe import Method, Recipe

log = partial(print, file=sys.stderr, flush=True)


def common_options(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the data folder; docs/results.md gives its layout")
    parser.add_argument("--model", required=True, help="a Hugging Face model or a folder")
    parser.add_argument("--work", type=Path, required=True, help="for trained weights, which are reused, and results")
    parser.add_argument("--source", default="en")
    parser.add_argument("--target", default="de")
    parser.add_argument("--test-rows", type=int, help="use the first N rows of each test set")
    parser.add_argument("--beam", type=int, default=1, help="the thesis used 1 and the article 10")
    parser.add_argument("--method", type=Method, choices=list(Method), default=Method.LORA, help="both papers: full")
    parser.add_argument("--epochs", type=int, help="by default, as `ppnmt adapt` chooses")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--device", default="auto")
    return parser


def load_rows(args: Namespace, name: str) -> list[Row]:
    """`name` is such as "domain/medical.test"."""
    return read_rows([args.data / f"{name}.{args.source}-{args.target}.jsonl"])


def sample_pairs(rows: Sequence[Row], size: int | None, seed: int, reference: str = PLAIN) -> list[Pair]:
    """A smaller sample is a part of every larger one."""
    shuffled = random.Random(seed).sample(rows, len(rows)) if size is not None else rows
    return [(row.source, strip_marks(row.references[reference])) for row in shuffled[:size]]


def recipe_of(args: Namespace) -> Recipe:
    return Recipe(args.method, epochs=args.epochs, seed=args.seed, max_steps=sys.maxsize)


def at_beam(profile: Profile, beam: int) -> Profile:
    return replace(profile, decoding=replace(profile.decoding, beam=beam))


def train(args: Namespace, name: str, pairs: Sequence[Pair], base: Profile, recipe: Recipe) -> Profile:
    """`base` with trained weights. The same training is done only once in a work folder."""
    checkpoint = choose_model(base.models[:1], log)
    files = [path.read_bytes() for path in (*(ref.path for ref in base.glossaries), base.adapter) if path]
    key = hashlib.sha256(repr((pairs, files, bool(base.bags), recipe, checkpoint.fingerprint)).encode()).hexdigest()[:8]
    outputs = Outputs(args.work / f"{name}-{key}.yaml", recipe)
    if not outputs.profile.exists():
        from ppnmt_cli.training.train import Training

        log(f"Training {name} on {len(pairs):,} pairs")
        training = Training(pairs, base, checkpoint, recipe, args.device, log)
        log(*training.run())
        outputs.write(outputs.settings(base, checkpoint), training.write_weights)
    trained = load_profile(outputs.profile)
    return replace(base, name=name, models=trained.models, adapter=trained.adapter, injection=trained.injection)


def report(args: Namespace, name: str, header: Sequence[str], rows: Iterable[Sequence[Any]], results: Any) -> None:
    """Print a Markdown table, and keep the unrounded results with the options that gave them."""
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(map(str, cells))} |")
    args.work.mkdir(parents=True, exist_ok=True)
    text = json.dumps({"options": vars(args), "results": results}, indent=2, default=str)
    (args.work / f"{name}.json").write_text(text, encoding="utf-8")
