"""Where an English sentence gives an order."""

from collections.abc import Sequence
from functools import lru_cache

from ppnmt_cli.languages.grammar.tagging import possible_tags
from ppnmt_cli.rules.clauses import Word, split_words
from ppnmt_cli.rules.word_classes import classes_of

_FILLERS = frozenset(
    {"and", "but", "or", "so", "then", "now", "just", "well", "oh", "also", "always", "never", "first"}
)
_SHOWS_NO_ORDER = frozenset({"you", "i", "we", "they", "he", "she", "is", "are", "was", "were", "has", "of"})
_OPENS_OBJECT = frozenset({"the", "a", "an", "your", "my", "our", "me", "us", "it", "them", "all", "yourself"})
_GIVES_NO_ORDER = frozenset(
    {"like", "hope", "guess", "bet", "love", "wish", "thank", "mean", "wonder", "want", "can", "will", "must", "do"}
)
"""People drop the subject before these, or ask with them."""
_CONNECTIVES = frozenset({"CJS", "PRP"})
"""A word that is mostly a conjunction or a preposition, such as "while", is no verb at a clause's head."""
_BASE_FORMS = frozenset({"VVB", "VVI", "VBI", "VHB"})


@lru_cache(maxsize=512)
def order_starts(source: str) -> tuple[int, ...]:
    words = split_words(source)
    heads, is_head = [], True
    for place, word in enumerate(words):
        if is_head and word.text.isalpha() and word.text.lower() in _FILLERS:
            continue
        if is_head and word.text[0].isalpha():
            heads.append(place)
        is_head = word.breaks_clause or word.text in '"“' or (is_head and not word.text[0].isalnum())
    # In "They test it, and alter the plan", the verb has a subject. After an order, `joined` finds it.
    heads = [place for place in heads if [word.text for word in words[:place][-2:]] not in ([",", "and"], [",", "or"])]
    orders = [place for place in heads if _is_order(words, place)]
    joined = [
        place
        for place in range(orders[0] + 2 if orders else len(words), len(words))
        if words[place - 1].text in ("and", "or") and place not in orders and _is_order(words, place)
    ]
    return tuple(words[place].start for place in sorted(orders + joined))


def _is_order(words: Sequence[Word], place: int) -> bool:
    verb, after = (words[at].text.lower() if at < len(words) else "" for at in (place, place + 1))
    rest = [word.text.lower() for word in words[place + 1 : place + 3]]
    if verb == "please" or ((verb, after) in (("don'", "t"), ("do", "not")) and rest[-1] not in _SHOWS_NO_ORDER):
        return True
    if (
        after in _SHOWS_NO_ORDER
        or after == ":"
        or verb in _GIVES_NO_ORDER
        or _BASE_FORMS.isdisjoint(possible_tags(verb, "en"))
    ):
        return False
    if next(iter(possible_tags(verb, "en"))) in _CONNECTIVES:
        return False
    if verb in ("have", "let"):
        return after in ("a", "an", "fun", "me") or rest == ["us", "know"]
    if after in _OPENS_OBJECT:
        return True
    classes = classes_of(tuple(words), "en")
    # The tagger takes the verb of "Store in a dry place." for a noun, which leaves the sentence without one.
    return classes[place] == "verb" or (not place and words[-1].text in ".!" and "verb" not in classes)
