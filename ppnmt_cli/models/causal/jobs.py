"""Jobs for a decoder-only model: a sentence in its prompt."""

from dataclasses import replace
from functools import lru_cache

from babel import Locale, UnknownLocaleError

from ppnmt_cli.decoding.guide import Job
from ppnmt_cli.languages.codes import base_language
from ppnmt_cli.models.causal.tokenizer import ChatTokenizer
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.jobs import Input, JobMaker
from ppnmt_cli.models.model import Brief, Request, Write
from ppnmt_cli.models.prompts import Prompt, prompt_family
from ppnmt_cli.settings import Decoding

_STEERED_BEAM = 4
"""A bag counts a word once it has ended, so a steered search needs rows to fall back on."""
_REMEMBERED_PROMPTS = 2000
_LEAST_GROWTH, _UNKNOWN_GROWTH = 1.5, 4.0


class PromptJobMaker(JobMaker):
    tokenizer: ChatTokenizer

    def __init__(self, checkpoint: Checkpoint, default_beam: int) -> None:
        super().__init__(ChatTokenizer(checkpoint), default_beam)
        self._family = prompt_family(checkpoint.name, checkpoint.path.resolve().name, checkpoint.config["model_type"])
        sample = Write("?", Brief("en", "de", register="formal"), Decoding())
        if not self.tokenizer.shows(self._family.prompt(sample)):
            # A copy of TranslateGemma may lie in a folder of any name.
            by_codes = prompt_family("translategemma")
            is_by_codes = self.tokenizer.shows(by_codes.prompt(sample))
            has_no_system = self.tokenizer.shows(self._family.without_system_message().prompt(sample))
            self._family = by_codes if is_by_codes and not has_no_system else self._family.without_system_message()
        self._encode = lru_cache(_REMEMBERED_PROMPTS)(self.tokenizer.encode_prompt)
        self._growth = lru_cache(self._measure_growth)

    def prompt(self, request: Request) -> Prompt:
        return self._family.prompt(request)

    def input(self, request: Request) -> Input:
        return self._encode(self.prompt(request))

    def job(self, request: Request) -> Job:
        job = super().job(request)
        if not isinstance(request, Write):
            return job
        closest = sorted(request.examples, key=lambda example: -example.likeness)
        drafts = [request.revised.text] if request.revised else [example.target for example in closest]
        growth = self._growth(request.brief.source_lang, request.brief.target_lang)
        is_widened = job.guide and not request.settings.beam
        return replace(
            job,
            beam=max(job.beam, _STEERED_BEAM if is_widened else 1),
            warmup=0,  # The prompt is the first word's past.
            max_length=int(2 * growth * len(self.input(request).pieces)) + 16,
            drafts=tuple(tuple(self.tokenizer.encode_target(text)) for text in drafts),
        )

    def _measure_growth(self, source_lang: str, target_lang: str) -> float:
        """How many tokens a translation takes for each of its source. A vocabulary may spell a script byte by byte."""
        try:
            locales = [Locale.parse(base_language(lang)) for lang in (source_lang, target_lang)]
        except (UnknownLocaleError, ValueError):
            return _UNKNOWN_GROWTH
        names = ([*each.months["format"]["wide"].values(), *each.days["format"]["wide"].values()] for each in locales)
        before, after = (len(self.tokenizer.encode_word(" ".join(own))) for own in names)
        return max(_LEAST_GROWTH, after / before)
