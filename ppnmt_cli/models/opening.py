"""From a checkpoint to the kind of model that runs it."""

from ppnmt_cli.files.cache import Cache
from ppnmt_cli.models.adapter import Adapter
from ppnmt_cli.models.causal.model import CausalModel
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.searched import SearchedModel
from ppnmt_cli.models.seq2seq.model import Seq2SeqModel
from ppnmt_cli.settings import Hardware


def open_model(
    checkpoint: Checkpoint,
    adapter: Adapter | None = None,
    hardware: Hardware = Hardware(),  # noqa: B008
    states: Cache | None = None,
) -> SearchedModel:
    """Its weights are read at the first request. `states` keeps what it computes once and needs again."""
    if checkpoint.is_causal:
        return CausalModel(checkpoint, hardware, states)
    return Seq2SeqModel(checkpoint, adapter, hardware, states)
