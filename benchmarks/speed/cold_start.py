"""A few sentences, from the start of a process to its end."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from ppnmt_cli.models.store import choose_model

_SENTENCE = "Who is your favorite singer?"
_PAIRS = {
    "Can you send me your report by Friday?": "Kannst du mir deinen Bericht bis Freitag schicken?",
    "The pump weighs 25 kg, so do not drop it.": "Die Pumpe wiegt 25 kg, also lass sie nicht fallen.",
    "Open the file and check the numbers.": "Öffne die Datei und prüfe die Zahlen.",
}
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
    return {
        name: min(_seconds(command, _SENTENCE, OMP_NUM_THREADS=str(threads))[0] for _ in range(repeats))
        for name, command in commands.items()
    }


def answered_starts(model: str, repeats: int) -> dict[str, list[float]]:
    """The median seconds and CPU seconds of runs that need no model. The memory's are not helped by the cache."""
    with tempfile.TemporaryDirectory() as home:
        memory = Path(home, "past.tsv")
        memory.write_text("".join(f"{one}\t{other}\n" for one, other in _PAIRS.items()), encoding="utf-8")
        ours = ["-m", "ppnmt_cli", "translate", "--model", model, "--profile", "informal-de"]
        commands = {"cache": ours, "memory": [*ours, "--memory", str(memory), "--no-cache"]}
        medians = {}
        for name, command in commands.items():
            # An installed package has its bytecode, which the first run writes here.
            settings = {"PPNMT_HOME": home, "PYTHONDONTWRITEBYTECODE": ""}
            _, *runs = (_seconds(command, "\n".join(_PAIRS), **settings) for _ in range(1 + repeats))
            medians[name] = list(map(statistics.median, zip(*runs, strict=True)))
    return medians


def _seconds(arguments: list[str], text: str, **environment: str) -> tuple[float, float]:
    """On the clock, and on the CPU."""
    start, cpu = time.perf_counter(), sum(os.times()[2:4])
    command = [sys.executable, *arguments]
    run = subprocess.run(command, input=text, text=True, capture_output=True, env=os.environ | environment)
    if run.returncode:
        sys.exit(run.stderr)
    return time.perf_counter() - start, sum(os.times()[2:4]) - cpu
