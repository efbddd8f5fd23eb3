"""The pairs that a server offers when it is given neither a profile nor languages."""

from contextlib import suppress

from ppnmt_cli.errors import Notify, UserError
from ppnmt_cli.languages.codes import same_language
from ppnmt_cli.models.checkpoint import Checkpoint, read_json
from ppnmt_cli.models.store import choose_model, default_models, find_local
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.profiles.catalogue import catalogue
from ppnmt_cli.server.menu import Pair
from ppnmt_cli.workbench.overrides import NAME_THE_LANGUAGES


def local_pairs(model: str | None, notify: Notify) -> list[Pair]:
    """Those of the known profiles' pairs that `model` translates, or else that have their model on disk."""
    known = set()
    for path in catalogue("profiles").values():
        with suppress(UserError):
            profile = load_profile(path)
            known.add(Pair(profile.source, profile.target))
    if model:
        checkpoint = choose_model([model], notify)
        pairs = [pair for pair in sorted(known) if _translates(checkpoint, pair)]
    else:
        pairs = [pair for pair in sorted(known) if any(map(find_local, default_models(*pair)))]
    if not pairs:
        raise UserError("which languages should be served?", mend=NAME_THE_LANGUAGES)
    return pairs


def _translates(checkpoint: Checkpoint, pair: Pair) -> bool:
    """Only what the model's own files state counts."""
    if checkpoint.family != "marian":
        return f"translation_{pair.source}_to_{pair.target}" in (checkpoint.config.get("task_specific_params") or {})
    file = checkpoint.path / "tokenizer_config.json"
    stated = read_json(file) if file.is_file() else {}
    return all(map(same_language, (str(stated.get("source_lang")), str(stated.get("target_lang"))), pair))
