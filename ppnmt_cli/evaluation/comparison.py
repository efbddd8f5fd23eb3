"""Translating a test set under profiles, each beside unadapted output of the same model and beam."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from ppnmt_cli.evaluation.scores import Scores, score
from ppnmt_cli.evaluation.testsets import PLAIN, Row
from ppnmt_cli.models.checkpoint import BASE_MODEL_KEY
from ppnmt_cli.models.store import model_choices, served_choice
from ppnmt_cli.segments import Segment, Translation
from ppnmt_cli.settings import Decoding, Profile
from ppnmt_cli.workbench.bench import Workbench

UNADAPTED = "unadapted"
Track = Callable[[Iterable[Translation], str, int], Iterable[Translation]]
"""Wraps translations as they are made, given a name and their number, to show progress."""


@dataclass(frozen=True)
class Result:
    """One system's outputs and scores."""

    name: str
    model: str
    beam: int
    reference: str
    scores: Scores
    flagged: int
    """Rows on which one of the translator's own checks found something."""
    outputs: tuple[str, ...]

    def summary(self) -> dict[str, Any]:
        """Everything but the outputs, flat and ready for JSON."""
        fields = asdict(self)
        del fields["outputs"]
        scores = fields.pop("scores")
        return fields | scores


@dataclass
class Comparison:
    """Unadapted output is made once for each model and beam, however many profiles are measured."""

    rows: Sequence[Row]
    workbench: Workbench = field(default_factory=Workbench)
    terms: bool = True
    """Whether the profiles are given each row's terms."""
    bertscore: bool = False
    track: Track = lambda translations, name, total: translations
    _unadapted: dict[Profile, list[Translation]] = field(default_factory=dict, init=False)

    def measure(self, profile: Profile, reference: str, model: str | None = None) -> Result:
        stock, model = self._stock_profile(profile, model)
        segments = [Segment.build([row.source], terms=row.terms if self.terms else ()) for row in self.rows]
        translations = self._translate(profile, model, segments)
        if known := sum(translation.origin == "memory" for translation in translations):
            share = f"{known:,} of {len(translations):,} rows"
            self.workbench.notify(f"{profile.name}: its memories hold {share}, which says nothing of new text.")
        return self._result(profile, model, reference, translations, self._stock_translations(stock))

    def measure_unadapted(self, profile: Profile, reference: str, model: str | None = None) -> Result:
        """What `profile` is measured against."""
        stock, _ = self._stock_profile(profile, model)
        translations = self._stock_translations(stock)
        return self._result(stock, stock.models[0], reference, translations, translations)

    def before_and_after(self, before: Profile, after: Profile, model: str) -> list[Result]:
        """Both measured against `before`, which runs on `model`. `after` names its own."""
        segments = [Segment.build([row.source]) for row in self.rows]
        old, new = self._translate(before, model, segments), self._translate(after, after.models[0], segments)
        return [self._result(before, model, PLAIN, old, old), self._result(after, after.models[0], PLAIN, new, old)]

    def _stock_profile(self, profile: Profile, model: str | None) -> tuple[Profile, str]:
        """The unadapted counterpart of `profile`, and the model that `profile` itself runs on."""
        if url := served_choice(model_choices(profile, model)):
            return unadapted_profile(profile, url), url
        checkpoint = self.workbench.checkpoint(profile, model)
        return unadapted_profile(profile, checkpoint.config.get(BASE_MODEL_KEY, checkpoint.name)), checkpoint.name

    def _stock_translations(self, stock: Profile) -> list[Translation]:
        if stock not in self._unadapted:
            segments = [Segment.build([row.source]) for row in self.rows]
            self._unadapted[stock] = self._translate(stock, stock.models[0], segments)
        return self._unadapted[stock]

    def _translate(self, profile: Profile, model: str, segments: list[Segment]) -> list[Translation]:
        translations = self.workbench.pipeline(profile, model).translate(segments)
        return list(self.track(translations, profile.name, len(segments)))

    def _result(
        self, profile: Profile, model: str, reference: str, translations: list[Translation], baseline: list[Translation]
    ) -> Result:
        outputs = tuple(translation.target for translation in translations)
        unadapted = [translation.target for translation in baseline]
        scores = score(self.rows, outputs, unadapted, reference, profile.target, self.bertscore)
        flagged = sum(bool(translation.findings) for translation in translations)
        beam = self.workbench.pipeline(profile, model).beam
        return Result(profile.name, model, beam, reference, scores, flagged, outputs)


def unadapted_profile(profile: Profile, model: str) -> Profile:
    """The same search on the stock model, with no bags, glossaries, memories or training."""
    search = profile.decoding
    decoding = Decoding(beam=search.beam, beam_margin=search.beam_margin, length_penalty=search.length_penalty)
    return Profile(
        profile.source, profile.target, UNADAPTED, models=(model,), context=profile.context, decoding=decoding
    )
