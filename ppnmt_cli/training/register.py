"""Which register past work keeps to. A few pairs cannot teach a model a register, but they can name its profile."""

from collections.abc import Sequence

from ppnmt_cli.bags.bag import Bags
from ppnmt_cli.languages.codes import base_language, same_language
from ppnmt_cli.profiles import load_profile
from ppnmt_cli.profiles.catalogue import catalogue
from ppnmt_cli.training.examples import Pair

REGISTERS = ("formal", "informal")
FEWEST_SIGNS = 3
MAJORITY = 0.9
MOST_READ = 1000


def register_profile(pairs: Sequence[Pair], source_lang: str, target_lang: str) -> str | None:
    """The profile whose words nearly all the pairs use that show any register, if there is one."""
    sample = pairs[:: len(pairs) // MOST_READ + 1]
    for name in (f"{register}-{base_language(target_lang)}" for register in REGISTERS):
        if name not in catalogue("profiles") or not same_language((profile := load_profile(name)).source, source_lang):
            continue
        bags = Bags(profile.bags, 1.0, target_lang, source_lang)
        leanings = [sum(hit.weight for _, hit in bags.hits(bags.all, *pair)) for pair in sample]
        signs = [leaning > 0 for leaning in leanings if leaning]
        if sum(signs) >= max(FEWEST_SIGNS, MAJORITY * len(signs)):
            return name
    return None
