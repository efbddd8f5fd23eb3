"""Each engine as a function from sentences to translations. Imports wait, so that a process holds only its own."""

import gc
import resource
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from ppnmt_cli.models.store import choose_model
from ppnmt_cli.settings import Decoding, LexiconRef, Profile

Translate = Callable[[list[str]], list[str]]
WARM_UP = [
    "Open the door for Anna at 5, and bring three kilos of apples.",
    "Did you not see it?",
    "She is a good teacher, and he is her old friend from Springfield.",
]
"""Start-up is left out, and ppnmt loads its model and its dictionaries on first use."""


@dataclass(frozen=True)
class Setup:
    engine: str
    model: str
    beam: int
    threads: int
    batch: int | None = None
    converted: Path | None = None
    glossary: Path | None = None
    memory: Path | None = None
    forced_length: int | None = None
    """For a model that never ends a sentence."""

    @property
    def precision(self) -> str:
        return next((each for each in ("int8", "float32") if self.engine.endswith(each)), "auto")

    def length_limit(self, source_length: int) -> int:
        return self.forced_length or 3 * source_length + 10


@dataclass(frozen=True)
class Measurement:
    seconds: float
    cpu_seconds: float
    peak_megabytes: int
    outputs: list[str]


def measure(setup: Setup, sentences: list[str]) -> Measurement:
    gc.collect()  # The turn before leaves its model behind.
    translate = LOADERS[setup.engine](setup)
    translate(WARM_UP)
    wall, cpu = time.perf_counter(), time.process_time()
    outputs = translate(sentences)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    return Measurement(wall, cpu, peak, outputs)


def convert(model: str, folder: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    partial = folder.with_name(folder.name + ".partial")
    TransformersConverter(str(choose_model([model]).path)).convert(str(partial), force=True)
    partial.rename(folder)


def _ppnmt(setup: Setup) -> Translate:
    from ppnmt_cli.profiles import load_profile
    from ppnmt_cli.translator import Translator
    from ppnmt_cli.workbench import Workbench

    profile = load_profile("informal-de") if setup.engine == "informal-de" else Profile("en", "de")
    decoding = replace(profile.decoding, beam=setup.beam)
    if setup.engine == "unpruned":
        decoding = replace(decoding, beam_margin=0)
    if setup.forced_length:
        return _bare_search(setup, decoding)
    glossaries = (LexiconRef(setup.glossary),) if setup.glossary else ()
    profile = replace(profile, decoding=decoding, glossaries=glossaries, memories=tuple(filter(None, [setup.memory])))
    workbench = Workbench(device="cpu", threads=setup.threads, precision=setup.precision, cache=False)
    translator = Translator(profile, model=setup.model, workbench=workbench)
    return lambda sentences: [translation.target for translation in translator.translate(sentences)]


def _bare_search(setup: Setup, decoding: Decoding) -> Translate:
    """The translator would take a random model's output for a failure, and try again."""
    from ppnmt_cli.decoding.guide import Job
    from ppnmt_cli.decoding.search import Search
    from ppnmt_cli.models.seq2seq.loading import load_network
    from ppnmt_cli.models.seq2seq.vocabulary import load_vocabulary

    class ForcedSearch(Search):
        def max_length(self, job: Job) -> int:
            return setup.length_limit(len(job.source))

    checkpoint = choose_model([setup.model])
    vocabulary = load_vocabulary(checkpoint)
    network = load_network(checkpoint, vocabulary, None, "cpu", setup.threads, setup.precision)
    search = ForcedSearch(network, vocabulary.eos)

    def translate(sentences: list[str]) -> list[str]:
        jobs = [
            Job((*vocabulary.encode_source(sentence), vocabulary.eos), setup.beam, settings=decoding)
            for sentence in sentences
        ]
        return [vocabulary.decode(results[0].tokens) for results in search.run(jobs)]

    return translate


def _transformers(setup: Setup) -> Translate:
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    torch.set_num_threads(setup.threads)
    checkpoint = choose_model([setup.model])
    prefix = checkpoint.prefix("en", "de")
    tokenizer = transformers.AutoTokenizer.from_pretrained(checkpoint.path)
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(checkpoint.path, dtype=torch.float32)

    @torch.inference_mode()
    def translate(sentences: list[str]) -> list[str]:
        sources = tokenizer([prefix + sentence for sentence in sentences]).input_ids
        order = sorted(range(len(sources)), key=lambda index: -len(sources[index]))
        outputs: dict[int, str] = {}
        for start in range(0, len(order), setup.batch):
            batch = order[start : start + setup.batch]
            inputs = tokenizer.pad({"input_ids": [sources[index] for index in batch]}, return_tensors="pt")
            limit = setup.length_limit(len(sources[batch[0]]))
            ids = model.generate(**inputs, num_beams=setup.beam, max_new_tokens=limit)
            outputs.update(zip(batch, tokenizer.batch_decode(ids, skip_special_tokens=True), strict=True))
        return [outputs[index] for index in range(len(sources))]

    return translate


def _ctranslate2(setup: Setup) -> Translate:
    import ctranslate2

    from ppnmt_cli.models.seq2seq.vocabulary import WORD_START, load_vocabulary

    checkpoint = choose_model([setup.model])
    prefix, vocabulary = checkpoint.prefix("en", "de"), load_vocabulary(checkpoint)
    model = ctranslate2.Translator(str(setup.converted), compute_type=setup.precision, intra_threads=setup.threads)

    def translate(sentences: list[str]) -> list[str]:
        sources = [[*vocabulary.source_pieces(prefix + sentence), "</s>"] for sentence in sentences]
        limit = setup.length_limit(max(map(len, sources)))
        results = model.translate_batch(
            sources, beam_size=setup.beam, max_batch_size=setup.batch, max_decoding_length=limit
        )
        pieces = ([piece for piece in result.hypotheses[0] if piece != "<unk>"] for result in results)
        return ["".join(each).replace(WORD_START, " ").strip() for each in pieces]

    return translate


LOADERS: dict[str, Callable[[Setup], Translate]] = {
    "unadapted": _ppnmt,
    "adapted": _ppnmt,
    "float32": _ppnmt,
    "int8": _ppnmt,
    "informal-de": _ppnmt,
    "unpruned": _ppnmt,
    "transformers": _transformers,
    "ct2-float32": _ctranslate2,
    "ct2-int8": _ctranslate2,
}
