"""Translating rows, with the model's answers kept from one version of the code to the next."""

import pickle
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.ablation.rows import Row
from benchmarks.register_rules import revised
from ppnmt_cli.bags.syntax import Bag, read_bag
from ppnmt_cli.paths import bundled_dir
from ppnmt_cli.pipeline.context.history import contexts
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.runtime import engine
from ppnmt_cli.runtime.tasks import Task, together
from ppnmt_cli.settings import BagRef, LexiconRef, Profile
from ppnmt_cli.workbench.bench import Workbench


class Output(NamedTuple):
    text: str
    is_flagged: bool = False


@cache
def bundled(name: str) -> Bag:
    return read_bag(bundled_dir("bags") / f"{name}.txt")


class Runner:
    def __init__(self, model: str, folder: Path) -> None:
        self._bench, self._model, self._folder = Workbench(threads=1, cache=False), model, folder
        self._engine = self._bench.engine(Profile("en", "de"), model)
        self._engine.model.identity = model  # Its own changes with the code.
        engine._REMEMBERED_ANSWERS = 10**9
        for file in folder.glob("*.answers"):
            self._engine._recent |= pickle.loads(file.read_bytes())
        self._known, self._files = set(self._engine._recent), tempfile.TemporaryDirectory()
        self._bundled = cache(lambda profile: self._bench._build(profile, model))

    def run(self, rows: Sequence[Row]) -> list[Output]:
        return self._engine.complete(together([self._task(row) for row in rows]))

    def save(self) -> None:
        if new := {key: value for key, value in self._engine._recent.items() if key not in self._known}:
            with tempfile.NamedTemporaryFile(dir=self._folder, delete=False) as file:
                pickle.dump(new, file)
            Path(file.name).rename(f"{file.name}.answers")
            self._known |= new.keys()

    def _task(self, row: Row) -> Task[Output]:
        if row.draft:
            return Output(revised(bundled(row.profile), row.segment.text, row.draft, row.lang))
        profile = self._profile(row)
        # Reading a user's pair asks the grammar too.
        pipeline = self._bench._build(profile, self._model) if row.pair else self._bundled(profile)
        passes = pipeline._loaded.adapted
        prepared = passes.prepare(row.segment)
        before = contexts(row.segment.background, row.segment, prepared, profile, None)
        own = zip(prepared.sentences, before, strict=True)
        outcomes = yield from together(passes.after(context).translate(sentence) for sentence, context in own)
        text = " ".join(outcome.result.target for outcome in outcomes)
        return Output(text, any(outcome.result.findings for outcome in outcomes))

    @cache  # noqa: B019
    def _profile(self, row: Row) -> Profile:
        if row.profile:
            return load_profile(row.profile)
        profile, line = Profile("en", row.lang), row.glossary or row.pair
        path = Path(self._files.name, f"{hash(line)}.{'tsv' if row.glossary else 'txt'}")
        if row.glossary:
            path.write_text(f"en\t{row.lang}\n{line}\n", encoding="utf-8")
            return replace(profile, glossaries=(LexiconRef(path),))
        if row.pair:
            path.write_text(f"{line}\n", encoding="utf-8")
            return replace(profile, bags=(BagRef(path),))
        return profile
