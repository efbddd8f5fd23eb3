"""The article's setting: a dictionary, models trained with it, and plain beam search on annotated sources.

The translator is bypassed. It would judge rarity by general word frequencies, repair leaks and enforce terms, and
the article measures what the model does alone.
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from benchmarks.papers.experiment import common_options, load_rows, log, recipe_of, sample_pairs, train
from ppnmt_cli.decoding.guide import Job
from ppnmt_cli.decoding.search import Search
from ppnmt_cli.files.atomic import write_atomically
from ppnmt_cli.glossary.entries import Entry, TermList
from ppnmt_cli.glossary.termbase import Glossary
from ppnmt_cli.glossary.tsv import to_tsv
from ppnmt_cli.languages.frequencies import word_frequencies
from ppnmt_cli.languages.words import fold
from ppnmt_cli.models.adapter import Adapter
from ppnmt_cli.models.seq2seq.loading import load_network
from ppnmt_cli.models.seq2seq.vocabulary import load_vocabulary
from ppnmt_cli.models.store import choose_model
from ppnmt_cli.settings import Decoding, LexiconRef, Profile
from ppnmt_cli.training.annotation import Annotator
from ppnmt_cli.training.examples import hold_out, sentence_pairs
from ppnmt_cli.training.recipe import LexiconMode, Recipe


def study_options(description: str | None) -> ArgumentParser:
    parser = common_options(description)
    parser.add_argument("--lexicon", type=Path, required=True, help="a dictionary, such as FreeDict's .index file")
    parser.add_argument("--train-on", default="medical", help="the domain to train on")
    parser.add_argument("--test-on", nargs="+", default=["medical", "software", "news"])
    parser.add_argument("--train-rows", type=int, help="train on a sample of N pairs")
    parser.add_argument("--rare-below", type=int, default=Recipe.rare_below, help="the article's k")
    parser.add_argument(
        "--trim",
        type=int,
        metavar="N",
        help="for a small run: keep only the headwords that the sources use and that are uncommon in general text, "
        "each with its first N candidates",
    )
    parser.add_argument("--uncommon", type=float, default=2e-5, help="for --trim: a share of running text")
    return parser


class Study:
    def __init__(self, args: Namespace) -> None:
        self.args = args
        self.pairs = sample_pairs(load_rows(args, f"domain/{args.train_on}.train"), args.train_rows, args.seed)
        self.tests = {domain: load_rows(args, f"domain/{domain}.test")[: args.test_rows] for domain in args.test_on}
        sources = [*(source for source, _ in self.pairs), *(row.source for rows in self.tests.values() for row in rows)]
        self.lexicon = LexiconRef(self._trimmed(sources) if args.trim else args.lexicon, binding=False)
        sentences, _ = sentence_pairs(hold_out(self.pairs, args.seed)[0], args.source, args.target)
        self.glossary = Glossary.load([self.lexicon], args.source, args.target, log)
        self.annotator = Annotator(self.glossary, (source for source, _ in sentences), args.rare_below)
        self.stock = Profile(args.source, args.target, models=(args.model,))

    def train(self, mode: LexiconMode | None) -> Profile:
        """A combined mode goes on from the model of its concat mode, which saves training that twice."""
        args, start, name = self.args, self.stock, f"{self.args.train_on}-{mode or 'baseline'}"
        if mode and mode.annotates and mode.concatenates:
            start, mode = self.train(LexiconMode(mode.partition("+")[2])), LexiconMode.INLINE
        recipe = replace(recipe_of(args), lexicon_mode=mode, rare_below=args.rare_below, lexicon_pairs=10**9)
        base = replace(start, glossaries=(self.lexicon,) if mode else ())
        return train(args, name, self.pairs, base, recipe)

    def _trimmed(self, sources: Iterable[str]) -> Path:
        """A few hundred pairs make nearly every word rare, and are drowned by a whole dictionary."""
        args = self.args
        known = word_frequencies(args.source)
        whole = Glossary.load(
            [LexiconRef(args.lexicon, binding=False)],
            args.source,
            args.target,
            is_rare=lambda word: known.get(fold(word), 0) < args.uncommon,
        )
        found = {match.headword: match.targets for source in sources for match in whole.match(source) if match.targets}
        entries = [Entry(headword, targets[: args.trim]) for headword, targets in sorted(found.items())]
        log(f"Kept {len(entries):,} headwords")
        path = args.work / "lexicon.tsv"
        write_atomically(path, to_tsv(TermList(args.source, args.target, entries)).encode())
        return path


class BareModel:
    def __init__(self, profile: Profile, args: Namespace) -> None:
        checkpoint = choose_model(profile.models[:1], log)
        adapter = Adapter.open(profile.adapter, checkpoint) if profile.adapter else None
        self._vocabulary = load_vocabulary(checkpoint, adapter.added_tokens if adapter else None)
        network = load_network(checkpoint, self._vocabulary, adapter, args.device)
        self._search = Search(network, self._vocabulary.eos)
        self._settings = Decoding(beam=args.beam)
        self._prefix, self._beam = checkpoint.prefix(profile.source, profile.target), args.beam
        self._room = network.transformer.max_positions - 1

    def translate(self, sources: Sequence[str]) -> list[str]:
        vocabulary = self._vocabulary
        encoded = (vocabulary.encode_source(self._prefix + source)[: self._room] for source in sources)
        results = self._search.run(
            [Job((*ids, vocabulary.eos), self._beam, settings=self._settings) for ids in encoded]
        )
        self._search.network.forget()
        return [vocabulary.decode(hypotheses[0].tokens) for hypotheses in results]
