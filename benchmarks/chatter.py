"""How often the check for a language model's chatter flags a human translation: python benchmarks/chatter.py DATA"""

import argparse
import json
from pathlib import Path

from ppnmt_cli.checks.chatter import check_chatter

REFERENCES = [
    *((f"formality/test.en-{lang}.jsonl", "formal", lang) for lang in ("de", "es", "fr", "it", "hi")),
    *((f"{name}.test.en-de.jsonl", "reference", "de") for name in ("domain/news", "memory/postgres")),
    ("gender/test.en-ar.jsonl", "feminine", "ar"),
]


def rows(path: Path) -> list[dict[str, str]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def false_alarms(data: Path, half: int) -> None:
    for name, column, lang in REFERENCES:
        pairs = [(row["source"], row[column].replace("[F]", "").replace("[/F]", "")) for row in rows(data / name)]
        flagged = sum(bool(check_chatter(*pair, "en", lang)) for pair in pairs[half::2])
        print(f"{name}\t{flagged} of {len(pairs[half::2])}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tune", action="store_true", help="use the rows that the check was tuned on")
    arguments = parser.parse_args()
    false_alarms(arguments.data, half=0 if arguments.tune else 1)
