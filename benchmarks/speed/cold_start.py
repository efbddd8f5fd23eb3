"""One sentence, from the start of a process to its end."""

import os
import subprocess
import sys
import time

from ppnmt_cli.models.store import choose_model

_SENTENCE = "Who is your favorite singer?"
_MINIMAL_SCRIPT = """
import sys
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
folder, prefix, beam = sys.argv[1:]
tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModelForSeq2SeqLM.from_pretrained(folder)
ids = model.generate(**tokenizer(prefix + input(), return_tensors="pt"), num_beams=int(beam), max_new_tokens=40)
print(tokenizer.decode(ids[0], skip_special_tokens=True))
"""


def cold_starts(model: str, beam: int, threads: int, repeats: int) -> dict[str, float]:
    """The fewest seconds that each command took."""
    checkpoint = choose_model([model])
    ours = ["-m", "ppnmt_cli", "translate", "--model", model, "--beam", str(beam), "--no-cache", "--device", "cpu"]
    commands = {
        "unadapted": [*ours, "-s", "en", "-t", "de"],
        "informal-de": [*ours, "--profile", "informal-de"],
        "transformers": ["-c", _MINIMAL_SCRIPT, str(checkpoint.path), checkpoint.prefix("en", "de"), str(beam)],
    }
    return {name: min(_seconds(command, threads) for _ in range(repeats)) for name, command in commands.items()}


def _seconds(arguments: list[str], threads: int) -> float:
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    start = time.perf_counter()
    run = subprocess.run([sys.executable, *arguments], input=_SENTENCE, text=True, capture_output=True, env=environment)
    if run.returncode:
        sys.exit(run.stderr)
    return time.perf_counter() - start
