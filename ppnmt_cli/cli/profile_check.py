"""Read every file that a profile names, and collect what is wrong with them."""

from collections.abc import Callable, Iterator
from functools import partial

from ppnmt_cli.bags.bag import read_bag
from ppnmt_cli.cli.messages import notify
from ppnmt_cli.errors import UserError
from ppnmt_cli.formats.pairs import read_bitext
from ppnmt_cli.glossary.glossary import Glossary
from ppnmt_cli.settings import Profile


def problems(profile: Profile) -> Iterator[UserError]:
    pair = profile.source, profile.target
    readings: list[Callable[[], object]] = [
        *(partial(read_bag, bag.path) for bag in profile.bags),
        *(partial(Glossary.load, [lexicon], *pair, notify) for lexicon in profile.glossaries),
        *(partial(read_bitext, memory, *pair) for memory in profile.memories),
    ]
    for read in readings:
        try:
            read()
        except UserError as error:
            yield error
