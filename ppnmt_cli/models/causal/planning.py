"""Where a model will run and in which precision, from its config.json alone, so that it is known before a download."""

from pathlib import Path
from typing import Any, NamedTuple

import psutil
import torch
import transformers

from ppnmt_cli.errors import UserError
from ppnmt_cli.models.devices import choose_device, first_sentence
from ppnmt_cli.models.int8 import keeps_all_bits
from ppnmt_cli.models.linear import can_pack
from ppnmt_cli.settings import Hardware

_BYTES = {"float32": 4, "bfloat16": 2, "int8": 1}
_BESIDES_WEIGHTS = 1.5e9
"""Bytes for the program, and for the least keys and values that a batch needs."""
_MOST_FOR_CACHE = 4e9
_COMFORTABLE = 2 / 3
"""Of the memory. A model that would take more runs in a smaller precision, if it has one."""
_LARGE = 1e9
"""Weights. From here on, int8 saves a third of the time even without VNNI. A small model gains less and loses more."""
_PLAIN_LAYERS = {"full_attention", "sliding_attention", "chunked_attention"}
_ON_A_SERVER = "run a quantised copy on a local server (docs/language-models.md)"


class Plan(NamedTuple):
    architecture: Any
    """The class in transformers."""
    config: Any
    device: torch.device
    precision: str
    has_plain_attention: bool
    can_replace_layers: bool
    """Whether its weights lie in plain linear layers, which faster ones can stand in for."""
    cache_bytes: int


def plan(name: str, folder: Path, hardware: Hardware) -> Plan:
    """Raises for a model that transformers does not know, or that is too large for the memory."""
    skeleton = _skeleton(name, folder)
    is_plain = _has_plain_attention(skeleton)
    can_replace = is_plain and all(weight.ndim <= 2 for weight in skeleton.get_decoder().parameters())
    weights, table = skeleton.num_parameters(), skeleton.get_input_embeddings().weight.numel()
    for device in _devices(hardware):
        precisions = _precisions(hardware.precision, device, can_replace, weights)
        for precision in precisions:
            needed = weights * _BYTES[precision] + table * (precision == "int8") + _BESIDES_WEIGHTS
            if needed < _memory(device) * (1 if precision == precisions[-1] else _COMFORTABLE):
                cache_bytes = int(min(_MOST_FOR_CACHE, (_memory(device) - needed + _BESIDES_WEIGHTS) / 4))
                return Plan(type(skeleton), skeleton.config, device, precision, is_plain, can_replace, cache_bytes)
    holder = "this computer" if device.type == "cpu" else "the graphics card"
    cause = f"{name} needs {needed / 1e9:.0f} GB of memory in {precision}, and {holder} has {_memory(device) / 1e9:.0f}"
    raise UserError(cause, mend=f"Choose a smaller model, or {_ON_A_SERVER}.")


def _skeleton(name: str, folder: Path) -> Any:
    """The model without its weights."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    settings, _ = transformers.PreTrainedConfig.get_config_dict(folder, local_files_only=True)
    if settings.get("quantization_config"):
        raise UserError(f"{name} is stored quantised", mend=f"Name the original model, or {_ON_A_SERVER}.")
    if settings.get("model_type") not in transformers.CONFIG_MAPPING:
        cause = f"transformers {transformers.__version__} does not know the architecture '{settings.get('model_type')}'"
        raise UserError(
            f"{cause}, and no code from a model's folder is run", mend="Upgrade it, or choose another model."
        )
    try:
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False, local_files_only=True)
        is_text_only = type(config) in transformers.MODEL_FOR_CAUSAL_LM_MAPPING
        maker = transformers.AutoModelForCausalLM if is_text_only else transformers.AutoModelForImageTextToText
        with torch.device("meta"):
            return maker.from_config(config, trust_remote_code=False, attn_implementation="eager")
    except Exception as error:  # A bad setting can raise nearly anything.
        cause = f"transformers cannot build {name} ({first_sentence(error)})"
        raise UserError(cause, mend="Choose another model.", file=folder / "config.json") from error


def _has_plain_attention(model: Any) -> bool:
    """Whether tokens meet in nothing else, such as a convolution or a recurrent state."""
    kinds = set(getattr(model.config.get_text_config(), "layer_types", None) or ())
    convolves = any(isinstance(module, torch.nn.Conv1d) for module in model.get_decoder().modules())
    return model.is_backend_compatible() and kinds <= _PLAIN_LAYERS and not convolves


def _devices(hardware: Hardware) -> list[torch.device]:
    """Best first. A model too large for the graphics card may still fit the computer's memory."""
    cpu = torch.device("cpu")
    if hardware.device != "auto":
        return [choose_device(hardware.device, may_be_apple=True)]
    return [cpu] if hardware.precision == "int8" else [*dict.fromkeys([choose_device("auto", may_be_apple=True), cpu])]


def _precisions(asked: str, device: torch.device, can_replace_layers: bool, weights: int) -> list[str]:
    """The best, and then the smallest. Rounding changes wordings, so it must buy speed or room."""
    has_int8 = device.type == "cpu" and can_pack() and can_replace_layers
    if asked == "int8" and not has_int8:
        cause = "int8 needs an Intel or AMD processor with AVX2, and a model with plain attention and no experts"
        raise UserError(cause, mend="Leave out --precision.")
    if asked != "auto":
        return [asked]
    gains_by_int8 = has_int8 and (weights >= _LARGE or keeps_all_bits())
    best = "bfloat16" if _has_bfloat16(device) else "int8" if gains_by_int8 else "float32"
    if device.type != "cpu":
        return [best]
    return [best, "int8" if has_int8 else "bfloat16"]  # A processor that lacks bfloat16 emulates it, slowly.


def _has_bfloat16(device: torch.device) -> bool:
    """A processor needs instructions for it: oneDNN also counts those on which it is emulated."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported()
    if device.type == "mps":
        return torch.backends.mps.is_macos_or_newer(14, 0)
    if can_pack():
        return torch.cpu._is_avx512_bf16_supported()
    return torch.backends.mkldnn.is_available() and bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())


def _memory(device: torch.device) -> int:
    if device.type == "cuda":
        return torch.cuda.get_device_properties(device).total_memory
    return torch.mps.recommended_max_memory() if device.type == "mps" else psutil.virtual_memory().total
