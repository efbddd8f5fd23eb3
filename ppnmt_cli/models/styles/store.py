"""One model's styles: each is learned once, as a perturbation and a classifier, and kept in the cache."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import safetensors.torch

from ppnmt_cli.decoding.guide import Shift
from ppnmt_cli.decoding.network import Network
from ppnmt_cli.files.cache import CacheEntry
from ppnmt_cli.models.jobs import JobMaker
from ppnmt_cli.models.model import Brief, Classify, Scores, Style
from ppnmt_cli.models.styles.classifier import Classifier, features, learn_classifier
from ppnmt_cli.models.styles.examples import tokenised, words
from ppnmt_cli.models.styles.learning import learn_perturbation
from ppnmt_cli.models.styles.perturbation import LearnedPerturbation, WeightedSum

_PERTURBATION_SHARE = 0.75
"""Of the time, for the progress bar."""


class _Learned(NamedTuple):
    perturbation: LearnedPerturbation
    classifier: Classifier


class StyleStore:
    def __init__(self, network: Network, jobs: JobMaker, identity: str, uses_cache: bool) -> None:
        self._network, self._jobs, self._identity, self._uses_cache = network, jobs, identity, uses_cache
        self._learned: dict[str, _Learned] = {}
        self._shifts: dict[tuple[Style, ...], Shift] = {}

    def shift(self, brief: Brief) -> Shift:
        """The same object for the same styles, since jobs are batched by it."""
        if brief.styles not in self._shifts:
            parts = [(self.learn(style, brief).perturbation, style.weight) for style in brief.styles]
            self._shifts[brief.styles] = WeightedSum(parts)
        return self._shifts[brief.styles]

    def classify(self, requests: Sequence[Classify]) -> Iterator[tuple[Classify, Scores]]:
        found = [words(self._jobs.tokenizer, request.target) for request in requests]
        ends = [[end - 1 for end in accumulate(len(word.tokens) for word in own)] for own in found]
        classifiers = [self.learn(request.style, request.brief).classifier for request in requests]
        for at, own in features(self._network, list(map(self._jobs.job, requests)), ends):
            yield requests[at], Scores([word.span for word in found[at]], classifiers[at].log_odds(own).tolist())

    def learn(self, style: Style, brief: Brief, progress: Callable[[float], None] = lambda share: None) -> _Learned:
        if style.key not in self._learned:
            entry = CacheEntry("styles", (self._identity, style.key), enabled=self._uses_cache)
            stored = safetensors.torch.load(entry.blob(lambda: self._make(style, brief, progress)))
            tensors = {name: tensor.to(self._network.device) for name, tensor in stored.items()}
            classifier = Classifier(tensors.pop("weights"), tensors.pop("bias"))
            self._learned[style.key] = _Learned(LearnedPerturbation(**tensors), classifier)
        return self._learned[style.key]

    def _make(self, style: Style, brief: Brief, progress: Callable[[float], None]) -> bytes:
        examples = [tokenised(each, self._jobs, Brief(brief.source_lang, brief.target_lang)) for each in style.examples]
        wanted = [each.wanted for each in examples if each.wanted.own_tokens]
        perturbation = learn_perturbation(self._network, wanted, lambda share: progress(_PERTURBATION_SHARE * share))
        tensors = vars(perturbation) | vars(learn_classifier(self._network, examples))
        progress(1.0)
        return safetensors.torch.save({name: tensor.detach().cpu() for name, tensor in tensors.items()})
