"""What "unadapted" means for a profile."""

from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.settings import Decoding, Profile

UNADAPTED = "unadapted"
BASE_MODEL_KEY = "ppnmt_base_model"
"""In a fully trained model's config.json: the stock model that it started from."""


def unadapted_profile(profile: Profile, checkpoint: Checkpoint) -> Profile:
    """The same search on the stock model, with no bags, glossaries, memories or training."""
    search = profile.decoding
    decoding = Decoding(beam=search.beam, beam_margin=search.beam_margin, length_penalty=search.length_penalty)
    model = checkpoint.config.get(BASE_MODEL_KEY, checkpoint.name)
    return Profile(profile.source, profile.target, UNADAPTED, models=(model,), decoding=decoding)
