"""Rebuild ppnmt_cli/languages/first_names.tsv.gz: the names that Faker's locales give only to women, or only to men.

pip install faker==40.83.0
python scripts/first_names.py
"""

import gzip
import pkgutil
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import regex
from faker.providers import person

TABLE = Path(__file__).parents[1] / "ppnmt_cli/languages/first_names.tsv.gz"
LISTS = {"f": "first_names_female", "m": "first_names_male"}
MAJORITY = 0.85
"""Of the locales that list a name. Maria is also a man's second name."""
EITHER = {"Alex", "Andrea", "Chris", "Jamie", "Lee", "Michele", "Nicola", "Robin", "Sam", "Simone", "Terry"}
"""Most locales list them for one gender, and many people of the other have them."""

votes: dict[str, list[str]] = defaultdict(list)
for locale in pkgutil.iter_modules(person.__path__):
    provider = import_module(f"{person.__name__}.{locale.name}").Provider
    for gender, attribute in LISTS.items():
        for name in set(getattr(provider, attribute, ())):
            if name not in EITHER and regex.fullmatch(r"(?=\p{Latin}+$)\p{Lu}\p{Ll}{2,}", name):
                votes[name].append(gender)
rows = (
    f"{name}\t{gender}\n"
    for name, own in sorted(votes.items())
    for gender in LISTS
    # A name from one list alone is often a surname or a word elsewhere.
    if own.count(gender) >= max(MAJORITY * len(own), 2)
)
TABLE.write_bytes(gzip.compress("".join(rows).encode(), mtime=0))
