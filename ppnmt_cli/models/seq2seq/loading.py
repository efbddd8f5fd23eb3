"""From a checkpoint to a network on a device."""

import torch

from ppnmt_cli.errors import UserError
from ppnmt_cli.models.adapter import Adapter
from ppnmt_cli.models.checkpoint import Checkpoint
from ppnmt_cli.models.devices import choose_device, first_sentence
from ppnmt_cli.models.int8 import Int8Linear
from ppnmt_cli.models.linear import Linear, can_pack
from ppnmt_cli.models.mixed import HalvedLinear, MixedLinear
from ppnmt_cli.models.seq2seq.m2m100 import M2M100
from ppnmt_cli.models.seq2seq.marian import Marian
from ppnmt_cli.models.seq2seq.network import Seq2SeqNetwork
from ppnmt_cli.models.seq2seq.t5 import T5
from ppnmt_cli.models.seq2seq.vocabulary import Vocabulary
from ppnmt_cli.models.weights import Weights

_FAMILIES: dict[str, type[Marian] | type[T5]] = {"marian": Marian, "m2m100": M2M100, "t5": T5}
_X86_LAYERS: dict[str, type[Linear]] = {"auto": MixedLinear, "float32": HalvedLinear, "int8": Int8Linear}


def load_network(
    checkpoint: Checkpoint,
    vocabulary: Vocabulary,
    adapter: Adapter | None = None,
    device: str = "auto",
    threads: int | None = None,
    precision: str = "auto",
) -> Seq2SeqNetwork:
    if threads:
        torch.set_num_threads(threads)
    if precision == "bfloat16":
        raise UserError(f"{checkpoint.name} does not run in bfloat16", mend="Use --precision int8, or leave it out.")
    is_int8 = precision == "int8"
    place = choose_device("cpu" if is_int8 and device == "auto" else device)
    is_x86 = place.type == "cpu" and can_pack()
    if is_int8 and not is_x86:
        raise UserError("int8 runs only on an Intel or AMD processor with AVX2", mend="Leave out --precision.")
    try:
        weights = Weights(checkpoint, adapter, place, _X86_LAYERS[precision] if is_x86 else Linear)
        transformer = _FAMILIES[checkpoint.family](checkpoint.config, weights, vocabulary)
    except (KeyError, TypeError) as error:
        file = checkpoint.path / "config.json"
        cause = f"a setting is missing or of the wrong type ({error})"
        raise UserError(cause, mend="Download the model again.", file=file) from error
    except (RuntimeError, ValueError, IndexError, MemoryError) as error:
        cause = f"the model cannot be loaded ({first_sentence(error)})"
        raise UserError(cause, mend="Choose another model.", file=checkpoint.path) from error
    transformer.has_alignment_head = checkpoint.has_alignment_head
    return Seq2SeqNetwork(transformer, is_frugal=is_int8)
