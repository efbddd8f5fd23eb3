"""From a checkpoint to the kind of model that runs it."""

from ppnmt_cli.files.cache import Cache
from ppnmt_cli.models.adapter import Adapter
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.searched import Hardware, SearchedModel
from ppnmt_cli.models.seq2seq.model import Seq2SeqModel


def open_model(
    checkpoint: Checkpoint,
    adapter: Adapter | None = None,
    hardware: Hardware = Hardware(),  # noqa: B008
    states: Cache | None = None,
) -> SearchedModel:
    """Its weights are read at the first request. `states` keeps what it computes once and needs again."""
    return Seq2SeqModel(checkpoint, adapter, hardware, states)
