"""The numbers by which edits are accepted, each with its unit and its reason.

None is a bare score. Nats are a difference between two wordings of one sentence under one model, and a share is of
that model's own attention, so that a model which is surer or less sure throughout is judged alike.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Thresholds:
    doubts: float = 6.0
    """Nats of harm from which a change is doubtful. Right ones mostly do under 1."""
    breaks: float = 9.0
    """Nats of harm from which a change breaks its sentence. A right but rare word does up to 8."""

    translated: float = 0.4
    """The coverage from which a source word counts as translated: a piece owes it about half."""
    lost: float = 0.3
    """The share of that coverage below which another wording has lost the word."""
    shorter: float = 0.8
    longer: float = 1.3
    """Shares of a draft's length, beyond which another wording has dropped or doubled something."""
    slack: int = 8
    """Characters by which it may differ besides, since one word is much of a label."""
    copied: int = 3
    """Words. With so many more left in the source language, the model has taken to copying."""

    look_ahead: int = 2
    """Words after an edit whose scores still bear on its wording."""
    wordings: int = 4
    """How many wordings of one edit are scored. Each costs a pass over the sentence."""


THRESHOLDS = Thresholds()
