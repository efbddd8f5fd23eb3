"""The model's states over a memory's units: made only for those that a sentence retrieves, and then cached."""

import hashlib
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from ppnmt_cli.decoding.batching import batches
from ppnmt_cli.decoding.datastore import Datastore, Metric, States
from ppnmt_cli.decoding.guide import Job, Tokens
from ppnmt_cli.decoding.memory_guide import MemoryGuide, Pair
from ppnmt_cli.decoding.search import Search
from ppnmt_cli.files.cache import Cache
from ppnmt_cli.models.seq2seq.forced import force, token_log_probs
from ppnmt_cli.models.seq2seq.network import Seq2SeqNetwork

_CHUNK_TOKENS = 1500
_REMEMBERED_UNITS = 2000


class ExampleStates:
    def __init__(self, network: Seq2SeqNetwork, eos: int, model: str, cache: Cache | None) -> None:
        """`model` tells these weights from all others."""
        self._network, self._eos, self._model, self._cache = network, eos, model, cache
        self._transformer = network.transformer
        self._metrics: dict[tuple[Tokens, ...], Metric] = {}
        self._recent: dict[bytes, States] = {}

    def teach(self, guides: Sequence[MemoryGuide], tick: Callable[[], None]) -> None:
        """`tick` is called now and then during long work."""
        for probes in dict.fromkeys(guide.probes for guide in guides):
            alike = [guide for guide in guides if guide.probes == probes]
            metric = self._metric(probes)
            pairs = list(dict.fromkeys(each.pair for guide in alike for each in guide.examples))
            seen = self._seen(pairs, metric, tick)
            for guide in alike:
                states = [seen[example.pair] for example in guide.examples]
                guide.learn(partial(Datastore, guide.examples, metric, states, guide.words, guide.strength))
        for key in list(self._recent)[:-_REMEMBERED_UNITS]:
            del self._recent[key]

    def _metric(self, probes: tuple[Tokens, ...]) -> Metric:
        if probes not in self._metrics:
            key = self._key(probes)
            data = _checked(self._cache.get([key]).get(key, b"") if self._cache else b"")
            if not data:
                made = self._calibrate(probes)
                data = np.concatenate([made.mean, made.deviation, [made.chance]]).astype(np.float32).tobytes()
                self._put({key: data})
            values = np.frombuffer(data, np.float32)
            mean, deviation = np.split(values[:-1], 2)
            self._metrics[probes] = Metric(mean, deviation, float(values[-1]))
        return self._metrics[probes]

    def _calibrate(self, probes: tuple[Tokens, ...]) -> Metric:
        """On the model's own translations, so that a memory of one unit steers as one of a million does."""
        results = Search(self._network, self._eos).run([Job(probe) for probe in probes])
        targets = [hypotheses[0].tokens for hypotheses in results]
        forced = force(self._transformer, self._transformer.encode(probes), targets)
        states = np.concatenate([each.states.cpu().numpy() for each in forced])
        return Metric.of(states, [token for target in targets for token in target])

    def _seen(self, examples: list[Pair], metric: Metric, tick: Callable[[], None]) -> dict[Pair, States]:
        calibration = zlib.crc32(metric.mean.tobytes())
        keys = {example: self._key((calibration, example)) for example in examples}
        unseen = [key for key in keys.values() if key not in self._recent]
        stored = self._cache.get(unseen) if self._cache and unseen else {}
        for example, key in keys.items():
            if seen := self._recent.pop(key, None) or _unpack(stored.get(key, b""), example, len(metric.mean)):
                self._recent[key] = seen
        new = [example for example, key in keys.items() if key not in self._recent]
        for places in batches([max(map(len, example)) for example in new], _CHUNK_TOKENS):
            chunk = [new[place] for place in places]
            made = dict(zip((keys[example] for example in chunk), self._read(chunk, metric), strict=True))
            self._put({key: b"".join(array.tobytes() for array in seen) for key, seen in made.items()})
            self._recent |= made
            tick()
        return {example: self._recent[key] for example, key in keys.items()}

    def _read(self, examples: list[Pair], metric: Metric) -> list[States]:
        targets = [example.target for example in examples]
        forced = force(self._transformer, self._transformer.encode([example.source for example in examples]), targets)
        return [
            States.of(metric.keys(each.states.cpu().numpy()), each.attention.cpu().numpy(), scores.cpu().numpy())
            for each, scores in zip(forced, token_log_probs(self._transformer, forced, targets), strict=True)
        ]

    def _key(self, subject: object) -> bytes:
        return hashlib.sha256(repr((self._model, subject)).encode()).digest()[:20]

    def _put(self, values: dict[bytes, bytes]) -> None:
        if self._cache:
            self._cache.put({key: data + zlib.crc32(data).to_bytes(4) for key, data in values.items()})


def _checked(value: bytes) -> bytes:
    """Empty for a value that is missing or damaged."""
    is_sound = isinstance(value, bytes) and zlib.crc32(value[:-4]).to_bytes(4) == value[-4:]
    return value[:-4] if is_sound else b""


def _unpack(value: bytes, example: Pair, width: int) -> States | None:
    data, rows, columns = _checked(value), len(example.target), len(example.source)
    with suppress(ValueError):
        return States(
            np.frombuffer(data, np.int8, rows * width).reshape(rows, width),
            np.frombuffer(data, np.uint8, rows * columns, rows * width).reshape(rows, columns),
            np.frombuffer(data, np.float16, rows, rows * (width + columns)),
        )
    return None
