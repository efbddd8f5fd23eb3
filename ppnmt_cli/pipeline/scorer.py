"""Asking a model what it makes of a finished translation."""

from dataclasses import dataclass

from ppnmt_cli.checks.model_view import Pieces, Reading
from ppnmt_cli.languages.words import WORD_OR_SIGN
from ppnmt_cli.models.alignment import WordAlignment
from ppnmt_cli.models.model import Align, Brief, Model, Score, Scores
from ppnmt_cli.runtime.tasks import Task


@dataclass(frozen=True)
class Scorer:
    model: Model
    brief: Brief

    def score(self, source: str, target: str) -> Task[Scores]:
        """To a model that cannot score, all wordings are alike."""
        if not self.model.can_score:
            words = [word.span() for word in WORD_OR_SIGN.finditer(target)]
            return Scores(words, [0.0] * len(words))
        (scores,) = yield [Score(source, target, self.brief)]
        return scores

    def align(self, source: str, target: str) -> Task[WordAlignment]:
        pieces = (yield [Align(source, target, self.brief)])[0] if self.model.can_align else None
        return WordAlignment(source, target, pieces, self.brief.target_lang)

    def can_read(self, source: str, target: str) -> bool:
        return self.model.can_score and self.model.can_align and self.model.fits(source, target)

    def read(self, source: str, target: str) -> Task[Reading]:
        scores, alignment = yield [Score(source, target, self.brief), Align(source, target, self.brief)]
        sides = Pieces(source, alignment.source_pieces), Pieces(target, alignment.target_pieces)
        return Reading(*sides, alignment.shares, scores.log_probs)
